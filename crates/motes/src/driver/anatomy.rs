//! What the driver must know of an effect to save work on it, found from its kernels.

use std::mem::offset_of;

use motes_ir::{
    Drawing, Emitter, Firing, Input, Kernel, KernelId, Node, Pass, Program, Timing, Viewpoint,
    header_word, rests,
};

/// One emitter's particles ask for another's.
#[derive(Clone, Copy)]
pub(super) struct Feed {
    pub source: usize,
    pub target: usize,
    /// Whether they do so only as they are born.
    pub at_birth: bool,
}

/// When an instance at rest needs [`Program::refresh_step`].
#[derive(Clone, Copy)]
pub(super) enum Refresh {
    /// If its step is not as long as the last.
    ForNewLength,
    Always,
}

pub(super) struct Anatomy {
    pub refresh: Refresh,
    /// Whether any kernel reads the header's camera.
    pub reads_camera: bool,
    /// Whether any reads its `moves_left`.
    pub reads_moves: bool,
    /// The layer, if it has its own, and the solidity of each drawing, with none twice.
    pub strata: Vec<(Option<i32>, bool)>,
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
            refresh: refresh(program),
            reads_camera: reads::<Viewpoint>(program, header_word!(camera)),
            reads_moves: reads::<[f32; 2]>(program, header_word!(moves_left)),
            strata: strata(program),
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

fn refresh(program: &Program) -> Refresh {
    let kernel = &program[program.refresh_step];
    let length = [header_word!(dt), header_word!(dt_ticks)];
    let is_known = |word| length.contains(&word) || rests(word, &program.params);
    let follows_length = kernel
        .graph
        .values()
        .all(|value| match kernel.graph.node(value) {
            Node::Const(..) | Node::Op(..) => true,
            Node::Input(_, Input::Uniform(word)) => is_known(word),
            _ => false,
        });
    match follows_length && kernel.overrun.is_none() {
        true => Refresh::ForNewLength,
        false => Refresh::Always,
    }
}

/// Whether any kernel reads some of the `T` that starts at the word `first` of the row.
fn reads<T>(program: &Program, first: usize) -> bool {
    let words = first..first + size_of::<T>() / 4;
    let is_among = |input| matches!(input, Input::Uniform(word) if words.contains(&word));
    (program.kernels.iter()).any(|kernel| kernel.graph.inputs().any(is_among))
}

fn strata(program: &Program) -> Vec<(Option<i32>, bool)> {
    let stratum = |drawing: &Drawing| (drawing.layer, super::order::is_solid(drawing));
    let mut strata = Vec::from_iter(program.drawings.iter().map(stratum));
    strata.sort_unstable();
    strata.dedup();
    strata
}

/// Whether a birth reads `nth`, `total` or `index`, as one that makes a ring or a lattice does.
fn lays_out(birth: &Kernel, timing: Option<Timing>) -> bool {
    let total = timing.map_or(0, |_| offset_of!(Firing, total) / 4);
    let counters = [Input::Nth, Input::Index, Input::Field(total)];
    birth.graph.inputs().any(|input| counters.contains(&input))
}

fn has_open_end(program: &Program) -> bool {
    (program.generators.iter()).any(|generator| match generator.timing {
        None => false,
        Some(Timing::Burst(id)) if !super::burst::repeats_alike(&program[id]) => true,
        Some(_) => !has_fixed_cycle(program, &program.emitters[generator.emitter]),
    })
}

/// Whether an emitter's `delay`, `duration` and `loop` are constants.
pub(super) fn has_fixed_cycle(program: &Program, emitter: &Emitter) -> bool {
    let words = [emitter.delay, emitter.duration, emitter.looping];
    !(words.into_iter()).any(|word| writes(&program[program.prepare_step], word))
}
