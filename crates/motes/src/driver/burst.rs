//! `burst`: a number of births at each of a series of moments.

use std::array;

use motes_ir::{Context, Evaluator, Input, Kernel, KernelId, Node, Program};

use super::cycle::{NEVER, Outlook, Window, ticks};
use super::evaluate::evaluate;
use super::firings::{Firings, Step, count};
use super::overruns::Reached;

/// The arguments of one firing.
#[derive(Clone, Copy)]
pub(super) struct Arguments {
    count: u32,
    at: u64,
    every: u64,
    times: u64,
}

impl Arguments {
    /// From the outputs of a burst's kernel.
    fn new([births, at, every, times]: [u32; 4]) -> Self {
        Self {
            count: count(births),
            at: ticks(f32::from_bits(at)),
            every: ticks(f32::from_bits(every)).max(1),
            times: f32::from_bits(times) as u64,
        }
    }
}

/// Where a burst's arguments come from. Few need their kernel run.
#[derive(Clone, Copy)]
pub(super) enum Formula {
    Constant(Arguments),
    /// All are constant but the count, which is in this word of the row.
    CountIn(usize, Arguments),
    Kernel(KernelId),
}

impl Formula {
    pub fn of(program: &Program, id: KernelId) -> Self {
        let kernel = &program[id];
        let outputs = array::from_fn(|index| kernel.graph.node(kernel.stores[index].value));
        let (
            [
                births,
                Node::Const(_, at),
                Node::Const(_, every),
                Node::Const(_, times),
            ],
            None,
        ) = (outputs, kernel.overrun)
        else {
            return Self::Kernel(id);
        };
        let with_count = |births| Arguments::new([births, at, every, times]);
        match births {
            Node::Const(_, births) => Self::Constant(with_count(births)),
            Node::Input(_, Input::Uniform(word)) => Self::CountIn(word, with_count(0)),
            _ => Self::Kernel(id),
        }
    }

    /// Whether its moments are known to be constant.
    pub fn is_plain(&self) -> bool {
        !matches!(self, Self::Kernel(_))
    }
}

/// The means to evaluate a burst's arguments in one instance.
pub(super) struct BurstKernel<'a> {
    pub formula: &'a Formula,
    pub program: &'a Program,
    pub row: &'a [u32],
    pub context: &'a Context<'a>,
    pub evaluator: &'a mut Evaluator,
    pub overruns: &'a mut u64,
    pub reached: &'a mut Reached,
}

impl BurstKernel<'_> {
    #[inline]
    fn evaluate(&mut self, ordinal: u32) -> Arguments {
        match *self.formula {
            Formula::Constant(arguments) => arguments,
            Formula::CountIn(word, arguments) => Arguments {
                count: count(self.row[word]),
                ..arguments
            },
            Formula::Kernel(id) => self.run(&self.program[id], ordinal),
        }
    }

    fn run(&mut self, kernel: &Kernel, ordinal: u32) -> Arguments {
        evaluate(self.evaluator, kernel, self.row, &[ordinal], self.context);
        *self.overruns += u64::from(self.evaluator.holds(kernel.overrun));
        let output = |index: usize| self.evaluator.word(kernel.stores[index].value);
        Arguments::new(array::from_fn(output))
    }

    fn repeats_alike(&self) -> bool {
        match *self.formula {
            Formula::Kernel(id) => repeats_alike(&self.program[id]),
            Formula::Constant(_) | Formula::CountIn(..) => true,
        }
    }
}

/// Whether a burst's `every` and `times` are the same at each step, whatever the host does.
pub(super) fn repeats_alike(Kernel { graph, stores, .. }: &Kernel) -> bool {
    let is_constant = |index: usize| graph.constant(stores[index].value).is_some();
    is_constant(2) && is_constant(3)
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Burst {
    /// How many times it has fired.
    pub ordinal: u32,
    /// How many of those were in the present cycle.
    pub in_cycle: u64,
    /// The moment of the last.
    pub last: u64,
    /// The moment of the next in this cycle, once nothing can change it. It saves running the
    /// kernel at each step of the wait.
    settled: Option<u64>,
    /// Whether its last arguments have it repeat for ever.
    is_endless: bool,
}

impl Burst {
    /// One that has fired so many times, in all and in its cycle, and last at this moment.
    pub fn after(ordinal: u32, in_cycle: u64, last: u64) -> Self {
        Self {
            ordinal,
            in_cycle,
            last,
            ..Self::default()
        }
    }

    /// Fires at each of its moments in `step`. `thin` gives the births for a count.
    pub(super) fn fire(
        &mut self,
        mut kernel: BurstKernel,
        mut window: Window,
        step: Step,
        most_firings: u32,
        mut thin: impl FnMut(u32) -> u32,
        out: &mut Firings,
    ) -> Outlook {
        let mut arguments = None;
        let mut turns = 0..most_firings;
        loop {
            let due = self.settled.unwrap_or_else(|| {
                let arguments = *arguments.get_or_insert_with(|| kernel.evaluate(self.ordinal));
                self.is_endless = arguments.every != NEVER && arguments.times == u64::MAX;
                self.due(arguments, &window)
            });
            let due = due.max(step.start);
            // The end of a cycle that repeats belongs to the next one.
            let in_cycle =
                due != NEVER && due < window.end().saturating_add(u64::from(!window.repeats()));
            let fires = in_cycle && due <= step.end;
            let cycles = !in_cycle && window.repeats() && window.end() <= step.end;

            if !fires && !cycles {
                if self.settled.is_none() && self.in_cycle > 0 && kernel.repeats_alike() {
                    self.settled = Some(due);
                }
                return self.outlook(in_cycle, &window);
            }
            if turns.next().is_none() {
                *kernel.overruns += 1;
                kernel.reached.step_firings = true;
                return self.outlook(true, &window);
            }
            self.settled = None;
            if fires {
                let count = arguments
                    .take()
                    .unwrap_or_else(|| kernel.evaluate(self.ordinal))
                    .count;
                out.push(step.firing(due, thin(count)));
                self.ordinal = self.ordinal.wrapping_add(1);
                self.in_cycle += 1;
                self.last = due;
            } else {
                window.next_cycle(step);
                self.in_cycle = 0;
            }
        }
    }

    fn outlook(&self, fires_in_cycle: bool, window: &Window) -> Outlook {
        match fires_in_cycle {
            _ if window.repeats() => Outlook::Endless,
            true if self.is_endless && window.end() == NEVER => Outlook::Endless,
            true => Outlook::Finite,
            false => Outlook::Over,
        }
    }

    /// The moment of its next firing in the present cycle, if the cycle lasts that long.
    fn due(&self, arguments: Arguments, window: &Window) -> u64 {
        match self.in_cycle {
            fired if fired >= arguments.times => NEVER,
            0 => window.start().saturating_add(arguments.at),
            _ => self.last.saturating_add(arguments.every),
        }
    }
}
