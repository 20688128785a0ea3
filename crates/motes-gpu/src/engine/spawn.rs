//! A generator's pass: its records are weighed, their births admitted, and those born.

use std::mem;

use motes_ir::Context;

use super::forecast::{Asks, Estimate};
use super::run::{Lanes, Run, Seat};
use super::{Engine, saturated};
use crate::Result;
use crate::lists::{Form, List, Mover, Sheet, Sums};
use crate::machine::{Jobs, NONE, TILE};
use crate::recipe::Purpose;
use crate::tools::{BUNDLE, Tool};

/// The records that a pass serves.
struct Petition<'a> {
    generator: usize,
    emitter: usize,
    seats: Vec<Seat<'a>>,
    /// The records, if they are the host's.
    fired: Option<Sheet>,
    /// For each seat.
    asks: Vec<Asks>,
    /// A lane for each bundle of records.
    bundles: Jobs,
    weights: Sums,
}

impl Engine {
    pub(super) fn spawn(
        &mut self,
        generator: usize,
        seats: &[Seat],
        context: &Context,
    ) -> Result<()> {
        let Some(petition) = self.weigh(generator, seats)? else {
            return Ok(());
        };
        let allowances = self.allowances(&petition, context)?;
        let births = self.make_room(&petition, &allowances, context)?;
        let admitted = self.machine.allocate(2 * births.len() as u64)?;
        self.admit(&petition, Some((admitted.start(), &births)), context)?;

        // Its births may add to the queue that they read, and so move it.
        let (recipe, seats) = (self.recipe(Purpose::Birth(generator)), &petition.seats);
        let served = Vec::from_iter(
            seats
                .iter()
                .map(|seat| self.records(seat.slot, generator).bound),
        );
        self.expect_records(&recipe.needs, seats, &births)?;
        let mut lanes = Vec::new();
        for (job, seat) in seats.iter().enumerate() {
            let [first, end] = [job, job + 1].map(|job| petition.bundles.first_tile(job) * TILE);
            lanes.push(Lanes {
                own: List {
                    count: admitted.start() + 2 * job as u32,
                    bound: births[job].bound,
                    ..self.petitioned(&petition, job)
                },
                results: self.particles(seat.slot, petition.emitter),
                bundles: [first, end - first],
            });
            self.instances[seat.slot].queues[generator].stock.bound -= served[job];
        }
        self.run(&Run {
            recipe: &recipe,
            seats,
            lanes: &lanes,
            context,
            weights: Some(&petition.weights),
            counts_overruns: true,
        })
    }

