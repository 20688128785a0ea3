//! Holds each preset to `hashes.txt`, in every way that this machine can run it, and to `pictures.txt`.
//!
//! Both are after half a second. Only a change to the preset or to its modules may change a hash. A change to the
//! renderer may change a picture.

use std::process::ExitCode;

use motes::{Camera, Effect, Handle, OneThread, Preset, Simd, World, WorldBuilder};
use motes_render::{Framing, Renderer, Settings};
use twox_hash::XxHash64;

const HASHES: &str = include_str!("../../hashes.txt");
const PICTURES: &str = include_str!("../../pictures.txt");

/// A level of SIMD, whether there is native code, and a count of threads.
type Way = (Simd, bool, usize);

fn ways() -> Vec<Way> {
    let mut ways = Vec::from_iter(Simd::available().map(|simd| (simd, false, 1)));
    let has_jit = Simd::best().name() == "avx2";
    ways.extend(has_jit.then_some((Simd::best(), true, 1)));
    if cfg!(not(target_family = "wasm")) {
        ways.extend([(Simd::best(), false, 2), (Simd::best(), has_jit, 7)]);
    }
    ways
}

fn builder((simd, jit, threads): Way) -> WorldBuilder {
    let builder = World::builder().simd(simd).jit(jit);
    match threads {
        #[cfg(not(target_family = "wasm"))]
        2.. => builder.jobs(motes::Threads::eager(threads)),
        _ => builder.jobs(OneThread),
    }
}

fn played(effect: &Effect, way: Way) -> motes::Result<(World, Handle)> {
    let mut world = builder(way).build();
    let handle = world.spawn(effect, [0.0; 3])?;
    world.get_mut(handle)?.set_kept(true);
    (0..30).try_for_each(|_| world.update(1.0 / 60.0))?;
    Ok((world, handle))
}

/// Whether there is code in memory that no file holds, where the system says.
fn has_native_code() -> Option<bool> {
    let maps = std::fs::read_to_string("/proc/self/maps").ok()?;
    Some((maps.lines()).any(|line| line.contains(" r-xp ") && line.trim_end().ends_with(" 0")))
}

/// A digest of the software renderer's pixels.
fn picture(world: &mut World) -> u64 {
    let (mut framing, mut settings) = (Framing::new(), Settings::new(96, 54));
    settings.bloom = 0.5;
    let any = Camera::perspective([0.0, 1.0, 9.0], [0.0; 3], 1.0, 1.0);
    framing.add(world.draw(motes::View::new(&any).without_culling()));
    let (camera, mut renderer) = (framing.camera(settings.size), Renderer::new());
    let frame = renderer.render(world.draw(&camera), &camera, &settings);
    XxHash64::oneshot(0, &frame.expect("no preset needs a file").to_rgba8())
}

fn main() -> motes::Result<ExitCode> {
    let mut status = ExitCode::SUCCESS;
    for preset in Preset::all() {
        let effect = preset.compile()?;
        let mut check = |golden: &str, hash: u64, what: &str| {
            let line = format!("{} {hash:016x}", preset.name());
            if !golden.lines().any(|it| it == line) {
                println!("{line} differs: {what}");
                status = ExitCode::FAILURE;
            }
        };
        for (index, way) in ways().into_iter().enumerate() {
            let (mut world, handle) = played(&effect, way)?;
            check(
                HASHES,
                world.get(handle)?.hash(),
                &format!("(SIMD, JIT, threads) {way:?}"),
            );
            // A world that cannot have native code goes on without it, and so would prove nothing.
            assert!(
                !way.1 || has_native_code() != Some(false),
                "no native code was made"
            );
            if index == 0 {
                check(PICTURES, picture(&mut world), "its picture");
            }
        }
    }
    let ways = Vec::from_iter(ways().into_iter().map(|(simd, jit, threads)| {
        format!(
            "{}{} × {threads}",
            simd.name(),
            if jit { " JIT" } else { "" }
        )
    }));
    println!("{} presets, on {}", Preset::all().len(), ways.join(", "));
    Ok(status)
}
