//! The inside of a turn.
//!
//! The legs before and after a turn meet on the line that lies midway between them. A mitre follows
//! that line until their edges cross, and takes in every node that it passes: all their ribs end at
//! its tip. So a tight curve of many points covers its inside once, as a corner does.

use std::f64::consts::PI;

use glam::DVec3;

use super::course::Course;
use super::rib::{Rib, SIDES, Spot};
use crate::Strips;

/// The most that one mitre turns, in radians. Past this the strip is going round a loop.
const GREATEST_TURN: f64 = 1.5 * PI;
/// How far short of a leg a tip may fall, as a share of the distance from spine to edge.
const SLACK: f64 = 0.25;
/// How far a tip may lie on the wrong side of the spine, as such a share. At a reversal it lies on
/// the spine, and rounding must not lose it.
const STRAY: f64 = 0.01;
/// The most nodes in a mitre. Only a strip that narrows steeply has room for more.
const MOST_NODES: usize = 160;

#[derive(Clone, Copy)]
pub(super) struct Mitre {
    /// The first and the last of its nodes.
    pub ends: [usize; 2],
    /// The sharpest of them, which its tip belongs to.
    anchor: usize,
    pub tip: Spot,
    /// Present if it stops before the edges cross.
    pub overlap: Option<Overlap>,
    /// The span that it leaves of the leg after it, or `None` if it needs more than there is.
    spare: Option<f64>,
}

/// Where each leg starts to lie over the other. It fades in, so that no edge shows.
#[derive(Clone, Copy)]
pub(super) struct Overlap {
    /// Where the fade starts, on the midway line.
    pub start: Spot,
    /// For each leg, its edge beside the start and beside the tip.
    pub edges: [[Spot; 2]; 2],
}

/// Finds the mitres on one side of a strip, in order.
pub(super) fn find(course: &Course, side: usize, pivot: f64, mitres: &mut Vec<Mitre>) {
    let sharpness =
        |number: usize| course.turn(number) * SIDES[side] * course.legs[number].node.width;
    mitres.clear();
    for last in 1..course.legs.len() - 1 {
        let (mut first, mut anchor, mut kept, mut best) = (last, last, mitres.len(), None);
        while last - first < MOST_NODES {
            let before = mitres[..kept]
                .last()
                .filter(|mitre| mitre.ends[1] + 1 == first);
            let room = before.map_or(Some(course.legs[first].span), |mitre| mitre.spare);
            let (mitre, cramped) = match Midway::new(course, side, pivot, [first, last], anchor) {
                Some(midway) => midway.mitre(room.unwrap_or(0.0)),
                None => (None, false),
            };
            best = mitre.map(|mitre| (mitre, kept)).or(best);
            let pressed = first == last && room.is_none();
            if first == 1 || !(cramped || pressed) {
                break;
            }
            first -= 1;
            if let Some(before) = before {
                (first, kept) = (before.ends[0], kept - 1);
                if sharpness(before.anchor) > sharpness(anchor) {
                    anchor = before.anchor;
                }
            }
        }
        if let Some((mitre, kept)) = best {
            mitres.truncate(kept);
            mitres.push(mitre);
        }
    }
}

/// The line midway between two legs, beside an anchor. Positions are from the anchor's spine, and
/// pairs are for the leg before, then the leg after.
struct Midway<'a> {
    course: &'a Course<'a>,
    side: usize,
    ends: [usize; 2],
    anchor: usize,
    rib: Rib,
    /// Its nearest point to the anchor, and its way out of the turn.
    origin: DVec3,
    way: DVec3,
    /// Where each leg meets the turn, and the ways from there along it and across it to this side.
    starts: [DVec3; 2],
    alongs: [DVec3; 2],
    acrosses: [DVec3; 2],
}

impl<'a> Midway<'a> {
    /// `None` unless the strip turns to this side.
    fn new(
        course: &'a Course,
        side: usize,
        pivot: f64,
        ends: [usize; 2],
        anchor: usize,
    ) -> Option<Self> {
        let (eye, node) = (course.eye, &course.legs[anchor].node);
        let legs = [&course.legs[ends[0]], &course.legs[ends[1] + 1]];
        if !(1e-6..GREATEST_TURN).contains(&((legs[1].heading - legs[0].heading) * SIDES[side])) {
            return None;
        }
        let starts = ends.map(|end| eye.offset(node, &course.legs[end].node) * node.distance);
        let alongs = [0, 1].map(|leg| eye.onward(node, legs[leg].top) * -SIDES[leg]);
        let acrosses = legs.map(|leg| leg.top * SIDES[side]);
        let normal = acrosses[0] - acrosses[1];
        let offset = starts[0].dot(acrosses[0]) - starts[1].dot(acrosses[1]);
        let rib = course.rib(anchor, pivot);
        (rib.reaches[side] > 0.0).then(|| Self {
            course,
            side,
            ends,
            anchor,
            rib,
            origin: normal * (offset / normal.length_squared()),
            way: (alongs[0] + alongs[1]).normalize_or_zero(),
            starts,
            alongs,
            acrosses,
        })
    }

