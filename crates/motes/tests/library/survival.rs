//! Which edits the particles of an instance survive, and in what state.

use motes::Effect;

use crate::support::{Run, assert_near, backends};

/// `old` after ten steps and a reload as `new`, on each back end. No attribute is kept for the host,
/// so the compiler stores what it likes.
fn edited(old: &str, new: &str) -> [Run; 2] {
    let [old, new] = [old, new].map(|source| Effect::parse(source).unwrap());
    backends().map(|builder| {
        let mut world = builder.build();
        let handle = world.spawn(&old, [0.0; 3]).unwrap();
        let mut run = Run { world, handle };
        run.steps(10).world.reload(&old, &new).unwrap();
        run
    })
}

fn sizes(run: &mut Run) -> Vec<f32> {
    run.sprites().iter().map(|sprite| sprite.size).collect()
}

#[track_caller]
fn assert_sizes(old: &str, new: &str, expected: &[f32]) {
    for mut run in edited(old, new) {
        assert!(run.get().age() > 0.0, "it started again");
        assert_near(&sizes(&mut run), expected, 1e-5);
    }
}

#[track_caller]
fn assert_starts_again(old: &str, new: &str) {
    for run in edited(old, new) {
        assert_eq!(
            (run.get().age(), run.get().counts().alive),
            (0.0, 0),
            "{new}"
        );
    }
}

#[test]
fn a_value_that_all_particles_shared_becomes_their_own() {
    let source = |growth| {
        format!(
            "emitter p {{ spawn burst(2) {{ size = 3 }}; update {{ size += {growth} * dt }}; draw sprite {{}} }}"
        )
    };
    for mut run in edited(&source(0), &source(6)) {
        assert_eq!(sizes(&mut run), [3.0; 2]);
        assert_near(&sizes(run.steps(10)), &[4.0; 2], 1e-5);
    }
}

#[test]
fn columns_follow_their_attributes_when_those_change_places() {
    let source = |attributes| {
        format!(
            "emitter p {{ {attributes}; spawn burst(2) {{ a = nth + 1; b = nth + 3 }}; draw sprite {{ size = 10 * a + b }} }}"
        )
    };
    let (old, new) = (
        source("attr a = 0; attr b = 0"),
        source("attr b = 0; attr a = 0"),
    );
    assert_sizes(&old, &new, &[13.0, 24.0]);
}

#[test]
fn private_attributes_follow_their_functions() {
    let source = |calls| {
        format!(
            "fn a() -> float {{ private attr own = id + 1.0; own }}
             fn b() -> float {{ private attr own = id + 3.0; own }}
             emitter p {{ spawn burst(2); draw sprite {{ size = {calls} }} }}"
        )
    };
    assert_sizes(
        &source("10 * a() + b()"),
        &source("b() + 10 * a()"),
        &[13.0, 24.0],
    );
}

#[test]
fn emitters_and_variables_follow_their_names() {
    let [p, q] = [("p", "up"), ("q", "down")].map(|(name, variable)| {
        format!("emitter {name} {{ spawn burst(1) {{ size = {variable} }}; draw sprite {{ size += {variable} }} }}")
    });
    let update = "update { up += 1; down -= 1 }";
    let old = format!("var up = 0; var down = 100; {update}; {p}; {q}");
    let new = format!("var down = 0; var up = 0; {update}; {q}; {p}");
    assert_sizes(&old, &new, &[99.0 + 90.0, 1.0 + 10.0]);
}

#[test]
fn a_column_that_holds_another_attribute_is_not_taken_for_it() {
    let source = |read| {
        format!(
            "emitter p {{ attr a = 0; attr b = 0; spawn burst(2) {{ a = nth + 1; b = nth + 3 }}; draw sprite {{ size = {read} }} }}"
        )
    };
    assert_starts_again(&source("a"), &source("b"));
}

#[test]
fn a_factor_that_was_zero_keeps_the_particles_with_the_default_of_what_it_hid() {
    let source = |factor| {
        format!(
            "emitter p {{ attr a = 2; spawn burst(2) {{ a = nth }}; draw sprite {{ size = 1 + a * {factor} }} }}"
        )
    };
    assert_sizes(&source("0"), &source("-0.25 // less\n"), &[0.5; 2]);
}

#[test]
fn ids_and_ages_that_were_not_stored_are_supplied() {
    let source = |size| format!("emitter p {{ spawn burst(3); draw sprite {{ size = {size} }} }}");
    assert_sizes(&source("1"), &source("1 + id + age"), &[1.0, 2.0, 3.0]);
}

#[test]
fn other_emitters_attributes_variables_or_spaces_start_it_again() {
    let old = "var v = 1; emitter p { attr a = 1; spawn burst(2); draw sprite {} }";
    for (from, to) in [
        ("emitter p", "emitter q"),
        ("emitter p", "emitter q { spawn burst(1) }; emitter p"),
        ("attr a = 1", "attr b = 1"),
        ("attr a = 1", "attr a: int = 1"),
        ("attr a = 1;", ""),
        ("attr a = 1", "space: local; attr a = 1"),
        ("var v = 1", "var v = 1; var w = 1"),
        ("var v = 1", "var v = vec2(1)"),
        ("var v = 1", "effect { y_down: true }; var v = 1"),
        ("var v = 1", "effect { blend_space: srgb }; var v = 1"),
    ] {
        assert_starts_again(old, &old.replace(from, to));
    }
}

