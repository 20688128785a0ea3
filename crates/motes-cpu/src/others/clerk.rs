//! Runs an errand for a batch of particles: one to a lane, and each turn for all of them at once.
#![allow(unsafe_code)]

use std::{array, mem};

use motes_core::OneThread;
use motes_ir::{Context, FALSE, Request};
use motes_simd::{Lanes, MAX_WIDTH, Simd, Task};

use super::desk::Desk;
use super::errand::{Course, Errand, Known, Query, START, TICKET, request_in};
use super::finder::{Finder, Finding};
use crate::crew::Crew;
use crate::page::{CAPACITIES, Page};
use crate::scatter::Scatter;
use crate::scene::Scene;
use crate::vm::Machine;

/// The most lanes in a batch: few enough that its columns stay in the first level of cache.
pub const BATCH: usize = CAPACITIES[2];

/// The next batch's records are fetched a few at a time, since a CPU drops a flood of such hints.
const FETCHES_A_TURN: usize = 6;

/// Some lanes of a pass, which are one instance's.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub errand: &'a Errand,
    pub slot: usize,
    pub lanes: &'a [u32],
    /// The lanes that are served next.
    pub next: &'a [u32],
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
    /// For each number of turns, the next lane for a ticket with that many.
    lanes_by_turns: Vec<usize>,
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
        let query = match &errand.course {
            Course::Query(query) => Some((query, scene.others[slot].records(&query.form))),
            Course::Plain => None,
        };
        let mut next = batch.next.iter();
        let fetch = |&lane: &u32| batch.records.record(lane as usize, errand.width).prefetch();
        for turn in 0.. {
            next.by_ref().take(FETCHES_A_TURN).for_each(fetch);
            self.dismiss_finished(batch, query.map_or(0, |_| turn));
            if self.page.len() == 0 {
                return next.for_each(fetch);
            }
            if let Some((Query { columns, .. }, records)) = query {
                let (page, places) = (&mut self.page, &self.finder.places()[turn..]);
                // SAFETY: each lane has this turn, and the finder gave places in these records.
                unsafe { introduce(page, places, records, columns, routine.code.simd()) };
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
        self.records.resize(batch.lanes.len() * width, 0);
        for (copy, &lane) in self.records.chunks_exact_mut(width).zip(batch.lanes) {
            batch
                .records
                .record(lane as usize, width)
                .read_fours(copy.as_chunks_mut().0);
        }
        let records = self.records.chunks_exact(width);
        match &batch.errand.course {
            Course::Query(Query { form, .. }) => {
                self.requests.clear();
                self.requests.extend(records.map(request_in));
                let (others, simd) = (&scene.others[batch.slot], scene.codes.simd());
                (self.finder).find(
                    &others.grids[form.grid].1,
                    &self.requests,
                    others.records(form),
                    simd,
                );
            }
            Course::Plain => {
                let starts = records.map(|record| Finding {
                    spent: 0,
                    found: 0..usize::from(record[0] != FALSE),
                });
                self.finder.findings.clear();
                self.finder.findings.extend(starts);
            }
        }
    }

    /// Puts the tickets in order, by counting.
    fn rank_tickets(&mut self) {
        let turns = self
            .finder
            .findings
            .iter()
            .map(|finding| finding.found.len());
        let lanes = &mut self.lanes_by_turns;
        lanes.clear();
        lanes.resize(turns.clone().max().unwrap_or(0) + 1, 0);
        turns.clone().for_each(|turns| lanes[turns] += 1);
        (lanes.iter_mut().rev()).fold(0, |sum, count| sum + mem::replace(count, sum));
        self.tickets.resize(turns.len(), 0);
        for (turns, ticket) in turns.zip(0..) {
            self.tickets[lanes[turns]] = ticket;
            lanes[turns] += 1;
        }
    }

    /// Fills the page for the first turn.
    fn seat(&mut self, errand: &Errand) {
        self.rank_tickets();
        let (page, tickets) = (
            &mut self.page,
            self.tickets.iter().map(|&ticket| ticket as usize),
        );
        page.reshape(errand.columns, self.tickets.len());
        page.column_mut(TICKET).copy_from_slice(&self.tickets);
        for (start, ticket) in page.column_mut(START).iter_mut().zip(tickets.clone()) {
            *start = u32::try_from(self.finder.findings[ticket].found.start)
                .expect("a batch finds fewer");
        }
        for &(column, first) in &errand.firsts {
            let lanes = page.column_mut(column);
            match first {
                Known::Constant(word) => lanes.fill(word),
                Known::Asked(word) => {
                    let words = &self.records[word..];
                    (lanes.iter_mut().zip(tickets.clone()))
                        .for_each(|(lane, ticket)| *lane = words[ticket * errand.width]);
                }
            }
        }
    }

    /// Answers and drops the lanes that have no such `turn`.
    #[inline]
    fn dismiss_finished(&mut self, batch: Batch, turn: usize) {
        let is_finished =
            |&&ticket: &&u32| self.finder.findings[ticket as usize].found.len() <= turn;
        let left = self.page.len()
            - self
                .page
                .column(TICKET)
                .iter()
                .rev()
                .take_while(is_finished)
                .count();
        (left..self.page.len()).for_each(|lane| self.answer(batch, lane));
        self.page.set_len(left);
    }

    #[inline(always)]
    fn answer(&self, batch: Batch, lane: usize) {
        let (words, capacity) = (self.page.words(), self.page.capacity());
        let ticket = words[TICKET * capacity + lane] as usize;
        let record = batch
            .records
            .record(batch.lanes[ticket] as usize, batch.errand.width);
        record.write(
            (START..START + batch.errand.variables).map(|column| words[column * capacity + lane]),
        );
        record.write([self.finder.findings[ticket].spent.cast_unsigned()]);
    }
}

