//! A bound on the operations that an effect can take, from its kernels alone.

use crate::time::{self, TICKS_PER_SECOND};
use crate::{Kernel, KernelId, Pass, Program, Timing};

/// What any pass does with a particle beside its kernel: moving it, counting it, finding its parent.
const HANDLING: u64 = 32;

/// What it takes to sort a particle into a grid.
const SORTING: u64 = 256;

/// What an operation counts for when the driver evaluates it alone, and not in a vector.
const ALONE: u64 = 16;

/// What it takes to time one firing of a burst and to queue it, beside its kernel.
const FIRING: u64 = 256;

/// The most operations in one step and one draw of an instance, for each of the things that the host
/// limits. It takes every branch to run, and every emitter to have all the particles.
#[derive(Clone, Copy, Debug, Default)]
pub struct Workload {
    /// How many steps it takes in a sixtieth of a second.
    pub steps: u64,
    /// For each particle, apart from its loops.
    pub particle: u64,
    /// For a firing of each timed burst, apart from its loops.
    pub firing: u64,
    /// For one loop turn in each block that runs, apart from those bursts.
    pub turn: u64,
    /// For one loop turn in a firing of each of them.
    pub firing_turn: u64,
}

impl Workload {
    /// The workload of a program.
    pub fn of(program: &Program) -> Self {
        let tables = Self::of_tables(program);
        let longest = time::ticks(program.settings.max_step).max(1);
        let mut sum = Self {
            steps: (TICKS_PER_SECOND as u64 / 60).div_ceil(longest),
            ..Self::default()
        };
        // Any pass that reads others may find all their tables stale.
        let mut run = |id: KernelId, copies: usize, handling: u64| {
            let kernel = &program[id];
            sum.particle += copies as u64 * (handling + operations(kernel));
            // Copies share the turns of their block.
            sum.turn += turn(kernel);
            if kernel.graph.reads_others() {
                sum.particle += tables.particle;
                sum.turn += tables.turn;
            }
        };
        for &pass in &program.plan {
            match pass {
                Pass::Update(emitter) => run(program.emitters[emitter].update, 1, HANDLING),
                Pass::Spawn(generator) => run(program.generators[generator].birth, 1, HANDLING),
                Pass::Stage { kernel, .. } => run(kernel, 1, HANDLING),
                // It is counted with the update of the same emitter.
                Pass::Release(_) => {}
            }
        }
        for drawing in &program.drawings {
            let handling = HANDLING + drawing.working_words() as u64;
            run(drawing.kernel, drawing.copies, handling);
        }

        let listeners = program.events.iter().flat_map(|event| &event.listeners);
        let of_instance = [program.advance, program.prepare_step, program.prepare_draw];
        for id in listeners.map(|&(_, id)| id).chain(of_instance) {
            sum.turn += ALONE * turn(&program[id]);
        }
        for generator in &program.generators {
            if let Some(Timing::Burst(id)) = generator.timing {
                sum.firing += FIRING + ALONE * operations(&program[id]);
                sum.firing_turn += ALONE * turn(&program[id]);
            }
        }
        sum
    }

    /// Making every survey and every grid once.
    fn of_tables(program: &Program) -> Self {
        let surveys = program.surveys.iter().map(|it| (it.kernel, HANDLING));
        let grids = program.grids.iter().map(|it| (it.kernel, SORTING));
        let mut sum = Self::default();
        for (id, handling) in surveys.chain(grids) {
            sum.particle += handling + operations(&program[id]);
            sum.turn += turn(&program[id]);
        }
        sum
    }
}

/// One run, with one turn of each loop.
fn operations(kernel: &Kernel) -> u64 {
    (kernel.graph.size() + kernel.results().count()) as u64
}

/// One turn of whichever loop. It may begin each loop inside it, so this adds them all up.
fn turn(kernel: &Kernel) -> u64 {
    let loops = kernel.graph.loops();
    loops.map(|(_, own)| own.body.len() as u64).sum()
}
