//! Times the fountain preset beside the same effect written by hand, on one thread.
//!
//! The two take turns, a few milliseconds each, so that a busy machine slows both alike.

#[cfg(target_arch = "x86_64")]
#[path = "../timing/mod.rs"]
mod timing;
#[cfg(target_arch = "x86_64")]
mod yardstick;

#[cfg(not(target_arch = "x86_64"))]
fn main() {
    eprintln!("the yardstick is written for x86-64");
}

#[cfg(target_arch = "x86_64")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    use std::hint::black_box;

    use motes::{Camera, OneThread, Preset, World};
    use timing::{median, time};

    /// The mean of the fountain's lifetimes, in seconds.
    const LIFETIME: f64 = 1.67;
    const WARM_UP: usize = 180;
    const TURNS: usize = 61;

    let effect = Preset::named("fountain")?.compile()?;
    let camera = Camera::perspective([0.0, 3.0, 11.0], [0.0, 2.0, 0.0], 1.0, 1.0);
    println!("particles  JIT  Motes (ns)  by hand (ns)  ratio");
    for particles in [16_000, 1_000_000] {
        for jit in [true, false] {
            let flow = particles as f64 / LIFETIME;
            let mut by_hand = yardstick::Yardstick::new(particles, flow).ok_or("no AVX2")?;
            let mut world = World::builder().jobs(OneThread).jit(jit).build();
            let fountain = world.spawn(&effect, [0.0; 3])?;
            world.get_mut(fountain)?.set("flow", flow as f32)?;
            let mut motes = || {
                world.update(1.0 / 60.0).expect("the step is valid");
                black_box(world.draw(&camera));
                world.counts().alive
            };

            time(WARM_UP, &mut motes);
            time(WARM_UP, || by_hand.step());
            let steps = (500_000 / particles).max(3);
            let turns: Vec<_> = (0..TURNS)
                .map(|_| [time(steps, &mut motes), time(steps, || by_hand.step())])
                .collect();
            let [ours, theirs] = [0, 1].map(|side| median(turns.iter().map(|turn| turn[side])));
            let ratio = median(turns.iter().map(|[ours, theirs]| ours / theirs));
            let jit = if jit { "on" } else { "off" };
            println!("{particles:>9}  {jit:<3}  {ours:>10.2}  {theirs:>12.2}  {ratio:>5.2}");
        }
    }
    Ok(())
}
