//! The query.

use motes_ir::Expr;

use super::contact::{Contact, Parts, ROUNDING, Way};
use super::geometry::{FIELD, MESH, SOLID};
use super::pose::Pose;
use super::scene::{Frame, Header, Record};
use super::tree::{self, Ray};
use super::{field, mesh, solid};
use crate::cursor::{Cursor, word, words_in};
use crate::flow::Flow;
use crate::vector::Vector;

/// A ball's straight way, in an effect's world space.
pub struct Query<'b> {
    /// Where its middle starts.
    pub from: [Expr<'b>; 3],
    /// Where its middle would end.
    pub to: [Expr<'b>; 3],
    /// Less than 0 counts as 0.
    pub radius: Expr<'b>,
    /// It meets the colliders whose masks share a bit with this.
    pub mask: Expr<'b>,
    /// The share of their moves that colliders have yet to make, as the way starts and as it ends.
    pub moves_left: [Expr<'b>; 2],
    /// Whether the effect has y down.
    pub y_down: bool,
}

/// The first contact on a way. With none, `fraction` is 1, `position` is the way's end, and the
/// rest are zeros.
pub struct Hit<'b> {
    /// Whether there is one.
    pub hit: Expr<'b>,
    /// The share of the way before it.
    pub fraction: Expr<'b>,
    /// The point of the surface, a margin in front of it, and where it is as the way ends.
    pub position: [Expr<'b>; 3],
    /// Where the ball's middle is at that moment. A collider that turns bends the way to it.
    pub middle: [Expr<'b>; 3],
    /// The unit normal there, on the ball's side.
    pub normal: [Expr<'b>; 3],
    /// How far that point of the collider moves while the way is travelled.
    pub motion: [Expr<'b>; 3],
    /// The collider's tag.
    pub tag: Expr<'b>,
    /// The size of the collider's numbers, which adds to the margin.
    pub reach: Expr<'b>,
}

/// Sweeps a ball through the colliders.
///
/// A ball that starts in one meets it at once, unless it ends clear of its nearest surface.
pub fn sweep<'b>(flow: &mut Flow<'b>, query: &Query<'b>) -> Hit<'b> {
    let builder = query.mask.builder();
    let header = Cursor::colliders(builder.of(0));
    let frame = header.skip(i32::from(query.y_down) * words_in::<Frame>());
    let axes = [0, 3, 6].map(|k| frame.vector(word!(Header, frames) + word!(Frame, axes) + k));
    let scale = frame.float(word!(Header, frames) + word!(Frame, scale));
    let to_host = |[x, y, z]: [Expr<'b>; 3]| (axes[0] * x + axes[1] * y + axes[2] * z) * scale;
    let to_effect = |vector: Vector<'b>| Vector(axes.map(|axis| axis.dot(vector)));

    let ball = Ball {
        from: to_host(query.from),
        to: to_host(query.to),
        radius: query.radius.max(0.0) * scale,
        moves_left: query.moves_left,
    };
    let records = Cursor::colliders(header.int(word!(Header, records)));
    let record = |index: Expr<'b>| records.skip(index * words_in::<Record>());
    let nodes = [0, 1].map(|k| header.int(word!(Header, tree) + k));
    let berth = ball.radius + ball.reach() * (2.0 * ROUNDING);
    let ray = Ray::new(ball.from, ball.to - ball.from, Vector([berth; 3]));

    let with_index = |[a, b, c, d, e]: Parts<'b>, index| [a, b, c, d, e, index];
    let none = with_index(Contact::none(builder), builder.of(-1));
    // A way that is not finite would seem to meet every box.
    let [first @ .., index] = flow.branch(ball.reach().lt(1e18), none, |flow| {
        tree::search(
            flow,
            nodes,
            &ray,
            none,
            |flow, item, [first @ .., index]| {
                let is_seen = !(record(item).int(word!(Record, mask)) & query.mask).equals(0);
                let next = flow.branch(is_seen, first, |flow| ball.meet(flow, record(item), first));
                with_index(next, next[0].lt(first[0]).select(item, index))
            },
        )
    });

    let (hit, contact, record) = (index.ge(0), Contact::from_parts(first), record(index));
    let [position, middle, normal, motion] = ball.surface(record, &contact).map(to_effect);
    let zero = Vector([builder.of(0.0); 3]);
    Hit {
        hit,
        fraction: contact.share(),
        position: (position / scale).or_else(hit, Vector(query.to)).0,
        middle: (middle / scale).or_else(hit, Vector(query.to)).0,
        normal: normal.or_else(hit, zero).0,
        motion: (motion / scale).or_else(hit, zero).0,
        tag: hit.select(record.int(word!(Record, tag)), 0),
        reach: hit.select(record.float(word!(Record, reach)) / scale, 0.0),
    }
}

/// A [`Query`] in the host's space.
struct Ball<'b> {
    from: Vector<'b>,
    to: Vector<'b>,
    radius: Expr<'b>,
    moves_left: [Expr<'b>; 2],
}

impl<'b> Ball<'b> {
    /// The size of its numbers.
    fn reach(&self) -> Expr<'b> {
        self.from.reach() + self.to.reach() + self.radius
    }

    /// A collider's pose as the way starts and as it ends.
    fn poses(&self, record: Cursor<'b>) -> [Pose<'b>; 2] {
        self.moves_left.map(|left| pose(record, left))
    }

    /// Its way as a collider sees it, which takes in the collider's own move.
    fn way(&self, record: Cursor<'b>) -> Way<'b> {
        let [first, last] = self.poses(record);
        let (start, reach) = (
            first.to_local(self.from),
            record.float(word!(Record, reach)),
        );
        Way {
            start,
            travel: last.to_local(self.to) - start,
            radius: self.radius,
            margin: (self.reach() + reach) * ROUNDING,
            doubt: (self.from.reach() + reach) * (ROUNDING / 4.0),
        }
    }

    fn meet(&self, flow: &mut Flow<'b>, record: Cursor<'b>, first: Parts<'b>) -> Parts<'b> {
        let way = &self.way(record);
        let is = |kind: u32| record.int(word!(Record, kind)).equals(kind as i32);
        let bounds = [0, 3].map(|k| record.vector(word!(Record, bounds) + k));
        let sheet = Cursor::colliders(record.int(word!(Record, sheet)));
        let scale = record.vector(word!(Record, scale));
        let rounding = record.float(word!(Record, rounding));
        let first = flow.branch(is(SOLID), first, |flow| {
            solid::meet(flow, way, bounds, rounding, first)
        });
        let first = flow.branch(is(FIELD), first, |flow| {
            field::meet(flow, way, sheet, bounds, scale, first)
        });
        flow.branch(is(MESH), first, |flow| {
            mesh::meet(flow, way, sheet, scale, first)
        })
    }

    /// A [`Hit`]'s position, middle, normal and motion.
    fn surface(&self, record: Cursor<'b>, contact: &Contact<'b>) -> [Vector<'b>; 4] {
        let ([first, last], moves) = (self.poses(record), moves(record));
        let (normal, offset) = (last.turn(contact.normal), contact.lift - self.radius);
        let (share, [start, end]) = (contact.share(), self.moves_left);
        let middle = self.way(record).at(share);
        let local = middle + contact.normal * offset;
        let carried = last.to_world(local);
        let moved = pose(record, start + (end - start) * share).to_world(middle);
        // A still collider needs no way there and back, which would add rounding.
        let still = self.from + (self.to - self.from) * share;
        let motion = (carried - first.to_world(local)).map(|part| moves.select(part, 0.0));
        [
            carried.or_else(moves, still + normal * offset),
            moved.or_else(moves, still),
            normal,
            motion,
        ]
    }
}

fn moves(record: Cursor) -> Expr {
    record.int(word!(Record, moves)).equals(1)
}

/// A collider's pose when it has a share `left` of its move to make.
fn pose<'b>(record: Cursor<'b>, left: Expr<'b>) -> Pose<'b> {
    let [now, before] =
        [word!(Record, now), word!(Record, before)].map(|word| Pose::read(record, word));
    now.towards(before, left, moves(record))
}
