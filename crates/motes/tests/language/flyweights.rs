//! `emitter … of …`, and `copies`.

use std::collections::{BTreeMap, BTreeSet};

use motes::{Effect, State, Transform, World};

use crate::run::{Run, assert_near, camera};
use crate::tables::{ITEMS, MEMBERS, assert_errors};

fn drawn_xs(run: &mut Run) -> Vec<f32> {
    let sprites = run.draw().into_iter().flat_map(|batch| batch.sprites);
    sprites.map(|sprite| sprite.position[0]).collect()
}

#[test]
fn a_position_is_an_offset_from_the_parent_as_it_is_now() {
    let mut run = Run::new(
        "emitter puff of core {
            spawn burst(2) on core.birth { position.x += nth + 1 }
            draw sprite { position.x *= 2 }
        }
        emitter core { spawn burst(2) { position.x = 100 * nth; velocity.x = 10 } }",
    );
    run.step(2, 0.1);
    let offsets: Vec<_> = (run.vectors("puff.position").iter().map(|at| at[0])).collect();
    assert_eq!(offsets, [1.0, 2.0, 1.0, 2.0]);
    assert_near(drawn_xs(&mut run), [4.0, 6.0, 104.0, 106.0]);
    assert_near(drawn_xs(run.step(1, 0.1)), [5.0, 7.0, 105.0, 107.0]);
}

#[test]
fn a_flyweight_has_its_parents_space_and_the_instance_is_applied_once() {
    for (space, expected) in [
        ("world", 1.0 + 2.0 * 3.0 + 5.0),
        ("local", 11.0 + 2.0 * 8.0),
    ] {
        let source = format!(
            "emitter core {{ space: {space}; spawn burst(1) {{ position.x = 3 }} }}
            emitter puff of core {{
                attr seen = 0
                spawn burst(1) on core.birth {{ position.x = 5 }}
                update {{ seen = to_world(position).x }}
                draw sprite
            }}"
        );
        let mut run = Run::at(&source, Transform::at([1.0, 0.0, 0.0]).with_scale([2.0; 3]));
        run.step(1, 0.1)
            .change(|instance| instance.move_to([11.0, 0.0, 0.0]).unwrap());
        assert_near(drawn_xs(run.step(1, 0.1)), [expected]);
        assert_near(run.floats("puff.seen"), [expected]);
    }
}

#[test]
fn appearance_follows_the_parent_unless_the_flyweight_has_its_own() {
    let sizes = |members: &str, spawn: &str, draw: &str| {
        let mut run = Run::new(&format!(
            "emitter core {{ spawn burst(1) {{ size = 2 }}; update {{ if time > 0.15 {{ size += 1 }} }} }}
            emitter puff of core {{
                {members}
                spawn burst(1) on core.birth {{ {spawn} }}
                draw sprite {{ {draw} }}
            }}"
        ));
        run.step(3, 0.1).draw_sizes()
    };
    assert_eq!(sizes("", "", ""), [4.0]);
    assert_eq!(sizes("", "", "size *= 10"), [40.0]);
    assert_eq!(sizes("", "size *= 10", ""), [20.0]);
    assert_eq!(sizes("attr size = 7", "", ""), [7.0]);
    assert_eq!(sizes("", "", "size = parent.size + parent.links"), [5.0]);
}

#[test]
fn a_flyweight_may_own_its_alpha_and_borrow_its_colour() {
    let mut run = Run::new(
        "emitter core { spawn burst(1); update { color = vec4(time, 0, 1, 0.75) } }
        emitter puff of core { spawn burst(1) on core.birth { color.a = 0.5 }; draw sprite }",
    );
    let drawn = run.step(4, 0.0625).draw();
    assert_eq!(drawn[0].sprites[0].rgba(), [0.25, 0.0, 1.0, 0.5]);
}

