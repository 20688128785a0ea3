//! The triangles between the cross-sections of a strip.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::DVec3;

use super::StripVertex;
use super::course::{Course, Leg};
use super::mitre::{Mitre, Overlap};
use super::node::{Node, end_on};
use super::rib::{Rib, SIDES, Spot};
use crate::Strips;

/// The greatest angle that one triangle of a round join or end spans.
const ARC_STEP: f64 = TAU / 24.0;

/// Makes the triangles.
pub(super) struct Stitcher<'a> {
    pub strips: &'a Strips<'a>,
    pub emit: &'a mut dyn FnMut([StripVertex; 3]),
    pub pivot: f64,
    pub opacity: f32,
}

impl Stitcher<'_> {
    /// Draws a course of at least two nodes, given the mitres on each side.
    pub fn course(&mut self, course: &Course, mitres: &[Vec<Mitre>; 2]) {
        let end = course.legs.len() - 1;
        let mut mitres = mitres.each_ref().map(|side| side.iter().peekable());
        let mut last = Rib::straight(&course.legs[0].node, course.legs[1].top, self.pivot);
        self.end(course, 1, &last, -1.0);
        for number in 1..end {
            let mut ribs = [course.rib(number, self.pivot); 2];
            for (side, mitres) in mitres.iter_mut().enumerate() {
                match mitres.peek().filter(|mitre| mitre.ends[0] <= number) {
                    Some(mitre) => self.inside(mitre, number, side, &mut ribs),
                    None => self.outside(course, number, side, &mut ribs),
                }
                mitres.next_if(|mitre| mitre.ends[1] == number);
            }
            self.segment(&last, &ribs[0]);
            last = ribs[1];
        }
        let rib = Rib::straight(&course.legs[end].node, course.legs[end].top, self.pivot);
        self.segment(&last, &rib);
        self.end(course, end, &rib, 1.0);
    }

    /// Ends one side of the ribs before and after a node at a mitre, and fades in its overlap.
    fn inside(&mut self, mitre: &Mitre, number: usize, side: usize, ribs: &mut [Rib; 2]) {
        for (leg, rib) in ribs.iter_mut().enumerate() {
            rib.edges[side] = mitre.tip;
            if let Some(Overlap { start, edges }) = mitre.overlap
                && mitre.ends[leg] == number
            {
                let [start_edge, edge] = edges[leg];
                (rib.bends[side], rib.edges[side]) = (Some(mitre.tip), edge);
                self.quad([start, start_edge, edge, mitre.tip]);
            }
        }
    }

    /// Ends one side of the ribs before and after a node on the outside of its turn, and fills that.
    fn outside(&mut self, course: &Course, number: usize, side: usize, ribs: &mut [Rib; 2]) {
        let Rib { spine, reaches, .. } = ribs[0];
        let [before, after] = [number, number + 1].map(|leg| &course.legs[leg]);
        let ways = [before, after].map(|leg| leg.top * SIDES[side]);
        let angle = course.turn(number).abs();
        let round = angle > ARC_STEP;
        let corner = (ways[0] + ways[1]) / (1.0 + ways[0].dot(ways[1]));
        for (rib, way) in ribs.iter_mut().zip(ways) {
            rib.edges[side].position =
                spine.position + reaches[side] * if round { way } else { corner };
        }
        if round {
            let onward = course.eye.onward(&before.node, before.top);
            self.fan(
                &ribs[0],
                side,
                arc(ways[0], onward, angle),
                ribs[1].edges[side].position,
            );
        }
    }

    /// Rounds off the start (`way` is −1) or the end of a leg, as the flat end of a tube is seen.
    fn end(&mut self, course: &Course, leg: usize, rib: &Rib, way: f64) {
        let (
            from,
            Leg {
                node: to,
                top,
                span,
                ..
            },
        ) = (course.legs[leg - 1].node, course.legs[leg]);
        let seen = span * from.distance.min(to.distance);
        let bulge = end_on(seen / from.position.distance(to.position));
        if bulge > 0.0 {
            let node = if way < 0.0 { &from } else { &to };
            self.cap(rib, top, course.eye.onward(node, top) * (way * bulge));
        }
    }

    pub fn segment(&mut self, from: &Rib, to: &Rib) {
        for side in 0..2 {
            // Each side is cut the same way, so that a tapering picture stays symmetrical.
            let ribs = match from.reaches[side] >= to.reaches[side] {
                true => [from, to],
                false => [to, from],
            };
            let [inner, far_inner] = ribs.map(|rib| rib.spine);
            let [bend, far_bend] = ribs.map(|rib| rib.bends[side].unwrap_or(rib.spine));
            let [outer, far_outer] = ribs.map(|rib| rib.edges[side]);
            if ribs.iter().any(|rib| rib.bends[side].is_some()) {
                self.quad([inner, bend, far_bend, far_inner]);
            }
            self.quad([bend, outer, far_outer, far_bend]);
        }
    }

    /// Draws a disc whose rim has the texels of the strip's edges.
    pub fn disc(&mut self, node: &Node, top: DVec3, onward: DVec3) {
        let rib = Rib::straight(node, top, 0.5);
        self.cap(&rib, top, -onward);
        self.cap(&rib, top, onward);
    }

    /// Draws half an ellipse. Each edge's texels run round to the tip.
    fn cap(&mut self, rib: &Rib, top: DVec3, outward: DVec3) {
        for (side, sign) in SIDES.into_iter().enumerate() {
            let tip = rib.spine.position + outward * rib.reaches[side];
            self.fan(rib, side, arc(top * sign, outward, FRAC_PI_2), tip);
        }
    }

    /// Sweeps one side of a rib about its spine, through `ways`, until its edge is at `end`.
    fn fan(&mut self, rib: &Rib, side: usize, ways: impl Iterator<Item = DVec3>, end: DVec3) {
        let mut last = rib.edges[side];
        let rim = ways.map(|way| rib.spine.position + way * rib.reaches[side]);
        for position in rim.chain([end]) {
            let next = Spot { position, ..last };
            self.triangle([rib.spine, last, next]);
            last = next;
        }
    }

    fn quad(&mut self, [a, b, c, d]: [Spot; 4]) {
        self.triangle([a, b, c]);
        self.triangle([a, c, d]);
    }

    fn triangle(&mut self, corners: [Spot; 3]) {
        let vertices = corners.map(|spot| {
            let shape = self.strips.shape(spot.point);
            let place = [self.strips.points[spot.point].u, spot.v as f32];
            StripVertex {
                position: spot.position.as_vec3().into(),
                uv: [0, 1].map(|axis| place[axis] * shape.uv_scale[axis] + shape.uv_offset[axis]),
                point: spot.point,
                opacity: self.opacity * spot.opacity,
                width: spot.width as f32,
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
