//! How a particle sees others: surveys of their attributes, grids, and queries.
//!
//! A kernel sees its own instance's living particles, as they stood before it began to run. Each is
//! known by its *index*: its place among those of its emitter, in order of id.

use bytemuck::{Pod, Zeroable};

use crate::{Buffer, Graph, Input, KernelId, Node, Op, Place, Value};

/// One word of each of an emitter's particles, by index, in [`Buffer::Others`] from
/// [`Input::Survey`] on.
#[derive(Clone, Copy, Debug)]
pub struct Survey {
    /// The index of the emitter.
    pub emitter: usize,
    /// Outputs the word, and removes the dead.
    pub kernel: KernelId,
}

/// An emitter's particles, sorted into cells: by z, then y, then x, and within a cell by index.
///
/// Its *roll* is in [`Buffer::Others`] from [`Input::Roll`] on. That has three columns, each with a word
/// for each of the emitter's particles:
///
/// 1. the linear cell of each particle that fell in a cell, in the grid's order, and then `i32::MAX`;
/// 2. the index of each of those, and then 0;
/// 3. by index, whether the particle was kept.
#[derive(Clone, Debug)]
pub struct Grid {
    /// Its name.
    pub name: String,
    /// The index of the emitter.
    pub emitter: usize,
    /// Outputs a particle's [`Entrant`], and removes the dead.
    pub kernel: KernelId,
    /// The word of how many particles a cell keeps, an int that is not negative.
    pub cap: usize,
    /// For an instance, outputs the grid's [`GridLayout`].
    pub layout: KernelId,
    /// The words of the row that hold a place in the world.
    pub places: Vec<Place>,
}

/// Where a particle falls in a [`Grid`].
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Entrant {
    /// Its cell on each axis.
    pub cell: [i32; 3],
    /// Its linear cell, which is 0 in an unbounded grid, or -1 if it does not enter.
    pub linear: i32,
    /// Its position, which is finite if it enters.
    pub position: [f32; 3],
    /// Always 0.
    pub padding: u32,
}

/// Where a [`Grid`] is in the world.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct GridLayout {
    /// The lowest corner of the cell 0, 0, 0.
    pub corner: [f32; 3],
    /// The edges of a cell along the grid's x, y and z.
    pub edges: [[f32; 3]; 3],
    /// The cells on each axis of a box, or zeros for an unbounded grid.
    pub cells: [f32; 3],
}

/// What a [`Loop`](crate::Loop) asks of a grid. It takes a turn for each particle that is found.
#[derive(Clone, Copy, Debug)]
pub struct Query {
    /// The index of the grid.
    pub grid: usize,
    /// The words of its [`Request`].
    pub request: [Value; Request::WORDS],
}

/// Asks for the kept particles of some cells that are near a point, in the grid's order.
///
/// The cells are first clipped to those that bound the grid's particles. Each row of them along x
/// costs 1, as does each particle kept there. With more rows than the grid has kept particles, all
/// of those are candidates instead, and cost 1 each.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Request {
    /// The most that it may cost. Past that it is refused, and finds nothing.
    pub allowance: i32,
    /// The cells.
    pub cells: Region,
    /// The point.
    pub point: [f32; 3],
    /// The greatest square of the distance from it.
    pub reach: f32,
}

impl Request {
    /// How many words it has.
    pub const WORDS: usize = size_of::<Self>() / 4;

    /// [`Node::Spent`] of one that was refused.
    pub const REFUSED: i32 = -1;

    /// Whether a particle at `position` is near enough.
    pub fn reaches(&self, position: [f32; 3]) -> bool {
        let [x, y, z] = [0, 1, 2].map(|axis| position[axis] - self.point[axis]);
        x * x + y * y + z * z <= self.reach
    }

    /// [`Node::Spent`] of it, if it costs `cost`.
    #[inline]
    pub fn spends(&self, cost: u64) -> i32 {
        let cost = i32::try_from(cost).ok();
        (cost.filter(|&cost| cost <= self.allowance)).unwrap_or(Self::REFUSED)
    }
}

/// A box of cells, with both its ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Region {
    /// The least cell on each axis.
    pub low: [i32; 3],
    /// The greatest.
    pub high: [i32; 3],
}

impl Region {
    /// No cells.
    pub const EMPTY: Self = Self {
        low: [i32::MAX; 3],
        high: [i32::MIN; 3],
    };

    /// The least region that has both it and `cell`.
    #[inline]
    #[must_use]
    pub fn with(self, cell: [i32; 3]) -> Self {
        Self {
            low: [0, 1, 2].map(|axis| self.low[axis].min(cell[axis])),
            high: [0, 1, 2].map(|axis| self.high[axis].max(cell[axis])),
        }
    }

    /// The cells that it shares with `other`.
    #[inline]
    #[must_use]
    pub fn within(self, other: Self) -> Self {
        Self {
            low: [0, 1, 2].map(|axis| self.low[axis].max(other.low[axis])),
            high: [0, 1, 2].map(|axis| self.high[axis].min(other.high[axis])),
        }
    }

    /// How many cells it has on each axis.
    #[inline]
    pub fn extent(self) -> [u64; 3] {
        let span = |axis: usize| i64::from(self.high[axis]) - i64::from(self.low[axis]);
        [0, 1, 2].map(|axis| (span(axis) + 1).max(0) as u64)
    }

    /// How many rows of cells along x it has.
    #[inline]
    pub fn rows(self) -> u64 {
        let [x, y, z] = self.extent();
        x.min(1) * y.saturating_mul(z)
    }
}

impl Graph {
    /// The survey and the index, if `value` reads a survey at an index that is not the constant 0.
    #[inline]
    pub fn surveyed(&self, value: Value) -> Option<(usize, Value)> {
        let Node::Fetch(_, Buffer::Others, address) = self.node(value) else {
            return None;
        };
        let Node::Op(Op::IAdd, [a, b, _]) = self.node(address) else {
            return None;
        };
        match (self.node(a), self.node(b)) {
            (Node::Input(_, Input::Survey(survey)), _) => Some((survey, b)),
            (_, Node::Input(_, Input::Survey(survey))) => Some((survey, a)),
            _ => None,
        }
    }
}
