//! One run of a kernel, for any number of instances.

use motes_ir::{Context, Input, Rows};

use super::Engine;
use super::ledger::halves;
use super::others::Others;
use crate::Result;
use crate::lists::{List, MASKS, Sheet, Sieve, Sums};
use crate::machine::{Block, Jobs, Machine};
use crate::recipe::{Purpose, Recipe, Role};

/// An instance that takes part in a pass.
#[derive(Clone, Copy)]
pub struct Seat<'a> {
    pub slot: usize,
    pub row: &'a [u32],
}

impl<'a> Seat<'a> {
    pub fn all(rows: &'a Rows, context: &Context) -> Vec<Self> {
        let seat = |&slot| Self {
            slot,
            row: rows.row(slot),
        };
        context.slots.iter().map(seat).collect()
    }
}

/// What one instance's lanes read and write.
#[derive(Clone, Copy)]
pub struct Lanes {
    /// Its particles. For births, its records, with the count and the bound of those admitted.
    pub own: List,
    pub results: List,
    /// For births, where the weights of its records start, and how many there are.
    pub bundles: [u32; 2],
}

/// All that a run is to do.
pub struct Run<'a> {
    pub recipe: &'a Recipe,
    pub seats: &'a [Seat<'a>],
    pub lanes: &'a [Lanes],
    pub context: &'a Context<'a>,
    /// For births, the sums of the weights.
    pub weights: Option<&'a Sums>,
    pub counts_overruns: bool,
}

impl Run<'_> {
    /// How many lanes each job has at most.
    pub fn bounds(&self) -> impl Iterator<Item = u32> {
        let copies = self.recipe.needs.copies();
        (self.lanes.iter()).map(move |lanes| lanes.own.bound.saturating_mul(copies))
    }
}

impl Engine {
    /// Runs a kernel on the particles of those instances that may have some.
    pub(super) fn update(
        &mut self,
        purpose: Purpose,
        seats: &[Seat],
        context: &Context,
    ) -> Result<()> {
        let recipe = self.recipe(purpose);
        let needs = &recipe.needs;
        let own = |seat: &Seat| self.instances[seat.slot].emitters[needs.emitter].estimate();
        let seats = Vec::from_iter(seats.iter().copied().filter(|seat| own(seat).bound > 0));
        if seats.is_empty() || needs.traffic + needs.channels.len() == 0 {
            return Ok(());
        }
        self.expect_records(needs, &seats, &Vec::from_iter(seats.iter().map(own)))?;
        let lanes = self.lanes(needs.emitter, &seats, |_, own| own);
        self.run(&Run {
            recipe: &recipe,
            seats: &seats,
            lanes: &lanes,
            context,
            weights: None,
            counts_overruns: true,
        })
    }

    /// The outputs of a kernel, for the particles that it does not remove.
    pub(super) fn output(
        &mut self,
        purpose: Purpose,
        seats: &[Seat],
        context: &Context,
        counts_overruns: bool,
    ) -> Result<Sheet> {
        let recipe = self.recipe(purpose);
        let needs = &recipe.needs;
        let bound = |seat: &Seat| self.particles(seat.slot, needs.emitter).bound;
        let bounds = Vec::from_iter(
            seats
                .iter()
                .map(|seat| bound(seat).saturating_mul(needs.copies())),
        );
        let sheet = Sheet::new(&mut self.machine, bounds.into_iter(), needs.columns)?;
        let lanes = self.lanes(needs.emitter, seats, |job, _| sheet.lists[job]);
        self.run(&Run {
            recipe: &recipe,
            seats,
            lanes: &lanes,
            context,
            weights: None,
            counts_overruns,
        })?;
        Ok(sheet)
    }

    pub(super) fn run(&mut self, run: &Run) -> Result<()> {
        let (jobs, stage, sieve) = self.dispatch(run)?;
        self.reports.has_news |= run.counts_overruns;
        match sieve {
            Some(sieve) => self.pour(run, &jobs, stage.start(), &sieve),
            None => Ok(()),
        }
    }

    /// For a meter: how many lanes such a run had, as last reported.
    pub(super) fn reported_lanes(&self, run: &Run) -> u64 {
        let needs = &run.recipe.needs;
        let word = match needs.role {
            Role::Birth(generator) => self.ledger.wanted(generator),
            _ => self.ledger.stored(needs.emitter),
        };
        self.reported(run.seats, word) * u64::from(needs.copies())
    }

