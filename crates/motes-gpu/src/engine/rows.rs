//! An instance's own kernels, which run on the host.

use motes_ir::{Context, Evaluator, Input, KernelId, Rows};

use super::Engine;

impl Engine {
    /// The counts that they read are those of the last report.
    pub fn run_rows(&mut self, kernel: KernelId, rows: &mut Rows, context: &Context) {
        let (kernel, mut evaluator) = (&self.program[kernel], Evaluator::default());
        for &slot in context.slots {
            let (instance, row) = (&mut self.instances[slot], rows.row_mut(slot));
            evaluator.run(&kernel.graph, &context.data, |input| match input {
                Input::Uniform(word) | Input::Column(word) => row[word],
                Input::Count(emitter) => instance.counts[self.ledger.living(emitter)],
                Input::TurnLimit => context.budget.turn_limit(1),
                _ => unreachable!("an instance's kernel reads no particle"),
            });
            (kernel.stores.iter()).for_each(|store| row[store.word] = evaluator.word(store.value));
            instance.overruns += u64::from(evaluator.holds(kernel.overrun));
        }
    }
}
