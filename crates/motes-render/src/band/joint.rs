//! The cross-sections of a strip, and the triangles between them.
//!
//! Pairs of sides are the top of the picture, then the bottom.

use std::f64::consts::FRAC_PI_2;

use glam::DVec3;

use super::node::Node;
use super::{ARC_STEP, StripVertex, arc};
use motes_core::Strips;

/// The way to each side, as a factor on the way to the top.
const SIDES: [f64; 2] = [1.0, -1.0];

/// A place on a strip, and how far it is from the top of the picture to the bottom.
#[derive(Clone, Copy, PartialEq)]
struct Spot {
    position: DVec3,
    v: f64,
    opacity: f32,
}

impl Spot {
    fn new(position: DVec3, v: f64) -> Self {
        Self { position, v, opacity: 1.0 }
    }
}

/// Where a segment ends: two lines from a spine, which may bend on their way to the edges.
#[derive(Clone, Copy)]
pub(super) struct Rib {
    point: usize,
    width: f64,
    spine: Spot,
    bends: [Option<Spot>; 2],
    /// With a bend: where the part beyond it starts to fade in, and where its edge does.
    fade: Option<[Spot; 2]>,
    edges: [Spot; 2],
    /// How far each edge is from the spine.
    reaches: [f64; 2],
}

/// How far each edge of a strip is from its spine, which is as near to the pivot as it can be.
fn reaches(node: &Node, pivot: f64) -> [f64; 2] {
    let v = pivot.clamp(0.0, 1.0);
    [node.width * v, node.width * (1.0 - v)]
}

impl Rib {
    pub fn straight(node: &Node, top: DVec3, pivot: f64) -> Self {
        let (v, reaches) = (pivot.clamp(0.0, 1.0), reaches(node, pivot));
        let position = node.position + top * (node.width * (pivot - v));
        Self {
            point: node.index,
            width: node.width,
            spine: Spot::new(position, v),
            bends: [None; 2],
            fade: None,
            edges: [0, 1].map(|side| Spot::new(position + top * (SIDES[side] * reaches[side]), side as f64)),
            reaches,
        }
    }
}

/// What room a segment has for the mitres at its ends.
#[derive(Clone, Copy)]
pub(super) struct Room {
    /// The share of their length that fits.
    pub share: f64,
    /// Whether they run into each other, on the inside of a tight curve.
    pub curled: bool,
}

/// How a strip is seen to turn at a node.
pub(super) struct Turn {
    pivot: f64,
    /// The ways to the top and onward, before the turn and after.
    tops: [DVec3; 2],
    onwards: [DVec3; 2],
    /// The tangent of half of its angle.
    sharpness: f64,
    /// The side that it turns to.
    pub inside: usize,
    /// How far from the node, along each segment, the inside edges meet, as far as is allowed.
    pub mitre: f64,
}

impl Turn {
    pub fn new(node: &Node, tops: [DVec3; 2], onwards: [DVec3; 2], pivot: f64) -> Self {
        let inside = usize::from(tops[1].dot(onwards[0]) > 0.0);
        let sharpness = (tops[1] - tops[0]).length() / (tops[1] + tops[0]).length().max(1e-12);
        // The mitre is the long side of a right triangle whose third side is the reach.
        let longest = (4.0 * 2.0_f64.powi(2) - 1.0).sqrt();
        Self {
            pivot,
            tops,
            onwards,
            sharpness,
            inside,
            mitre: reaches(node, pivot)[inside] * sharpness.min(longest),
        }
    }

    /// Whether the outside is too sharp for a mitre.
    fn is_round(&self) -> bool {
        self.sharpness > ARC_STEP / 2.0
    }

    /// The ribs before and after the turn, given the room on the segments there.
    pub fn ribs(&self, node: &Node, rooms: [Room; 2]) -> [Rib; 2] {
        let (inside, outside) = (self.inside, 1 - self.inside);
        let shared = Rib::straight(node, (self.tops[0] + self.tops[1]) / 2.0, self.pivot);
        let (spine, reaches) = (shared.spine, shared.reaches);
        let at = |leg: usize, side: usize, across: f64, back: f64| {
            spine.position + self.tops[leg] * (SIDES[side] * across)
                - self.onwards[leg] * (SIDES[leg] * back)
        };
        let back = self.mitre * rooms[0].share.min(rooms[1].share);
        let full = reaches[inside] * self.sharpness;
        // The ribs share the line that halves the turn for as long as they can. Then they overlap.
        let share = if back < full { back / full } else { 1.0 };
        let halving = |along: f64| {
            let position = at(0, inside, reaches[inside] * share * along, back * along);
            Spot::new(position, spine.v + (inside as f64 - spine.v) * share * along)
        };
        [0, 1].map(|leg| {
            let mut rib = shared;
            rib.edges[inside] = halving(1.0);
            let (own, other) = (rooms[leg], rooms[1 - leg]);
            if own.curled && (other.curled || other.share == 1.0) && self.mitre == full {
                // Past the centre of the curve, the segments on either side cover all.
                rib.edges[inside] = halving(own.share / own.share.min(other.share));
            } else if share < 1.0 {
                let edge = |along: f64| Spot::new(at(leg, inside, reaches[inside], back * along), inside as f64);
                (rib.bends[inside], rib.edges[inside]) = (Some(halving(1.0)), edge(1.0));
                rib.fade = Some([halving(share), edge(share)].map(|spot| Spot { opacity: 0.0, ..spot }));
            }
            rib.edges[outside].position = match self.is_round() {
                true => at(leg, outside, reaches[outside], 0.0),
                false => at(0, outside, reaches[outside], -reaches[outside] * self.sharpness),
            };
            rib
        })
    }
}

/// Makes the triangles.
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
            let [bend, far_bend] = [wide, narrow].map(|rib| (rib, rib.bends[side].unwrap_or(rib.spine)));
            self.quad([inner, bend, far_bend, far_inner]);
            self.quad([bend, outer, far_outer, far_bend]);
        }
    }

    /// Fills the outside of a turn, and fades in any overlap on its inside.
    pub fn join(&mut self, turn: &Turn, ribs @ [before, after]: &[Rib; 2]) {
        for rib in ribs {
            if let (Some(bend), Some([start, start_edge])) = (rib.bends[turn.inside], rib.fade) {
                self.quad([start, start_edge, rib.edges[turn.inside], bend].map(|spot| (rib, spot)));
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
