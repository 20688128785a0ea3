//! Finds the ancestors of a block of flyweights, and copies their words into its lanes.

use std::iter;
use std::ops::Range;

use motes_simd::{Lanes, MAX_WIDTH, Simd, Task};

use crate::instance::Instance;
use crate::scene::Scene;
use crate::{BLOCK, GROUP};

/// From this many lanes with one parent on, it is quicker to fill them than to look each one up.
const LONG_RUN: usize = MAX_WIDTH;

/// Calls `take` with each run of equal words, and its place among `words`. Siblings are mostly born
/// together, so a column of parents' ids has few.
#[inline]
pub fn for_each_run(words: &[u32], simd: Simd, take: impl FnMut(u32, Range<usize>)) {
    simd.run(Runs { words, take });
}

struct Runs<'a, F> {
    words: &'a [u32],
    take: F,
}

impl<F: FnMut(u32, Range<usize>)> Task for Runs<'_, F> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(mut self) {
        let words = self.words;
        let Some(last) = words.len().checked_sub(1) else {
            return;
        };
        let (mut start, mut at) = (0, 0);
        while at < last {
            // A bit for each word from `at` on that differs from the next.
            let mut ends = 0;
            let count = if let Some(words) = words[at..].first_chunk::<{ GROUP + 1 }>() {
                for lane in (0..GROUP).step_by(V::WIDTH) {
                    let same = V::read(&words[lane..]).ieq(V::read(&words[lane + 1..]));
                    ends |= same.bitmask() << lane;
                }
                ends = !ends;
                GROUP
            } else {
                for (lane, [word, next]) in words[at..].array_windows().enumerate() {
                    ends |= u32::from(word != next) << lane;
                }
                last - at
            };
            while ends != 0 {
                let end = at + ends.trailing_zeros() as usize + 1;
                (self.take)(words[start], start..end);
                (start, ends) = (end, ends & (ends - 1));
            }
            at += count;
        }
        (self.take)(words[start], start..words.len());
    }
}

/// Lanes whose ancestors are in one page.
struct Segment {
    lanes: Range<usize>,
    slot: usize,
    page: usize,
    /// The ancestor's lane there, if they all have the same one.
    shared: Option<usize>,
}

/// Where a block's ancestors in one emitter are.
struct Generation {
    emitter: usize,
    segments: Vec<Segment>,
    /// For each lane that does not share one, its ancestor's lane.
    places: [u16; BLOCK],
}

impl Generation {
    /// Finds the particles whose ids in `column` are the `links` of one instance's `lanes`.
    fn trace(
        &mut self,
        column: usize,
        links: &[u32],
        (slot, lanes): Owner,
        instances: &[Instance],
        simd: Simd,
    ) {
        let particles = &instances[slot].emitters[self.emitter];
        let mut near = 0;
        for_each_run(&links[lanes.clone()], simd, |id, run| {
            let run = lanes.start + run.start..lanes.start + run.end;
            let (page, place) = particles.find(column, id, near);
            near = page;
            let shared = (run.len() >= LONG_RUN).then_some(place);
            if shared.is_none() {
                self.places[run.clone()].fill(place as u16);
            }
            match self.segments.last_mut() {
                Some(last) if (last.slot, last.page, last.shared) == (slot, page, shared) => {
                    last.lanes.end = run.end;
                }
                _ => self.segments.push(Segment {
                    lanes: run,
                    slot,
                    page,
                    shared,
                }),
            }
        });
    }

    fn fill(&self, scene: &Scene, column: usize, lanes: &mut [u32]) {
        scene.codes.simd().run(Fill {
            generation: self,
            column,
            lanes,
            instances: scene.instances,
        });
    }
}

/// Gives each lane a column of its ancestor.
struct Fill<'a> {
    generation: &'a Generation,
    column: usize,
    lanes: &'a mut [u32],
    instances: &'a [Instance],
}

impl Task for Fill<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let generation = self.generation;
        for segment in &generation.segments {
            let particles = &self.instances[segment.slot].emitters[generation.emitter];
            let from = particles.pages()[segment.page].column(self.column);
            let lanes = segment.lanes.clone();
            if let Some(place) = segment.shared {
                // The first and the last vector may overlap the whole ones between them.
                let word = V::splat(from[place]);
                word.write(&mut self.lanes[lanes.start..]);
                let whole = &mut self.lanes[lanes.start.next_multiple_of(V::WIDTH)..lanes.end];
                for vector in whole.chunks_exact_mut(V::WIDTH) {
                    word.write(vector);
                }
                word.write(&mut self.lanes[lanes.end - V::WIDTH..]);
            } else {
                (self.lanes[lanes.clone()].iter_mut())
                    .zip(&generation.places[lanes])
                    .for_each(|(to, &place)| *to = from[usize::from(place)]);
            }
        }
    }
}

/// An instance's slot, and its lanes in a block.
type Owner = (usize, Range<usize>);

/// Where the ancestors of the block that was last traced are.
#[derive(Default)]
pub struct Lineage {
    /// Parents first. Any past the end of the line are left from other blocks.
    generations: Vec<Generation>,
    /// The ids of the generation that is traced next.
    links: Vec<u32>,
}

impl Lineage {
    /// Finds the ancestors of a block of `emitter`'s flyweights, whose parents' ids are `links`.
    pub fn trace(
        &mut self,
        scene: &Scene,
        emitter: usize,
        owners: impl Iterator<Item = Owner> + Clone,
        links: &[u32],
    ) {
        let program = scene.program();
        let line = iter::successors(program.emitters[emitter].link, |link| {
            program.emitters[link.emitter].link
        });
        for (depth, link) in line.enumerate() {
            if depth == self.generations.len() {
                self.generations.push(Generation {
                    emitter: link.emitter,
                    segments: Vec::with_capacity(BLOCK),
                    places: [0; BLOCK],
                });
            }
            let (generation, parents) = (
                &mut self.generations[depth],
                &program.emitters[link.emitter],
            );
            let links = if depth == 0 { links } else { &self.links };
            let id = parents.parent.expect("a parent has its columns").id;
            generation.emitter = link.emitter;
            generation.segments.clear();
            for owner in owners.clone() {
                generation.trace(id, links, owner, scene.instances, scene.codes.simd());
            }
            if let Some(next) = parents.link {
                self.links.resize(BLOCK, 0);
                generation.fill(scene, next.column, &mut self.links);
            }
        }
    }

    /// Gives each lane a column of its ancestor in `emitter`.
    pub fn fill(&self, scene: &Scene, emitter: usize, column: usize, lanes: &mut [u32]) {
        let mut generations = self.generations.iter();
        let found = generations.find(|generation| generation.emitter == emitter);
        let found = found.expect("a kernel reads only its own ancestors");
        found.fill(scene, column, lanes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_those_that_the_standard_library_finds() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (len, longest) in (0..200).flat_map(|len| [1, 3, 90].map(|longest| (len, longest))) {
            let runs = (0..).flat_map(|word| iter::repeat_n(word, rng.usize(1..=longest)));
            let words: Vec<u32> = runs.take(len).collect();
            for simd in Simd::available() {
                let mut found = Vec::new();
                for_each_run(&words, simd, |word, run| found.push((word, &words[run])));
                let expected = words.chunk_by(u32::eq).map(|run| (run[0], run));
                assert_eq!(found, Vec::from_iter(expected));
            }
        }
    }
}
