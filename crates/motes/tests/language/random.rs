//! What a random draw depends on, and what it does not.

use crate::run::Run;
use crate::tables::{ITEMS, assert_errors};

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len() as f32;
    values.sum::<f32>() / count
}

#[test]
fn draws_are_uniform_and_independent() {
    const COUNT: usize = 4000;
    let mut run = Run::new(&format!(
        "fn roll() -> float {{ random() }}
        emitter p {{
            attr first = random(); attr calls = vec2(0); attr turns = vec4(0); attr later = vec2(0)
            attr own = vec4(0); attr parts = vec2(0)
            spawn burst({COUNT}) {{
                own = vec4(random(), (random(2, 6) - 2) / 4, (vary(10, 2) - 8) / 4, random_at(nth))
                parts = random(0, vec2(1))
                calls = vec2(roll(), roll())
                for i in 0..2 {{ for j in 0..2 {{ turns = vec4(turns.yzw, random()) }} }}
            }}
            update {{ later = vec2(later.y, random()) }}
        }}
        emitter q {{ attr first = random(); spawn burst({COUNT}) }}"
    ));
    run.step(2, 0.1);
    let mut series = vec![run.floats("p.first"), run.floats("q.first")];
    for name in ["p.own", "p.turns"] {
        let values = run.read::<[f32; 4]>(name);
        series.extend((0..4).map(|k| values.iter().map(|v| v[k]).collect()));
    }
    for name in ["p.parts", "p.calls", "p.later"] {
        let values = run.read::<[f32; 2]>(name);
        series.extend((0..2).map(|k| values.iter().map(|v| v[k]).collect()));
    }

    // Each bound is four standard deviations.
    let root = (COUNT as f32).sqrt();
    for (k, a) in series.iter().enumerate() {
        assert!(a.iter().all(|x| (0.0..1.0).contains(x)), "{k}");
        for tenth in 0..10 {
            let share = mean(a.iter().map(|x| f32::from((x * 10.0) as u8 == tenth)));
            assert!((share - 0.1).abs() < 4.0 * 0.3 / root, "{k}: {share}");
        }
        for b in series[..k].iter().map(|b| &b[..]).chain([&a[1..]]) {
            let correlation = 12.0 * mean(a.iter().zip(b).map(|(a, b)| (a - 0.5) * (b - 0.5)));
            assert!(correlation.abs() < 4.0 / root, "{k}: {correlation}");
        }
    }
}

#[test]
fn births_and_looks_follow_the_seed_and_not_the_frame_rate() {
    let source =
        "emitter p { spawn rate(20) { mass = random() }; draw sprite { size = random() } }";
    let look = |seed, steps: u32| {
        let mut run = Run::new(source);
        run.change(|instance| instance.set_seed(seed))
            .step(steps, 1.0 / steps as f32);
        (run.floats("p.mass"), run.draw_sizes())
    };
    let (one, other) = (look(1, 30), look(2, 30));
    assert_eq!(one, look(1, 144));
    assert!(one.0 != other.0 && one.1 != other.1 && one.0 != one.1);
}

#[test]
fn editing_one_block_leaves_the_draws_of_the_others() {
    let source = "/*items*/
        emitter p {
            /*attr*/ attr a = random()
            spawn burst(random(5, 50)) { /*spawn*/ mass = random() }
            update { /*update*/ heat = random() }
            draw sprite { /*draw*/ size = random() }
        }";
    let draws = |place: &str| {
        let edit = match place {
            "items" => "// A comment.\nemitter q { spawn burst(random(1, 9)) { size = random() } }",
            "attr" => "attr b = random();",
            _ => "frame = random();",
        };
        let places = ["items", "attr", "spawn", "update", "draw"];
        let text = places.iter().fold(source.to_owned(), |text, other| {
            text.replace(
                &format!("/*{other}*/"),
                if *other == place { edit } else { "" },
            )
        });
        let mut run = Run::new(&text);
        run.step(2, 0.1);
        ["a", "mass", "heat", "size"]
            .map(|name| run.get(|instance| instance.drawn_attribute::<f32>("p", name).unwrap()))
    };
    let before = draws("");
    for (place, edited) in [
        ("items", 9),
        ("attr", 9),
        ("spawn", 1),
        ("update", 2),
        ("draw", 3),
    ] {
        for (k, (before, after)) in before.iter().zip(draws(place)).enumerate() {
            assert_eq!(*before == after, k != edited, "{place}, {k}");
        }
    }
}

#[test]
fn random_at_depends_on_the_seed_and_the_key_alone() {
    let source = "
        emitter p { spawn burst(4) { size = random_at(nth % 2) } }
        emitter q { spawn burst(2); update { size = random_at(id) } }";
    let [one, other] = [1, 2].map(|seed| {
        let mut run = Run::new(source);
        run.change(|instance| instance.set_seed(seed)).step(3, 0.1);
        assert_eq!(run.floats("p.size"), run.floats("q.size").repeat(2));
        run.floats("q.size")
    });
    assert!(one[0] != one[1] && one != other);
}

#[test]
fn a_generators_arguments_draw_for_each_firing_source_or_step() {
    let source = "
        emitter firing { spawn burst(random(1, 30), every: 0.25) { size = total } }
        emitter parent { spawn burst(5) }
        emitter child { spawn burst(random(1, 30)) on parent.birth { size = total } }
        emitter stepped { spawn each_step(random(1, 30)) { size = total } }";
    let totals = |steps: u32| {
        let mut run = Run::new(source);
        run.step(steps, 1.0 / steps as f32);
        ["firing.size", "child.size", "stepped.size"].map(|path| {
            let mut totals = run.floats(path);
            totals.dedup();
            totals
        })
    };
    let (slow, fast) = (totals(10), totals(40));
    assert!(slow.iter().all(|totals| totals.len() >= 4), "{slow:?}");
    assert_eq!(slow[..2], fast[..2]);
}

#[test]
fn a_draw_is_no_constant() {
    assert_errors(
        ITEMS,
        &[
            ("const A = §random()", "`random` is not a constant"),
            (
                "param a = §in_sphere(1)",
                "the standard module `in_sphere` does so",
            ),
        ],
    );
}
