//! Native code for x86-64 with AVX2.
//!
//! Where the machine takes a whole block through each instruction, this takes one vector through
//! them all, with its temporaries in registers. It is made from the same [`Code`], and gives the
//! same bits.
#![allow(unsafe_code)]

mod access;
mod assembly;
mod kernel;
mod operations;
mod sprites;
mod stages;
mod sweep;

use std::mem;

use memmap2::{Mmap, MmapMut};
use motes_ir::{Buffer, SPRITE_WORDS};

use super::code::{Code, Role};
use super::machine::{Ahead, Processor, Reach};
use crate::lane_set::LaneSet;
use crate::page::{Aligned, Page};
use crate::records::Stream;
use assembly::Assembly;
pub use sweep::Sweep;

/// The lanes in a vector.
const WIDTH: usize = 8;

/// Longer code would not fit the CPU's caches for instructions, and would stall a step to compile.
const MOST_INSTRUCTIONS: usize = 4096;

/// What native code works on. Each pointer is to the start of an array.
#[repr(C)]
struct Frame {
    columns: *mut u32,
    own: *mut u32,
    live: *const u32,
    scalars: *const u32,
    splats: *mut u32,
    sets: *mut LaneSet,
    data: [*const u32; Buffer::ALL.len()],
    data_len: [u32; Buffer::ALL.len()],
    /// How many vectors to run; at least 1.
    vectors: u32,
    /// The bytes from this page's words to the next one's.
    to_next_page: usize,
    /// For its busy columns and for the rest: they are fetched for each vector whose count from the
    /// end has one of these bits.
    prefetch_turns: [u32; 2],
    sprites: *mut u32,
    /// Whether those are written past the cache.
    streams: bool,
}

impl Frame {
    /// One that fetches nothing ahead, and has no sprites. `words` are those of `page`.
    #[inline]
    fn new(processor: &mut Processor, words: *mut u32, page: &Page) -> Self {
        let live = processor.live_mask(page);
        let machine = &mut *processor.machine;
        Self {
            columns: words,
            own: machine.own.as_mut_ptr(),
            live: live.as_ptr(),
            scalars: machine.scalars.as_ptr(),
            splats: machine.splats.as_mut_ptr(),
            sets: machine.sets.as_mut_ptr(),
            data: processor.data.map(<[u32]>::as_ptr),
            data_len: processor
                .data
                .map(|words| words.len().min(i32::MAX as usize) as u32),
            vectors: page.len().div_ceil(WIDTH) as u32,
            to_next_page: 0,
            prefetch_turns: [0; 2],
            sprites: std::ptr::null_mut(),
            streams: false,
        }
    }
}

/// A [`Code`] as machine code, in memory that was never writable and executable at once.
pub struct Native {
    buffer: Mmap,
    constants: Aligned,
}

impl Native {
    /// Code for pages of `capacity`, unless this CPU or system rules it out. A code that reads must
    /// be a drawing's, and its first outputs go straight to sprites.
    pub fn new(code: &Code, capacity: usize) -> Option<Self> {
        Self::assemble(code, |assembly| kernel::assemble(assembly, code, capacity))
    }

    fn assemble(code: &Code, write: impl FnOnce(&mut Assembly)) -> Option<Self> {
        if code.simd().name() != "avx2" || code.instructions.len() > MOST_INSTRUCTIONS {
            return None;
        }
        let mut assembly = Assembly::new();
        write(&mut assembly);
        let (bytes, constants) = assembly.finish();

        let mut buffer = MmapMut::map_anon(bytes.len()).ok()?;
        buffer.copy_from_slice(&bytes);
        Some(Self {
            buffer: buffer.make_exec().ok()?,
            constants,
        })
    }

    /// Runs it on `page`. `sprites` has room for whole vectors, if it writes any.
    ///
    /// # Safety
    /// It was made from the processor's code, for the page's capacity. `words` are those of `page`,
    /// and may be written unless the code's role is to read.
    #[inline]
    pub unsafe fn run(
        &self,
        processor: &mut Processor,
        words: *mut u32,
        page: &Page,
        sprites: &mut [u32],
        stream: Option<&Stream>,
    ) {
        let vectors = page.len().div_ceil(WIDTH);
        assert!(
            processor.code.role == Role::Writes || sprites.len() >= vectors * WIDTH * SPRITE_WORDS
        );
        let Ahead { address, reach, .. } = mem::take(&mut processor.ahead);
        let frame = Frame {
            to_next_page: address.wrapping_sub(words.addr()),
            prefetch_turns: [reach != Reach::None, reach == Reach::All].map(u32::from),
            sprites: sprites.as_mut_ptr(),
            streams: stream.is_some() && sprites.as_ptr().addr().is_multiple_of(32),
            ..Frame::new(processor, words, page)
        };
        // SAFETY: `kernel::assemble` put a function of this type there, for a CPU that `new` has
        // checked. The processor's machine is sized for its code, a page's capacity is a whole number
        // of vectors, and the sprites have just been measured. A stream is fenced as it is dropped.
        unsafe {
            let function: unsafe extern "sysv64" fn(&Frame, *const u32) =
                mem::transmute(self.buffer.as_ptr());
            function(&frame, self.constants.as_ptr());
        }
    }
}
