//! Times the renderer on one thread, on scenes made by hand. Given a folder, it also saves each
//! there as a PPM picture.

mod layer;
mod sprites;
mod triangles;

use std::error::Error;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use fastrand::Rng;
use motes_render::{Framing, Renderer, Settings};

use layer::Layer;
use sprites::{bonfire, confetti, fireworks, fountain};
use triangles::{debris, storm};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args_os().nth(1).map(PathBuf::from);
    let (mut renderer, settings, rng) =
        (Renderer::new(), Settings::default(), &mut Rng::with_seed(1));
    for (name, layers) in [
        ("fireworks", fireworks(rng)),
        ("fountain", fountain(rng)),
        ("bonfire", bonfire(rng)),
        ("confetti", confetti(rng)),
        ("storm", storm(rng)),
        ("debris", debris(rng)?),
    ] {
        let mut framing = Framing::new();
        framing.add(layers.iter().map(Layer::batch));
        let camera = framing.camera(settings.size);
        let (mut best, mut rgba) = (Duration::MAX, Vec::new());
        for _ in 0..30 {
            let start = Instant::now();
            rgba = renderer
                .render(layers.iter().map(Layer::batch), &camera, &settings)?
                .to_rgba8();
            best = best.min(start.elapsed());
        }
        let count: usize = layers.iter().map(|layer| layer.batch().data.len()).sum();
        println!("{name}: {count} particles in {best:.1?}");
        if let Some(folder) = &folder {
            let [width, height] = settings.size;
            let mut file = format!("P6 {width} {height} 255\n").into_bytes();
            file.extend(rgba.chunks(4).flat_map(|pixel| &pixel[..3]));
            std::fs::write(folder.join(name).with_extension("ppm"), file)?;
        }
    }
    Ok(())
}
