//! What a run leaves.

use super::code::{Code, Condition, FIRST_COLUMN, Place};
use super::machine::Machine;
use super::routines::SOME_TRUE;
use crate::lane_set::LaneSet;
use crate::page::Page;
use crate::{BLOCK, GROUP};

/// The machine and the page, after a run.
pub struct Results<'a> {
    pub(super) machine: &'a Machine,
    pub(super) code: &'a Code,
    pub(super) page: &'a Page,
    /// Whether conditions are in the machine's sets, as native code leaves them.
    pub(super) in_sets: bool,
}

impl Results<'_> {
    /// How many lanes are live.
    pub fn count(&self) -> usize {
        self.page.len()
    }

    /// The lanes of a slot, rounded up to a whole [`GROUP`].
    #[inline]
    fn slot(&self, slot: u32) -> &[u32] {
        let words = match (slot as usize).checked_sub(self.code.first_own_slot()) {
            Some(own) => &self.machine.own[own * BLOCK..],
            None => &self.page.words()[(slot - FIRST_COLUMN) as usize * self.page.capacity()..],
        };
        &words[..self.count().next_multiple_of(GROUP)]
    }

    #[inline]
    fn word(&self, place: Place, lane: usize) -> u32 {
        match place {
            Place::Slot(slot) => self.slot(slot)[lane],
            Place::Scalar(index) => self.machine.scalars[index as usize],
        }
    }

    /// The live lanes for which `condition` holds, if there are any.
    #[inline]
    fn lanes_where(&self, condition: Condition) -> Option<LaneSet> {
        if self.in_sets {
            let set = self.machine.sets[condition.flag as usize].below(self.count());
            return (!set.is_empty()).then_some(set);
        }
        let some = self.machine.flags[condition.flag as usize] & SOME_TRUE != 0;
        some.then(|| match condition.place {
            Place::Slot(slot) => LaneSet::of_mask(self.slot(slot), self.count(), self.code.simd()),
            Place::Scalar(_) => LaneSet::first(self.count()),
        })
    }

    /// The lanes that die, or are hidden, if there are any.
    #[inline]
    pub fn removed(&self) -> Option<LaneSet> {
        self.lanes_where(self.code.removes?)
    }

    /// The lanes in which a loop was cut short.
    #[inline]
    pub fn overruns(&self) -> impl Iterator<Item = usize> + use<> {
        let lanes = self
            .code
            .overrun
            .and_then(|overrun| self.lanes_where(overrun));
        lanes.into_iter().flat_map(LaneSet::lanes)
    }

    /// The lanes for which the kernel's emit at this index adds a record.
    #[inline]
    pub fn emitting(&self, emit: usize) -> impl Iterator<Item = usize> + use<> {
        let lanes = self.lanes_where(self.code.emits[emit].0);
        lanes.into_iter().flat_map(LaneSet::lanes)
    }

    /// The words of that record.
    pub fn record(&self, emit: usize, lane: usize) -> impl Iterator<Item = u32> {
        (self.code.emits[emit].1.iter()).map(move |&place| self.word(place, lane))
    }

    /// How many stores the kernel has.
    pub fn outputs(&self) -> usize {
        self.code.outputs.len()
    }

    /// The value of the kernel's store at this index, for lanes rounded up to a whole [`GROUP`].
    pub fn output(&self, store: usize) -> &[u32] {
        self.slot(self.code.outputs[store])
    }
}
