//! The limits that docs/limits.md gives for mods. Each preset must play whole under them. Each effect that
//! would take hours without them must be cut short, and this prints what its frame then costs.

use std::time::Instant;

use motes::{Camera, Collider, ColliderShape, Effect, Limits, OneThread, Preset, Result, World};

fn limits() -> Limits {
    let mut limits = Limits::default();
    limits.world_particles = 200_000;
    limits.effect_bytes = 256 << 20;
    limits.update_steps = 256;
    limits.frame_operations = 1 << 31;
    limits
}

/// Four thousand particles that sweep.
const HAIL: &str = "emitter p {
    spawn rate(2000) { position = in_box(vec3(4, 1, 4)) + 2 * UP; lifetime = 2 }
    update { gravity(); collide_world() }
    draw sprite
}";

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
        ("bursts that wait", format!("effect {{ max_step: 1e-5 }}\n{slow}") + &one(&"spawn burst(slow(), at: 1000 + random());".repeat(400))),
        ("events", format!("event hit {{}}\n{slow}") + &one("spawn burst(slow()) on hit")),
        ("loops in turn", one("spawn burst(544); update { for j in 0..544 { for i in 0..(if j == index { n } else { 0 }) { size = noise(vec3(size, age, i)) } } }")),
        ("divisions", one(&format!("attr k: int = 7; spawn burst(1); update {{ for i in 0..n {{ {} }}; size = k }}", "k = n / k + i;".repeat(3000)))),
        ("rows of cells", crowd.to_owned() + &one("spawn burst(200000) { position = vec3(random(-1e6, 1e6), random(0, 14), random(0, 14)) }; stage s { for o in g.within(position, 20) { size += 1 } }")),
        ("lone queries", crowd.to_owned() + &one("spawn burst(1); repeat 1000 { stage s { for i in 0..n { size += g.nearest(position + i, 1).age + 1 } } }")),
        ("empty stages", "effect { max_step: 7e-5 }\n".to_owned() + &String::from_iter((0..256).map(|k| format!("emitter p{k} {{ spawn rate(0.001); repeat 1024 {{ stage s {{ size += 1 }} }}; draw point }}\n")))),
        ("the instance's block", format!("effect {{ max_step: 7e-5 }}\nvar k: int = 7\nupdate {{ {} }}\n", "k = n / k + 3;".repeat(20000)) + &one("spawn rate(k)")),
        ("searches", one("spawn burst(50000) { lifetime = random(0.01, 0.05) }; update { for i in 0..n { size += p.by_id(id * 7 + i).age } }")),
        ("copies", one(&format!("spawn burst(100000); draw point(copies: 1000) {{ size = copy; {spin} }}"))),
    ];
    hogs
}

/// Gives the overruns, and the milliseconds of its dearest frame.
fn play(effect: &Effect, frames: u32, jit: bool) -> Result<(u64, f64)> {
    let mut world = World::builder()
        .limits(limits())
        .jobs(OneThread)
        .jit(jit)
        .build();
    for shape in [
        ColliderShape::plane([0.0, 1.0, 0.0])?,
        ColliderShape::sphere(1.0)?,
    ] {
        world.add_collider(Collider::new(shape, [0.0; 3]))?;
    }
    let handle = world.spawn(effect, [0.0; 3])?;
    world.get_mut(handle)?.set_kept(true);
    let (camera, mut most) = (
        Camera::perspective([0.0, 1.0, 9.0], [0.0; 3], 1.0, 1.0),
        0.0,
    );
    for _ in 0..frames {
        if effect.event("hit").is_ok() {
            (0..1000).try_for_each(|_| world.get_mut(handle)?.send("hit", &[]))?;
        }
        let began = Instant::now();
        world.update(1.0 / 60.0)?;
        world.draw(&camera).count();
        most = f64::max(most, began.elapsed().as_secs_f64() * 1e3);
    }
    Ok((world.overruns(), most))
}

fn main() -> Result<()> {
    let mut cut = Vec::new();
    for preset in Preset::all() {
        if play(&preset.compile()?, 120, true)?.0 > 0 {
            cut.push(preset.name());
        }
    }
    if play(&Effect::parse(HAIL)?, 180, true)?.0 > 0 {
        cut.push("the hail");
    }
    println!("{:24}{:>10}{:>10}", "ms a frame", "JIT", "no JIT");
    for (name, text) in hogs() {
        let effect = Effect::parse(&text)?;
        let [native, portable] = [play(&effect, 2, true)?, play(&effect, 2, false)?];
        println!("{name:24}{:10.0}{:10.0}", native.1, portable.1);
        assert!(
            native.0 > 0 && native.0 == portable.0,
            "{name} was not cut short alike"
        );
    }
    assert!(cut.is_empty(), "these were cut short: {cut:?}");
    Ok(())
}
