//! The course of a strip that faces the camera: which points it keeps, and how it turns at them.

use glam::DVec3;

use super::node::{Eye, Node};
use super::rib::Rib;

/// Points that are seen closer together than this share of the width count as one.
const CLOSEST: f64 = 1.0 / 24.0;
/// The share of the width by which smoothing out a kink may move the strip.
const LEEWAY: f64 = 1.0 / 12.0;

/// A node, and the segment that leads to it.
#[derive(Clone, Copy, Default)]
pub(super) struct Leg {
    pub node: Node,
    /// The way to the top of the picture.
    pub top: DVec3,
    /// The length of its [`Eye::offset`].
    pub span: f64,
    /// How far the strip has turned towards its top since it began, in radians.
    pub heading: f64,
    /// The most that it may be from the points that it left out, as a share of the width.
    error: f64,
}

pub(super) struct Course<'a> {
    pub eye: &'a Eye,
    /// The first is only a node.
    pub legs: Vec<Leg>,
}

impl Course<'_> {
    pub fn follow(&mut self, nodes: impl Iterator<Item = Node>) {
        self.legs.clear();
        let mut nodes = nodes.peekable();
        while let Some(node) = nodes.next() {
            self.add(node, nodes.peek().is_none());
            while self.smooth() {}
        }
    }

    /// The angle by which it turns towards its top at a node that is not an end.
    pub fn turn(&self, number: usize) -> f64 {
        self.legs[number + 1].heading - self.legs[number].heading
    }

    /// The cross-section at such a node, before its edges are joined.
    pub fn rib(&self, number: usize, pivot: f64) -> Rib {
        let [before, after] = [&self.legs[number], &self.legs[number + 1]];
        Rib::straight(&before.node, (before.top + after.top) / 2.0, pivot)
    }

    fn push(&mut self, node: Node, error: f64) {
        let mut leg = Leg {
            node,
            error,
            ..Leg::default()
        };
        if let Some(last) = self.legs.last() {
            leg.top = self.eye.top(&last.node, &node);
            leg.span = self.eye.offset(&last.node, &node).length();
            let onward = self.eye.onward(&last.node, leg.top);
            leg.heading = last.heading + libm::atan2(onward.dot(last.top), leg.top.dot(last.top));
        }
        self.legs.push(leg);
    }

    /// Adds a node, or picks between it and the one before if they are too close to tell apart.
    fn add(&mut self, node: Node, ends: bool) {
        let Some(&Leg {
            node: before,
            error,
            ..
        }) = self.legs.last()
        else {
            return self.push(node, 0.0);
        };
        let gap = self.eye.offset(&before, &node).length() * node.distance;
        let whole_strip = ends && self.legs.len() == 1 && gap > 0.0;
        if whole_strip || gap > CLOSEST * node.width.max(before.width) {
            return self.push(node, 0.0);
        }
        // The ends stay where they are, unless that would lose much of the width.
        let factor = if ends { 0.5 } else { 2.0 };
        if node.width >= factor * before.width {
            self.legs.pop();
            self.push(node, error);
        }
    }

    /// If the last leg but one is a kink, which turns one way and at once the other, leaves out the
    /// end of it that shapes the strip less. Returns whether it did.
    fn smooth(&mut self) -> bool {
        let len = self.legs.len();
        if len < 4 {
            return false;
        }
        let (ends, Leg { node, span, .. }) = ([len - 3, len - 2], self.legs[len - 2]);
        let [before, after] = ends.map(|number| self.turn(number));
        // Twice what the mitre at its sharper end takes of it.
        let needed = || node.width * libm::tan(before.abs().max(after.abs()) / 2.0).abs();
        if before * after >= 0.0 || needed() <= span * node.distance {
            return false;
        }
        let errors = ends.map(|number| self.error_without(number));
        let slighter = usize::from(errors[1] < errors[0]);
        if errors[slighter] > LEEWAY {
            return false;
        }
        let [kept, last] = [ends[1 - slighter], len - 1].map(|number| self.legs[number]);
        let mut carried = [kept.error, last.error];
        carried[slighter] = errors[slighter];
        self.legs.truncate(len - 3);
        self.push(kept.node, carried[0]);
        self.push(last.node, carried[1]);
        true
    }

    /// The [`Leg::error`] of a leg that left out a node.
    fn error_without(&self, number: usize) -> f64 {
        let [before, node, after] = [number - 1, number, number + 1].map(|n| &self.legs[n].node);
        let [chord, offset] = [after, node].map(|to| self.eye.offset(before, to));
        // A longer leg would lose the colours of the points along it.
        if chord.length() * node.distance > node.width {
            return f64::INFINITY;
        }
        let along = offset.dot(chord) / chord.length_squared().max(f64::MIN_POSITIVE);
        let along = along.clamp(0.0, 1.0);
        let width = before.width + (after.width - before.width) * along;
        let moved = offset.distance(chord * along) * node.distance;
        let moved = (moved + (width - node.width).abs() / 2.0) / node.width.max(f64::MIN_POSITIVE);
        moved + self.legs[number].error.max(self.legs[number + 1].error)
    }
}
