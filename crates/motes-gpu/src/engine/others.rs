//! What a kernel reads of other particles, as they stood before it ran.

use motes_ir::{Context, Input};

use super::Engine;
use super::grid::Grids;
use super::run::Seat;
use crate::Result;
use crate::lists::Sheet;
use crate::recipe::{Needs, Purpose};

pub struct Others {
    /// The surveys of each emitter that it reads, which are the columns of a sheet.
    surveys: Vec<(Vec<usize>, Sheet)>,
    /// Each of the program's, if it reads that.
    grids: Vec<Option<Grids>>,
}

impl Others {
    /// The address of a survey in a job.
    pub fn survey(&self, survey: usize, job: usize) -> u32 {
        let found = self.surveys.iter().find_map(|(surveys, sheet)| {
            let column = surveys.iter().position(|&own| own == survey)?;
            Some(sheet.lists[job].skip(column).base)
        });
        found.expect("each survey that a kernel reads is made")
    }

    /// The address of a grid's roll there.
    pub fn roll(&self, grid: usize, job: usize) -> u32 {
        let grids = self.grids[grid].as_ref();
        grids
            .expect("each grid that a kernel reads is built")
            .roll(job)
    }

    /// A `Grid` of the shaders for each of the program's.
    pub fn grids(&self, job: usize) -> impl Iterator<Item = u32> {
        let words = move |grids: &Option<Grids>| grids.as_ref().map(|grids| grids.words(job));
        self.grids
            .iter()
            .map(words)
            .flat_map(Option::unwrap_or_default)
    }
}

impl Engine {
    pub(super) fn others(
        &mut self,
        needs: &Needs,
        seats: &[Seat],
        context: &Context,
    ) -> Result<Others> {
        let program = self.program.clone();
        let is_read = |survey: &usize| needs.inputs.contains(&Input::Survey(*survey));
        let emitter = |survey: &usize| program.surveys[*survey].emitter;
        let mut read = Vec::from_iter((0..program.surveys.len()).filter(is_read));
        read.sort_by_key(emitter);
        let mut surveys = Vec::new();
        for together in read.chunk_by(|a, b| emitter(a) == emitter(b)) {
            let sheet = self.output(Purpose::Surveys(together.into()), seats, context, false)?;
            surveys.push((together.into(), sheet));
        }

        let mut grids = Vec::new();
        for grid in 0..program.grids.len() {
            let has_roll = needs.inputs.contains(&Input::Roll(grid));
            grids.push(match has_roll || needs.searched.contains(&grid) {
                true => Some(self.build_grid(grid, has_roll, seats, context)?),
                false => None,
            });
        }
        Ok(Others { surveys, grids })
    }
}
