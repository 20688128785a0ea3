//! The sprites of one drawing, and the putting of them in order.

use std::mem;
use std::ops::Range;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use motes_core::{Sprite, SpriteShape, Sprites};
use motes_ir::{Drawing, SHAPE_WORDS, SPRITE_WORDS, Sort};

use crate::page::Aligned;

/// Room for some sprites. What the drawing does not have is empty.
pub struct Strip<'a> {
    pub sprites: &'a mut [u32],
    pub shapes: &'a mut [u32],
    pub keys: &'a mut [u32],
}

impl<'a> Strip<'a> {
    /// Takes the room for the first `count` sprites.
    pub fn split_off(&mut self, count: usize) -> Self {
        let front = |words: &mut &'a mut [u32], each: usize| {
            words.split_off_mut(..count * each).unwrap_or_default()
        };
        Self {
            sprites: front(&mut self.sprites, SPRITE_WORDS),
            shapes: front(&mut self.shapes, SHAPE_WORDS),
            keys: front(&mut self.keys, 1),
        }
    }

    /// Copies a range of its sprites to start at `to`.
    #[inline]
    pub fn copy(&mut self, from: Range<usize>, to: usize) {
        let copy = |words: &mut [u32], each: usize| {
            if !words.is_empty() {
                words.copy_within(from.start * each..from.end * each, to * each);
            }
        };
        copy(self.sprites, SPRITE_WORDS);
        copy(self.shapes, SHAPE_WORDS);
        copy(self.keys, 1);
    }
}

pub struct Sheet {
    shaped: bool,
    sort: Sort,
    sprites: Aligned,
    shapes: Aligned,
    keys: Aligned,
    /// How many sprites there is room for in this draw, and how many have been kept.
    room: usize,
    kept: usize,
    /// Where each instance's sprites start, and then where the last one's end.
    starts: Vec<usize>,
    /// For sorting: each key above its sprite's index, and the place to gather into.
    order: Vec<u64>,
    gathered: Aligned,
}

impl Sheet {
    pub fn new(drawing: &Drawing) -> Self {
        Self {
            shaped: drawing.shaped,
            sort: drawing.sort,
            sprites: Aligned::default(),
            shapes: Aligned::default(),
            keys: Aligned::default(),
            room: 0,
            kept: 0,
            starts: Vec::new(),
            order: Vec::new(),
            gathered: Aligned::default(),
        }
    }

    /// Whether its sprites move after they are written.
    pub fn is_sorted(&self) -> bool {
        self.sort != Sort::OldestBehind
    }

    /// Starts a draw, with room for `count` sprites.
    pub fn blank(&mut self, count: usize) -> Strip<'_> {
        (self.room, self.kept) = (count, 0);
        self.starts.clear();
        self.starts.push(0);
        self.strip()
    }

    fn strip(&mut self) -> Strip<'_> {
        fn front(words: &mut Aligned, len: usize) -> &mut [u32] {
            words.grow_to(len);
            &mut words[..len]
        }
        let room_if = |has: bool| if has { self.room } else { 0 };
        Strip {
            sprites: front(&mut self.sprites, self.room * SPRITE_WORDS),
            shapes: front(&mut self.shapes, room_if(self.shaped) * SHAPE_WORDS),
            keys: front(&mut self.keys, room_if(self.sort == Sort::Depth)),
        }
    }

    /// Adds a range of the written sprites to the present instance, closing any gap before it.
    pub fn keep(&mut self, written: Range<usize>) {
        let to = self.kept;
        self.kept += written.len();
        if written.start != to {
            self.strip().copy(written, to);
        }
    }

    pub fn end_instance(&mut self) {
        self.starts.push(self.kept);
    }

    /// Puts each instance's sprites in the drawing's order.
    pub fn sort(&mut self) {
        if !self.is_sorted() {
            return;
        }
        self.order.clear();
        self.order.reserve(self.sprites.len() / SPRITE_WORDS);
        for &[start, end] in self.starts.array_windows() {
            if self.sort == Sort::Depth {
                let keyed = |index: usize| u64::from(self.keys[index]) << 32 | index as u64;
                self.order.extend((start..end).map(keyed));
                self.order[start..].sort_unstable();
            } else {
                self.order.extend((start as u64..end as u64).rev());
            }
        }
        gather::<Sprite>(&mut self.sprites, &self.order, &mut self.gathered);
        if self.shaped {
            gather::<SpriteShape>(&mut self.shapes, &self.order, &mut self.gathered);
        }
    }

    /// The sprites of a range of the instances of the last draw.
    pub fn sprites(&self, instances: Range<usize>) -> Sprites<'_> {
        let range = self.starts[instances.start]..self.starts[instances.end];
        let shapes = if self.shaped { range.clone() } else { 0..0 };
        Sprites::new(records(&self.sprites, range), records(&self.shapes, shapes))
    }
}

fn records<T: Pod>(words: &[u32], range: Range<usize>) -> &[T] {
    let each = size_of::<T>() / 4;
    cast_slice(&words[range.start * each..range.end * each])
}

/// Reorders the records in `words` by the low halves of `order`, by way of `spare`.
fn gather<T: Pod>(words: &mut Aligned, order: &[u64], spare: &mut Aligned) {
    let len = order.len() * size_of::<T>() / 4;
    spare.grow_to(len);
    let from = records::<T>(words, 0..order.len());
    for (to, &index) in cast_slice_mut(&mut spare[..len]).iter_mut().zip(order) {
        *to = from[index as u32 as usize];
    }
    mem::swap(words, spare);
}
