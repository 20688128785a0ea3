//! Which limits have cut a group's work short.

use super::Group;

/// The limits that the driver has held a group to. A pool keeps only a count.
#[derive(Default)]
pub(crate) struct Reached {
    pub update_steps: bool,
    pub step_firings: bool,
    pub exported_events: bool,
}

impl Group {
    /// The names of the limits that its overruns may have come from.
    pub fn suspected_limits(&self) -> impl Iterator<Item = &'static str> {
        let Reached {
            update_steps,
            step_firings,
            exported_events,
        } = self.reached;
        let has_dropped = self.members.iter().any(|(slot, _)| {
            (0..self.program.emitters.len())
                .any(|emitter| self.pool.tally(slot, emitter).dropped > 0)
        });
        let has_loops = self.program.kernels.iter().any(|it| it.overrun.is_some());
        let suspects: [(bool, &[&str]); 5] = [
            (update_steps, &["update_steps"]),
            (step_firings, &["step_firings"]),
            (exported_events, &["exported_events"]),
            (
                has_dropped,
                &["instance_particles", "world_particles", "effect_bytes"],
            ),
            (has_loops, &["particle_turns", "block_turns"]),
        ];
        suspects
            .into_iter()
            .filter(|it| it.0)
            .flat_map(|it| it.1)
            .copied()
    }
}
