//! Runs code on a block of lanes.
#![allow(unsafe_code)]

use std::{mem, ptr};

use motes_ir::{Buffer, Buffers, Input, SPRITE_WORDS, TRUE};
use motes_simd::{MAX_WIDTH, prefetch, stream_fence};

use super::code::{Code, Compute, FIRST_COLUMN, Instruction, LIVE, Role};
use super::results::Results;
use super::routines::{Call, Frame};
use crate::lane_set::LaneSet;
use crate::page::{Aligned, LINE, Page};
use crate::records::{Stream, WriteSprites};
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
    pub(super) own: Aligned,
    slots: Vec<Address>,
    pub(super) scalars: Vec<u32>,
    pub(super) flags: Vec<u8>,
    /// For native code: the lanes in which each flag's condition holds, and the shared inputs.
    pub(super) sets: Vec<LaneSet>,
    pub(super) splats: Aligned,
    /// For sprites that have no room after them for the rest of their last vector.
    spill: Aligned,
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Address(*mut u32);

// SAFETY: an address is followed only within the call that set it.
unsafe impl Send for Address {}
// SAFETY: a shared `Machine` follows none.
unsafe impl Sync for Address {}

impl Machine {
    /// Gets ready to run `code`. `data` is what it can fetch.
    pub fn load<'a>(&'a mut self, code: &'a Code, data: Buffers<'a>) -> Processor<'a> {
        self.own.grow_to(code.own_slots * BLOCK);
        self.slots.resize(
            code.first_own_slot() + code.own_slots,
            Address(ptr::null_mut()),
        );
        self.scalars.clone_from(&code.scalars);
        // A jump that is always taken reads flag 0.
        self.flags.resize(code.flags.max(1), 0);
        self.sets.resize(code.flags, LaneSet::default());
        self.splats.grow_to(code.shared_inputs.len() * MAX_WIDTH);
        let mut processor = Processor {
            machine: self,
            code,
            data,
            owner: None,
            ahead: Ahead::default(),
        };
        for &(slot, word) in &code.constant_slots {
            processor.own_slot(slot).fill(word);
        }
        processor
    }
}

/// A machine that is ready to run one code.
pub struct Processor<'a> {
    pub(super) machine: &'a mut Machine,
    pub(super) code: &'a Code,
    pub(super) data: Buffers<'a>,
    /// The instance whose shared inputs are set.
    owner: Option<usize>,
    pub(super) ahead: Ahead,
}

/// Which columns of the next page a run fetches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub enum Reach {
    #[default]
    None,
    /// Those that its code always uses.
    Busy,
    All,
}

/// A page that will run soon.
#[derive(Clone, Copy, Default)]
pub(super) struct Ahead {
    /// That of its words.
    pub address: usize,
    pub capacity: usize,
    pub reach: Reach,
}

impl<'a> Processor<'a> {
    /// Sets the words of [`Buffer::Others`].
    #[inline]
    pub fn show_others(&mut self, words: &'a [u32]) {
        self.data[Buffer::Others as usize] = words;
    }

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

    /// Whether any of those is an ancestor's word.
    pub fn reads_ancestors(&self) -> bool {
        let mut inputs = self.code.lane_inputs.iter();
        inputs.any(|(input, _)| matches!(input, Input::Ancestor { .. }))
    }

    /// Says which page will soon follow the one that is about to run, so that it can be fetched
    /// meanwhile. Native code takes it to have the same capacity.
    #[inline]
    pub fn expect(&mut self, next: &Page, reach: Reach) {
        self.ahead = Ahead {
            address: next.words().as_ptr().addr(),
            capacity: next.capacity(),
            reach,
        };
    }

    /// Starts to fetch the words that it will need of another instance's row.
    #[inline]
    pub fn expect_row(&self, row: &[u32]) {
        for (input, _) in &self.code.shared_inputs {
            if let Input::Uniform(word) = *input {
                prefetch(row.as_ptr().wrapping_add(word));
            }
        }
    }

