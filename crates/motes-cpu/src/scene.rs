//! What a pass reads.

use motes_ir::{Context, Input, Program, Rows};

use crate::codes::Codes;
use crate::instance::Instance;
use crate::others::Others;

/// Where instances' rows are.
#[derive(Clone, Copy)]
pub enum RowSource<'a> {
    All(&'a Rows),
    /// This stands for that of the one instance that is read.
    One(&'a [u32]),
}

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub codes: &'a Codes,
    pub instances: &'a [Instance],
    /// By slot. Only the passes that read other particles need it.
    pub others: &'a [Others],
    pub rows: RowSource<'a>,
    pub context: &'a Context<'a>,
}

impl<'a> Scene<'a> {
    /// A scene in which particles do not see each other.
    pub fn new(
        codes: &'a Codes,
        instances: &'a [Instance],
        rows: &'a Rows,
        context: &'a Context,
    ) -> Self {
        Self {
            codes,
            instances,
            others: &[],
            rows: RowSource::All(rows),
            context,
        }
    }

    pub fn program(&self) -> &'a Program {
        self.codes.program()
    }

    #[inline]
    pub fn row(&self, slot: usize) -> &'a [u32] {
        match self.rows {
            RowSource::All(rows) => rows.row(slot),
            RowSource::One(row) => row,
        }
    }

    /// The inputs that are the same for all of an instance's `count` particles.
    #[inline]
    pub fn shared(&self, slot: usize, count: usize) -> impl Fn(Input) -> u32 {
        let row = self.row(slot);
        move |input| match input {
            Input::Uniform(word) => row[word],
            Input::TurnLimit => self.context.budget.turn_limit(count),
            Input::Repetition => self.context.repetition,
            _ => self.others[slot].word(input),
        }
    }
}