    /// Runs the kernel itself. Gives its jobs, what it has staged, and its flags.
    fn dispatch(&mut self, run: &Run) -> Result<(Jobs, Block, Option<Sieve>)> {
        let Recipe { shader, needs } = run.recipe;
        let others = self.others(needs, run.seats, run.context)?;
        let living = needs
            .ranks
            .then(|| self.flag_living(needs.emitter, run))
            .transpose()?;
        let [starts, lengths] = (self.data).send(&mut self.machine, &needs.buffers, run.context)?;

        let (mut jobs, mut record) = (Jobs::new(), Vec::new());
        for (job, bound) in run.bounds().enumerate() {
            let first_summed = match &living {
                Some((jobs, _)) => jobs.first_tile(job) * MASKS,
                None => run.lanes[job].bundles[0],
            };
            self.write_record(run, job, first_summed, &others, &mut record);
            jobs.push(bound, record.drain(..));
        }
        let stage = self.machine.allocate(jobs.lanes() * needs.staged as u64)?;
        let living = living.as_ref().map(|(_, sieve)| sieve);
        let sums = run.weights.or(living.map(|sieve| &sieve.sums));
        let (budget, lanes) = (run.context.budget, self.reported_lanes(run));
        let dispatch = |machine: &mut Machine, masks| {
            let given = [
                &starts[..],
                &lengths,
                &sums.map_or([0; 2], Sums::words),
                &halves(budget.block_turns),
                &[
                    budget.particle_turns.min(i32::MAX as u32),
                    run.context.repetition,
                ],
                &[
                    masks,
                    stage.start(),
                    living.map_or(0, |sieve| sieve.masks.start()),
                ],
            ];
            machine.count_traffic(lanes, needs.traffic);
            machine.dispatch(shader, &jobs, &given.concat(), None)
        };
        let sieve = match needs.channels.len() {
            0 => dispatch(&mut self.machine, 0).map(|()| None)?,
            channels => Some(self.machine.sift(&jobs, channels, dispatch)?),
        };
        Ok((jobs, stage, sieve))
    }

    /// In the order that `recipe/source.rs` gives.
    fn write_record(
        &self,
        run: &Run,
        job: usize,
        first_summed: u32,
        others: &Others,
        record: &mut Vec<u32>,
    ) {
        let (needs, Seat { slot, row }, lanes) =
            (&run.recipe.needs, run.seats[job], run.lanes[job]);
        let lists = [
            self.particles(slot, needs.emitter),
            lanes.own,
            lanes.results,
        ];
        record.extend(
            lists
                .into_iter()
                .flat_map(List::words)
                .chain([first_summed]),
        );
        for &ancestor in &needs.ancestors {
            let emitter = &self.program.emitters[ancestor];
            let columns = [
                emitter.parent.map(|own| own.id),
                emitter.link.map(|link| link.column),
            ];
            record.extend(self.particles(slot, ancestor).words());
            record.extend(columns.map(|column| column.unwrap_or(0) as u32));
        }
        let living = |emitter| self.address(slot, self.ledger.living(emitter));
        record.extend([living(needs.emitter), lanes.bundles[1]]);
        record.extend(needs.inputs.iter().map(|&input| match input {
            Input::Uniform(word) => row[word],
            Input::Count(emitter) => living(emitter),
            Input::Survey(survey) => others.survey(survey, job),
            Input::Roll(grid) => others.roll(grid, job),
            _ => unreachable!("{input:?} has no word in a record"),
        }));
        if !needs.searched.is_empty() {
            record.extend(others.grids(job));
        }
    }

    /// Flags the parents that have not died, with a lane for each.
    fn flag_living(&mut self, emitter: usize, run: &Run) -> Result<(Jobs, Sieve)> {
        let recipe = self.recipe(Purpose::Living(emitter));
        let lanes = self.lanes(emitter, run.seats, |_, _| List::default());
        let (jobs, _, sieve) = self.dispatch(&Run {
            recipe: &recipe,
            lanes: &lanes,
            ..*run
        })?;
        Ok((jobs, sieve.expect("the dead are removed")))
    }

    /// Lanes over an emitter's particles. `results` is given each job's index and particles.
    fn lanes(
        &self,
        emitter: usize,
        seats: &[Seat],
        results: impl Fn(usize, List) -> List,
    ) -> Vec<Lanes> {
        let lanes = seats.iter().enumerate().map(|(job, seat)| {
            let own = self.particles(seat.slot, emitter);
            Lanes {
                own,
                results: results(job, own),
                bundles: [0; 2],
            }
        });
        lanes.collect()
    }
}
