//! Finds the ancestors of a block of flyweights, and copies their words into its lanes.

use std::iter;
use std::ops::Range;

use motes_ir::Program;

use crate::BLOCK;
use crate::instance::Instance;

/// From this many lanes with one parent on, it is quicker to fill them than to look each one up.
const LONG_RUN: usize = 8;

/// Each run of equal words, with its place among `words`. Siblings are mostly born together, so a
/// column of parents' ids has few.
pub fn runs(words: &[u32]) -> impl Iterator<Item = (u32, Range<usize>)> {
    const STRIDE: usize = 16;
    let mut end = 0;
    iter::from_fn(move || {
        let (start, word) = (end, *words.get(end)?);
        let is_same =
            |chunk: &[u32; STRIDE]| chunk.iter().fold(0, |any, own| any | (own ^ word)) == 0;
        end += 1;
        if words.get(end) == Some(&word) {
            while words[end..].first_chunk().is_some_and(is_same) {
                end += STRIDE;
            }
            end += words[end..].iter().take_while(|&&own| own == word).count();
        }
        Some((word, start..end))
    })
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
    ) {
        let particles = &instances[slot].emitters[self.emitter];
        let mut near = 0;
        for (id, run) in runs(&links[lanes.clone()]) {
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
        }
    }

    fn fill(&self, column: usize, lanes: &mut [u32], instances: &[Instance]) {
        for segment in &self.segments {
            let page = instances[segment.slot].emitters[self.emitter].page(segment.page);
            let (from, to) = (page.column(column), &mut lanes[segment.lanes.clone()]);
            match segment.shared {
                Some(place) => to.fill(from[place]),
                None => {
                    let places = &self.places[segment.lanes.clone()];
                    (to.iter_mut().zip(places))
                        .for_each(|(to, &place)| *to = from[usize::from(place)]);
                }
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
}

impl Lineage {
    /// Finds the ancestors of a block of `emitter`'s flyweights. `fill_links` gives their parents' ids.
    pub fn trace(
        &mut self,
        program: &Program,
        instances: &[Instance],
        emitter: usize,
        owners: impl Iterator<Item = Owner> + Clone,
        fill_links: impl FnOnce(&mut [u32]),
    ) {
        let mut links = [0; BLOCK];
        fill_links(&mut links);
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
            let id = parents.parent.expect("a parent has its columns").id;
            generation.emitter = link.emitter;
            generation.segments.clear();
            (owners.clone()).for_each(|owner| generation.trace(id, &links, owner, instances));
            if let Some(next) = parents.link {
                generation.fill(next.column, &mut links, instances);
            }
        }
    }

    /// Gives each lane a column of its ancestor in `emitter`.
    pub fn fill(&self, emitter: usize, column: usize, lanes: &mut [u32], instances: &[Instance]) {
        let mut generations = self.generations.iter();
        let found = generations.find(|generation| generation.emitter == emitter);
        (found.expect("a kernel reads only its own ancestors")).fill(column, lanes, instances);
    }
}
