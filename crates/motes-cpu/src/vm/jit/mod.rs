//! Native code for x86-64 with AVX2.
//!
//! Where the machine takes a whole block through each instruction, this takes one vector through
//! them all, with its temporaries in registers. It is made from the same [`Code`], and gives the
//! same bits.
#![allow(unsafe_code)]

mod assembly;
mod homes;
mod kernel;
mod operations;
mod sprites;

use std::mem::{self, MaybeUninit};

use memmap2::{Mmap, MmapMut};

use motes_ir::SPRITE_WORDS;

use super::code::{Code, Role};
use super::machine::Processor;
use crate::lane_set::LaneSet;
use crate::page::{Aligned, Page};
use crate::records::Stream;
use assembly::Assembly;

/// The lanes in a vector.
const WIDTH: usize = 8;

/// Longer code no longer fits the CPU's caches for instructions, and the machine is as quick.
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
    data: *const u32,
    data_len: u32,
    /// How many vectors to run; at least 1.
    vectors: u32,
    /// Where the sprites of all vectors but the last go, and where the last one's do.
    sprites: *mut u32,
    last_sprites: *mut u32,
    /// Whether the former are written past the cache.
    streams: bool,
}

/// A [`Code`] as machine code, in memory that was never writable and executable at once.
pub struct Native {
    buffer: Mmap,
    /// For each capacity of page, where its code starts.
    entries: Vec<(usize, usize)>,
    constants: Aligned,
}

impl Native {
    /// Code for pages of each of `capacities`, unless this CPU or system rules it out. A code
    /// that reads must be a drawing's, and its first outputs go straight to sprites.
    pub fn new(code: &Code, capacities: &[usize]) -> Option<Self> {
        if code.simd.name() != "avx2" || code.instructions.len() > MOST_INSTRUCTIONS {
            return None;
        }
        let (mut assembly, homes) = (Assembly::new(), homes::Homes::new(code));
        let mut assemble = |&capacity: &usize| {
            (
                capacity,
                kernel::assemble(&mut assembly, code, &homes, capacity),
            )
        };
        let entries = capacities.iter().map(&mut assemble).collect();
        let (bytes, constants) = assembly.finish();

        let mut buffer = MmapMut::map_anon(bytes.len()).ok()?;
        buffer.copy_from_slice(&bytes);
        Some(Self {
            buffer: buffer.make_exec().ok()?,
            entries,
            constants,
        })
    }

    /// Runs it on `page`, whose capacity must be one that it was made for. `sprites` has room for
    /// the page's if it writes any.
    ///
    /// # Safety
    /// It was made from the processor's code. `words` are those of `page`, and may be written unless
    /// the code's role is to read.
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
        // A last vector that is not full would write past the page's sprites.
        let mut spill = MaybeUninit::<[u32; WIDTH * SPRITE_WORDS]>::uninit();
        let sprite_words = if processor.code.role == Role::Reads {
            SPRITE_WORDS
        } else {
            0
        };
        let (whole, last) =
            sprites[..page.len() * sprite_words].split_at_mut((vectors - 1) * WIDTH * sprite_words);
        let spills = last.len() < WIDTH * sprite_words;

        let live = processor.live_mask(page);
        let machine = &mut *processor.machine;
        let frame = Frame {
            columns: words,
            own: machine.own.as_mut_ptr(),
            live: live.as_ptr(),
            scalars: machine.scalars.as_ptr(),
            splats: machine.splats.as_mut_ptr(),
            sets: machine.sets.as_mut_ptr(),
            data: processor.data.as_ptr(),
            data_len: processor.data.len().min(i32::MAX as usize) as u32,
            vectors: vectors as u32,
            sprites: whole.as_mut_ptr(),
            last_sprites: if spills {
                spill.as_mut_ptr().cast()
            } else {
                last.as_mut_ptr()
            },
            streams: stream.is_some() && whole.as_ptr().addr().is_multiple_of(32),
        };
        let entry = self.entries.iter().find(|entry| entry.0 == page.capacity());
        let start = self.buffer[entry.expect("there is code for this page").1..].as_ptr();
        // SAFETY: `kernel::assemble` put a function of this type there, for a CPU that `new` has
        // checked. The processor's machine is sized for its code, a page's capacity is a whole number
        // of vectors, and the sprites have just been cut to size. A stream is fenced as it is dropped.
        unsafe {
            let function: unsafe extern "sysv64" fn(&Frame, *const u32) = mem::transmute(start);
            function(&frame, self.constants.as_ptr());
        }
        if spills {
            // SAFETY: the code has written a whole vector's sprites there.
            last.copy_from_slice(&unsafe { spill.assume_init_ref() }[..last.len()]);
        }
    }
}
