//! Stands for native code where there can be none.
#![allow(unsafe_code)]

use super::code::Code;
use super::machine::Processor;
use crate::page::Page;
use crate::records::Stream;

pub enum Native {}

impl Native {
    pub fn new(_: &Code, _: usize) -> Option<Self> {
        None
    }

    /// # Safety
    /// It cannot be called.
    pub unsafe fn run(
        &self,
        _: &mut Processor,
        _: *mut u32,
        _: &Page,
        _: &mut [u32],
        _: Option<&Stream>,
    ) {
        match *self {}
    }
}