    /// The longest mitre that fits, and whether more `room` on the leg before would lengthen it.
    fn mitre(&self, room: f64) -> (Option<Mitre>, bool) {
        let (legs, reach) = (&self.course.legs, self.rib.reaches[self.side]);
        let (distance, span) = (legs[self.anchor].node.distance, legs[self.ends[1] + 1].span);
        let Some([least, most]) = self.limits() else {
            return (None, false);
        };
        // How far along the line each leg is reached, and is used up.
        let at = |leg: usize, length: f64| {
            let along = self.alongs[leg];
            (length - (self.origin - self.starts[leg]).dot(along)) / self.way.dot(along)
        };
        let reached = at(0, -SLACK * reach).max(at(1, -SLACK * reach));
        let used_up = [at(0, room * distance), at(1, span * distance)];
        let length = most.min(used_up[0]).min(used_up[1]);
        let mitre = (length >= least.max(reached) && self.is_inside(length)).then(|| {
            let (tip, edges) = self.spots(length);
            let share = (self.depth(length) / reach).max(0.0);
            let taken = (self.at(length) - self.starts[1]).dot(self.alongs[1]) / distance;
            Mitre {
                ends: self.ends,
                anchor: self.anchor,
                tip,
                overlap: (share < 1.0 - 1e-6).then(|| {
                    let from = least.max(0.0).min(length);
                    let (start, start_edges) = self.spots(from + (length - from) * share);
                    let clear = |spot| Spot {
                        opacity: 0.0,
                        ..spot
                    };
                    Overlap {
                        start: clear(start),
                        edges: [0, 1].map(|leg| [clear(start_edges[leg]), edges[leg]]),
                    }
                }),
                spare: (length < used_up[1]).then_some(span - taken.max(0.0)),
            }
        });
        (mitre, length == used_up[0])
    }

    /// The part of the line that lies on the strip, and within [`Strips::REACH`] of the anchor with
    /// both edges beside it.
    fn limits(&self) -> Option<[f64; 2]> {
        let reach = self.rib.reaches[self.side];
        let radius = 2.0 * f64::from(Strips::REACH) * reach;
        let [depth, slope] = [self.depth(0.0), self.way.dot(self.acrosses[0])];
        let [spine, edge] = [-STRAY * reach, reach].map(|due| (due - depth) / slope);
        let (mut least, mut most) = (spine.min(edge), spine.max(edge));
        for across in [DVec3::ZERO, self.acrosses[0], self.acrosses[1]] {
            let (origin, way) = (
                self.origin + across * (reach - depth),
                self.way - across * slope,
            );
            let nearest = -origin.dot(way) / way.length_squared();
            let spare = radius * radius - (origin + way * nearest).length_squared();
            let half = (spare >= 0.0).then(|| spare.sqrt() / way.length())?;
            (least, most) = (least.max(nearest - half), most.min(nearest + half));
        }
        Some([least, most])
    }

    /// Whether a place on the line is inside each leg of the turn, so that no rib to it folds over.
    fn is_inside(&self, length: f64) -> bool {
        let Course { eye, legs } = self.course;
        let (node, place) = (&legs[self.anchor].node, self.at(length));
        legs[self.ends[0] + 1..self.ends[1] + 1].iter().all(|leg| {
            let offset = place - eye.offset(node, &leg.node) * node.distance;
            offset.dot(leg.top) * SIDES[self.side] >= -STRAY * self.rib.reaches[self.side]
        })
    }

    fn at(&self, length: f64) -> DVec3 {
        self.origin + self.way * length
    }

    /// How far a place on the line is from the spine of either leg.
    fn depth(&self, length: f64) -> f64 {
        (self.at(length) - self.starts[0]).dot(self.acrosses[0])
    }

    /// A place on the line, and the edge of each leg beside it.
    fn spots(&self, length: f64) -> (Spot, [Spot; 2]) {
        let (spine, edge, reach) = (
            self.rib.spine,
            self.rib.edges[self.side],
            self.rib.reaches[self.side],
        );
        let (position, depth) = (spine.position + self.at(length), self.depth(length));
        let v = spine.v + (edge.v - spine.v) * depth / reach;
        let edges = self.acrosses.map(|across| Spot {
            position: position + across * (reach - depth),
            ..edge
        });
        (
            Spot {
                position,
                v,
                ..spine
            },
            edges,
        )
    }
}
