//! Turning strips into facets.

use std::ops::Range;

use motes_core::{Blend, Filter, SpriteShape, StripPoint, StripVertex, Strips, Style};

use super::facet::{Corner, Facet, Finish};
use crate::draw::{Draw, Scene};
use crate::outline::{LEAST_PIXELS, fills_a_pixel};
use crate::paint::{LEAST_CUTOUT_PIXELS, paint};
use crate::splat::Mode;
use crate::view::{View, widen};

/// A copy of one strip, with its thin parts made wide enough to draw smoothly.
#[derive(Default)]
pub struct Widened {
    /// Each with the width that it is drawn with.
    pub points: Vec<StripPoint>,
    shapes: Vec<SpriteShape>,
    /// The true width of each point, and that in pixels.
    pub widths: Vec<(f32, f64)>,
}

impl Widened {
    /// Copies the strip that has the points in `range`.
    pub fn copy(&mut self, strips: &Strips, range: Range<usize>, style: &Style, view: &View) {
        let pixel_art = style.filter == Filter::Nearest;
        self.points.clear();
        self.shapes.clear();
        self.widths.clear();
        for index in range {
            let (mut point, mut shape) = (strips.points[index], *strips.shape(index));
            let width = (point.width * shape.stretch[0]).abs();
            let pixel = view.pixel_height(view.see(widen(point.position)).depth);
            let pixels = f64::from(width) / pixel;
            let thin = pixels < LEAST_PIXELS && !(pixel_art && fills_a_pixel(pixels));
            point.width = if thin {
                (LEAST_PIXELS * pixel) as f32
            } else {
                width
            };
            shape.stretch[0] = 1.0;
            self.points.push(point);
            self.shapes.push(shape);
            self.widths.push((width, pixels));
        }
    }

    /// As [`Strips::triangles`], with the points counted from the start of the copy.
    pub fn triangles(&self, style: &Style, view: &View, emit: impl FnMut([StripVertex; 3])) {
        let lengths = [self.points.len() as u32];
        Strips::new(&self.points, &self.shapes, &lengths).triangles(style, &view.camera, emit);
    }
}

/// Room to work on one strip.
#[derive(Default)]
pub(crate) struct Band {
    widened: Widened,
    /// The colour of each point where it is thick enough to cut out, and where it is not.
    paints: Vec<[(Mode, [f32; 4]); 2]>,
    triangles: Vec<[StripVertex; 3]>,
}

/// Adds the facets of the strip that has the points in `range`.
#[inline(always)]
pub(crate) fn strip_facets(
    scene: &Scene,
    draw: usize,
    strips: &Strips,
    range: Range<usize>,
    Band {
        widened,
        paints,
        triangles,
    }: &mut Band,
    facets: &mut Vec<Facet>,
) {
    let (Draw { style, sheet, .. }, view) = (&scene.draws[draw], &scene.view);
    let (pixel_art, opaque) = (
        style.filter == Filter::Nearest,
        style.blend == Blend::Opaque,
    );
    widened.copy(strips, range, style, view);
    let Widened { points, widths, .. } = &*widened;
    paints.clear();
    for point in points {
        let thick = paint(point.rgba(), style, false, &scene.format);
        paints.push(match opaque {
            true => [thick, paint(point.rgba(), style, true, &scene.format)],
            false => [thick; 2],
        });
    }
    // Gathered first, since a closure would be compiled without this level of SIMD.
    triangles.clear();
    widened.triangles(style, view, |vertices| triangles.push(vertices));
    for vertices in triangles {
        let pixels = (vertices.iter()).fold(0.0, |most, vertex| widths[vertex.point].1.max(most));
        let thin = usize::from(pixels < LEAST_CUTOUT_PIXELS);
        let mut corners = [Corner::default(); 3];
        for (corner, vertex) in corners.iter_mut().zip(&*vertices) {
            // Two cut-outs that fade into each other would leave the background showing.
            let opacity = match opaque {
                true => (2.0 * vertex.opacity).min(1.0),
                false => vertex.opacity,
            };
            *corner = Corner {
                seen: view.see(widen(vertex.position)),
                uv: vertex.uv,
                color: paints[vertex.point][thin].1,
                frame: points[vertex.point].frame,
                widths: [widths[vertex.point].0 * opacity, vertex.width],
            };
        }
        let finish = Finish {
            draw: draw as u32,
            mode: paints[vertices[0].point][thin].0,
            nearest: pixel_art && fills_a_pixel(pixels),
            solid: false,
        };
        if corners.iter().any(|corner| corner.color != [0.0; 4]) {
            Facet::clip(&corners, finish, sheet, view, facets);
        }
    }
}
