//! `burst`: a number of births at each of a series of moments.

use motes_ir::{Context, Evaluator, Kernel};

use super::evaluate::evaluate;
use super::timer::{Firings, NEVER, Outlook, Step, Window, count, ticks};

/// The arguments of one firing.
#[derive(Clone, Copy)]
struct Arguments {
    count: u32,
    at: u64,
    every: u64,
    times: u64,
}

/// The means to evaluate a burst's arguments in one instance.
pub(super) struct BurstKernel<'a> {
    pub kernel: &'a Kernel,
    pub row: &'a [u32],
    pub context: &'a Context<'a>,
    pub evaluator: &'a mut Evaluator,
    pub overruns: &'a mut u64,
}

impl BurstKernel<'_> {
    fn evaluate(&mut self, ordinal: u32) -> Arguments {
        let Self {
            kernel, evaluator, ..
        } = self;
        evaluate(evaluator, kernel, self.row, &[ordinal], self.context);
        *self.overruns += u64::from(evaluator.holds(kernel.overrun));
        let output = |index: usize| evaluator.word(kernel.stores[index].value);
        Arguments {
            count: count(output(0)),
            at: ticks(f32::from_bits(output(1))),
            every: ticks(f32::from_bits(output(2))).max(1),
            times: f32::from_bits(output(3)) as u64,
        }
    }
}

/// Whether a burst's `every` and `times` are the same at each step, whatever the host does.
pub(super) fn repeats_alike(Kernel { graph, stores, .. }: &Kernel) -> bool {
    let is_constant = |index: usize| graph.constant(stores[index].value).is_some();
    is_constant(2) && is_constant(3)
}

#[derive(Clone, Copy, Default)]
pub(super) struct Burst {
    /// How many times it has fired.
    ordinal: u32,
    /// How many of those were in the present cycle.
    in_cycle: u64,
    /// The moment of the last.
    last: u64,
    /// The moment of the next in this cycle, once nothing can change it. It saves running the
    /// kernel at each step of the wait.
    settled: Option<u64>,
    /// Whether its last arguments have it repeat for ever.
    is_endless: bool,
}

impl Burst {
    /// Fires at each of its moments in `step`. `thin` gives the births for a count.
    pub fn fire(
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
                if self.settled.is_none() && self.in_cycle > 0 && repeats_alike(kernel.kernel) {
                    self.settled = Some(due);
                }
                return self.outlook(in_cycle, &window);
            }
            if turns.next().is_none() {
                *kernel.overruns += 1;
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

    /// Has it work out its next firing again, since its arguments may be others.
    pub fn unsettle(&mut self) {
        self.settled = None;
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
