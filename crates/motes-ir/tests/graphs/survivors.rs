//! Kernels that store only for the particles that they keep.

use motes_ir::{Builder, Emit, Expr, Kernel, Node, Op, Store, Type};

use crate::{column, evaluate};

/// Removes where `x` is over 9 or under 0, and stores `x + 1` for the rest.
fn counter(builder: &Builder) -> (Kernel, Expr<'_>) {
    let x = column(builder, Type::Int, 0);
    let (is_high, is_positive) = (x.gt(9), x.gt(-1));
    let stored = is_high.select(x, is_positive.select(x + 1, x));
    let kernel = Kernel {
        stores: vec![Store {
            word: 0,
            value: stored.value(),
        }],
        removes: Some((is_high | !is_positive).value()),
        graph: builder.finish(),
        ..Kernel::default()
    };
    (kernel, stored)
}

fn selects(kernel: &Kernel) -> usize {
    let is_select = |&value: &_| matches!(kernel.graph.node(value), Node::Op(Op::Select, _));
    kernel.graph.values().filter(is_select).count()
}

#[test]
fn a_store_makes_no_choice_for_the_removed() {
    let kernel = counter(&Builder::default()).0.for_survivors();
    assert_eq!(selects(&kernel), 0);
    assert_eq!(evaluate(&kernel.graph, kernel.stores[0].value, &[4]), 5);
}

#[test]
fn a_record_still_does() {
    let builder = Builder::default();
    let (mut kernel, stored) = counter(&builder);
    kernel.emits.push(Emit {
        queue: 0,
        when: kernel.removes.unwrap(),
        record: vec![stored.value()],
    });
    let kernel = kernel.for_survivors();
    assert_eq!(
        evaluate(&kernel.graph, kernel.emits[0].record[0], &[12]),
        12
    );
}
