//! What `--overlay` draws over a frame: an instance's grids and its bounds.
//!
//! It is laid over the finished pixels, so it has no bloom, and its colours are exact.

mod block;
mod canvas;
mod grids;
mod legend;
mod lens;
mod load;

use clap::ValueEnum;
use motes::{Camera, Instance, World};

use block::Block;
pub use canvas::Canvas;
use canvas::Color;
use lens::Lens;

const BOUNDS: Color = Color::rgb(0xff60ff);

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Overlay {
    /// The cells of each grid, coloured by their load: blue to yellow, and red over the cap
    Grids,
    /// The box around all that is drawn, in magenta
    Bounds,
}

/// The `overlays` of `instance`, for a frame of `size` pixels.
pub fn draw(
    overlays: &[Overlay],
    instance: &Instance<&World>,
    camera: &Camera,
    size: [u32; 2],
) -> Canvas {
    let (mut canvas, lens) = (Canvas::new(size), Lens::new(camera, size));
    let grids = match overlays.contains(&Overlay::Grids) {
        true => Vec::from_iter(instance.grids().map(|grid| grids::Census::new(&grid))),
        false => Vec::new(),
    };
    legend::draw(&mut canvas, grids.iter().map(|grid| grid.scale));
    if overlays.contains(&Overlay::Bounds)
        && let Some(bounds) = instance.bounds()
    {
        Block::from(bounds).outline(&mut canvas, &lens, BOUNDS);
    }
    grids::draw(&mut canvas, &lens, &grids);
    canvas
}
