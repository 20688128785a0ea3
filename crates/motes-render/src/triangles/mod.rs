//! Drawing strips and meshes.
//!
//! A triangle is shaded once in each pixel, and blended into those of the pixel's samples that it
//! covers. Each sample on a shared edge belongs to one triangle, so seams do not show.

mod facet;
mod fill;
mod meshes;
mod rows;
mod samples;
mod shader;
mod strips;

pub(crate) use facet::Facet;
pub(crate) use fill::Brush;
pub(crate) use meshes::{Placed, mesh_facets};
use samples::Samples;
pub use strips::Widened;
pub(crate) use strips::{Band, strip_facets};

const SAMPLES: usize = 8;

/// Where the samples lie in a pixel. No two share a row or a column, and their mean is its centre.
const SAMPLE_X: [f32; SAMPLES] = eighths([7, 2, 4, 0, 6, 3, 1, 5]);
const SAMPLE_Y: [f32; SAMPLES] = eighths([0, 1, 2, 3, 4, 5, 6, 7]);

const fn eighths(steps: [u8; SAMPLES]) -> [f32; SAMPLES] {
    let (mut places, mut sample) = ([0.0; SAMPLES], 0);
    while sample < SAMPLES {
        places[sample] = (steps[sample] as f32 + 0.5) / SAMPLES as f32;
        sample += 1;
    }
    places
}
