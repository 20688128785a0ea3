//! Stands for native code where there can be none.
#![allow(unsafe_code)]

use motes_ir::Kernel;

use super::code::{Code, Target};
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

pub enum Sweep {}

impl Sweep {
    pub fn new(_: &Kernel, _: [usize; 2], _: usize, _: Target) -> Option<Self> {
        None
    }

    pub fn code(&self) -> &Code {
        match *self {}
    }

    /// # Safety
    /// It cannot be called.
    pub unsafe fn run(&self, _: &mut Processor, _: &mut Page, _: &[u32], _: &[u32]) {
        match *self {}
    }
}
