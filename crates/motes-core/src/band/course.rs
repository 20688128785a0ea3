//! The course of a strip that faces the camera: which points it keeps, and how it turns at them.

use glam::DVec3;

use super::joint::{Rib, Room, Turn};
use super::node::{Eye, Node, end_on};
use super::stitcher::Stitcher;
use crate::Strips;

/// Points that are seen closer together than this share of the width count as one.
const CLOSEST: f64 = 1.0 / 24.0;
/// The share of the width by which leaving out points may move the strip.
const LEEWAY: f64 = 1.0 / 12.0;
/// How many points are held back, in case a turn further on needs their room. It is enough for
/// the longest mitre among the closest points.
const HELD: usize = (2.0 * Strips::REACH as f64 / CLOSEST) as usize;

/// A node, and the segment that leads to it.
#[derive(Clone, Copy, Default)]
struct Leg {
    node: Node,
    top: DVec3,
    /// The length of its [`Eye::offset`].
    span: f64,
    /// The most that it may be from the points that it left out, as a share of the width.
    error: f64,
}

pub(super) struct Course<'a> {
    eye: &'a Eye,
    pivot: f64,
    /// A ring. Legs are numbered from the start of the strip.
    legs: [Leg; HELD],
    len: usize,
    /// How many legs are drawn, and the rib that the next starts from.
    drawn: usize,
    rib: Option<Rib>,
}

impl<'a> Course<'a> {
    pub fn follow(nodes: impl Iterator<Item = Node>, eye: &'a Eye, stitcher: &mut Stitcher) {
        let mut course = Self {
            eye,
            pivot: stitcher.pivot,
            legs: [Leg::default(); HELD],
            len: 0,
            drawn: 0,
            rib: None,
        };
        let mut nodes = nodes.peekable();
        while let Some(node) = nodes.next() {
            // A turn depends on the two nodes before it.
            if course.len + 2 == course.drawn + HELD {
                course.draw_next(stitcher);
            }
            let last = nodes.peek().is_none();
            course.add(node, last);
            course.make_room(last);
        }
        while course.len > 1 && course.drawn < course.len {
            course.draw_next(stitcher);
        }
    }

    fn leg(&self, number: usize) -> &Leg {
        &self.legs[number % HELD]
    }

    fn push(&mut self, node: Node, error: f64) {
        let mut leg = Leg {
            node,
            error,
            ..Leg::default()
        };
        if self.len > 0 {
            let from = &self.leg(self.len - 1).node;
            (leg.top, leg.span) = (
                self.eye.top(from, &node),
                self.eye.offset(from, &node).length(),
            );
        }
        self.legs[self.len % HELD] = leg;
        self.len += 1;
    }

    /// Adds a node, or picks between it and the one before if they are too close to tell apart.
    fn add(&mut self, node: Node, last: bool) {
        if self.len == 0 {
            return self.push(node, 0.0);
        }
        let before = self.leg(self.len - 1).node;
        let gap = self.eye.offset(&before, &node).length() * node.distance;
        let whole_strip = last && self.len == 1 && gap > 0.0;
        if whole_strip || gap > CLOSEST * node.width.max(before.width) {
            return self.push(node, 0.0);
        }
        // The ends stay where they are, unless that would lose much of the width.
        let factor = if last { 0.5 } else { 2.0 };
        if node.width >= factor * before.width && self.len > self.first_free() {
            self.len -= 1;
            self.push(node, self.leg(self.len).error);
        }
    }

    /// The first node that nothing drawn depends on.
    fn first_free(&self) -> usize {
        if self.drawn == 0 { 0 } else { self.drawn + 2 }
    }

    /// Leaves out the latest nodes that are in the way of a mitre, and hardly shape the strip.
    fn make_room(&mut self, ended: bool) {
        loop {
            let removable = self.first_free().max(1)..self.len - 1;
            let known = if ended { self.len } else { self.len - 1 };
            let crowded = (self.len.saturating_sub(3).max(self.drawn + 1)..known)
                .filter(|&leg| self.room(leg).share < 1.0);
            let slightest = crowded
                .flat_map(|leg| [leg - 1, leg])
                .filter(|number| removable.contains(number))
                .map(|number| (self.error_without(number), number))
                .min_by(|a, b| a.0.total_cmp(&b.0));
            let Some((error @ ..=LEEWAY, number)) = slightest else {
                return;
            };
            let end = std::mem::replace(&mut self.len, number);
            self.push(self.leg(number + 1).node, error);
            (number + 2..end)
                .for_each(|later| self.push(self.leg(later).node, self.leg(later).error));
        }
    }

    /// The [`Leg::error`] of a leg that left out a node.
    fn error_without(&self, number: usize) -> f64 {
        let [before, node, after] = [number - 1, number, number + 1].map(|n| &self.leg(n).node);
        let (chord, offset) = (
            self.eye.offset(before, after),
            self.eye.offset(before, node),
        );
        let along = offset.dot(chord) / chord.length_squared().max(f64::MIN_POSITIVE);
        let along = along.clamp(0.0, 1.0);
        let width = before.width + (after.width - before.width) * along;
        let moved = offset.distance(chord * along) * node.distance;
        let moved = (moved + (width - node.width).abs() / 2.0) / node.width.max(f64::MIN_POSITIVE);
        moved + self.leg(number).error.max(self.leg(number + 1).error)
    }

    /// `None` at the ends.
    fn turn(&self, number: usize) -> Option<Turn> {
        (0 < number && number + 1 < self.len).then(|| {
            let Leg { node, top, .. } = self.leg(number);
            let tops = [*top, self.leg(number + 1).top];
            Turn::new(
                node,
                tops,
                tops.map(|top| self.eye.onward(node, top)),
                self.pivot,
            )
        })
    }

    fn room(&self, leg: usize) -> Room {
        let (mut taken, mut turns) = ([0.0; 2], [0; 2]);
        for number in [leg - 1, leg] {
            if let Some(turn) = self.turn(number) {
                taken[turn.inside] += turn.mitre / self.leg(number).node.distance;
                turns[turn.inside] += 1;
            }
        }
        let share = (self.leg(leg).span / taken[0].max(taken[1])).min(1.0);
        Room {
            share,
            curled: share < 1.0 && turns.contains(&2),
        }
    }

    /// Draws up to the next node, and around it.
    fn draw_next(&mut self, stitcher: &mut Stitcher) {
        let number = self.drawn;
        let node = &self.leg(number).node;
        let rib = match self.turn(number) {
            Some(turn) => {
                let ribs = turn.ribs(node, [number, number + 1].map(|leg| self.room(leg)));
                (self.rib.iter()).for_each(|last| stitcher.segment(last, &ribs[0]));
                stitcher.join(&turn, &ribs);
                ribs[1]
            }
            None => {
                let leg = number.max(1);
                let Leg { top, span, .. } = *self.leg(leg);
                let rib = Rib::straight(node, top, self.pivot);
                (self.rib.iter()).for_each(|last| stitcher.segment(last, &rib));
                // As the flat end of a tube is seen.
                let [from, to] = [leg - 1, leg].map(|number| &self.leg(number).node);
                let seen = span * from.distance.min(to.distance);
                let bulge = end_on(seen / from.position.distance(to.position));
                let outward = self.eye.onward(node, top) * if number == 0 { -1.0 } else { 1.0 };
                if bulge > 0.0 {
                    stitcher.cap(&rib, top, outward * bulge);
                }
                rib
            }
        };
        (self.rib, self.drawn) = (Some(rib), number + 1);
    }
}
