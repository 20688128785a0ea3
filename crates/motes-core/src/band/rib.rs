//! The cross-sections of a strip.
//!
//! Pairs of sides are the top of the picture, then the bottom.

use glam::DVec3;

use super::node::Node;

/// The way to each side, as a factor on the way to the top.
pub(super) const SIDES: [f64; 2] = [1.0, -1.0];

/// A place on a strip.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub position: DVec3,
    /// How far it is from the top of the picture to the bottom.
    pub v: f64,
    pub opacity: f32,
    /// The point that it belongs to, and the width there.
    pub point: usize,
    pub width: f64,
}

/// Where a segment ends: two lines from a spine, which may bend on their way to the edges.
#[derive(Clone, Copy)]
pub(super) struct Rib {
    /// As near to the pivot as it can be.
    pub spine: Spot,
    pub bends: [Option<Spot>; 2],
    pub edges: [Spot; 2],
    /// How far each edge of the strip is from the spine.
    pub reaches: [f64; 2],
}

impl Rib {
    pub fn straight(node: &Node, top: DVec3, pivot: f64) -> Self {
        let v = pivot.clamp(0.0, 1.0);
        let reaches = [node.width * v, node.width * (1.0 - v)];
        let spine = Spot {
            position: node.position + top * (node.width * (pivot - v)),
            v,
            opacity: 1.0,
            point: node.index,
            width: node.width,
        };
        let edges = [0, 1].map(|side| Spot {
            position: spine.position + top * (SIDES[side] * reaches[side]),
            v: side as f64,
            ..spine
        });
        Self {
            spine,
            bends: [None; 2],
            edges,
            reaches,
        }
    }
}
