//! The textures that are made by code.
//!
//! Each is a [`Shape`], sampled once at the centre of every texel. Shapes use only basic
//! arithmetic and `libm`, so the bytes are the same on every platform.

mod brush;
mod hge;
mod noise;
mod shapes;

use brush::Point;
use motes_core::{BuiltinTexture, Image};

/// The width and height of one picture, in texels.
const CELL: usize = 128;

/// A picture's opacity at a point. Values outside 0 to 1 are clamped.
type Shape = fn(Point) -> f32;

/// Draws a built-in texture.
pub fn builtin_texture(texture: BuiltinTexture) -> Image {
    let (side, alphas) = (texture.side(), alpha(texture).into_iter());
    let rgba = alphas.flat_map(|alpha| [255, 255, 255, alpha]).collect();
    Image::new(side, side, rgba).expect("a built-in texture has the size that it states")
}

/// The alpha of a texture's `side × side` white texels, top row first.
fn alpha(texture: BuiltinTexture) -> Vec<u8> {
    match texture {
        BuiltinTexture::Square => vec![u8::MAX; CELL * CELL],
        BuiltinTexture::Disc => paint(&[shapes::disc]),
        BuiltinTexture::Ring => paint(&[shapes::ring]),
        BuiltinTexture::Spark => paint(&[shapes::spark]),
        BuiltinTexture::Star => paint(&[shapes::star]),
        BuiltinTexture::Smoke => paint(&[shapes::smoke]),
        BuiltinTexture::Flake => paint(&[shapes::flake]),
        BuiltinTexture::Line => extrude(shapes::line),
        BuiltinTexture::Hge => paint(&hge::FRAMES),
        // `Soft`. A test sees that no other texture ends up here.
        _ => paint(&[shapes::soft]),
    }
}

/// Lays a square number of shapes out in a grid, left to right, then down.
fn paint(shapes: &[Shape]) -> Vec<u8> {
    let columns = shapes.len().isqrt();
    let side = columns * CELL;
    let mut texels = vec![0; side * side];
    let coordinate = |texel: usize| (texel as f32 + 0.5) * brush::TEXEL - 1.0;
    for (frame, shape) in shapes.iter().enumerate() {
        let corner = (frame / columns * side + frame % columns) * CELL;
        // The outermost texels stay clear, so that neither a quad's edge nor a neighbour shows.
        for row in 1..CELL - 1 {
            for column in 1..CELL - 1 {
                let opacity = shape(Point::new(coordinate(column), -coordinate(row)));
                texels[corner + row * side + column] = (opacity * 255.0 + 0.5) as u8;
            }
        }
    }
    texels
}

/// Draws each row of a shape out to the left and right edges, so that it tiles along x.
fn extrude(shape: Shape) -> Vec<u8> {
    let texels = paint(&[shape]);
    let rows = texels.chunks(CELL);
    rows.flat_map(|row| [row[CELL / 2]; CELL]).collect()
}
