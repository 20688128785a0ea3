//! A triangle with two sides.

use motes_ir::Expr;

use super::contact::{Contact, Parts, Way, approach};
use crate::flow::Flow;
use crate::vector::Vector;

/// A ball of fewer margins than this is too small for the way from an edge to its middle to have a
/// direction, so it meets a slab with square edges.
const SMALLEST_BALL: f32 = 32.0;

pub struct Triangle<'b> {
    /// Anticlockwise about the normal.
    corners: [Vector<'b>; 3],
    normal: Vector<'b>,
}

impl<'b> Triangle<'b> {
    /// The triangle that `scale` makes of this one, whose `normal` may have any length.
    pub fn scaled(corners: [Vector<'b>; 3], normal: Vector<'b>, scale: Vector<'b>) -> Self {
        let [a, b, c] = corners.map(|corner| corner * scale);
        let mirrors = scale.map(|factor| factor.lt(0.0)).fold(|a, b| a ^ b);
        Self {
            corners: [a, c.or_else(mirrors, b), b.or_else(mirrors, c)],
            normal: (normal / scale).normalize(),
        }
    }

    /// The earlier of `first` and the contact with it.
    pub fn meet(&self, flow: &mut Flow<'b>, way: &Way<'b>, first: Parts<'b>) -> Parts<'b> {
        let start = self.height(way.start);
        let end = start + way.travel.dot(self.normal);
        let is_near = start.min(end).le(way.berth()) & start.max(end).ge(-way.berth());
        flow.branch(is_near, first, |flow| {
            let is_round = way.radius.gt(way.margin * SMALLEST_BALL);
            flow.branch(is_round, self.meet_slab(way, first), |flow| {
                approach(flow, way, first, |point| self.nearest(way, point))
            })
        })
    }

    fn height(&self, point: Vector<'b>) -> Expr<'b> {
        (point - self.corners[0]).dot(self.normal)
    }

    /// Each edge's start and length, as a vector.
    fn edges(&self) -> [(Vector<'b>, Vector<'b>); 3] {
        [0, 1, 2].map(|k| (self.corners[k], self.corners[(k + 1) % 3] - self.corners[k]))
    }

    /// 1 in front and -1 behind. What lies on it is in front.
    fn side(way: &Way<'b>, height: Expr<'b>) -> Expr<'b> {
        height.ge(-way.doubt).select(1.0, -1.0)
    }

    fn meet_slab(&self, way: &Way<'b>, first: Parts<'b>) -> Parts<'b> {
        let builder = way.margin.builder();
        let (thickness, limit) = (way.radius + way.margin, way.radius + way.margin * 0.5);
        let (start, rise) = (self.height(way.start), way.travel.dot(self.normal));

        // For each of five planes: how far outside it the way starts, and how much it gains.
        let faces = [(start - thickness, rise), (-start - thickness, -rise)];
        let walls = self.edges().map(|(corner, edge)| {
            let out = edge.cross(self.normal).normalize();
            ((way.start - corner).dot(out) - limit, way.travel.dot(out))
        });
        let (mut enters, mut leaves) = (builder.of(0.0), builder.of(1.0));
        for (outside, gain) in faces.into_iter().chain(walls) {
            let (crossing, is_outside) = (-outside / gain, outside.gt(0.0));
            let entry = gain.lt(0.0).select(crossing, 2.0);
            enters = enters.max(is_outside.select(entry, 0.0));
            leaves = leaves.min(gain.gt(0.0).select(crossing, 1.0));
        }

        let height = start + rise * enters;
        let side = Self::side(way, height);
        let hits = enters.le(leaves) & ((start + rise) * side).lt(limit);
        Contact::new(enters, thickness - height * side, self.normal * side).before(hits, first)
    }

    /// A point's distance from it, and the way in which that grows.
    fn nearest(&self, way: &Way<'b>, point: Vector<'b>) -> (Expr<'b>, Vector<'b>) {
        let [a, b, c] = self.edges().map(|(corner, edge)| {
            let offset = point - corner;
            let away = offset - edge * (offset.dot(edge) / edge.dot(edge)).saturate();
            (away, offset.dot(edge.cross(self.normal)).le(0.0))
        });
        let shorter = |u: Vector<'b>, v: Vector<'b>| u.or_else(u.dot(u).le(v.dot(v)), v);
        let away = shorter(shorter(a.0, b.0), c.0);
        let (distance, height) = (away.length(), self.height(point));
        let side = Self::side(way, height);
        let is_over_face = (a.1 & b.1 & c.1) | distance.le(way.margin);
        // Edges are sunk a little. Where rounding cannot tell one from a neighbour's face, it would
        // be a bump in a flat mesh.
        (
            is_over_face.select(height * side, distance + way.margin * 0.25),
            (self.normal * side).or_else(is_over_face, away / distance),
        )
    }
}
