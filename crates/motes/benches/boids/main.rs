//! Times the first steps of a flock beside the same effect written by hand, on one thread.
//!
//! The two take turns, so that a busy machine slows both alike.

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

    use motes::{Camera, Effect, OneThread, View, World};
    use timing::{median, time};

    const STEPS: usize = 5;

    let effect = Effect::parse(include_str!("boids.motes"))?;
    let camera = Camera::perspective([0.0, 6.0, 38.0], [0.0; 3], 1.0, 1.0);
    println!("    birds  in sight  JIT  Motes (ns)  by hand (ns)  ratio");
    for jit in [true, false] {
        for (birds, turns) in [(5000, 101), (100_000, 15), (1_000_000, 5)] {
            let room = 18.0 * (birds as f32 / 5000.0).cbrt();
            let mut by_hand = yardstick::Flock::new().ok_or("no AVX2")?;
            let mut world = World::builder().jobs(OneThread).jit(jit).build();
            let mut turn = || -> motes::Result<[f64; 2]> {
                let flock = world.spawn(&effect, [0.0; 3])?;
                world.get_mut(flock)?.set("birds", birds as f32)?;
                world.get_mut(flock)?.set("room", room)?;
                let mut step = || {
                    world.update(1.0 / 60.0).expect("the step is valid");
                    black_box(world.draw(View::new(&camera).without_culling()));
                    birds
                };
                // In the step of their birth they see no one.
                step();
                let ours = time(STEPS, step);
                assert_eq!(world.overruns(), 0);
                world.kill(flock);

                by_hand.reset(birds, room);
                Ok([
                    ours,
                    time(STEPS, || {
                        by_hand.step();
                        birds
                    }),
                ])
            };
            let turns = (0..turns).map(|_| turn()).collect::<Result<Vec<_>, _>>()?;
            let [ours, theirs] = [0, 1].map(|side| median(turns.iter().map(|turn| turn[side])));
            let ratio = median(turns.iter().map(|[ours, theirs]| ours / theirs));
            let (seen, jit) = (by_hand.neighbours(), if jit { "on" } else { "off" });
            println!(
                "{birds:>9}  {seen:>8.1}  {jit:<3}  {ours:>10.1}  {theirs:>12.1}  {ratio:>5.2}"
            );
        }
    }
    Ok(())
}
