//! Runs an errand for a batch of particles, one to a lane.
#![allow(unsafe_code)]

use std::mem;

use motes_core::OneThread;
use motes_ir::{Context, FALSE};
use motes_simd::MAX_WIDTH;

use super::candidates::Source;
use super::desk::Desk;
use super::errand::{Course, Errand, Known, Routine};
use super::finder::{Finder, Finding};
use super::introduce::introduce;
use super::turn::{ANSWER, COUNT, LANE, START, Turns};
use crate::crew::Crew;
use crate::page::{CAPACITIES, Page};
use crate::scatter::Scatter;
use crate::scene::Scene;
use crate::vm::{Machine, Sweep};

/// The most lanes in a batch: few enough that its columns stay in the first level of cache.
pub const BATCH: usize = CAPACITIES[2];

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
    finder: Finder,
    /// Those with the most turns come first, so that the lanes of a vector end together, and the
    /// lanes with a turn left are always the first few.
    tickets: Vec<u32>,
    /// For each number of turns, the next lane for a ticket with that many.
    lanes_by_turns: Vec<u32>,
    page: Page,
    /// For the errands inside an errand.
    inner: Option<Box<(Desk, Crew)>>,
}

impl Clerk {
    /// Replaces each of a batch's records with its answer.
    ///
    /// # Safety
    /// Nothing else reaches those records meanwhile.
    pub unsafe fn serve(&mut self, batch: Batch, scene: Scene, machine: &mut Machine) {
        let width = batch.errand.width;
        self.records.resize(batch.lanes.len() * width, 0);
        for (copy, &lane) in self.records.chunks_exact_mut(width).zip(batch.lanes) {
            // SAFETY: as the caller promises.
            copy.copy_from_slice(unsafe { batch.records.record(lane) });
        }
        let source = match &batch.errand.course {
            Course::Query(form) => Some(scene.others[batch.slot].source(form)),
            Course::Plain => None,
        };
        self.count_turns(batch, source, scene);
        self.rank_tickets();
        self.seat(batch);
        // SAFETY: as the caller promises. The page has been seated with finds in this source.
        unsafe {
            match (&batch.errand.turns, source) {
                (Turns::Native(sweep), Some(source)) => {
                    self.sweep(sweep, batch, source, scene, machine)
                }
                (Turns::Native(_), None) => unreachable!("only a query is made native"),
                (Turns::InStep(routine), _) => self.march(routine, batch, source, scene, machine),
            }
        }
    }

    /// Gives each ticket a finding. That of a plain loop says only whether it takes a first turn.
    fn count_turns(&mut self, batch: Batch, source: Option<Source>, scene: Scene) {
        let records = self.records.chunks_exact(batch.errand.width);
        let Some(source) = source else {
            self.finder.findings.clear();
            return self.finder.findings.extend(records.map(|record| Finding {
                spent: 0,
                start: 0,
                count: (record[0] != FALSE).into(),
            }));
        };
        // One at a time, since a CPU drops a flood of such hints.
        let mut next = batch.next.iter();
        let fetch = move || {
            if let Some(&lane) = next.next() {
                batch.records.prefetch(lane);
            }
        };
        self.finder.find(source, records, fetch, scene.codes.simd());
    }

    /// Puts the tickets in order, by counting.
    fn rank_tickets(&mut self) {
        let turns = (self.finder.findings.iter()).map(|finding| finding.count as usize);
        let lanes = &mut self.lanes_by_turns;
        lanes.clear();
        lanes.resize(turns.clone().max().unwrap_or(0) + 1, 0);
        turns.clone().for_each(|turns| lanes[turns] += 1);
        (lanes.iter_mut().rev()).fold(0, |sum, count| sum + mem::replace(count, sum));
        self.tickets.resize(turns.len(), 0);
        for (turns, ticket) in turns.zip(0..) {
            self.tickets[lanes[turns] as usize] = ticket;
            lanes[turns] += 1;
        }
    }

