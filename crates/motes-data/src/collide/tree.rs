//! A tree of boxes, laid out depth first, so that a walk needs no stack.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use motes_ir::Expr;

use crate::cursor::{Cursor, word, words_in};
use crate::flow::Flow;
use crate::vector::Vector;

/// The first child of a branch comes right after it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    pub low: [f32; 3],
    pub high: [f32; 3],
    /// In a branch, how many words it and all below it take. In a leaf, `!item`.
    link: i32,
}

impl Node {
    pub fn leaf([low, high]: [Vec3; 2], item: usize) -> Self {
        Self {
            low: low.into(),
            high: high.into(),
            link: !(item as i32),
        }
    }

    fn middle(&self) -> Vec3 {
        (Vec3::from(self.low) + Vec3::from(self.high)) * 0.5
    }
}

/// The words that a tree takes.
pub fn size(leaves: usize) -> usize {
    (2 * leaves).saturating_sub(1) * words_in::<Node>() as usize
}

/// Fills `words` with a tree. It depends on the set of `leaves` alone, and not on their order.
pub fn build(leaves: &mut [Node], words: &mut [u32]) {
    split(leaves, bytemuck::cast_slice_mut(words));
}

fn split(leaves: &mut [Node], nodes: &mut [Node]) {
    if leaves.len() < 2 {
        return nodes.copy_from_slice(leaves);
    }
    let [low, high] = bounds(leaves.iter().map(Node::middle));
    let axis = (high - low).max_position();
    let half = leaves.len() / 2;
    leaves.select_nth_unstable_by(half, |a, b| {
        let middle = |node: &Node| node.low[axis] + node.high[axis];
        middle(a).total_cmp(&middle(b)).then(b.link.cmp(&a.link))
    });
    let (left, right) = nodes[1..].split_at_mut(2 * half - 1);
    split(&mut leaves[..half], left);
    split(&mut leaves[half..], right);
    let corners = [left[0].low, left[0].high, right[0].low, right[0].high];
    let [low, high] = bounds(corners.map(Vec3::from)).map(Into::into);
    let link = size(leaves.len()) as i32;
    nodes[0] = Node { low, high, link };
}

/// The least and the greatest of each coordinate.
pub fn bounds(points: impl IntoIterator<Item = Vec3>) -> [Vec3; 2] {
    let widen = |[low, high]: [Vec3; 2], point| [low.min(point), high.max(point)];
    (points.into_iter()).fold([Vec3::INFINITY, Vec3::NEG_INFINITY], widen)
}

/// A moving box, set up to be tested against many still ones.
pub struct Ray<'b> {
    /// Its upper and lower corner at the start.
    corners: [Vector<'b>; 2],
    /// The share of the way that one unit along each axis is.
    pace: Vector<'b>,
}

impl<'b> Ray<'b> {
    /// `berth` is half its size.
    pub fn new(start: Vector<'b>, travel: Vector<'b>, berth: Vector<'b>) -> Self {
        Self {
            corners: [start + berth, start - berth],
            pace: travel.map(|part| part.abs().lt(1e-20).select(1e20, 1.0 / part)),
        }
    }

    /// The shares of the way between which it is level with `low..high` on one axis.
    pub fn across(&self, axis: usize, low: Expr<'b>, high: Expr<'b>) -> [Expr<'b>; 2] {
        let [upper, lower] = self.corners.map(|corner| corner.0[axis]);
        let [a, b] = [low - upper, high - lower].map(|gap| gap * self.pace.0[axis]);
        [a.min(b), a.max(b)]
    }

    /// The shares in `0..end` between which it overlaps a box. If never, they are out of order.
    pub fn through(&self, [low, high]: [Vector<'b>; 2], end: Expr<'b>) -> [Expr<'b>; 2] {
        let spans = [0, 1, 2].map(|axis| self.across(axis, low.0[axis], high.0[axis]));
        (spans.into_iter()).fold([end.builder().of(0.0), end], overlap)
    }
}

/// What two spans have in common.
pub fn overlap<'b>(a: [Expr<'b>; 2], b: [Expr<'b>; 2]) -> [Expr<'b>; 2] {
    [a[0].max(b[0]), a[1].min(b[1])]
}

/// Folds `visit` over the items of the tree in `start..end` whose boxes `ray` meets.
///
/// The first part of the state is the share of the way that still matters. Lanes search until each
/// has a leaf, and only then visit, which is the costly part.
pub fn search<'b, const N: usize>(
    flow: &mut Flow<'b>,
    [start, end]: [Expr<'b>; 2],
    ray: &Ray<'b>,
    state: [Expr<'b>; N],
    visit: impl FnOnce(&mut Flow<'b>, Expr<'b>, [Expr<'b>; N]) -> [Expr<'b>; N],
) -> [Expr<'b>; N] {
    let builder = start.builder();
    flow.walk(start, end, state, |flow, at, state| {
        let share = state[0].saturate();
        let [at, item] = flow.repeat([at, builder.of(-1)], |_, [at, _]| {
            let node = Cursor::colliders(at);
            let corners = [word!(Node, low), word!(Node, high)].map(|word| node.vector(word));
            let [enters, leaves] = ray.through(corners, share);
            let (meets, link) = (enters.le(leaves), node.int(word!(Node, link)));
            let next = at + meets.select(0, link).max(words_in::<Node>());
            let item = meets.select(!link, -1);
            (item.lt(0) & next.lt(end), [next, item])
        });
        let state = flow.branch(item.ge(0), state, |flow| visit(flow, item, state));
        (at, state)
    })
}