#[test]
fn generators_go_on_from_where_they_were_and_a_new_one_joins_in() {
    let old = "emitter p { spawn burst(1000); spawn rate(9) }";
    let new = "emitter p { spawn each_step(100); spawn rate(9); spawn burst(2000) }";
    for mut run in edited(old, new) {
        assert_eq!(run.born(), 1001);
        assert_eq!(run.steps(4).born(), 1402);
    }
}

#[test]
fn a_generator_that_was_over_heeds_a_longer_duration() {
    let lasting = |seconds| format!("emitter p {{ duration: {seconds}; spawn rate(100) }}");
    for mut run in Run::of(&lasting(0.1)) {
        assert_eq!(run.update(0.5).born(), 10);
        assert_eq!(run.reload(&lasting(9.0)).update(0.5).born(), 60);
    }
}

#[test]
fn a_burst_heeds_a_new_interval() {
    let source = |every| format!("emitter p {{ spawn burst(1, every: {every}, times: 9) }}");
    for mut run in edited(&source(100.0), &source(0.25)) {
        assert_eq!(run.steps(21).born(), 3);
    }
}

#[test]
fn a_trail_comes_and_goes_with_no_new_start() {
    let plain =
        "emitter p { spawn burst(1) { velocity.x = 1 + id }; draw sprite(where: false) {} }";
    let trailed = plain.replace("draw", "draw trail(seconds: 1) {}; draw");
    for mut run in edited(plain, &trailed) {
        let strips = run.steps(10).strips();
        assert!(strips[0].iter().all(|point| point.position[0] > 0.15));
    }
    for run in edited(&trailed, plain) {
        assert_eq!(run.alive(), 1);
    }
}

#[test]
fn births_that_wait_for_the_next_step_keep_what_their_sources_gave() {
    let source = |attributes| {
        format!(
            "emitter child {{ spawn burst(1) on p.ripe {{ size = 10 * source.a + source.b }}; draw sprite {{}} }}
             emitter p {{ {attributes}; spawn burst(2) {{ a = nth + 1; b = nth + 3 }}
                 stage last {{ if time > 0.16 {{ signal ripe; kill }} }}; draw sprite {{}} }}"
        )
    };
    for mut run in edited(
        &source("attr a = 0; attr b = 0"),
        &source("attr b = 0; attr a = 0"),
    ) {
        assert!(run.sprites().is_empty());
        assert_eq!(sizes(run.steps(1)), [13.0, 24.0]);
    }
}

#[cfg(feature = "presets")]
mod presets {
    use motes::{Effect, Preset, World};

    use crate::support::DT;

    #[test]
    fn a_reload_of_the_same_text_changes_no_bit() {
        for preset in Preset::all() {
            let source = preset.source().replace("prewarm: ", "prewarm: 0.2 * ");
            let [old, new] = [0; 2].map(|_| Effect::parse(&source).unwrap());
            let [unbroken, reloaded] = [&old, &new].map(|new| {
                let mut world = World::new();
                let handle = world.spawn(&old, [0.0; 3]).unwrap();
                world.get_mut(handle).unwrap().set_kept(true);
                world.update(10.0 * DT).unwrap();
                world.reload(&old, new).unwrap();
                let at_once = world.get(handle).unwrap().hash();
                world.update(10.0 * DT).unwrap();
                (at_once, world.get(handle).unwrap().hash(), world.counts())
            });
            assert_eq!(reloaded, unbroken, "{}", preset.name());
        }
    }

    /// `source` with one of its numbers made 0, for each that is not in a comment or a name.
    fn zeroed(source: &str) -> impl Iterator<Item = String> {
        let starts = source.match_indices(|c: char| c.is_ascii_digit());
        starts.filter_map(|(start, _)| {
            let (before, rest) = source.split_at(start);
            let is_code = !before.rsplit('\n').next()?.contains("//");
            let rest = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
            (is_code && before.ends_with([' ', '(', '-'])).then(|| format!("{before}0{rest}"))
        })
    }

    #[test]
    fn the_particles_survive_any_number_becoming_zero_and_coming_back() {
        for name in ["fountain", "sparks", "cloud", "sword_trail"] {
            let source = Preset::named(name).unwrap().source();
            let source = source.replace("prewarm: ", "prewarm: 0.1 * ");
            let (original, mut world) = (Effect::parse(&source).unwrap(), World::new());
            let handle = world.spawn(&original, [0.0; 3]).unwrap();
            world.get_mut(handle).unwrap().set_kept(true);
            for edit in zeroed(&source).filter_map(|text| Effect::parse(&text).ok()) {
                for (old, new) in [(&original, &edit), (&edit, &original)] {
                    world.update(DT).unwrap();
                    let before = world.get(handle).unwrap().counts();
                    world.reload(old, new).unwrap();
                    let after = world.get(handle).unwrap().counts();
                    assert_eq!(after, before, "{}", edit.source());
                }
            }
            assert!(world.counts().born > 0);
        }
    }
}
