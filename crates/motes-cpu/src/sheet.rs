//! What one drawing has drawn, and the putting of it in order.

use std::ops::Range;
use std::{array, mem};

use bytemuck::{cast_slice, cast_slice_mut};
use motes_core::{BatchData, Jobs};
use motes_ir::{Drawing, Drawn, Figure, Joining, SPRITE_WORDS, Sort};

use crate::page::Aligned;
use crate::sort::Sorter;

/// Room for some sprites, and for the further parts that the drawing's layout gives each.
#[derive(Default)]
pub struct Room<'a> {
    pub parts: [&'a mut [u32]; 4],
    widths: [usize; 4],
}

impl Room<'_> {
    pub fn sprites(&mut self) -> &mut [u32] {
        self.parts[0]
    }

    /// Takes the room for the first `count` sprites.
    #[inline]
    pub fn split_off(&mut self, count: usize) -> Self {
        let front = |part: usize| self.parts[part].split_off_mut(..count * self.widths[part]);
        Self {
            parts: array::from_fn(front).map(Option::unwrap_or_default),
            widths: self.widths,
        }
    }

    /// Copies a range of its sprites to start at `to`.
    #[inline]
    pub fn copy(&mut self, from: Range<usize>, to: usize) {
        for (words, width) in self.parts.iter_mut().zip(self.widths) {
            if width > 0 {
                words.copy_within(from.start * width..from.end * width, to * width);
            }
        }
    }
}

/// A place on a sheet: how many sprites, and how many strips, come before it.
#[derive(Clone, Copy, Default)]
struct Mark {
    sprites: usize,
    strips: usize,
}

pub struct Sheet {
    figure: Figure,
    sort: Sort,
    /// The sprites, shapes, values and keys, and the words that a sprite has in each.
    parts: [Aligned; 4],
    widths: [usize; 4],
    lengths: Vec<u32>,
    /// How many sprites there is room for in this draw, and how many have been kept.
    room: usize,
    kept: usize,
    /// Where each instance starts, and then where the last one ends.
    starts: Vec<Mark>,
    /// For sorting: the sprites' indices in their new order, and the places to gather into.
    order: Vec<u32>,
    sorter: Sorter,
    gathered: [Aligned; 4],
}

impl Sheet {
    pub fn new(drawing: &Drawing) -> Self {
        Self {
            figure: drawing.figure,
            sort: drawing.sort,
            parts: Default::default(),
            widths: drawing.layout.parts(),
            lengths: Vec::new(),
            room: 0,
            kept: 0,
            starts: Vec::new(),
            order: Vec::new(),
            sorter: Sorter::default(),
            gathered: Default::default(),
        }
    }

    /// Whether its sprites move after they are written.
    pub fn is_sorted(&self) -> bool {
        self.sort != Sort::OldestBehind
    }