    /// Sums up the records of the instances that may have some, if any may.
    fn weigh<'a>(&mut self, generator: usize, seats: &[Seat<'a>]) -> Result<Option<Petition<'a>>> {
        let words = self.record_words(generator);
        let (mut asking, mut asks, mut held) = (Vec::new(), Vec::new(), Vec::new());
        for &seat in seats {
            let queue = &mut self.instances[seat.slot].queues[generator];
            if !queue.held.is_empty() {
                queue.asks = Asks::of_records(&queue.held, words);
                held.push(mem::take(&mut queue.held));
            } else if queue.stock.bound == 0 {
                continue;
            }
            asking.push(seat);
            asks.push(mem::take(&mut queue.asks));
        }
        if asking.is_empty() {
            return Ok(None);
        }
        // A generator's records come from the host or from kernels, and never from both.
        let upload = || Sheet::upload(&mut self.machine, &held, words);
        let fired = (!held.is_empty()).then(upload).transpose()?;
        let lists = asking.iter().enumerate().map(|(job, seat)| match &fired {
            Some(sheet) => sheet.lists[job],
            None => self.records(seat.slot, generator),
        });
        let bundles: Jobs = lists
            .map(|list| (list.bound.div_ceil(BUNDLE), list.words()))
            .collect();
        let weights = self.machine.allocate(2 * bundles.lanes())?;
        self.machine
            .run(Tool::Weigh, &bundles, &[weights.start()])?;
        Ok(Some(Petition {
            generator,
            emitter: self.program.generators[generator].emitter,
            seats: asking,
            fired,
            asks,
            weights: (self.machine).scan(weights.start(), bundles.lanes() as u32, Form::Wide)?,
            bundles,
        }))
    }

    fn petitioned(&self, petition: &Petition, job: usize) -> List {
        match &petition.fired {
            Some(sheet) => sheet.lists[job],
            None => self.records(petition.seats[job].slot, petition.generator),
        }
    }

    /// For each seat, the births to grow for.
    fn allowances(&mut self, petition: &Petition, context: &Context) -> Result<Vec<u32>> {
        let Petition {
            generator,
            seats,
            asks,
            ..
        } = petition;
        let guesses = seats.iter().zip(asks).map(|(seat, asks)| {
            let own = self.instances[seat.slot].queues[*generator].demand;
            asks.allowance(
                &self.program.generators[*generator],
                [own, self.demands[*generator]],
                self.instances.len(),
            )
        });
        let guesses = Vec::from_iter(guesses);
        let are_enough = (guesses.iter().zip(asks)).all(|(&guess, asks)| guess == asks.most);
        if are_enough || !self.waits() {
            return Ok(guesses);
        }
        self.admit(petition, None, context)?;
        self.reports.has_news = true;
        self.catch_up()?;
        let wanted = |seat: &Seat| self.instances[seat.slot].counts[self.ledger.wanted(*generator)];
        Ok(seats.iter().map(wanted).collect())
    }

    /// Grows each seat's emitter. Gives the births that it can then have.
    fn make_room(
        &mut self,
        petition: &Petition,
        allowances: &[u32],
        context: &Context,
    ) -> Result<Vec<Estimate>> {
        let definition = &self.program.emitters[petition.emitter];
        let limit = context.budget.instance_particles as u64;
        let mut in_pool = saturated(context.budget.pool_particles as u64);
        let most = saturated(limit).min(in_pool);
        let (mut mover, mut births) = (Mover::new(), Vec::new());
        for ((seat, asks), &allowance) in petition.seats.iter().zip(&petition.asks).zip(allowances)
        {
            let instance = &mut self.instances[seat.slot];
            let in_instance = saturated(limit.saturating_sub(instance.bound()));
            let particles = &mut instance.emitters[petition.emitter];
            let before = particles.stock.bound;
            let ceiling = seat.row[definition.capacity].min(most);

            let (allowance, reserve) = (allowance.min(in_pool), particles.reserve);
            let room = before.saturating_add(allowance).max(reserve);
            let room = room.min(ceiling).max(before);
            let (machine, columns) = (&mut self.machine, definition.columns);
            mover.grow(machine, &mut particles.stock, room, columns)?;

            let bound = allowance.max(asks.most.min(reserve)).min(ceiling);
            let likely = asks.certain.min(bound).min(in_pool);
            let reserved = reserve.min(bound);
            let own = Estimate {
                bound,
                likely,
                reserved,
            };
            particles.grant(own, room);
            births.push(own);

            // What is sure to be born here leaves that much less for the instances that follow.
            if petition.fired.is_some() {
                in_pool -= likely.min(ceiling.saturating_sub(before)).min(in_instance);
            }
        }
        mover.finish(&mut self.machine)?;
        Ok(births)
    }

    /// Has the device decide on the births, given where to say so and how many have room. Without
    /// that, it only notes how many it wants room for.
    fn admit(
        &mut self,
        petition: &Petition,
        room: Option<(u32, &[Estimate])>,
        context: &Context,
    ) -> Result<()> {
        let (emitter, ledger) = (petition.emitter, &self.ledger);
        let records = petition.seats.iter().enumerate().map(|(job, seat)| {
            let [particles, births] = match room {
                Some((_, births)) => [self.particles(seat.slot, emitter).bound, births[job].bound],
                None => [NONE; 2],
            };
            let (row, queue) = (self.address(seat.slot, 0), self.petitioned(petition, job));
            let capacity = seat.row[self.program.emitters[emitter].capacity];
            let tiles = petition.bundles.first_tile(job + 1) - petition.bundles.first_tile(job);
            (
                tiles * TILE,
                [row, queue.count, capacity, particles, births],
            )
        });
        let budget = context.budget;
        let counts = [
            self.instances.len(),
            ledger.row_words(),
            self.program.emitters.len(),
            budget.pool_particles,
            budget.instance_particles,
            ledger.stored(emitter),
            ledger.born(emitter),
            ledger.dropped(emitter),
            ledger.wanted(petition.generator),
            ledger.overruns(),
            self.program.emitters[emitter].hidden.into(),
        ];
        let given = [
            &petition.weights.words()[..],
            &[self.address(0, 0)],
            &counts.map(|count| saturated(count as u64)),
            &[room.map_or(NONE, |(admitted, _)| admitted)],
        ];
        let jobs = records.collect();
        self.machine.run(Tool::Admit, &jobs, &given.concat())
    }
}
