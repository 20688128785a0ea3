//! A kernel, lowered.

use std::sync::OnceLock;

use motes_ir::{Input, Kernel};
use motes_simd::Simd;

use super::allocate::allocate;
use super::jit::Native;
use super::patterns::Pattern;
use super::routines::{Entry, Operands};
use super::select::select;
use crate::page::{CAPACITIES, Page};

/// The slot with the mask of the lanes that hold a particle. The page's columns follow it, and
/// then the machine's own slots.
pub(super) const LIVE: u32 = 0;
pub(super) const FIRST_COLUMN: u32 = 1;

/// What code may use of the CPU.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub simd: Simd,
    /// Whether it may be native.
    pub jit: bool,
}

/// What becomes of a kernel's stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// They go to the columns of the page.
    Writes,
    /// They are left for the caller to read.
    Reads,
}

/// Whose lanes a block holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// One instance's, so what an instance's particles share is a scalar.
    OneInstance,
    /// Any instances', so each lane is given its own.
    Mixed,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(
    not(all(feature = "jit", target_arch = "x86_64")),
    expect(
        dead_code,
        reason = "only native code is made from more than the entry"
    )
)]
pub(super) struct Compute {
    pub entry: Entry,
    pub operands: Operands,
    pub pattern: &'static Pattern,
    /// Whether it sets a flag.
    pub tests: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Instruction {
    Compute(Compute),
    /// Goes on at `to`, unless the flag has one of these bits.
    Jump {
        flag: u32,
        unless: u8,
        to: u32,
    },
}

/// Where a result is after a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Slot(u32),
    Scalar(u32),
}

impl Place {
    pub fn index(self) -> u32 {
        let (Self::Slot(index) | Self::Scalar(index)) = self;
        index
    }
}

/// A bool that a run leaves, with the flag that sums it up.
#[derive(Clone, Copy, Debug)]
pub struct Condition {
    pub(super) place: Place,
    pub(super) flag: u32,
}

/// What a [`Machine`](super::Machine) runs. The machine trusts its indices, so only this module
/// makes one.
pub struct Code {
    pub(super) target: Target,
    pub(super) role: Role,
    pub(super) instructions: Vec<Instruction>,
    /// How many columns its pages have.
    pub(super) columns: usize,
    pub(super) own_slots: usize,
    pub(super) flags: usize,
    /// The scalars: constants, and zeros in the places of `shared_inputs`.
    pub(super) scalars: Vec<u32>,
    /// The inputs that are scalars, each with its index.
    pub(super) shared_inputs: Vec<(Input, u32)>,
    /// The inputs that the caller fills for each lane, each with its slot.
    pub(super) lane_inputs: Vec<(Input, u32)>,
    /// The slots that always hold one word, each with that word.
    pub(super) constant_slots: Vec<(u32, u32)>,
    /// With [`Role::Reads`], the slot of each store.
    pub(super) outputs: Vec<u32>,
    /// For each emit, its condition and its record.
    pub(super) emits: Vec<(Condition, Vec<Place>)>,
    pub(super) removes: Option<Condition>,
    pub(super) overrun: Option<Condition>,
    /// The columns' slots that every block reads or writes, whichever sides it takes.
    pub(super) busy_columns: Vec<u32>,
    /// For each of the capacities of a page, once it has been asked for.
    pub(super) native: [OnceLock<Option<Native>>; CAPACITIES.len()],
}

impl Code {
    /// Lowers `kernel` for pages of `columns` columns.
    pub fn new(
        kernel: &Kernel,
        columns: usize,
        role: Role,
        sharing: Sharing,
        target: Target,
    ) -> Self {
        allocate(&select(kernel, role, sharing), columns, role, target)
    }

    /// Native code for pages like `page`, where that can be. A code that reads must be a drawing's.
    #[inline]
    pub(super) fn native(&self, page: &Page) -> Option<&Native> {
        let compile = || (self.target.jit).then(|| Native::new(self, page.capacity()))?;
        self.native[page.size()].get_or_init(compile).as_ref()
    }

    /// A rough measure of the work for one lane.
    pub fn cost(&self) -> usize {
        self.instructions.len() + self.columns
    }

    pub fn simd(&self) -> Simd {
        self.target.simd
    }

    /// Whether it can remove a particle, or hide one.
    pub fn can_remove(&self) -> bool {
        self.removes.is_some()
    }

    /// The first slot that is the machine's own.
    pub(super) fn first_own_slot(&self) -> usize {
        FIRST_COLUMN as usize + self.columns
    }
}