#[test]
fn events_have_the_flyweights_place_and_speed_in_the_world() {
    let mut run = Run::new(
        "emitter core { spawn burst(1) { position.x = 100; velocity.x = 10 } }
        emitter puff of core {
            spawn burst(1) on core.birth { position.x = 1; velocity.y = 2 }
            update { if time > 0.15 { signal popped } }
        }
        emitter bit { spawn burst(1) on puff.popped { velocity = source.velocity } }",
    );
    run.step(2, 0.1);
    assert_near(run.vectors("bit.position")[0], [103.0, 0.4, 0.0]);
    assert_near(run.vectors("bit.velocity")[0], [10.0, 2.0, 0.0]);
}

#[test]
fn what_happens_inside_a_step_happens_where_the_parent_was_then() {
    let mut run = Run::new(
        "emitter core { spawn burst(1) { velocity.x = 100 } }
        emitter puff of core { spawn burst(1, at: 0.03) on core { position.x = 1; lifetime = 0.12 } }
        emitter first { spawn burst(1) on puff.birth }
        emitter wake { spawn rate(25) on puff }
        emitter last { spawn burst(1) on puff.death }",
    );
    run.step(2, 0.1);
    let xs = |path| Vec::from_iter(run.vectors(path).iter().map(|at| at[0]));
    assert_near(xs("first.position"), [4.0]);
    assert_near(xs("wake.position"), [8.0, 12.0, 16.0]);
    assert_near(xs("last.position"), [16.0]);
}

const OUTLASTED: &str = "
    emitter core {
        capacity: 1
        spawn burst(1) { velocity.x = 1; lifetime = 0.25 }
        spawn burst(1, at: 0.55)
        spawn burst(1, at: 1.25) { lifetime = 0.1 }
        update { if age > 0.4 { kill } }
        draw sprite { size = 9 }
    }
    emitter puff of core {
        spawn burst(2) on core.birth { lifetime = if source.id == 0 { 0.75 + 0.2 * nth } else { 0 } }
        draw sprite { size = parent.links + 10 * float(parent.alive) }
    }
    emitter grave { spawn burst(1) on core.death { lifetime = 0.01 } }";

#[test]
fn a_dead_parent_moves_on_unseen_until_its_last_flyweight_goes() {
    let mut run = Run::new(OUTLASTED);
    let counts = |run: &Run, name| run.get(|instance| instance.emitter_counts(name).unwrap());
    assert_eq!(run.step(2, 0.1).draw_sizes(), [9.0, 12.0, 12.0]);

    assert_eq!(run.step(5, 0.1).draw_sizes(), [2.0, 2.0]);
    assert_near(drawn_xs(&mut run), [0.7, 0.7]);
    assert_eq!((run.alive("core"), run.ints("core.id")), (0, vec![]));
    assert_eq!(counts(&run, "core").dropped, 1, "it still fills the room");

    assert_eq!(run.step(1, 0.1).draw_sizes(), [1.0]);
    assert!(run.step(2, 0.1).draw_sizes().is_empty());
    assert_eq!(counts(&run, "grave").born, 1, "it dies once");

    run.step(10, 0.1);
    assert_eq!(counts(&run, "core").born, 2, "its room is free again");
    assert_eq!(run.get(|instance| instance.state()), State::Finished);
}

#[test]
fn flyweights_can_be_born_of_a_death_even_a_step_late() {
    let mut run = Run::new(
        "emitter ash of spark { spawn burst(2) on spark.death { lifetime = 1 }; draw sprite }
        emitter spark { spawn burst(1) on shell.birth { velocity.x = 1; lifetime = 0.05 } }
        emitter shell { spawn burst(1) { position.x = 5 } }",
    );
    assert_eq!(run.step(1, 0.1).alive("ash"), 0);
    assert_near(drawn_xs(run.step(2, 0.1)), [5.3, 5.3]);
}

