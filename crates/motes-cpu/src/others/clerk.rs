//! Runs an errand for a batch of particles: one to a lane, and each turn for all of them at once.

use std::cmp::Reverse;

use motes_core::OneThread;
use motes_ir::{Context, FALSE, Request};
use motes_simd::{Lanes, MAX_WIDTH, Task};

use super::desk::Desk;
use super::errand::{Course, Errand, Query, START, TICKET};
use super::finder::{Finder, Finding};
use crate::crew::Crew;
use crate::page::{CAPACITIES, Page};
use crate::scatter::Scatter;
use crate::scene::Scene;
use crate::vm::Machine;

/// The most lanes in a batch: few enough that its columns stay in the first level of cache.
pub const BATCH: usize = CAPACITIES[2];

/// Some lanes of a pass, which are one instance's.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub errand: &'a Errand,
    pub slot: usize,
    pub lanes: &'a [u32],
    /// Those of the whole pass.
    pub records: Scatter<'a>,
}

/// The memory that one thread needs for errands. A *ticket* is a lane's place in its batch.
#[derive(Default)]
pub struct Clerk {
    /// By ticket.
    records: Vec<u32>,
    requests: Vec<Request>,
    finder: Finder,
    /// Those with the most turns come first, so that the lanes with one left are always the first few.
    tickets: Vec<u32>,
    page: Page,
    /// For the errands inside an errand.
    inner: Option<Box<(Desk, Crew)>>,
}

impl Clerk {
    /// Replaces each of a batch's records with its answer.
    pub fn serve(&mut self, batch: Batch, scene: Scene, machine: &mut Machine) {
        self.take_in(batch, scene);
        self.seat(batch.errand);

        let (Batch { errand, slot, .. }, routine) = (batch, &batch.errand.turn);
        let context = Context {
            jobs: &OneThread,
            ..*scene.context
        };
        let scene = Scene {
            context: &context,
            ..scene
        };
        let mut processor = machine.load(&routine.code, context.data);
        processor.set_shared_for(slot, scene.shared(slot, 1));
        processor.show_others(&scene.others[slot].words);
        for turn in 0.. {
            self.dismiss_finished(batch, turn);
            if self.page.len() == 0 {
                break;
            }
            if let Course::Query(query) = &errand.course {
                self.introduce(query, turn, slot, scene);
            }
            if !routine.errands.is_empty() {
                let ((desk, crew), page) = (&mut **self.inner.get_or_insert_default(), &self.page);
                desk.run(
                    routine,
                    scene,
                    [(slot, page.len())].into_iter(),
                    crew,
                    &|scene, _, processor, _| {
                        processor.set_shared_for(slot, scene.shared(slot, 1));
                        Some(page)
                    },
                );
                desk.answers(routine, scene)
                    .fill(0, page.len(), &mut processor);
            }
            if let Some(ended) = processor.write(&mut self.page).removed() {
                ended.lanes().for_each(|lane| self.answer(batch, lane));
                self.page.remove(ended, routine.code.simd());
            }
        }
    }

    /// Copies the batch's records, and finds what turns each has.
    fn take_in(&mut self, batch: Batch, scene: Scene) {
        let width = batch.errand.width;
        self.records.clear();
        for &lane in batch.lanes {
            (self.records).extend(batch.records.record(lane as usize, width).words());
        }
        let records = self.records.chunks_exact(width);
        match &batch.errand.course {
            Course::Query(query) => {
                self.requests.clear();
                (self.requests).extend(records.map(|record| query.request(record)));
                let cells = &scene.others[batch.slot].grids[query.form.grid].1;
                self.finder.find(cells, &self.requests, scene.codes.simd());
            }
            Course::Plain(starts) => {
                let turns = records.map(|record| {
                    if starts.of(record) == FALSE {
                        0
                    } else {
                        usize::MAX
                    }
                });
                self.finder.findings.clear();
                (self.finder.findings).extend(turns.map(|turns| Finding {
                    spent: 0,
                    found: 0..turns,
                }));
            }
        }
    }

    /// Fills the page for the first turn.
    fn seat(&mut self, errand: &Errand) {
        let findings = &self.finder.findings;
        self.tickets.clear();
        self.tickets.extend(0..findings.len() as u32);
        (self.tickets)
            .sort_unstable_by_key(|&ticket| Reverse(findings[ticket as usize].found.len()));

        self.page.reshape(errand.columns, findings.len());
        let mut fill = |column, word: &dyn Fn(usize) -> u32| {
            let lanes = self.page.column_mut(column).iter_mut().zip(&self.tickets);
            lanes.for_each(|(lane, &ticket)| *lane = word(ticket as usize));
        };
        fill(TICKET, &|ticket| ticket as u32);
        fill(START, &|ticket| findings[ticket].found.start as u32);
        for &(column, first) in &errand.firsts {
            let lanes = self.page.column_mut(column).iter_mut().zip(&self.tickets);
            lanes.for_each(|(lane, &ticket)| {
                *lane = first.of(&self.records[ticket as usize * errand.width..])
            });
        }
    }

    /// Answers and drops the lanes that have no such `turn`.
    #[inline]
    fn dismiss_finished(&mut self, batch: Batch, turn: usize) {
        while let Some(&ticket) = self.page.column(TICKET).last()
            && self.finder.findings[ticket as usize].found.len() <= turn
        {
            let last = self.page.len() - 1;
            self.answer(batch, last);
            self.page.set_len(last);
        }
    }

    #[inline]
    fn answer(&self, batch: Batch, lane: usize) {
        let (
            ticket,
            Errand {
                width, variables, ..
            },
        ) = (self.page.column(TICKET)[lane] as usize, batch.errand);
        let spent = self.finder.findings[ticket].spent.cast_unsigned();
        let words = (0..*variables).map(|variable| match variable {
            0 => spent,
            _ => self.page.column(START + variable)[lane],
        });
        batch
            .records
            .record(batch.lanes[ticket] as usize, *width)
            .write(words);
    }

    /// Gives each lane the fields of the particle that it has found for this `turn`.
    fn introduce(&mut self, query: &Query, turn: usize, slot: usize, scene: Scene) {
        let others = &scene.others[slot];
        let dossier = others.dossier(&query.form).expect("it has been refreshed");
        scene.codes.simd().run(Introduce {
            page: &mut self.page,
            places: &self.finder.places()[turn..],
            records: others.dossiers[dossier].words.as_chunks().0,
            columns: &query.columns,
        });
    }
}

struct Introduce<'a> {
    page: &'a mut Page,
    /// From each lane's [`START`], the place of its particle.
    places: &'a [u32],
    records: &'a [[u32; 4]],
    columns: &'a [usize],
}

impl Task for Introduce<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let (capacity, quarters) = (self.page.capacity(), self.columns.len().div_ceil(4));
        // The lanes that fill out the last vector take the first record.
        let mut firsts = [0; BATCH + MAX_WIDTH];
        for (first, &start) in firsts.iter_mut().zip(self.page.column(START)) {
            *first = self.places[start as usize] * quarters as u32;
        }
        let firsts = &firsts[..self.page.len().next_multiple_of(V::WIDTH)];
        let words = self.page.words_mut();
        for (quarter, columns) in self.columns.chunks(4).enumerate() {
            let records = &self.records[quarter..];
            for (vector, firsts) in firsts.chunks_exact(V::WIDTH).enumerate() {
                let fields = V::from_records4(|lane| &records[firsts[lane] as usize]);
                for (field, column) in fields.into_iter().zip(columns) {
                    field.write(&mut words[column * capacity + vector * V::WIDTH..]);
                }
            }
        }
    }
}
