//! A host with a lit scene of its own. Sparks bounce off it, and mist and smoke fade into it.
//!
//! `cargo run -p motes-wgpu --example courtyard -- courtyard.png`

mod blocks;
mod courtyard;
mod screen;

use std::error::Error;

use courtyard::Courtyard;
use motes_wgpu::Gpu;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).unwrap_or("courtyard.png".into());
    let gpu = Gpu::find()?;
    // Without the back end, the same effects run on the CPU, and the rest is unchanged.
    let world = motes::World::builder().backend(gpu.backend()).build();
    let mut courtyard = Courtyard::new(&gpu, world, [1280, 720])?;
    for _ in 0..180 {
        courtyard.world.update(1.0 / 60.0)?;
    }
    courtyard.draw()?.save(&path)?;
    println!("wrote {path}");
    Ok(())
}