    /// Fills the page for the first turn.
    fn seat(&mut self, batch: Batch) {
        let (page, errand, tickets) = (&mut self.page, batch.errand, &self.tickets[..]);
        page.reshape(errand.columns, BATCH);
        // The lanes that fill out the last vector have no turn.
        page.column_mut(START).fill(0);
        page.column_mut(COUNT).fill(0);
        page.set_len(tickets.len());

        let findings = &self.finder.findings[..];
        fill(page.column_mut(LANE), tickets, |ticket| batch.lanes[ticket]);
        fill(page.column_mut(START), tickets, |ticket| {
            findings[ticket].start
        });
        fill(page.column_mut(COUNT), tickets, |ticket| {
            findings[ticket].count
        });
        fill(page.column_mut(ANSWER), tickets, |ticket| {
            findings[ticket].spent.cast_unsigned()
        });
        for &(column, first) in &errand.firsts {
            match first {
                Known::Constant(word) => page.column_mut(column).fill(word),
                Known::Asked(word) => {
                    let (words, width) = (&self.records[word..], errand.width);
                    fill(page.column_mut(column), tickets, |ticket| {
                        words[ticket * width]
                    });
                }
            }
        }
    }

    /// Has each vector of lanes take all of its turns, and answers them all.
    ///
    /// # Safety
    /// As for [`serve`](Self::serve), which has seated the page with finds in `source`.
    unsafe fn sweep(
        &mut self,
        sweep: &Sweep,
        batch: Batch,
        source: Source,
        scene: Scene,
        machine: &mut Machine,
    ) {
        let (page, finds) = (&mut self.page, &mut self.finder.finds);
        let (most, len) = (page.column(COUNT)[0] as usize, page.len());
        if most > 0 {
            finds.pad(most);
            page.set_len(page.column(COUNT).partition_point(|&count| count > 0));
            let mut processor = machine.load(sweep.code(), scene.context.data);
            processor.set_shared_for(batch.slot, scene.shared(batch.slot, 1));
            processor.show_others(&scene.others[batch.slot].words);
            // SAFETY: every lane is removed by the end of `most` turns, for which the finds have been
            // padded. Each is of a record that has the fields which the turn reads.
            unsafe { sweep.run(&mut processor, page, finds.as_slice(), source.records) };
        }

        page.set_len(len.next_multiple_of(MAX_WIDTH));
        let answers = (ANSWER..ANSWER + batch.errand.variables).map(|column| page.column(column));
        let (lanes, simd) = (&page.column(LANE)[..len], scene.codes.simd());
        // SAFETY: these are the batch's lanes.
        unsafe { batch.records.write_columns(lanes, &[], answers, simd) };
    }

    /// Has all lanes take each turn together, and answers each as it ends.
    ///
    /// # Safety
    /// As for [`sweep`](Self::sweep).
    unsafe fn march(
        &mut self,
        routine: &Routine,
        batch: Batch,
        source: Option<Source>,
        scene: Scene,
        machine: &mut Machine,
    ) {
        let (page, slot, simd) = (&mut self.page, batch.slot, scene.codes.simd());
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
        let answer = |page: &Page, lane: usize| {
            let (words, capacity) = (&page.words()[lane..], page.capacity());
            // SAFETY: it is one of the batch's lanes.
            let record = unsafe { batch.records.record(words[LANE * capacity]) };
            for (to, column) in record[..batch.errand.variables].iter_mut().zip(ANSWER..) {
                *to = words[column * capacity];
            }
        };
        for turn in 0.. {
            // A plain loop goes on until it is removed.
            let taken = source.map_or(0, |_| turn);
            let counts = page.column(COUNT).iter();
            let left = counts.clone().rposition(|&count| count as usize > taken);
            let left = left.map_or(0, |last| last + 1);
            (left..counts.len()).for_each(|lane| answer(page, lane));
            page.set_len(left);
            if left == 0 {
                return;
            }
            if let Some(Source { records, .. }) = source {
                let finds = &self.finder.finds.as_slice()[turn..];
                // SAFETY: each lane has this turn, and its finds are in these records.
                unsafe { introduce(page, finds, records, batch.errand.fields.clone(), simd) };
            }
            if !routine.errands.is_empty() {
                let ((desk, crew), page) = (&mut **self.inner.get_or_insert_default(), &*page);
                let blocks = [(slot, page.len())].into_iter();
                desk.run(routine, scene, blocks, crew, &|scene, _, processor, _| {
                    processor.set_shared_for(slot, scene.shared(slot, 1));
                    Some(page)
                });
                (desk.answers(routine, scene)).fill(0, page.len(), &mut processor);
            }
            if let Some(ended) = processor.write(page).removed() {
                ended.lanes().for_each(|lane| answer(page, lane));
                page.remove(ended, simd);
            }
        }
    }
}

/// Gives each lane the `word` of its ticket.
#[inline]
fn fill(lanes: &mut [u32], tickets: &[u32], word: impl Fn(usize) -> u32) {
    (lanes.iter_mut().zip(tickets)).for_each(|(lane, &ticket)| *lane = word(ticket as usize));
}
