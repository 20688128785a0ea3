//! Hostile input, one case to a process, so that its caller can cap time and memory: `limits [CASE]`.
//!
//! Each must be refused with its cause, or be cut short; and an honest instance beside it must keep its bits.

use std::fmt::Write;
use std::io;

use motes::{Assets, Camera, Effect, Limits, Preset, Result, World};
use motes_render::{Renderer, Settings};

enum Expected {
    /// With these words.
    Refusal(&'static str),
    /// It plays, and reports an overrun.
    Cut,
    Plays,
}

use Expected::{Cut, Plays, Refusal};

fn cases() -> Vec<(&'static str, Expected, String)> {
    let one = |members: &str| format!("emitter p {{ {members} }}");
    let doubling = (1..40).fold("fn f0() { size += age }\n".to_owned(), |mut text, n| {
        writeln!(text, "fn f{n}() {{ f{0}(); f{0}() }}", n - 1).unwrap();
        text
    });
    let crowd = "grid g of p { cell_size: 1 }\n".to_owned();
    #[rustfmt::skip]
    let cases = vec![
        ("huge-burst", Cut, one("spawn burst(2147483647); draw point { size = 0 }")),
        ("huge-rate", Cut, one("spawn rate(3e38); draw point { size = 0 }")),
        ("fast-bursts", Plays, one("spawn burst(1, every: 1e-30); draw point")),
        ("runaway-splitting", Cut, one("spawn burst(1); spawn burst(900) on p.split; update { signal split }; draw point { size = 0 }")),
        ("nested-loops", Cut, one("spawn burst(500); update { for i in 0..1000000 { for j in 0..1000000 { for k in 0..1000000 { size += age } } } }; draw point")),
        ("crowded-cell", Cut, crowd + &one("spawn burst(1000000); update { for other in g.within(position, 1) { size += other.age } }; draw point")),
        ("long-prewarm", Cut, "effect { prewarm: 1e6 }\n".to_owned() + &one("spawn rate(10) { lifetime = 1 }; draw point")),
        ("flood-of-events", Cut, "export p.ping { id }\n".to_owned() + &one("spawn burst(2000000); update { signal ping }")),
        ("exponential-inlining", Refusal("limit"), doubling + &one("update { f39() }")),
        ("recursion", Refusal("itself"), "fn f() { f() }\n".to_owned() + &one("update { f() }")),
        ("deep-nesting", Refusal("limit"), format!("const A = {}1", "(".repeat(100_000))),
        ("long-file", Refusal("limit"), " ".repeat(8 << 20)),
        ("cycle-of-use", Refusal("cycle"), "use \"ping.motes\"".into()),
        ("endless-use", Refusal("limit"), "use \"a/deeper.motes\"".into()),
        ("enormous-image", Refusal("limit"), "param t: texture = \"vast.tga\"\n".to_owned() + &one("spawn burst(1) { position = on_image(t) }")),
        ("enormous-box", Refusal("limit"), "grid g of p { size: vec3(1), cells: vec3(100000) }\n".to_owned() + &one("")),
        ("enormous-grid", Plays, "param n = 1e9\ngrid g of p { size: vec3(n), cells: vec3(n) }\ngrid h of p { cell_size: 1e-30 }\n".to_owned()
            + &one("spawn burst(2000) { position = in_sphere(1e9) }; update { size = g.count(g.cell(position)) + h.nearest(position, 1e9).age }; draw point")),
        ("enormous-sprites", Plays, one("spawn burst(100) { position = in_sphere(1e3) }; draw sprite { size = 1e30 }; draw ribbon { size = 1e30 }; draw mesh { size = 1e30 }")),
        ("enormous-copies", Cut, one("spawn burst(1000000); draw point(copies: 65536) { size = 0 }")),
        ("not-numbers", Plays, "param zero = 0.0\ngrid g of p { cell_size: zero / zero }\n".to_owned() + &one(
            "spawn burst(99) { position = vec3(zero / zero, 1 / zero, 0); lifetime = 1 / zero }; spawn rate(zero / zero)
             update { collide_world(); size = g.nearest(position, 1 / zero).age }; draw sprite(sort: depth); draw trail(seconds: 1)")),
    ];
    cases
}

struct Files;

impl Assets for Files {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        Ok(match name {
            "ping.motes" => "use \"pong.motes\"".into(),
            "pong.motes" => "use \"ping.motes\"".into(),
            // Its header claims 65,535 texels each way.
            "vast.tga" => [
                0, 0, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 32, 8,
            ]
            .into(),
            _ => "use \"a/deeper.motes\"".into(),
        })
    }
}

/// Gives the hash of an honest instance, and the overruns of the `stranger` that came before it.
fn play(stranger: Option<&Effect>) -> Result<(u64, u64)> {
    let mut limits = Limits::default();
    limits.effect_bytes = 1 << 30;
    let mut world = World::builder().limits(limits).build();
    if let Some(effect) = stranger {
        world.spawn(effect, [0.0; 3])?;
    }
    let honest = world.spawn(&Preset::named("flame")?.compile()?, [0.0; 3])?;
    world.get_mut(honest)?.set_seed(0);
    for bad in [f32::NAN, f32::INFINITY] {
        assert!(world.update(bad).is_err() && world.get_mut(honest)?.move_to([bad; 3]).is_err());
        world.get_mut(honest)?.set("radius", bad).unwrap_err();
    }
    (0..5).try_for_each(|_| world.update(1.0 / 60.0))?;
    let camera = Camera::perspective([0.0, 1.0, 9.0], [0.0; 3], 1.0, 1.0);
    let mut renderer = Renderer::new();
    (renderer.render(world.draw(&camera), &camera, &Settings::new(64, 64))).unwrap();
    Ok((world.get(honest)?.hash(), world.overruns()))
}

fn main() -> Result<()> {
    let Some(name) = std::env::args().nth(1) else {
        cases().iter().for_each(|(name, ..)| println!("{name}"));
        return Ok(());
    };
    let (_, expected, text) = cases().into_iter().find(|it| it.0 == name).expect("a case");
    match (Effect::builder().assets(&Files).parse(&text), expected) {
        (Err(error), Refusal(words)) => assert!(error.to_string().contains(words), "{error}"),
        (Err(error), _) => panic!("{error}"),
        (Ok(_), Refusal(_)) => panic!("it was not refused"),
        (Ok(effect), expected) => {
            let (hash, overruns) = play(Some(&effect))?;
            assert_eq!((hash, 0), play(None)?);
            assert_eq!(overruns > 0, matches!(expected, Cut), "{overruns} overruns");
        }
    }
    Ok(())
}
