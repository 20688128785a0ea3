//! A triangle on the screen: the samples that it covers, and what varies over it.

use std::hint::select_unpredictable;
use std::ops::Range;

use glam::{DVec2, DVec3};

use super::{SAMPLE_X, SAMPLE_Y, SAMPLES};
use crate::splat::Mode;
use crate::texture::{Detail, Sheet};
use crate::view::{Seen, View, widen};
use crate::wide::float;

/// A triangle whose depths, and whose widths, are within this ratio has one level of detail.
const FLAT_RATIO: f64 = 1.1;

/// What a triangle has at one corner.
#[derive(Clone, Copy, Default)]
pub(super) struct Corner {
    pub seen: Seen,
    pub uv: [f32; 2],
    /// As a splat's.
    pub color: [f32; 4],
    pub frame: f32,
    /// A strip's true width, and that with which it is drawn. Their ratio dims it.
    pub widths: [f32; 2],
}

/// How a triangle changes the canvas.
#[derive(Clone, Copy)]
pub(super) struct Finish {
    pub draw: u32,
    pub mode: Mode,
    pub nearest: bool,
    /// Whether it writes its depth.
    pub solid: bool,
}

#[repr(align(64))]
pub(crate) struct Facet {
    pub(super) finish: Finish,
    /// The corners in pixels, from the top down.
    outline: [DVec2; 3],
    pub rows: Range<usize>,
    /// Linear functions of a pixel's (x, y, 1). Over the first, the others give the shares of the
    /// second and third corners, and the depth.
    pub(super) planes: [DVec3; 4],
    pub(super) depth_range: [f32; 2],
    /// With v times the drawn width, which keeps a tapering picture straight.
    pub(super) uvs: [[f32; 2]; 3],
    pub(super) colors: [[f32; 4]; 3],
    pub(super) frames: [f32; 3],
    pub(super) widths: [[f32; 2]; 3],
    /// The level of detail, if it is the same throughout.
    pub(super) detail: Option<[Detail; 2]>,
}

impl Facet {
    /// Adds to `facets` what can be seen of a triangle: two, if the near plane cuts a corner off.
    #[inline(always)]
    pub(super) fn clip(
        [first, second, third]: &[Corner; 3],
        finish: Finish,
        sheet: &Sheet,
        view: &View,
        facets: &mut Vec<Self>,
    ) {
        let depths = DVec3::new(first.seen.depth, second.seen.depth, third.seen.depth);
        let (nearest, farthest) = (depths.min_element(), depths.max_element());
        if !(farthest >= view.near && nearest <= view.far) {
            return;
        }
        let (a, b, c) = (first.seen.pixel, second.seen.pixel, third.seen.pixel);
        let (outline, count) = match depths.cmpge(DVec3::splat(view.near)).all() {
            true => ([flatten(a), flatten(b), flatten(c), DVec2::ZERO], 3),
            false => beyond([first.seen, second.seen, third.seen], view.near),
        };
        for last in 2..count {
            let outline = top_down(outline[0], outline[last - 1], outline[last]);
            let Some(rows) = rows(&outline, view.size) else {
                continue;
            };
            // From differences, which keep their precision in a small triangle.
            let normal = (b - a).cross(c - a);
            let scale = normal.dot(a).recip();
            let (divisor, shares) = (
                normal * scale,
                [(c - a).cross(a) * scale, a.cross(b - a) * scale],
            );
            let depth = divisor * depths.x
                + shares[0] * (depths.y - depths.x)
                + shares[1] * (depths.z - depths.x);
            if !depth.is_finite() {
                return;
            }
            let uv = |corner: &Corner| [corner.uv[0], corner.uv[1] * corner.widths[1]];
            let mut facet = Self {
                finish,
                outline,
                rows,
                planes: [divisor, shares[0], shares[1], depth],
                depth_range: [nearest.max(view.near) as f32, farthest as f32],
                uvs: [uv(first), uv(second), uv(third)],
                colors: [first.color, second.color, third.color],
                frames: [first.frame, second.frame, third.frame],
                widths: [first.widths, second.widths, third.widths],
                detail: None,
            };
            let even = |values: DVec3| values.max_element() <= FLAT_RATIO * values.min_element();
            let widths = widen([first.widths[1], second.widths[1], third.widths[1]]);
            if finish.nearest || sheet.texels == [1; 2] {
                facet.detail = Some([Detail::default(); 2]);
            } else if even(DVec3::new(a.z, b.z, c.z)) && even(widths) {
                let middle = (outline[0] + outline[1] + outline[2]) / 3.0;
                facet.detail = Some(facet.detail_at(middle, sheet));
            }
            facets.push(facet);
        }
    }

