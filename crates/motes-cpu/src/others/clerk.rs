//! Runs an errand for a batch of particles, one to a lane.
#![allow(unsafe_code)]

use std::{array, mem};

use motes_core::OneThread;
use motes_ir::{Context, FALSE};
use motes_simd::MAX_WIDTH;

use super::candidates::Source;
use super::desk::Desk;
use super::errand::{Course, Errand, Known, Routine};
use super::finder::{Finder, Finding};
use super::introduce::introduce;
use super::requests::Inbox;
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
    /// Those that are served next, if their records are worth fetching.
    pub next: &'a [u32],
    /// Those of the whole pass.
    pub records: Scatter<'a>,
}

/// The memory that one thread needs for errands. A *ticket* is a lane's place in its batch.
#[derive(Default)]
pub struct Clerk {
    inbox: Inbox,
    finder: Finder,
    /// Those with the most turns come first, so that the lanes of a vector end together, and the
    /// lanes with a turn left are always the first few.
    tickets: Vec<u32>,
    /// A word for each number of turns.
    by_turns: Vec<u32>,
    page: Page,
    /// By ticket, the answers that others with as many turns share.
    common: Vec<u32>,
    /// For the errands inside an errand.
    inner: Option<Box<(Desk, Crew)>>,
}

impl Clerk {
    /// Replaces each of a batch's records with its answer.
    ///
    /// # Safety
    /// Nothing else reaches those records meanwhile.
    pub unsafe fn serve(&mut self, batch: Batch, scene: Scene, machine: &mut Machine) {
        // SAFETY: as the caller promises.
        unsafe { self.inbox.fill(batch, scene, machine) };
        let source = match &batch.errand.course {
            Course::Query { form, .. } => Some(scene.others[batch.slot].source(form)),
            Course::Plain => None,
        };
        self.count_turns(batch, source, scene);
        // SAFETY: as the caller promises. The finds are in this source.
        unsafe {
            if batch.errand.only_counts() {
                self.share_turns(batch, source, scene, machine);
            } else {
                self.rank_tickets();
                self.take_turns(batch, source, scene, machine);
            }
        }
    }

    /// Gives `keys` the key of each lane's lowest cell, in a query.
    ///
    /// # Safety
    /// Nothing writes the batch's records meanwhile.
    pub unsafe fn locate(
        &mut self,
        batch: Batch,
        scene: Scene,
        machine: &mut Machine,
        key: impl Fn([i32; 3]) -> u32,
        keys: &mut [u32],
    ) {
        // SAFETY: as the caller promises.
        unsafe { self.inbox.fill(batch, scene, machine) };
        let requests = self.inbox.requests();
        for (index, to) in keys.iter_mut().enumerate() {
            *to = key(requests.cells(index).low);
        }
    }

    /// Gives each ticket a finding. That of a plain loop says only whether it takes a first turn.
    fn count_turns(&mut self, batch: Batch, source: Option<Source>, scene: Scene) {
        if let Some(source) = source {
            let next = batch.records.upcoming(batch.next);
            return (self.finder).find(source, self.inbox.requests(), next, scene.codes.simd());
        }
        let findings = self.inbox.asked(0).iter().map(|&flag| Finding {
            spent: 0,
            start: 0,
            count: (flag != FALSE).into(),
        });
        self.finder.findings.clear();
        self.finder.findings.extend(findings);
    }

    /// Has one ticket for each number of turns take them, and gives its results to the rest.
    ///
    /// # Safety
    /// As for [`take_turns`](Self::take_turns).
    unsafe fn share_turns(
        &mut self,
        batch: Batch,
        source: Option<Source>,
        scene: Scene,
        machine: &mut Machine,
    ) {
        const NOBODY: u32 = u32::MAX;
        let turns = (self.finder.findings.iter()).map(|finding| finding.count as usize);
        self.by_turns.clear();
        (self.by_turns).resize(turns.clone().max().unwrap_or(0) + 1, NOBODY);
        (turns.zip(0..)).for_each(|(turns, ticket)| self.by_turns[turns] = ticket);
        self.tickets.clear();
        self.tickets.reserve(BATCH);
        (self.tickets).extend(self.by_turns.iter().rev().filter(|&&own| own != NOBODY));

        let (mut common, width) = (mem::take(&mut self.common), batch.errand.width);
        common.resize(BATCH * width, 0);
        let chosen = Batch {
            lanes: &array::from_fn::<_, BATCH, _>(|ticket| ticket as u32),
            records: Scatter::new(&mut common, width),
            ..batch
        };
        // SAFETY: this clerk has those records alone.
        unsafe { self.take_turns(chosen, source, scene, machine) };
        let (fours, groups) = (common.as_chunks::<4>().0, width / 4);
        for group in 0..batch.errand.variables.div_ceil(4) {
            for (finding, &lane) in self.finder.findings.iter().zip(batch.lanes) {
                let ticket = self.by_turns[finding.count as usize] as usize;
                // SAFETY: it is one of the batch's lanes.
                let record = unsafe { batch.records.record(lane) };
                record.as_chunks_mut().0[group] = fours[ticket * groups + group];
                record[0] = finding.spent.cast_unsigned();
            }
        }
        self.common = common;
    }

    /// Runs the loop for each of the tickets, and answers them.
    ///
    /// # Safety
    /// As for [`serve`](Self::serve), which has made the findings in `source`.
    unsafe fn take_turns(
        &mut self,
        batch: Batch,
        source: Option<Source>,
        scene: Scene,
        machine: &mut Machine,
    ) {
        self.seat(batch);
        // SAFETY: as the caller promises.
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

    /// Puts the tickets in order, by counting.
    fn rank_tickets(&mut self) {
        let turns = (self.finder.findings.iter()).map(|finding| finding.count as usize);
        let lanes = &mut self.by_turns;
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
        let columns = page.words_mut().as_chunks_mut::<BATCH>().0;
        let [lanes, starts, counts, spent] = (columns
            .get_disjoint_mut([LANE, START, COUNT, ANSWER]))
        .expect("every page of turns has these");
        for (lane, &ticket) in (0..BATCH).zip(tickets) {
            let finding = findings[ticket as usize];
            lanes[lane] = batch.lanes[ticket as usize];
            (starts[lane], counts[lane]) = (finding.start, finding.count);
            spent[lane] = finding.spent.cast_unsigned();
        }
        for &(column, first) in &errand.firsts {
            match first {
                Known::Constant(word) => page.column_mut(column).fill(word),
                Known::Asked(word) => {
                    let words = self.inbox.asked(word);
                    fill(page.column_mut(column), tickets, |ticket| words[ticket]);
                }
            }
        }
    }

    /// Has each vector of lanes take all of its turns, and answers them all.
    ///
    /// # Safety
    /// As for [`take_turns`](Self::take_turns), which has seated the page.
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
            if let Some(Source { records, .. }) = source.filter(|source| source.width > 0) {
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
