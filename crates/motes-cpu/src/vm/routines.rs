//! The loops that instructions run.
#![allow(unsafe_code)]

use std::marker::PhantomData;

use motes_ir::{Buffers, FALSE, TRUE};
use motes_simd::{Lanes, Routine};

use super::code::LIVE;
use super::formula::{Formula, L};
use crate::GROUP;

/// The most leaves of a formula.
pub const MAX_INPUTS: usize = 10;

/// In a flag: some live lane of the condition is true.
pub const SOME_TRUE: u8 = 1;
/// In a flag: some live lane of the condition is false.
pub const SOME_FALSE: u8 = 2;

/// A machine's memory during one run.
pub struct Frame<'a> {
    /// The address of each slot, which holds `lanes` words.
    pub slots: *const *mut u32,
    pub scalars: *const u32,
    pub flags: *mut u8,
    /// A multiple of [`GROUP`], and not 0.
    pub lanes: usize,
    pub data: Buffers<'a>,
}

/// The places in a [`Frame`] that an instruction works on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Operands {
    /// A slot or a scalar for each leaf.
    pub inputs: [u32; MAX_INPUTS],
    /// The slot that it writes, which may be one of the inputs.
    pub output: u32,
    /// The flag that a test sets.
    pub flag: u32,
}

/// The argument of a routine. To call one, both pointers must be valid, each operand that it uses
/// must be in the frame, and the output slot must be writable.
pub struct Call {
    pub frame: *const Frame<'static>,
    pub operands: *const Operands,
}

pub type Entry = unsafe fn(&Call);

/// Computes a formula for every lane. It may store the result, and may sum it up in a flag.
pub struct Map<F, const STORES: bool, const TESTS: bool>(PhantomData<F>);

impl<F: Formula, const STORES: bool, const TESTS: bool> Routine<Call> for Map<F, STORES, TESTS> {
    #[inline(always)]
    unsafe fn run<V: Lanes>(call: &Call) {
        // SAFETY: by the contract of `Call`, every slot is there and holds `frame.lanes` words. An
        // output that this variant does not use is 0, and slot 0 always exists.
        unsafe {
            let (frame, operands) = (&*call.frame, &*call.operands);
            let formula = F::bind(frame, &mut operands.inputs.as_ptr());
            let output = *frame.slots.add(operands.output as usize);
            // Only the last group can have lanes that a test must not count.
            let plain_lanes = frame.lanes - if TESTS { GROUP } else { 0 };
            let (mut any, mut all) = (V::splat(FALSE), V::splat(TRUE));
            let mut group = 0;
            while group != plain_lanes {
                for vector in 0..GROUP / V::WIDTH {
                    let lane = group + vector * V::WIDTH;
                    let value = formula.at::<V>(lane);
                    (any, all) = (any.or(value), all.and(value));
                    if STORES {
                        value.store(output.add(lane));
                    }
                }
                group += GROUP;
            }
            if TESTS {
                let (live, mut any_false) =
                    (*frame.slots.add(LIVE as usize), all.xor(V::splat(TRUE)));
                for vector in 0..GROUP / V::WIDTH {
                    let lane = group + vector * V::WIDTH;
                    let (value, live) = (formula.at::<V>(lane), V::load(live.add(lane)));
                    (any, any_false) = (any.or(live.and(value)), any_false.or(live.and_not(value)));
                    if STORES {
                        value.store(output.add(lane));
                    }
                }
                *frame.flags.add(operands.flag as usize) = (u8::from(any.bitmask() != 0)
                    * SOME_TRUE)
                    | (u8::from(any_false.bitmask() != 0) * SOME_FALSE);
            }
        }
    }
}

/// Looks up each lane of its one input in the buffer at this index.
pub struct Fetch<const BUFFER: usize>;

impl<const BUFFER: usize> Routine<Call> for Fetch<BUFFER> {
    #[inline(always)]
    unsafe fn run<V: Lanes>(call: &Call) {
        // SAFETY: by the contract of `Call`, both slots are there and hold `frame.lanes` words.
        unsafe {
            let (frame, operands) = (&*call.frame, &*call.operands);
            let index = L::bind(frame, &mut operands.inputs.as_ptr());
            let output = *frame.slots.add(operands.output as usize);
            for vector in 0..frame.lanes / V::WIDTH {
                let lane = vector * V::WIDTH;
                V::gather(frame.data[BUFFER], index.at(lane)).store(output.add(lane));
            }
        }
    }
}
