//! The work that an effect can ask for, from its kernels alone.
//!
//! Its unit is one simple operation on one particle. The weights are the same on every machine, so
//! that a limit cuts the same work on each.

use crate::time::{self, TICKS_PER_SECOND};
use crate::{Extent, Graph, Kernel, KernelId, Loop, Node, Op, Pass, Program, Timing, Value};

/// What any pass does with a particle beside its kernel: moving it, counting it, finding its parent.
const HANDLING: u64 = 32;

/// What it takes to sort a particle into a grid.
const SORTING: u64 = 256;

/// What it takes to find one row of cells, which a query counts as a turn.
const SEARCHING: u64 = 128;

/// What it takes to begin a pass, or to queue a firing or an event.
const BEGINNING: u64 = 256;

/// What an integer division counts for. No CPU has it in its vectors.
const DIVISION: u64 = 16;

/// What an operation counts for when it is run alone, and not in a vector.
const ALONE: u64 = 32;

/// The turns of a short loop: those of a binary search of the most particles.
const SHORT_TURNS: u64 = 24;

/// The most particles that wait while one of them loops.
const WAITING: u64 = 544;

/// The operations in one step and one draw of an instance, for each of the things that the host
/// limits. It takes every branch to run, and every emitter to have all the particles.
#[derive(Clone, Copy, Debug, Default)]
pub struct Workload {
    /// How many steps it takes in a sixtieth of a second.
    pub steps: u64,
    /// For a step with no particles, apart from its loops.
    pub step: u64,
    /// For each particle, apart from its loops.
    pub particle: u64,
    /// For a firing of each timed burst, apart from its loops.
    pub firing: u64,
    /// For an event from the host, apart from its loops.
    pub event: u64,
    /// For one loop turn in each block that runs, apart from those bursts.
    pub turn: u64,
    /// For one loop turn in a firing of each of them.
    pub firing_turn: u64,
}

impl Workload {
    /// The fewest particles that a kernel runs for. Fewer cost as much.
    pub const FEWEST: u64 = 32;

    /// The workload of a program.
    pub fn of(program: &Program) -> Self {
        let longest = time::ticks(program.settings.max_step).max(1);
        let mut sum = Self {
            steps: (TICKS_PER_SECOND as u64 / 60).div_ceil(longest),
            step: BEGINNING * (program.plan.len() + program.generators.len()) as u64,
            ..Self::default()
        };
        sum.add_particles(program);

        for id in [program.advance, program.prepare_step, program.prepare_draw] {
            sum.step += ALONE * operations(&program[id]);
            sum.turn += turn_alone(&program[id]);
        }
        for &(_, id) in program.events.iter().flat_map(|event| &event.listeners) {
            sum.event += BEGINNING + ALONE * operations(&program[id]);
            sum.turn += turn_alone(&program[id]);
        }
        for generator in &program.generators {
            if let Some(Timing::Burst(id)) = generator.timing {
                sum.firing += BEGINNING + ALONE * operations(&program[id]);
                sum.firing_turn += turn_alone(&program[id]);
            }
        }
        // A burst's kernel runs once more, to learn that no further firing is due.
        sum.step += sum.firing;
        sum
    }

    fn add_particles(&mut self, program: &Program) {
        let surveys = program.surveys.iter().map(|it| (it.kernel, HANDLING));
        let grids = program.grids.iter().map(|it| (it.kernel, SORTING));
        let mut tables = Self::default();
        for (id, handling) in surveys.chain(grids) {
            tables.step += BEGINNING;
            tables.particle += handling + operations(&program[id]);
            tables.turn += turn(&program[id]);
        }

        // A repeated stage is in the plan many times, and may be long.
        let costs = Vec::from_iter(
            (program.kernels.iter()).map(|it| (operations(it), turn(it), it.graph.reads_others())),
        );
        let mut run = |id: KernelId, copies: usize, handling: u64| {
            let (operations, turn, reads_others) = costs[id.0];
            self.particle += copies as u64 * (handling + operations);
            // Copies share the turns of their block.
            self.turn += turn;
            // Any pass that reads others may find all their tables stale.
            if reads_others {
                self.step += tables.step;
                self.particle += tables.particle;
                self.turn += tables.turn;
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
    }
}

fn weight(graph: &Graph, value: Value) -> u64 {
    match graph.node(value) {
        Node::Op(Op::IDiv | Op::IRem, _) => DIVISION,
        Node::Loop(id) if graph.loop_of(id).extent == Extent::Short => {
            SHORT_TURNS * body(graph, graph.loop_of(id))
        }
        _ => 1,
    }
}

/// One run, with one turn of each loop that counts its turns.
fn operations(kernel: &Kernel) -> u64 {
    let graph = &kernel.graph;
    graph.values().map(|it| weight(graph, it)).sum::<u64>() + kernel.results().count() as u64
}

fn body(graph: &Graph, own: &Loop) -> u64 {
    let search = own.query.as_ref().map_or(0, |_| SEARCHING);
    own.body.iter().map(|&it| weight(graph, it)).sum::<u64>() + search
}

/// One turn of whichever loop counts them. It may begin each loop inside it, so this adds them all up.
fn turn_with(Kernel { graph, .. }: &Kernel, waiting: u64) -> u64 {
    let times = |own: &Loop| match (own.extent, own.parent) {
        (Extent::Short, _) => 0,
        (Extent::Chosen, Some(_)) => waiting,
        (Extent::Chosen, None) | (Extent::Sweep, _) => 1,
    };
    graph
        .loops()
        .map(|(_, own)| times(own) * body(graph, own))
        .sum()
}

/// An effect can have each particle take its turns of an inner loop in a different turn of the outer
/// one, while the rest wait.
fn turn(kernel: &Kernel) -> u64 {
    turn_with(kernel, WAITING)
}

fn turn_alone(kernel: &Kernel) -> u64 {
    ALONE * turn_with(kernel, 1)
}
