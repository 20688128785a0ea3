//! A ball's way past one collider, and where it is stopped.

use motes_ir::{Builder, Expr};

use crate::flow::Flow;
use crate::vector::Vector;

/// A margin, as a share of the size of the numbers in a query.
pub const ROUNDING: f32 = 1e-6;

/// The way of a ball's middle, in a collider's frame.
#[derive(Clone, Copy)]
pub struct Way<'b> {
    pub start: Vector<'b>,
    pub travel: Vector<'b>,
    pub radius: Expr<'b>,
    pub margin: Expr<'b>,
    /// How far behind a triangle the start may seem to be, if it lies on it.
    pub doubt: Expr<'b>,
}

impl<'b> Way<'b> {
    pub fn at(&self, share: Expr<'b>) -> Vector<'b> {
        self.start + self.travel * share
    }

    /// How near to the line a surface must come to matter, with room for rounding.
    pub fn berth(&self) -> Expr<'b> {
        self.radius + self.margin * 2.0
    }
}

/// Where a way is stopped.
#[derive(Clone, Copy)]
pub struct Contact<'b> {
    /// The share of the way that is clear. If none is, it is `-lift`, so the deepest comes first.
    pub order: Expr<'b>,
    /// How far along `normal` the ball must move from there, to be a margin from the surface.
    pub lift: Expr<'b>,
    pub normal: Vector<'b>,
}

/// A [`Contact`] as the variables of a loop.
pub type Parts<'b> = [Expr<'b>; 5];

impl<'b> Contact<'b> {
    /// One that comes after the end of any way.
    pub fn none(builder: &'b Builder) -> Parts<'b> {
        [2.0, 0.0, 0.0, 0.0, 0.0].map(|part: f32| builder.of(part))
    }

    pub fn new(share: Expr<'b>, lift: Expr<'b>, normal: Vector<'b>) -> Self {
        Self {
            order: share.gt(0.0).select(share, -lift),
            lift,
            normal,
        }
    }

    pub fn from_parts([order, lift, normal @ ..]: Parts<'b>) -> Self {
        Self {
            order,
            lift,
            normal: Vector(normal),
        }
    }

    pub fn share(&self) -> Expr<'b> {
        self.order.saturate()
    }

    /// Itself if it `happens` before `first`, and else `first`.
    pub fn before(self, happens: Expr<'b>, first: Parts<'b>) -> Parts<'b> {
        let [x, y, z] = self.normal.0;
        let own = [self.order, self.lift, x, y, z];
        let wins = happens & self.order.lt(first[0]);
        std::array::from_fn(|k| wins.select(own[k], first[k]))
    }
}

/// The earlier of `first` and the contact with a convex shape. `nearest` gives a point's signed
/// distance from the shape, and the way in which that grows.
///
/// This is Newton's method. The shape lies behind each tangent plane, so no step passes it, and a
/// way that ends in front of one has missed.
pub fn approach<'b>(
    flow: &mut Flow<'b>,
    way: &Way<'b>,
    first: Parts<'b>,
    nearest: impl FnOnce(Vector<'b>) -> (Expr<'b>, Vector<'b>),
) -> Parts<'b> {
    let builder = way.margin.builder();
    let (zero, limit) = (builder.of(0.0), way.margin * 0.5);
    let state = [builder.of(false), zero, zero, zero, zero, zero];
    let [hits, share, height, normal @ ..] = flow.repeat(state, |_, [_, share, ..]| {
        let (distance, normal) = nearest(way.at(share));
        let (height, closing) = (distance - way.radius, -way.travel.dot(normal));
        let ends_behind = (height - closing * (1.0 - share)).lt(limit);
        let is_near = height.le(way.margin * 0.75);
        let next = is_near.select(share, share + (height - limit) / closing);
        let [x, y, z] = normal.0;
        let state = [ends_behind & is_near, next, height, x, y, z];
        (ends_behind & !is_near, state)
    });

    // Going back to a whole margin puts a face before the edges that lie in its plane.
    let normal = Vector(normal);
    let closing = -way.travel.dot(normal);
    let furthest = (way.radius + way.margin * 64.0) / way.travel.length();
    let back = ((way.margin - height) / closing).clamp(0.0, furthest.min(share));
    let lift = way.margin - height - closing * back;
    Contact::new(share - back, lift, normal).before(hits, first)
}
