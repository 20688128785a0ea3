//! What a pool keeps for each instance.

use std::ops::Range;

use motes_ir::{Emitter, Program, Saved, SavedParticles, Tally};
use smallvec::{SmallVec, smallvec};

use crate::BLOCK;
use crate::page::{Page, Spares};

/// A small instance is slowed by each pointer that leads to its particles, so short lists are inline.
pub struct Instance {
    pub emitters: SmallVec<[Particles; 1]>,
    /// For each generator and export, its waiting records, end to end.
    pub queues: SmallVec<[Vec<u32>; 1]>,
    pub overruns: u64,
}

impl Instance {
    pub fn new(program: &Program) -> Self {
        Self {
            emitters: program
                .emitters
                .iter()
                .map(|_| Particles::default())
                .collect(),
            queues: smallvec![Vec::new(); program.queues()],
            overruns: 0,
        }
    }

    pub fn stored(&self) -> usize {
        self.emitters
            .iter()
            .map(|particles| particles.tally.stored)
            .sum()
    }

    /// Adds whole records to a queue.
    #[inline]
    pub fn enqueue(&mut self, queue: usize, records: &[u32]) {
        /// Events come by chance, so a short queue would keep finding a new greatest length.
        const SPARE_WORDS: usize = 128;
        let queue = &mut self.queues[queue];
        if queue.capacity() - queue.len() < records.len() {
            queue.reserve(records.len() + records.len() / 2 + SPARE_WORDS);
        }
        queue.extend_from_slice(records);
    }

    pub fn save(&self, program: &Program) -> Saved {
        let emitters = self.emitters.iter().zip(&program.emitters);
        Saved {
            emitters: emitters
                .map(|(particles, emitter)| particles.save(emitter))
                .collect(),
            queues: self.queues.to_vec(),
            overruns: self.overruns,
        }
    }

    /// It must have no particles. `spares` are those of each emitter.
    pub fn restore(&mut self, saved: &Saved, spares: &mut [Spares]) {
        for (index, particles) in self.emitters.iter_mut().enumerate() {
            particles.restore(&saved.emitters[index], &mut spares[index]);
        }
        self.queues.clone_from_slice(&saved.queues);
        self.overruns = saved.overruns;
    }

    pub fn shift(&mut self, offset: [f32; 3], program: &Program) {
        for (particles, emitter) in self.emitters.iter_mut().zip(&program.emitters) {
            for page in &mut particles.pages {
                for place in &emitter.places {
                    for word in page.column_mut(place.word) {
                        place.shift(word, offset);
                    }
                }
            }
        }
        for (queue, generator) in self.queues.iter_mut().zip(&program.generators) {
            for record in queue.chunks_exact_mut(generator.record_words) {
                for place in &generator.places {
                    place.shift(&mut record[place.word], offset);
                }
            }
        }
    }
}

/// One emitter's particles in one instance, in order of id unless it has
/// [`unordered_ids`](Emitter::unordered_ids).
///
/// Pages need not be full, so a death moves only the particles of its own page. Neighbours merge
/// when they fit in one, which keeps the pages more than half full on average.
#[derive(Default)]
pub struct Particles {
    /// None is empty.
    pages: SmallVec<[Page; 1]>,
    pub tally: Tally,
}

impl Particles {
    pub fn pages(&self) -> &[Page] {
        &self.pages
    }

    pub fn pages_mut(&mut self) -> &mut [Page] {
        &mut self.pages
    }

    /// The page and the lane of the particle that has `id` in `column`. It is quickest if that is in
    /// the page `near`.
    ///
    /// # Panics
    /// If there is no such particle.
    #[inline]
    pub fn find(&self, column: usize, id: u32, near: usize) -> (usize, usize) {
        if let Some(lane) = place_of(id, self.pages[near].column(column)) {
            return (near, lane);
        }
        let rank = |id: u32| id.wrapping_sub(self.pages[0].column(column)[0]);
        let after = (self.pages).partition_point(|page| rank(page.column(column)[0]) <= rank(id));
        let page = after.saturating_sub(1);
        let found = place_of(id, self.pages[page].column(column)).map(|lane| (page, lane));
        // Ids stop rising if one particle outlives 2³² births.
        let scan = || {
            let mut pages = self
                .pages
                .iter()
                .map(|page| page.column(column))
                .enumerate();
            pages.find_map(|(page, ids)| Some((page, ids.iter().position(|&own| own == id)?)))
        };
        (found.or_else(scan)).expect("a parent is kept while it has flyweights")
    }

    pub fn living(&self) -> usize {
        self.tally.living()
    }

    /// Counts the dead that are kept, after a pass that may have added to them.
    pub fn count_retired(&mut self, emitter: &Emitter) {
        if let Some(parent) = emitter.parent {
            let living = self
                .pages
                .iter()
                .map(|page| page.living(Some(parent.alive)));
            self.tally.retired = self.tally.stored - living.sum::<usize>();
        }
    }

