//! The cross-sections of a strip.
//!
//! Pairs of sides are the top of the picture, then the bottom.

use std::f64::consts::TAU;

use glam::DVec3;

use super::node::Node;
use crate::Strips;

/// The greatest angle that one triangle of a round join or end spans.
pub(super) const ARC_STEP: f64 = TAU / 24.0;

/// The way to each side, as a factor on the way to the top.
pub(super) const SIDES: [f64; 2] = [1.0, -1.0];

/// A place on a strip, and how far it is from the top of the picture to the bottom.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Spot {
    pub position: DVec3,
    pub v: f64,
    pub opacity: f32,
}

impl Spot {
    fn new(position: DVec3, v: f64) -> Self {
        Self {
            position,
            v,
            opacity: 1.0,
        }
    }
}

/// Where a segment ends: two lines from a spine, which may bend on their way to the edges.
#[derive(Clone, Copy)]
pub(super) struct Rib {
    pub point: usize,
    pub width: f64,
    pub spine: Spot,
    pub bends: [Option<Spot>; 2],
    /// With a bend: where the part beyond it starts to fade in, and where its edge does.
    pub fade: Option<[Spot; 2]>,
    pub edges: [Spot; 2],
    /// How far each edge is from the spine.
    pub reaches: [f64; 2],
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
            edges: [0, 1]
                .map(|side| Spot::new(position + top * (SIDES[side] * reaches[side]), side as f64)),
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
    pub tops: [DVec3; 2],
    pub onwards: [DVec3; 2],
    /// The tangent of half of its angle.
    pub sharpness: f64,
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
        let longest = f64::from(4.0 * Strips::REACH * Strips::REACH - 1.0).sqrt();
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
    pub fn is_round(&self) -> bool {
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
            Spot::new(
                position,
                spine.v + (inside as f64 - spine.v) * share * along,
            )
        };
        [0, 1].map(|leg| {
            let mut rib = shared;
            rib.edges[inside] = halving(1.0);
            let (own, other) = (rooms[leg], rooms[1 - leg]);
            if own.curled && (other.curled || other.share == 1.0) && self.mitre == full {
                // Past the centre of the curve, the segments on either side cover all.
                rib.edges[inside] = halving(own.share / own.share.min(other.share));
            } else if share < 1.0 {
                let edge = |along: f64| {
                    Spot::new(
                        at(leg, inside, reaches[inside], back * along),
                        inside as f64,
                    )
                };
                (rib.bends[inside], rib.edges[inside]) = (Some(halving(1.0)), edge(1.0));
                rib.fade = Some([halving(share), edge(share)].map(|spot| Spot {
                    opacity: 0.0,
                    ..spot
                }));
            }
            rib.edges[outside].position = match self.is_round() {
                true => at(leg, outside, reaches[outside], 0.0),
                false => at(
                    0,
                    outside,
                    reaches[outside],
                    -reaches[outside] * self.sharpness,
                ),
            };
            rib
        })
    }
}
