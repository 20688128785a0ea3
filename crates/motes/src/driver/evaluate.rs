//! Runs the kernels that the driver works out by itself, for one instance.

use motes_ir::{Context, Evaluator, Input, Kernel};

/// Evaluates `kernel` on an instance's `row`, and on the `record` that it takes, if any.
pub(super) fn evaluate(
    evaluator: &mut Evaluator,
    kernel: &Kernel,
    row: &[u32],
    record: &[u32],
    context: &Context,
) {
    evaluator.run(&kernel.graph, &context.data, |input| match input {
        Input::Uniform(word) | Input::Column(word) => row[word],
        Input::Field(word) => record[word],
        Input::TurnLimit => context.budget.turn_limit(1),
        _ => unreachable!("an instance's kernel reads no particle"),
    });
}
