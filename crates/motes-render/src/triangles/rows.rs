//! The samples that a facet covers in each row of a tile.

use std::ops::Range;

use glam::DVec3;
use motes_simd::Lanes;

use super::{Facet, SAMPLES};
use crate::canvas::TILE_ROWS;
use crate::wide::Wide;

/// A facet's part of one row of pixels.
#[derive(Default)]
pub(super) struct Row {
    pub y: usize,
    /// As [`Facet::spans`].
    pub spans: [[f32; SAMPLES]; 2],
    /// Those in which any sample is covered.
    pub columns: Range<usize>,
    /// What the facet's planes come to at the top left of the first of those pixels.
    pub starts: [f32; 4],
}

/// Finds a facet's rows in the tile of this `index`. They are all found before any is drawn, so
/// that the CPU can work on several at once.
#[inline(always)]
pub(super) fn find<'a, V: Lanes>(
    facet: &Facet,
    index: usize,
    width: usize,
    room: &'a mut [Row; TILE_ROWS],
) -> &'a [Row] {
    let (slopes, top) = (facet.slopes(), index * TILE_ROWS);
    let ys = facet.rows.start.max(top)..facet.rows.end.min(top + TILE_ROWS);
    let rows = &mut room[..ys.len()];
    for (row, y) in rows.iter_mut().zip(ys) {
        let spans = facet.spans(y, &slopes, width);
        let (mut starts, mut ends) = ([0; SAMPLES], [0; SAMPLES]);
        for sample in (0..SAMPLES).step_by(V::WIDTH) {
            let first = Wide::<V>::read(&spans[0], sample);
            let past = Wide::<V>::read(&spans[1], sample);
            let empty = past.0.fle(first.0);
            first.to_index().or(empty).write(&mut starts[sample..]);
            past.to_index().and_not(empty).write(&mut ends[sample..]);
        }
        let start = starts.into_iter().fold(u32::MAX, u32::min);
        let end = ends.into_iter().fold(0, u32::max);
        let origin = DVec3::new((start as i32).into(), (y as i32).into(), 1.0);
        (row.y, row.spans, row.columns) = (y, spans, start as usize..end as usize);
        for (start, plane) in row.starts.iter_mut().zip(&facet.planes) {
            *start = plane.dot(origin) as f32;
        }
    }
    rows
}