/// Gives each lane of `page` the fields of a particle, in `columns`.
///
/// # Safety
/// `places` is not empty, and has a word at each lane's [`START`]. Each of its words is the index in
/// `records` of a particle's first four fields, which the rest follow.
unsafe fn introduce(
    page: &mut Page,
    places: &[u32],
    records: &[[u32; 4]],
    columns: &[usize],
    simd: Simd,
) {
    assert!(columns.iter().all(|&column| column < page.columns()));
    // The lanes that fill out the last vector take the first place.
    let (first, len) = (START * page.capacity(), page.len());
    page.words_mut()[first + len..first + len.next_multiple_of(MAX_WIDTH)].fill(0);
    simd.run(Introduce {
        page,
        places,
        records,
        columns,
    });
}

/// The arguments of [`introduce`], which alone makes one.
struct Introduce<'a> {
    page: &'a mut Page,
    places: &'a [u32],
    records: &'a [[u32; 4]],
    columns: &'a [usize],
}

impl Task for Introduce<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let (capacity, len) = (self.page.capacity(), self.page.len());
        let words = self.page.words_mut().as_mut_ptr();
        // Two groups of fields at a time, since they mostly share a line of cache.
        for (pair, columns) in self.columns.chunks(8).enumerate() {
            // A field that is only padding goes where the last real one then does.
            let to: [_; 8] = array::from_fn(|field| {
                words.wrapping_add(columns[field.min(columns.len() - 1)] * capacity)
            });
            for lane in (0..len).step_by(V::WIDTH) {
                // SAFETY: a page's columns are whole vectors. `introduce` has checked the columns,
                // and its caller the starts and the places.
                unsafe {
                    let (starts, mut records) = (
                        words.add(START * capacity + lane),
                        [self.records.as_ptr(); MAX_WIDTH],
                    );
                    for (k, record) in records[..V::WIDTH].iter_mut().enumerate() {
                        let place = *self.places.get_unchecked(*starts.add(k) as usize);
                        *record = record.add(place as usize + 2 * pair);
                    }
                    for half in [1, 0].into_iter().filter(|half| 4 * half < columns.len()) {
                        let fields = V::from_records4(|k| &*records[k].add(half));
                        (0..4)
                            .rev()
                            .for_each(|k| fields[k].store(to[4 * half + k].add(lane)));
                    }
                }
            }
        }
    }
}
