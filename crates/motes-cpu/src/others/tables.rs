//! What one instance's particles read of each other.

use std::sync::Arc;

use motes_ir::{Input, Program};
use motes_simd::MAX_WIDTH;

use super::bytes_of;
use super::candidates::Source;
use super::cells::Cells;
use super::errand::Form;
use crate::instance::Instance;
use crate::page::Aligned;

/// An instance with room for no more particles than this keeps its memory, however few it has.
const SMALL: usize = 4096;

/// Tells whether what a table was made from has changed.
#[derive(Default)]
pub struct Stamp {
    sources: Vec<u64>,
    /// How often it has.
    pub version: u64,
}

impl Stamp {
    /// Takes in the present state of the sources, and returns whether the table must be made again.
    pub fn renew(&mut self, sources: impl Iterator<Item = u64> + Clone) -> bool {
        let has_changed = !sources.clone().eq(self.sources.iter().copied());
        if has_changed {
            self.sources.clear();
            self.sources.extend(sources);
            self.version += 1;
        }
        has_changed
    }
}

/// A survey, or a grid and its roll.
#[derive(Default)]
pub struct Table {
    /// Where its words are.
    pub start: usize,
    pub stamp: Stamp,
}

/// The records of a grid's particles, in the grid's order.
pub struct Dossier {
    pub form: Arc<Form>,
    pub words: Aligned,
    pub stamp: Stamp,
}

/// It is empty until its instance first looks.
#[derive(Default)]
pub struct Others {
    /// [`Buffer::Others`](motes_ir::Buffer::Others).
    pub(super) words: Vec<u32>,
    /// For each emitter: how many are alive, and how many its tables have room for.
    pub(super) counts: Vec<usize>,
    rooms: Vec<usize>,
    /// For each column of each emitter, how many passes have written it.
    pub(super) writes: Vec<Vec<u64>>,
    pub(super) surveys: Vec<Table>,
    pub(super) grids: Vec<(Table, Cells)>,
    pub(super) dossiers: Vec<Dossier>,
}

impl Others {
    /// The value of an input that is of other particles.
    pub fn word(&self, input: Input) -> u32 {
        (match input {
            Input::Count(emitter) => self.counts[emitter],
            Input::Survey(survey) => self.surveys[survey].start,
            Input::Roll(grid) => self.grids[grid].0.start,
            _ => unreachable!("this kernel is not given {input:?}"),
        }) as u32
    }

    pub(super) fn dossier(&self, form: &Form) -> Option<usize> {
        self.dossiers.iter().position(|own| *own.form == *form)
    }

    /// What a query of this form can find.
    pub(super) fn source(&self, form: &Form) -> Source<'_> {
        let dossier = &self.dossiers[self.dossier(form).expect("it has been refreshed")];
        let (cells, width) = (&self.grids[form.grid].1, form.width());
        Source {
            cells,
            records: &dossier.words[..cells.kept() * width],
            width,
        }
    }

    /// Counts the living, and makes room for their tables. `roll_columns` is for each grid.
    pub(super) fn count(&mut self, instance: &Instance, program: &Program, roll_columns: &[usize]) {
        let living = instance.emitters.iter().map(|particles| particles.living());
        if self.rooms.iter().sum::<usize>() > SMALL + 8 * living.clone().sum::<usize>() {
            *self = Self::default();
        }
        if self.writes.is_empty() {
            self.writes.extend(
                program
                    .emitters
                    .iter()
                    .map(|emitter| vec![0; emitter.columns]),
            );
            self.rooms.resize(program.emitters.len(), 0);
            self.surveys
                .resize_with(program.surveys.len(), Table::default);
            self.grids
                .resize_with(program.grids.len(), Default::default);
        }
        self.counts.clear();
        self.counts.extend(living);
        if self
            .counts
            .iter()
            .zip(&self.rooms)
            .all(|(count, room)| count <= room)
        {
            return;
        }

        for (room, &count) in self.rooms.iter_mut().zip(&self.counts) {
            if count > *room {
                *room = count + count / 4 + 16;
            }
        }
        let surveys = program.surveys.iter().map(|survey| (survey.emitter, 1));
        let rolls = (program.grids.iter().zip(roll_columns))
            .map(|(grid, &columns)| (grid.emitter, columns));
        let tables = self
            .surveys
            .iter_mut()
            .chain(self.grids.iter_mut().map(|grid| &mut grid.0));
        let mut end = 0;
        for (table, (emitter, columns)) in tables.zip(surveys.chain(rolls)) {
            table.stamp.sources.clear();
            table.start = end;
            end += columns * self.rooms[emitter];
        }
        // A table is read in whole vectors.
        self.words.resize(end + MAX_WIDTH, 0);
    }

    #[inline]
    pub(super) fn note_writes(&mut self, emitter: usize, columns: impl IntoIterator<Item = usize>) {
        if let Some(writes) = self.writes.get_mut(emitter) {
            columns.into_iter().for_each(|column| writes[column] += 1);
        }
    }

    pub(super) fn forget(&mut self) {
        if self.rooms.iter().sum::<usize>() > SMALL {
            *self = Self::default();
        }
        let tables = self
            .surveys
            .iter_mut()
            .chain(self.grids.iter_mut().map(|grid| &mut grid.0));
        tables.for_each(|table| table.stamp.sources.clear());
    }

    pub(super) fn bytes(&self) -> usize {
        let cells = self.grids.iter().map(|(_, cells)| cells.bytes());
        let dossiers = self
            .dossiers
            .iter()
            .map(|dossier| size_of_val(&*dossier.words));
        bytes_of(&self.words) + cells.chain(dossiers).sum::<usize>()
    }
}
