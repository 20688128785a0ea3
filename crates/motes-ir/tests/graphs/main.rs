//! Making, simplifying and copying graphs.

mod builder;
mod fold;
mod import;
mod range;
mod survivors;

use motes_ir::{Builder, Evaluator, Expr, Graph, Input, Type, Value};

fn column(builder: &Builder, ty: Type, index: usize) -> Expr<'_> {
    builder.input(ty, Input::Column(index))
}

/// The bits of `value`, given the columns. The read-only data is 10, 20, 30.
fn evaluate(graph: &Graph, value: Value, columns: &[u32]) -> u32 {
    let mut evaluator = Evaluator::default();
    evaluator.run(
        graph,
        &[&[1], &[10, 20, 30], &[], &[]],
        |input| match input {
            Input::Column(index) => columns[index],
            _ => panic!("{input:?} is no column"),
        },
    );
    evaluator.word(value)
}

/// Two loops, one inside the other. For each i below `n`, they add `step` i times to a sum, which
/// is given with the number of outer turns.
fn triangle<'b>(n: Expr<'b>, step: Expr<'b>) -> [Expr<'b>; 2] {
    let builder = n.builder();
    let zero = builder.of(0);
    let outer = builder.begin_loop(None, n.gt(0));
    let [i, sum] = [zero; 2].map(|first| builder.carry(outer, first));
    let inner = builder.begin_loop(Some(outer), i.gt(0));
    let [j, part] = [zero, sum].map(|first| builder.carry(inner, first));
    let added = builder.end_loop(inner, (j + 1).lt(i), &[(j, j + 1), (part, part + step)])[1];
    let exits = builder.end_loop(outer, (i + 1).lt(n), &[(sum, added), (i, i + 1)]);
    [exits[0], exits[1]]
}