    fn column(&self, column: usize) -> Vec<u32> {
        let parts: Vec<_> = self.pages.iter().map(|page| page.column(column)).collect();
        parts.concat()
    }

    /// For each particle, a number that rises with its id, which is in `column` and may have wrapped.
    pub fn ranks(&self, column: usize) -> Vec<u32> {
        let ids = self.column(column).into_iter();
        ids.map(|id| id.wrapping_sub(self.tally.born as u32))
            .collect()
    }

    fn save(&self, emitter: &Emitter) -> SavedParticles {
        let mut columns = Vec::from_iter((0..emitter.columns).map(|column| self.column(column)));
        if let Some(ids) = emitter.unordered_ids {
            let order = in_order(&self.ranks(ids));
            for column in &mut columns {
                *column = order.iter().map(|&index| column[index]).collect();
            }
        }
        SavedParticles {
            columns,
            tally: self.tally,
        }
    }

    fn restore(&mut self, saved: &SavedParticles, spares: &mut Spares) {
        for first in (0..saved.tally.stored).step_by(BLOCK) {
            let len = BLOCK.min(saved.tally.stored - first);
            let mut page = spares.take(len);
            page.set_len(len);
            for (index, column) in saved.columns.iter().enumerate() {
                (page.column_mut(index)).copy_from_slice(&column[first..][..len]);
            }
            self.pages.push(page);
        }
        self.tally = saved.tally;
    }

    /// Takes all its particles out.
    pub fn drain(&mut self) -> impl Iterator<Item = Page> {
        (self.tally.stored, self.tally.retired) = (0, 0);
        self.pages.drain(..)
    }

    /// Adds the particles of `page`, and keeps the page itself unless they fit in the last one.
    pub fn push(&mut self, page: Page, spares: &mut Spares) {
        self.tally.stored += page.len();
        match self.pages.last_mut() {
            _ if page.len() == 0 => spares.give(page),
            Some(last) if page.len() <= last.room() => {
                last.append(&page, 0..page.len());
                spares.give(page);
            }
            _ => self.pages.push(page),
        }
    }

    /// Adds copies of some of the particles of `page`.
    pub fn append(&mut self, page: &Page, mut lanes: Range<usize>, spares: &mut Spares) {
        self.tally.stored += lanes.len();
        while !lanes.is_empty() {
            match self.pages.last_mut() {
                Some(last) if last.room() > 0 => {
                    let end = lanes.end.min(lanes.start + last.room());
                    last.append(page, lanes.start..end);
                    lanes.start = end;
                }
                // A few particles get a small page, which grows with them.
                None => self.pages.push(spares.take(lanes.len())),
                Some(last) if last.capacity() < BLOCK => {
                    let mut larger = spares.take(last.len() + lanes.len());
                    larger.append(last, 0..last.len());
                    spares.give(std::mem::replace(last, larger));
                }
                Some(_) => self.pages.push(spares.take(BLOCK)),
            }
        }
    }
}

/// The indices of `ranks`, from the least to the greatest. Equals keep their order.
pub fn in_order(ranks: &[u32]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..ranks.len());
    order.sort_by_key(|&index| ranks[index]);
    order
}

/// Where `id` is among some `ids` that rise, and may wrap. The fewer gaps they have, the less there
/// is to search.
#[inline]
fn place_of(id: u32, ids: &[u32]) -> Option<usize> {
    let rank = |id: u32| id.wrapping_sub(ids[0]) as usize;
    let last = ids.len() - 1;
    let (low, high) = (
        last.saturating_sub(rank(ids[last]).checked_sub(rank(id))?),
        rank(id).min(last),
    );
    let found = ids
        .get(low..=high)?
        .binary_search_by_key(&rank(id), |&own| rank(own));
    Some(low + found.ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_particle_is_found_by_id_across_gaps_and_wraps() {
        let mut rng = fastrand::Rng::with_seed(1);
        // The last gaps are so wide that the ids go round several times.
        for widest_gap in [1, 2, 50, 1 << 24] {
            let (mut particles, mut spares) = (Particles::default(), Spares::new(1));
            let mut id = u32::MAX - 700;
            for _ in 0..4 {
                let mut page = spares.take(BLOCK);
                page.set_len(BLOCK - rng.usize(..100));
                page.column_mut(0).fill_with(|| {
                    id = id.wrapping_add(rng.u32(1..=widest_gap));
                    id
                });
                particles.push(page, &mut spares);
            }
            for (index, page) in particles.pages.iter().enumerate() {
                for (lane, &id) in page.column(0).iter().enumerate() {
                    assert_eq!(particles.find(0, id, rng.usize(..4)), (index, lane));
                }
            }
        }
    }
}