    /// Starts a draw, with room for `count` sprites.
    pub fn blank(&mut self, count: usize) -> Room<'_> {
        (self.room, self.kept) = (count, 0);
        self.starts.clear();
        self.starts.push(Mark::default());
        (self.parts.iter_mut().zip(self.widths))
            .for_each(|(part, width)| part.grow_to(count * width));
        self.room()
    }

    fn room(&mut self) -> Room<'_> {
        let mut all = Room {
            parts: self.parts.each_mut().map(|part| &mut **part),
            widths: self.widths,
        };
        all.split_off(self.room)
    }

    /// Adds a range of the written sprites to the present instance, closing any gap before it.
    #[inline]
    pub fn keep(&mut self, written: Range<usize>) {
        let to = self.kept;
        self.kept += written.len();
        if written.start != to {
            self.room().copy(written, to);
        }
    }

    pub fn end_instance(&mut self) {
        self.starts.push(self.end());
    }

    fn end(&self) -> Mark {
        Mark {
            sprites: self.kept,
            strips: self.lengths.len(),
        }
    }

    /// Sorts each instance's sprites, joins its strips, and drops them unless it `is_seen`. `scale`
    /// gives the scale of its look. Both take the instance's place in this draw.
    pub fn finish(
        &mut self,
        jobs: &dyn Jobs,
        scale: impl Fn(usize) -> f32,
        is_seen: Option<impl Fn(usize, BatchData) -> bool>,
    ) {
        if self.is_sorted() {
            self.sort(jobs);
        }
        if is_seen.is_none() && !matches!(self.figure, Figure::Strip(_)) {
            return;
        }
        self.lengths.clear();
        self.kept = 0;
        let mut from = 0;
        for place in 0..self.starts.len() - 1 {
            let (start, written) = (self.end(), from..self.starts[place + 1].sprites);
            from = written.end;
            match self.figure {
                Figure::Strip(joining) => self.join(joining, written, scale(place)),
                _ => self.keep(written),
            }
            if let Some(is_seen) = &is_seen
                && !is_seen(place, self.between(start, self.end()).data)
            {
                self.kept = start.sprites;
                self.lengths.truncate(start.strips);
            }
            self.starts[place + 1] = self.end();
        }
    }

    fn sort(&mut self, jobs: &dyn Jobs) {
        // As much as the sheet has to spare, so that a load that wavers soon stops asking.
        let capacity = self.parts[0].len() / SPRITE_WORDS;
        self.sorter.reserve(capacity);
        self.order.clear();
        self.order.reserve(capacity);
        self.order.extend(0..self.kept as u32);
        let (keys, count) = (&self.parts[3], self.widths[3]);
        for [start, end] in self.starts.array_windows() {
            let order = &mut self.order[start.sprites..end.sprites];
            if self.sort == Sort::NewestBehind {
                order.reverse();
            }
            for key in (0..count).rev() {
                self.sorter
                    .sort(order, jobs, |index| keys[index * count + key]);
            }
        }
        // Only strips need their keys again.
        let needed = if matches!(self.figure, Figure::Strip(_)) {
            4
        } else {
            3
        };
        for index in 0..needed {
            let (part, spare, width) = (
                &mut self.parts[index],
                &mut self.gathered[index],
                self.widths[index],
            );
            spare.grow_to(self.room * width);
            match width {
                0 => {}
                1 => gather(part, &self.order, 1, spare),
                SPRITE_WORDS => gather(part, &self.order, SPRITE_WORDS, spare),
                _ => gather(part, &self.order, width, spare),
            }
            mem::swap(part, spare);
        }
    }

    /// Makes a strip of each run of the `written` points that have the same first key.
    fn join(&mut self, joining: Joining, mut written: Range<usize>, scale: f32) {
        (self.lengths)
            .reserve((self.parts[0].len() / SPRITE_WORDS / 2).saturating_sub(self.lengths.len()));
        while let Some(start) = written.clone().next() {
            let key = |index: usize| self.parts[3][index * self.widths[3]];
            written.start += written
                .clone()
                .take_while(|&index| key(index) == key(start))
                .count();
            let points = &mut self.parts[0][start * SPRITE_WORDS..written.start * SPRITE_WORDS];
            let drawn = joining.join(cast_slice_mut(points), scale);
            if !drawn.is_empty() {
                self.lengths.push(drawn.len() as u32);
                self.keep(start + drawn.start..start + drawn.end);
            }
        }
    }

    /// What a range of the instances of the last draw drew.
    pub fn drawn(&self, instances: Range<usize>) -> Drawn<'_> {
        self.between(self.starts[instances.start], self.starts[instances.end])
    }

    #[inline]
    fn between(&self, start: Mark, end: Mark) -> Drawn<'_> {
        let [sprites, shapes, values] = array::from_fn(|part| {
            &self.parts[part][start.sprites * self.widths[part]..end.sprites * self.widths[part]]
        });
        Drawn {
            data: (self.figure).data(sprites, shapes, &self.lengths[start.strips..end.strips]),
            values: cast_slice(values),
        }
    }
}

/// Copies the records of `width` words that `order` names. It is inlined for the usual widths.
#[inline(always)]
fn gather(from: &[u32], order: &[u32], width: usize, to: &mut [u32]) {
    for (to, &index) in to.chunks_exact_mut(width).zip(order) {
        to.copy_from_slice(&from[index as usize * width..][..width]);
    }
}
