//! The limits that docs/limits.md gives for mods. Each preset must play whole under them. Each effect that
//! would take hours without them must be cut short, and this prints what its frame then costs.

use std::time::Instant;

use motes::{Camera, Effect, Limits, OneThread, Preset, Result, World};

fn limits() -> Limits {
    let mut limits = Limits::default();
    limits.world_particles = 200_000;
    limits.effect_bytes = 256 << 20;
    limits.update_steps = 256;
    limits.frame_operations = 1 << 30;
    limits
}

fn hogs() -> Vec<(&'static str, String)> {
    let one =
        |members: &str| format!("param n: int = 2000000000\nemitter p {{ {members}; draw point }}");
    let spin = "for i in 0..n { size = noise(vec3(size, age, i)) }";
    let slow = "fn slow() -> float { var sum = 0.0; for i in 0..n { sum += random() }; sum }\n";
    let crowd = "grid g of p { cell_size: 1 }\n";
    let ask = "for other in g.within(position, 1) { size += other.age }";
    #[rustfmt::skip]
    let hogs = vec![
        ("loops", one(&format!("spawn burst(100000); repeat 1000 {{ stage s {{ {spin} }} }}"))),
        ("one particle's loops", one(&format!("spawn burst(1); repeat 1000 {{ stage s {{ {spin} }} }}"))),
        ("short steps", "effect { max_step: 1e-5 }\n".to_owned() + &one(&format!("spawn burst(100000); update {{ {spin} }}"))),
        ("long code", one(&format!("spawn burst(100000); repeat 1000 {{ stage s {{ {} }} }}", "size = noise(vec3(size));".repeat(100)))),
        ("queries", crowd.to_owned() + &one(&format!("spawn burst(100000); repeat 1000 {{ stage s {{ {ask} }} }}"))),
        ("one crowded query", crowd.to_owned() + &one(&format!("spawn burst(1500); update {{ for o in g.within(position, 1) {{ {ask} }} }}"))),
        ("grids", crowd.to_owned() + &one("spawn burst(100000); repeat 1000 { stage s { position = in_sphere(1e6); size += g.nearest(position, 1).age } }")),
        ("firings", slow.to_owned() + &one(&"spawn burst(slow(), every: 1e-9);".repeat(100))),
        ("copies", one(&format!("spawn burst(100000); draw point(copies: 1000) {{ size = copy; {spin} }}"))),
    ];
    hogs
}

/// Gives the overruns, and the most milliseconds in a frame after the first, which compiles native code.
fn play(effect: &Effect, frames: u32) -> Result<(u64, f64)> {
    let mut world = World::builder().limits(limits()).jobs(OneThread).build();
    world.spawn(effect, [0.0; 3])?;
    let (camera, mut most) = (
        Camera::perspective([0.0, 1.0, 9.0], [0.0; 3], 1.0, 1.0),
        0.0,
    );
    for frame in 0..frames {
        let began = Instant::now();
        world.update(1.0 / 60.0)?;
        world.draw(&camera).count();
        if frame > 0 {
            most = f64::max(most, began.elapsed().as_secs_f64() * 1e3);
        }
    }
    Ok((world.overruns(), most))
}

fn main() -> Result<()> {
    let mut cut = Vec::new();
    for preset in Preset::all() {
        if play(&preset.compile()?, 120)?.0 > 0 {
            cut.push(preset.name());
        }
    }
    for (name, text) in hogs() {
        let (overruns, milliseconds) = play(&Effect::parse(&text)?, 3)?;
        println!("{name:24}{milliseconds:8.1} ms");
        assert!(overruns > 0, "{name} was not cut short");
    }
    assert!(cut.is_empty(), "these presets were cut short: {cut:?}");
    Ok(())
}