    fn columns_in(&self, reach: Reach) -> impl Iterator<Item = usize> + use<'a> {
        let (all, busy) = match reach {
            Reach::None => (0, &[][..]),
            Reach::Busy => (0, &self.code.busy_columns[..]),
            Reach::All => (self.code.columns, &[][..]),
        };
        (0..all).chain(busy.iter().map(|slot| (slot - FIRST_COLUMN) as usize))
    }

    fn own_slot(&mut self, slot: u32) -> &mut [u32] {
        let index = slot as usize - self.code.first_own_slot();
        &mut self.machine.own[index * BLOCK..][..BLOCK]
    }

    /// Runs a code with [`Role::Writes`] on `page`.
    #[inline]
    pub fn write<'r>(&'r mut self, page: &'r mut Page) -> Results<'r> {
        let words = page.words_mut().as_mut_ptr();
        assert_eq!(self.code.role, Role::Writes);
        let native = self.code.native(page);
        // SAFETY: the words are the page's, and are borrowed mutably. The machine is loaded.
        unsafe {
            match native {
                Some(native) => native.run(self, words, page, &mut [], None),
                None => self.interpret(words, page),
            }
        }
        self.results(page, native.is_some())
    }

    /// Runs a code with [`Role::Reads`] on `page`.
    pub fn read<'r>(&'r mut self, page: &'r Page) -> Results<'r> {
        assert_eq!(self.code.role, Role::Reads);
        // SAFETY: the words are the page's, and code in this role writes no column.
        unsafe { self.interpret(page.words().as_ptr().cast_mut(), page) };
        self.results(page, false)
    }

    /// As [`read`](Self::read), but the first outputs go to the start of `sprites`. The rest of a
    /// last vector may be written too, so what follows the page's sprites must be written later.
    #[inline]
    pub fn draw<'r>(
        &'r mut self,
        page: &'r Page,
        sprites: &mut [u32],
        stream: Option<&Stream>,
    ) -> Results<'r> {
        let words = page.len() * SPRITE_WORDS;
        if sprites.len() >= words.next_multiple_of(MAX_WIDTH * SPRITE_WORDS) {
            return self.draw_vectors(page, sprites, stream);
        }
        let mut spill = mem::take(&mut self.machine.spill);
        spill.grow_to(BLOCK * SPRITE_WORDS);
        let in_sets = self.draw_vectors(page, &mut spill, None).in_sets;
        // Earlier pages may have streamed into these words.
        stream_fence();
        sprites[..words].copy_from_slice(&spill[..words]);
        self.machine.spill = spill;
        self.results(page, in_sets)
    }

    #[inline]
    fn draw_vectors<'r>(
        &'r mut self,
        page: &'r Page,
        to: &mut [u32],
        stream: Option<&Stream>,
    ) -> Results<'r> {
        assert_eq!(self.code.role, Role::Reads);
        let Some(native) = self.code.native(page) else {
            let (simd, results) = (self.code.simd(), self.read(page));
            simd.run(WriteSprites {
                results: &results,
                to,
                stream,
            });
            return results;
        };
        // SAFETY: the words are the page's, and code in this role writes no column.
        unsafe { native.run(self, page.words().as_ptr().cast_mut(), page, to, stream) };
        self.results(page, true)
    }

    fn results<'r>(&'r self, page: &'r Page, in_sets: bool) -> Results<'r> {
        Results {
            machine: self.machine,
            code: self.code,
            page,
            in_sets,
        }
    }

    /// The mask of the lanes of `page` that hold a particle. It must be a page for this code.
    pub(super) fn live_mask(&self, page: &Page) -> &'static [u32] {
        assert!(page.len() > 0 && page.columns() == self.code.columns);
        &LIVE_MASKS[BLOCK - page.len()..]
    }

    /// # Safety
    /// `words` are those of `page`, and may be written unless the code's role is to read.
    unsafe fn interpret(&mut self, words: *mut u32, page: &Page) {
        let live = self.live_mask(page);
        let Ahead {
            address,
            capacity,
            reach,
        } = mem::take(&mut self.ahead);
        let mut ahead = self.columns_in(reach);
        let (machine, code) = (&mut *self.machine, self.code);
        let (given, own) = machine.slots.split_at_mut(code.first_own_slot());
        given[LIVE as usize].0 = live.as_ptr().cast_mut();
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
            lanes: page.len().next_multiple_of(GROUP),
            data: self.data,
        };

        let mut at = 0;
        while let Some(instruction) = code.instructions.get(at) {
            at += 1;
            match *instruction {
                Instruction::Compute(Compute {
                    entry,
                    ref operands,
                    ..
                }) => {
                    let call = Call {
                        frame: ptr::from_ref(&frame).cast(),
                        operands,
                    };
                    // SAFETY: `load` sized the machine for this code, whose operands the allocator
                    // keeps in range and whose outputs are never the live mask. A page's capacity is
                    // a multiple of `GROUP` and at most `BLOCK`, so every slot holds the frame's lanes.
                    unsafe { entry(&call) };
                    if let Some(column) = ahead.next() {
                        let words = ptr::without_provenance::<u32>(address + 4 * column * capacity);
                        (0..capacity / LINE)
                            .for_each(|line| prefetch(words.wrapping_add(line * LINE)));
                    }
                }
                Instruction::Jump { flag, unless, to } => {
                    // SAFETY: `load` made room for every flag of the code.
                    if unsafe { *frame.flags.add(flag as usize) } & unless == 0 {
                        at = to as usize;
                    }
                }
            }
        }
    }
}
