//! An update of a group: its rounds of steps, and the order of one step.

use motes_ir::Context;

use super::anatomy::Refresh;
use super::cameras::Cameras;
use super::journey::{Journey, Planner, Span};
use super::timer::Workspace;
use super::{Environment, Group, Scope};
use crate::exported::Outbox;

/// The instances that take one step together.
#[derive(Default)]
struct Round {
    slots: Vec<usize>,
    /// Those of them that are not at rest, whose rows must be worked out afresh.
    stirred: Vec<usize>,
    /// Those at rest whose rows must be refreshed.
    stale: Vec<usize>,
}

impl Round {
    fn clear(&mut self) {
        self.slots.clear();
        self.stirred.clear();
        self.stale.clear();
    }

    /// Adds the next step of a journey, and fills its instance's header.
    #[inline]
    fn join(&mut self, journey: &mut Journey, group: &mut Group, scope: Scope, cameras: &Cameras) {
        let slot = journey.slot;
        let (pace, header) = (&mut group.paces[slot], group.rows.header_mut(slot));
        let (way_before, ticks_before) = (journey.way_left(), header.dt_ticks);
        journey.tick(pace, header);
        if group.anatomy.reads_moves {
            // Colliders move with the world's time. To an instance alone they have arrived.
            header.moves_left = match scope {
                Scope::All => [way_before, journey.way_left()],
                Scope::One(_) => [0.0; 2],
            };
        }
        if !pace.is_at_rest() {
            journey.travel(pace, &mut group.members[slot].path, header);
            group.placements[slot].expire();
            self.stirred.push(slot);
        } else if match group.anatomy.refresh {
            Refresh::ForNewLength => header.dt_ticks != ticks_before,
            Refresh::Always => true,
        } {
            self.stale.push(slot);
        }
        if group.anatomy.reads_camera {
            header.camera = cameras.nearest(header.pose.position);
        }
        self.slots.push(slot);
    }
}

/// Steps groups. It keeps its memory, so that a steady update allocates nothing.
#[derive(Default)]
pub(super) struct Stepper {
    /// Those that have steps left after this round.
    journeys: Vec<Journey>,
    round: Round,
    cameras: Cameras,
    workspace: Workspace,
    pub exported: Outbox,
}

impl Stepper {
    /// Takes the instances in `slots` through `span`, in rounds that all with a step left share.
    /// `room` is how many particles the world lets the group have.
    pub fn run(
        &mut self,
        group: &mut Group,
        slots: &[usize],
        scope: Scope,
        span: Span,
        room: usize,
        environment: &Environment,
    ) {
        if slots.is_empty() {
            return;
        }
        self.cameras.set(&environment.cameras, &group.conversion);
        let planner = Planner::new(group, span, environment);
        self.round.clear();
        for &slot in slots {
            if let Some(mut journey) = planner.plan(group, slot) {
                self.round.join(&mut journey, group, scope, &self.cameras);
                if !journey.is_over() {
                    self.journeys.push(journey);
                }
            }
        }
        if self.round.slots.is_empty() {
            return;
        }

        let limits = &environment.limits;
        let in_memory =
            usize::try_from(limits.effect_bytes / group.particle_bytes).unwrap_or(usize::MAX);
        // Prewarming is the past: the host's events wait for it to end, and it hears of none.
        let is_present = matches!(span, Span::Ticks(_));
        let export_limit = is_present.then_some(limits.exported_events);
        group.pool.begin_update(&self.round.slots);
        while !self.round.slots.is_empty() {
            let mut context =
                environment.context(&group.workload, &self.round.slots, &self.cameras.data);
            context.budget.pool_particles = room.min(in_memory);
            group.prepare(&self.round, &context);
            group.step(&context, is_present, environment, &mut self.workspace);
            if !group.program.exports.is_empty() {
                for &slot in &self.round.slots {
                    self.exported.collect(group, slot, export_limit);
                }
            }
            self.round.clear();
            self.journeys.retain_mut(|journey| {
                self.round.join(journey, group, scope, &self.cameras);
                !journey.is_over()
            });
        }
    }
}

impl Group {
    /// Works out the rows of a round's instances, from their headers.
    fn prepare(&mut self, round: &Round, context: &Context) {
        self.run_rows(self.program.advance, &round.slots, context);
        self.run_rows(self.program.prepare_step, &round.stirred, context);
        self.run_rows(self.program.refresh_step, &round.stale, context);
    }

    /// One step of the context's instances, whose rows are ready.
    fn step(
        &mut self,
        context: &Context,
        serves_host: bool,
        environment: &Environment,
        workspace: &mut Workspace,
    ) {
        self.fire_timers(context, environment, workspace);
        if serves_host && !self.program.events.is_empty() {
            self.serve_inboxes(context, environment, &mut workspace.evaluator);
        }
        for &pass in &self.program.plan {
            environment.metered(
                || self.program.emitters[self.program.emitter_of(pass)].owner,
                || self.pool.run_pass(pass, &self.rows, context),
            );
        }
        self.pool.end_step(serves_host);
    }
}