#[test]
fn flyweights_have_flyweights() {
    let mut run = Run::new(
        "emitter sun { spawn burst(2) { position.x = 100 * nth; size = 3 + nth; lifetime = 0.1 } }
        emitter planet of sun { spawn burst(2) on sun.birth { position.x = 10 * nth; lifetime = 0.2 } }
        emitter moon of planet {
            spawn burst(1) on planet.birth { position.x = 1; lifetime = 0.45 }
            draw sprite
        }",
    );
    assert_eq!(drawn_xs(run.step(4, 0.1)), [1.0, 11.0, 101.0, 111.0]);
    assert_eq!(run.draw_sizes(), [3.0, 3.0, 4.0, 4.0]);
    let state = run.step(1, 0.1).get(|instance| instance.state());
    assert_eq!(state, State::Finished);
}

/// An effect in which each flyweight can tell whether its parent is still the one that it was born of.
fn random_family(rng: &mut fastrand::Rng) -> String {
    let mut generator = |parent| match rng.u32(0..5) {
        0 => format!("burst(random(0, 40)) on {parent}.birth"),
        1 => format!("burst(random(0, 3)) on {parent}.death"),
        2 => format!("burst(random(0, 3)) on {parent}.ping"),
        3 => format!("rate(random(0, 30)) on {parent}"),
        _ => format!("distance(5) on {parent}"),
    };
    let [first, second, third] = ["core", "core", "puff"].map(&mut generator);
    let (lifetime, risk) = (rng.f32() * 0.6, rng.f32() * 0.2);
    let birth = format!("velocity = on_sphere(2); lifetime = random(0, {lifetime:.3})");
    let mortal = format!("if random() < 0.1 {{ signal ping }}; if random() < {risk:.3} {{ kill }}");
    let marks = "attr mother: int = 0; attr carrier: int = 0; attr kin: int = 0";
    let watch = "carrier = parent.id; kin = parent.links";
    let mut emitters = [
        format!(
            "emitter core {{ capacity: {}; duration: 0.5
                spawn rate({}) {{ {birth} }}; update {{ {mortal} }} }}",
            rng.u32(1..900),
            rng.u32(10..3000),
        ),
        format!(
            "emitter puff of core {{ capacity: {}; {marks}
                spawn {first} {{ {birth}; mother = source.id }}
                spawn {second} {{ {birth}; mother = source.id }}
                update {{ {mortal} }}; draw sprite {{ {watch} }} }}",
            rng.u32(1..3000),
        ),
        format!(
            "emitter mote of puff {{ capacity: 2000; {marks}
                spawn {third} {{ {birth}; mother = source.id }}
                draw sprite {{ {watch} }} }}"
        ),
    ];
    rng.shuffle(&mut emitters);
    emitters.join("\n")
}

#[test]
fn no_flyweight_outlives_its_parents_storage_and_no_parent_leaks() {
    let (mut orphans, mut rng) = (0, fastrand::Rng::with_seed(3));
    for _ in 0..24 {
        let source = random_family(&mut rng);
        let builder = Effect::builder().keep(["id", "mother", "carrier", "kin"]);
        let mut run = Run::of(&builder.parse(&source).unwrap(), [0.0; 3]);
        let mut seconds = 0.0;
        while run.get(|instance| instance.state()) != State::Finished {
            let dt = 0.01 + rng.f32() * 0.08;
            run.step(1, dt);
            seconds += dt;
            assert!(seconds < 2.7, "a parent has leaked from\n{source}");

            let drawn = |emitter, name| {
                run.get(|instance| instance.drawn_attribute::<i32>(emitter, name).unwrap())
            };
            for (emitter, parents) in [("puff", "core.id"), ("mote", "puff.id")] {
                let mothers = drawn(emitter, "mother");
                assert_eq!(drawn(emitter, "carrier"), mothers, "{source}");
                let living = BTreeSet::from_iter(run.ints(parents));
                orphans += mothers.iter().filter(|id| !living.contains(id)).count();
            }
            // No mote is kept after its death, so these are all the links that their parents have.
            let (mothers, mut counted) = (drawn("mote", "mother"), BTreeMap::new());
            (mothers.iter()).for_each(|id| *counted.entry(id).or_insert(0) += 1);
            let expected: Vec<_> = mothers.iter().map(|id| counted[id]).collect();
            assert_eq!(drawn("mote", "kin"), expected, "{source}");
        }
    }
    assert!(orphans > 10_000, "only {orphans} had a dead parent");
}