    /// For each sample, the first column of a row in which it is covered, and the one past the
    /// last. The top and left edges belong to the triangle.
    #[inline(always)]
    pub(super) fn spans(&self, row: usize, slopes: &[f64; 3], width: usize) -> [[f32; SAMPLES]; 2] {
        let [top, middle, bottom] = self.outline;
        let mut spans = [[0.0; SAMPLES]; 2];
        for sample in 0..SAMPLES {
            let y = row as i32 as f64 + f64::from(SAMPLE_Y[sample]);
            // Each edge is followed from its top, so its two triangles find the very same crossing.
            let long = top.x + (y - top.y) * slopes[0];
            let short = match y < middle.y {
                true => top.x + (y - top.y) * slopes[1],
                false => middle.x + (y - middle.y) * slopes[2],
            };
            // An empty span starts and ends at 0. Selects, unlike branches, make vector code.
            let limit = if (top.y <= y) & (y < bottom.y) {
                float(width)
            } else {
                0.0
            };
            let column = |x: f64| {
                let column = (x - f64::from(SAMPLE_X[sample])).ceil() as f32;
                lesser(greater(column, 0.0), limit)
            };
            let (one, other) = (column(long), column(short));
            (spans[0][sample], spans[1][sample]) = (lesser(one, other), greater(one, other));
        }
        spans
    }

    /// How far the long, upper and lower edges move right for each pixel down.
    #[inline(always)]
    pub(super) fn slopes(&self) -> [f64; 3] {
        let [top, middle, bottom] = self.outline;
        let slope = |edge: DVec2| edge.x / edge.y;
        [
            slope(bottom - top),
            slope(middle - top),
            slope(bottom - middle),
        ]
    }

    /// The level of detail at a place on the screen.
    #[inline(always)]
    pub(super) fn detail_at(&self, pixel: DVec2, sheet: &Sheet) -> [Detail; 2] {
        let [divisor, second, third, _] = self.planes;
        let pixel = pixel.extend(1.0);
        let per_weight = divisor.dot(pixel).recip();
        let shares = [
            second.dot(pixel) * per_weight,
            third.dot(pixel) * per_weight,
        ];
        // A value there, and how it changes across and down.
        let measure = |[a, b, c]: &[[f32; 2]; 3], part: usize| {
            let second_step = f64::from(b[part] - a[part]);
            let third_step = f64::from(c[part] - a[part]);
            let rise = shares[0] * second_step + shares[1] * third_step;
            let slope = (second * second_step + third * third_step - divisor * rise) * per_weight;
            (f64::from(a[part]) + rise, slope.truncate())
        };
        let ((_, u_slope), (v, v_slope)) = (measure(&self.uvs, 0), measure(&self.uvs, 1));
        let (width, width_slope) = measure(&self.widths, 1);
        let v_slope = (v_slope - width_slope * (v / width)) / width;
        [
            Detail::new(sheet.texels[0], u_slope.length_recip() as f32, false),
            Detail::new(sheet.texels[1], v_slope.length_recip() as f32, false),
        ]
    }
}

/// One instruction, where `f32::min` is several. NaN in `a` gives `b`.
#[inline(always)]
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// From homogeneous pixels to plain ones.
#[inline(always)]
fn flatten(pixel: DVec3) -> DVec2 {
    pixel.truncate() / pixel.z
}

/// A stable sort by y.
#[inline(always)]
fn top_down(a: DVec2, b: DVec2, c: DVec2) -> [DVec2; 3] {
    let ordered = |a: DVec2, b: DVec2| select_unpredictable(b.y < a.y, (b, a), (a, b));
    let (a, b) = ordered(a, b);
    let (b, c) = ordered(b, c);
    let (a, b) = ordered(a, b);
    [a, b, c]
}

/// The outline in pixels of the part of a triangle that is not nearer than `near`, and how many
/// corners that has.
fn beyond(corners: [Seen; 3], near: f64) -> ([DVec2; 4], usize) {
    let (mut outline, mut count) = ([DVec2::ZERO; 4], 0);
    let mut add = |pixel: DVec3| {
        outline[count] = flatten(pixel);
        count += 1;
    };
    for (index, &corner) in corners.iter().enumerate() {
        let next = corners[(index + 1) % 3];
        let kept = corner.depth >= near;
        if kept {
            add(corner.pixel);
        }
        if kept != (next.depth >= near) {
            // From the kept end, so that both triangles of an edge cut it at the same place.
            let (from, to) = if kept { (corner, next) } else { (next, corner) };
            let mut cut =
                (from.pixel).lerp(to.pixel, (from.depth - near) / (from.depth - to.depth));
            if from.pixel.z != to.pixel.z {
                cut.z = near;
            }
            add(cut);
        }
    }
    (outline, count)
}

/// The rows of a frame of `size` in which an outline may cover a sample, if there are any.
#[inline(always)]
fn rows(outline @ [top, middle, bottom]: &[DVec2; 3], size: DVec2) -> Option<Range<usize>> {
    let (least, greatest) = (top.min(*middle).min(*bottom), top.max(*middle).max(*bottom));
    let in_eighths = |bound: DVec2| bound.max(DVec2::ZERO).min(size) * SAMPLES as f64 - 0.5;
    let (start, end) = (in_eighths(least).ceil(), in_eighths(greatest).ceil());
    let covers = outline.iter().all(|corner| corner.is_finite()) && start.cmplt(end).all();
    covers.then_some(start.y as u32 as usize / SAMPLES..(end.y as u32 as usize).div_ceil(SAMPLES))
}
