//! What a frame's budget must know of an effect, found from its kernels.

use std::mem::offset_of;

use motes_ir::{Firing, Input, Kernel, KernelId, Pass, Program, Timing, header_word};

/// One emitter's particles ask for another's.
#[derive(Clone, Copy)]
pub(super) struct Feed {
    pub source: usize,
    pub target: usize,
    /// Whether they do so only as they are born.
    pub at_birth: bool,
}

pub(super) struct Anatomy {
    pub feeds: Vec<Feed>,
    /// For each emitter, whether no step can end a particle that has been born.
    pub immortal: Vec<bool>,
    /// For each generator, whether it may give fewer births than it is asked for.
    pub thinnable: Vec<bool>,
    /// Whether the instance's `update` can call `stop()`.
    pub stops_itself: bool,
    /// Whether a parameter may decide if a timed generator ever ends.
    pub has_open_end: bool,
}

impl Anatomy {
    pub fn of(program: &Program) -> Self {
        let (mut feeds, mut immortal) = (Vec::new(), vec![true; program.emitters.len()]);
        // The emitters whose every particle matters: to others, or to the host.
        let mut whole = vec![false; program.emitters.len()];
        for (source, id, at_birth) in particle_kernels(program) {
            let (kernel, parent) = (&program[id], program.emitters[source].parent);
            let retires = parent.is_some_and(|parent| writes(kernel, parent.alive));
            immortal[source] &= at_birth || (kernel.removes.is_none() && !retires);
            for emit in &kernel.emits {
                match program.generators.get(emit.queue) {
                    Some(generator) => feeds.push(Feed {
                        source,
                        target: generator.emitter,
                        at_birth,
                    }),
                    None => whole[source] = true,
                }
            }
        }
        let surveyed = program.surveys.iter().map(|survey| survey.emitter);
        for emitter in surveyed.chain(program.grids.iter().map(|grid| grid.emitter)) {
            whole[emitter] = true;
        }
        while let Some(feed) = (feeds.iter()).find(|feed| whole[feed.target] && !whole[feed.source])
        {
            whole[feed.source] = true;
        }

        let thinnable = program.generators.iter().map(|generator| {
            !whole[generator.emitter] && !lays_out(&program[generator.birth], generator.timing)
        });
        Self {
            thinnable: thinnable.collect(),
            feeds,
            immortal,
            stops_itself: writes(&program[program.advance], header_word!(playing)),
            has_open_end: has_open_end(program),
        }
    }
}

/// Each kernel that a step runs on particles, with their emitter and whether it gives birth to them.
fn particle_kernels(program: &Program) -> impl Iterator<Item = (usize, KernelId, bool)> {
    program.plan.iter().filter_map(|&pass| match pass {
        Pass::Update(emitter) => Some((emitter, program.emitters[emitter].update, false)),
        Pass::Stage {
            emitter,
            kernel,
            repetition: 0,
        } => Some((emitter, kernel, false)),
        Pass::Spawn(index) => {
            let generator = &program.generators[index];
            Some((generator.emitter, generator.birth, true))
        }
        Pass::Stage { .. } | Pass::Release(_) => None,
    })
}

fn writes(kernel: &Kernel, word: usize) -> bool {
    kernel.stores.iter().any(|store| store.word == word)
}

/// Whether a birth reads `nth`, `total` or `index`, as one that makes a ring or a lattice does.
fn lays_out(birth: &Kernel, timing: Option<Timing>) -> bool {
    let total = timing.map_or(0, |_| offset_of!(Firing, total) / 4);
    let counters = [Input::Nth, Input::Index, Input::Field(total)];
    birth.graph.inputs().any(|input| counters.contains(&input))
}

fn has_open_end(program: &Program) -> bool {
    let prepare = &program[program.prepare_step];
    program.generators.iter().any(|generator| {
        let emitter = &program.emitters[generator.emitter];
        let window = [emitter.delay, emitter.duration, emitter.looping];
        match generator.timing {
            None => false,
            Some(Timing::Burst(id)) if !super::burst::repeats_alike(&program[id]) => true,
            Some(_) => window.into_iter().any(|word| writes(prepare, word)),
        }
    })
}