#[test]
fn flyweights_and_copies_take_no_memory_for_what_they_borrow() {
    let bytes = |members: &str, puffs: &str| {
        let source = format!(
            "emitter core {{
                spawn burst(100) {{ velocity = on_sphere(1); size = random(); color = random(vec4(0), vec4(1)) }}
                {members}
            }}
            {puffs}"
        );
        let mut world = World::new();
        world
            .spawn(&Effect::parse(&source).unwrap(), [0.0; 3])
            .unwrap();
        world.update(0.1).unwrap();
        assert!(world.draw(&camera()).len() > 0);
        world.simulation_bytes() as f64
    };
    let plain = bytes("draw sprite", "");
    assert_eq!(bytes("draw sprite(copies: 1000)", ""), plain);

    let hung = "emitter puff of core { spawn burst(1000) on core.birth; draw sprite }";
    let each = (bytes("", hung) - plain) / 100_000.0;
    assert!((4.0..9.0).contains(&each), "a flyweight takes {each} bytes");
}

#[test]
fn each_copy_has_its_number_and_its_own_lasting_draws() {
    let mut run = Run::new(
        "emitter p {
            spawn burst(3) { position.x = 1000 * nth }
            draw sprite(copies: 700, where: copy != 1) { position.x += copy; size = random() }
        }",
    );
    let expected = (0..3).flat_map(|p| (0..700).map(move |copy| (1000 * p + copy) as f32));
    let expected: Vec<_> = expected.filter(|x| x % 1000.0 != 1.0).collect();
    assert_eq!(drawn_xs(run.step(1, 0.1)), expected);
    assert_eq!(run.alive("p"), 3);

    let sizes = run.draw_sizes();
    assert!(BTreeSet::from_iter(sizes.iter().map(|size| size.to_bits())).len() > 2090);
    assert!((sizes.iter().sum::<f32>() / sizes.len() as f32 - 0.5).abs() < 0.02);
    assert_eq!(run.step(1, 0.1).draw_sizes(), sizes);
}

#[test]
fn misuse_is_explained() {
    #[rustfmt::skip]
    assert_errors(ITEMS, &[
        ("emitter q of §pp { spawn burst(1) on p.birth }", "`p`"),
        ("emitter q of §q { spawn burst(1) on q.birth }", "flyweight of itself"),
        ("event e { x = 1 }\nemitter q of §e { spawn burst(1) on e }", "only an emitter has flyweights"),
        ("emitter q of p { spawn §rate(1) }", "write `on p`"),
        ("emitter q of p { spawn rate(1) on p; spawn rate(1) on §q }", "spawned from a `p`"),
        ("emitter q of p { §space: local; spawn rate(1) on p }", "parent"),
        ("emitter q of p { spawn rate(1) on p { size = parent.§sise } }", "`size`"),
        ("emitter q of p { spawn rate(1) on p { §parent.size = 1 } }", "parent"),
        ("emitter q of p { spawn rate(1) on p; draw trail(seconds: 1) { size = §parent.size } }", "outlasts"),
    ]);
    #[rustfmt::skip]
    assert_errors(MEMBERS, &[
        ("update { size = §parent.size }", "there is no `parent` here"),
        ("update { size = §links }", "flyweights"),
        ("update { size = §copy }", "draw"),
        ("draw sprite(copies: §0)", "at least 1"),
        ("draw sprite(copies: §65537)", "limit"),
    ]);
    let link = |k| {
        format!(
            "emitter e{k} of e{} {{ spawn rate(1) on e{} }}\n",
            k - 1,
            k - 1
        )
    };
    let line: String = (1..=8).map(link).collect();
    let frame = format!("emitter e0 {{ spawn rate(1) }}\n{line}@");
    assert_errors(
        &frame,
        &[("emitter e9 of §e8 { spawn rate(1) on e8 }", "limit")],
    );
}
