//! The triangles between the cross-sections of a strip.

use std::f64::consts::FRAC_PI_2;

use glam::DVec3;

use super::StripVertex;
use super::joint::{ARC_STEP, Rib, SIDES, Spot, Turn};
use super::node::Node;
use crate::Strips;

pub(super) struct Stitcher<'a> {
    strips: &'a Strips<'a>,
    emit: &'a mut dyn FnMut([StripVertex; 3]),
    pub pivot: f64,
    pub opacity: f32,
}

impl<'a> Stitcher<'a> {
    pub fn new(strips: &'a Strips, pivot: f32, emit: &'a mut dyn FnMut([StripVertex; 3])) -> Self {
        Self {
            strips,
            emit,
            pivot: pivot.into(),
            opacity: 1.0,
        }
    }

    pub fn segment(&mut self, from: &Rib, to: &Rib) {
        for side in 0..2 {
            // Each side is cut the same way, so that a tapering picture stays symmetrical.
            let (wide, narrow) = match from.reaches[side] >= to.reaches[side] {
                true => (from, to),
                false => (to, from),
            };
            let [inner, far_inner] = [wide, narrow].map(|rib| (rib, rib.spine));
            let [outer, far_outer] = [wide, narrow].map(|rib| (rib, rib.edges[side]));
            if wide.bends[side].is_none() && narrow.bends[side].is_none() {
                self.quad([inner, outer, far_outer, far_inner]);
                continue;
            }
            let [bend, far_bend] =
                [wide, narrow].map(|rib| (rib, rib.bends[side].unwrap_or(rib.spine)));
            self.quad([inner, bend, far_bend, far_inner]);
            self.quad([bend, outer, far_outer, far_bend]);
        }
    }

    /// Fills the outside of a turn, and fades in any overlap on its inside.
    pub fn join(&mut self, turn: &Turn, ribs @ [before, after]: &[Rib; 2]) {
        for rib in ribs {
            if let (Some(bend), Some([start, start_edge])) = (rib.bends[turn.inside], rib.fade) {
                self.quad(
                    [start, start_edge, rib.edges[turn.inside], bend].map(|spot| (rib, spot)),
                );
            }
        }
        if turn.is_round() {
            let (side, angle) = (1 - turn.inside, 2.0 * libm::atan(turn.sharpness));
            let ways = arc(turn.tops[0] * SIDES[side], turn.onwards[0], angle);
            self.fan(before, side, ways, after.edges[side].position);
        }
    }

    /// Rounds off an end with half an ellipse. Each edge's texels run round to the tip.
    pub fn cap(&mut self, rib: &Rib, top: DVec3, outward: DVec3) {
        for side in 0..2 {
            let tip = rib.spine.position + outward * rib.reaches[side];
            self.fan(rib, side, arc(top * SIDES[side], outward, FRAC_PI_2), tip);
        }
    }

    /// Draws a disc whose rim has the texels of the strip's edges.
    pub fn disc(&mut self, node: &Node, top: DVec3, onward: DVec3) {
        let rib = Rib::straight(node, top, 0.5);
        self.cap(&rib, top, -onward);
        self.cap(&rib, top, onward);
    }

    /// Sweeps one side of a rib about its spine, through `ways`, until its edge is at `end`.
    fn fan(&mut self, rib: &Rib, side: usize, ways: impl Iterator<Item = DVec3>, end: DVec3) {
        let mut last = rib.edges[side];
        let rim = ways.map(|way| rib.spine.position + way * rib.reaches[side]);
        for position in rim.chain([end]) {
            let next = Spot { position, ..last };
            self.triangle([rib.spine, last, next].map(|spot| (rib, spot)));
            last = next;
        }
    }

    fn quad(&mut self, [a, b, c, d]: [(&Rib, Spot); 4]) {
        self.triangle([a, b, c]);
        self.triangle([a, c, d]);
    }

    fn triangle(&mut self, corners: [(&Rib, Spot); 3]) {
        let vertices = corners.map(|(&Rib { point, width, .. }, spot)| {
            let shape = self.strips.shape(point);
            let place = [self.strips.points[point].u, spot.v as f32];
            StripVertex {
                position: spot.position.as_vec3().into(),
                uv: [0, 1].map(|axis| place[axis] * shape.uv_scale[axis] + shape.uv_offset[axis]),
                point,
                opacity: self.opacity * spot.opacity,
                width: width as f32,
            }
        });
        let [a, b, c] = vertices.map(|vertex| vertex.position);
        if a != b && b != c && c != a && [a, b, c].as_flattened().iter().all(|x| x.is_finite()) {
            (self.emit)(vertices);
        }
    }
}

/// The unit vectors of an arc that turns from `from` towards `towards` by `angle`, without its
/// ends.
fn arc(from: DVec3, towards: DVec3, angle: f64) -> impl Iterator<Item = DVec3> {
    let steps = (angle / ARC_STEP).ceil();
    (1..steps as u32).map(move |step| {
        let (sin, cos) = libm::sincos(angle * f64::from(step) / steps);
        from * cos + towards * sin
    })
}
