//! What a pool keeps for each instance.

use std::ops::Range;

use motes_ir::{Place, Program, Tally};

use crate::BLOCK;
use crate::page::{Page, Spares};

pub struct Instance {
    pub emitters: Vec<Particles>,
    /// For each generator and export, its waiting records, end to end.
    pub queues: Vec<Vec<u32>>,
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
            queues: vec![Vec::new(); program.queues()],
            overruns: 0,
        }
    }

    pub fn alive(&self) -> usize {
        self.emitters
            .iter()
            .map(|particles| particles.tally.alive)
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

    pub fn shift(&mut self, offset: [f32; 3], program: &Program) {
        let shift = |word: &mut u32, place: &Place| {
            *word = (f32::from_bits(*word) + offset[place.axis]).to_bits();
        };
        for (particles, emitter) in self.emitters.iter_mut().zip(&program.emitters) {
            for page in &mut particles.pages {
                for place in &emitter.places {
                    (page.column_mut(place.word).iter_mut()).for_each(|word| shift(word, place));
                }
            }
        }
        for (queue, generator) in self.queues.iter_mut().zip(&program.generators) {
            for record in queue.chunks_exact_mut(generator.record_words) {
                (generator.places.iter()).for_each(|place| shift(&mut record[place.word], place));
            }
        }
    }
}

/// One emitter's particles in one instance, in order of id.
///
/// Pages need not be full, so a death moves only the particles of its own page. Neighbours merge
/// when they fit in one, which keeps the pages more than half full on average.
#[derive(Default)]
pub struct Particles {
    /// None is empty.
    pages: Vec<Page>,
    pub tally: Tally,
}

impl Particles {
    /// Each page, with the index of its first particle.
    pub fn pages(&self) -> impl Iterator<Item = (usize, &Page)> + Clone {
        self.pages.iter().scan(0, |index, page| {
            *index += page.len();
            Some((*index - page.len(), page))
        })
    }

    pub fn page(&self, index: usize) -> &Page {
        &self.pages[index]
    }

    /// Takes all its particles out.
    pub fn drain(&mut self) -> impl Iterator<Item = Page> {
        self.tally.alive = 0;
        self.pages.drain(..)
    }

    /// Adds the particles of `page`, and keeps the page itself unless they fit in the last one.
    pub fn push(&mut self, page: Page, spares: &mut Spares) {
        self.tally.alive += page.len();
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
        self.tally.alive += lanes.len();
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
