//! Runs code on a block of lanes.
#![allow(unsafe_code)]

use std::ptr;

use motes_ir::{Input, TRUE};

use super::code::{Code, Condition, FIRST_COLUMN, Instruction, LIVE, Place, Role};
use super::routines::{Call, Frame, SOME_TRUE};
use crate::lane_set::LaneSet;
use crate::page::{Aligned, Page};
use crate::{BLOCK, GROUP};

/// From `BLOCK - n` on, the mask of `n` live lanes.
static LIVE_MASKS: [u32; 2 * BLOCK] = {
    let (mut masks, mut lane) = ([0; 2 * BLOCK], 0);
    while lane < BLOCK {
        masks[lane] = TRUE;
        lane += 1;
    }
    masks
};

/// The memory that one thread needs to run any code.
#[derive(Default)]
pub struct Machine {
    own: Aligned,
    slots: Vec<Address>,
    scalars: Vec<u32>,
    flags: Vec<u8>,
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Address(*mut u32);

// SAFETY: an address is followed only within the call that set it, or through the `Results` of that
// call, which borrow what it points to.
unsafe impl Send for Address {}
// SAFETY: a shared `Machine` follows none.
unsafe impl Sync for Address {}

impl Machine {
    /// Gets ready to run `code`. `data` is what it can fetch.
    pub fn load<'a>(&'a mut self, code: &'a Code, data: &'a [u32]) -> Processor<'a> {
        self.own.grow_to(code.own_slots * BLOCK);
        self.slots.resize(
            code.first_own_slot() + code.own_slots,
            Address(ptr::null_mut()),
        );
        self.scalars.clone_from(&code.scalars);
        // A jump that is always taken reads flag 0.
        self.flags.resize(code.flags.max(1), 0);
        let mut processor = Processor {
            machine: self,
            code,
            data,
            owner: None,
        };
        for &(slot, word) in &code.constant_slots {
            processor.own_slot(slot).fill(word);
        }
        processor
    }
}

/// A machine that is ready to run one code.
pub struct Processor<'a> {
    machine: &'a mut Machine,
    code: &'a Code,
    data: &'a [u32],
    /// The instance whose shared inputs are set.
    owner: Option<usize>,
}

impl Processor<'_> {
    /// Sets the inputs that are scalars, unless they were last set for the same instance.
    #[inline]
    pub fn set_shared_for(&mut self, slot: usize, word: impl Fn(Input) -> u32) {
        if self.owner.replace(slot) != Some(slot) {
            for &(input, index) in &self.code.shared_inputs {
                self.machine.scalars[index as usize] = word(input);
            }
        }
    }

    /// Calls `fill` for each input that has a word for each lane and is no column. A run uses them up.
    #[inline]
    pub fn fill_lanes(&mut self, mut fill: impl FnMut(Input, &mut [u32])) {
        for &(input, slot) in &self.code.lane_inputs {
            fill(input, self.own_slot(slot));
        }
    }

    fn own_slot(&mut self, slot: u32) -> &mut [u32] {
        let index = slot as usize - self.code.first_own_slot();
        &mut self.machine.own[index * BLOCK..][..BLOCK]
    }

    /// Runs a code with [`Role::Writes`] on `page`.
    pub fn write<'r>(&'r mut self, page: &'r mut Page) -> Results<'r> {
        let words = page.words_mut().as_mut_ptr();
        // SAFETY: the words are the page's, and are borrowed mutably.
        unsafe { self.run(words, page) }
    }

    /// Runs a code with [`Role::Reads`] on `page`.
    pub fn read<'r>(&'r mut self, page: &'r Page) -> Results<'r> {
        assert_eq!(self.code.role, Role::Reads);
        // SAFETY: the words are the page's, and code in this role writes no column.
        unsafe { self.run(page.words().as_ptr().cast_mut(), page) }
    }

    /// # Safety
    /// `words` are those of `page`, and may be written unless the code's role is to read.
    unsafe fn run<'r>(&'r mut self, words: *mut u32, page: &Page) -> Results<'r> {
        let (machine, code, count) = (&mut *self.machine, self.code, page.len());
        assert!(count > 0 && page.columns() == code.columns);
        let (given, own) = machine.slots.split_at_mut(code.first_own_slot());
        given[LIVE as usize].0 = LIVE_MASKS[BLOCK - count..].as_ptr().cast_mut();
        for (column, address) in given[FIRST_COLUMN as usize..].iter_mut().enumerate() {
            address.0 = words.wrapping_add(column * page.capacity());
        }
        let first = machine.own.as_mut_ptr();
        for (index, address) in own.iter_mut().enumerate() {
            address.0 = first.wrapping_add(index * BLOCK);
        }
        let frame = Frame {
            slots: machine.slots.as_ptr().cast(),
            scalars: machine.scalars.as_ptr(),
            flags: machine.flags.as_mut_ptr(),
            lanes: count.next_multiple_of(GROUP),
            data: self.data,
        };

        let mut at = 0;
        while let Some(instruction) = code.instructions.get(at) {
            at += 1;
            match *instruction {
                Instruction::Compute(entry, ref operands) => {
                    let call = Call {
                        frame: ptr::from_ref(&frame).cast(),
                        operands,
                    };
                    // SAFETY: `load` sized the machine for this code, whose operands the allocator
                    // keeps in range and whose outputs are never the live mask. A page's capacity is
                    // a multiple of `GROUP` and at most `BLOCK`, so every slot holds the frame's lanes.
                    unsafe { entry(&call) };
                }
                Instruction::Jump { flag, unless, to } => {
                    // SAFETY: `load` made room for every flag of the code.
                    if unsafe { *frame.flags.add(flag as usize) } & unless == 0 {
                        at = to as usize;
                    }
                }
            }
        }
        Results {
            machine,
            code,
            count,
        }
    }
}

/// What a run left. It borrows the machine and the page.
pub struct Results<'a> {
    machine: &'a Machine,
    code: &'a Code,
    count: usize,
}

impl Results<'_> {
    /// How many lanes are live.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The lanes of a slot, rounded up to a whole [`GROUP`].
    fn slot(&self, slot: u32) -> &[u32] {
        let lanes = self.count.next_multiple_of(GROUP);
        // SAFETY: the run set each address to that many words of the machine, the page or the live
        // masks, and `self` keeps the first two borrowed.
        unsafe { std::slice::from_raw_parts(self.machine.slots[slot as usize].0, lanes) }
    }

    fn word(&self, place: Place, lane: usize) -> u32 {
        match place {
            Place::Slot(slot) => self.slot(slot)[lane],
            Place::Scalar(index) => self.machine.scalars[index as usize],
        }
    }

    /// The live lanes for which `condition` holds, if there are any.
    #[inline]
    fn lanes_where(&self, condition: Condition) -> Option<LaneSet> {
        let some = self.machine.flags[condition.flag as usize] & SOME_TRUE != 0;
        some.then(|| match condition.place {
            Place::Slot(slot) => LaneSet::of_mask(self.slot(slot), self.count, self.code.simd),
            Place::Scalar(_) => LaneSet::first(self.count),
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

    /// The value of the kernel's store at this index, for lanes rounded up to a whole [`GROUP`].
    pub fn output(&self, store: usize) -> &[u32] {
        self.slot(self.code.outputs[store])
    }

    pub fn last_output(&self) -> &[u32] {
        self.output(self.code.outputs.len() - 1)
    }
}
