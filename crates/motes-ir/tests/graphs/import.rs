//! Copying between graphs: dead-code removal, inlining and hoisting.

use motes_ir::{Builder, Graph, Input, Kernel, Node, Rate, Store, Type};

use crate::{column, evaluate, triangle};

fn loops(graph: &Graph) -> usize {
    graph
        .values()
        .filter(|&value| matches!(graph.node(value), Node::Loop(_)))
        .count()
}

#[test]
fn only_what_is_needed_is_copied() {
    let (source, target) = (Builder::default(), Builder::default());
    let [x, y] = [0, 1].map(|k| column(&source, Type::Int, k));
    let (_dead, live) = (x * y, x + 5);
    let copies = target.import(&source.finish(), &[live.value(), x.value()], |_| None);
    assert_eq!(target.size(), 3);
    assert_eq!(
        copies,
        [
            column(&target, Type::Int, 0) + 5,
            column(&target, Type::Int, 0)
        ]
    );
}

#[test]
fn a_replacement_is_folded_into_its_users() {
    let (source, target) = (Builder::default(), Builder::default());
    let [x, y] = [0, 1].map(|k| column(&source, Type::Int, k));
    let root = x.gt(0).select(x * x, y);
    let mut asked = Vec::new();
    let copies = target.import(&source.finish(), &[root.value()], |value| {
        asked.push(value);
        (value == x.value()).then(|| target.of(3))
    });
    assert_eq!(copies, [target.of(9)]);
    assert_eq!(asked.iter().filter(|&&value| value == x.value()).count(), 1);
}

#[test]
fn the_operands_of_a_hoisted_value_are_left_behind() {
    let (source, target) = (Builder::default(), Builder::default());
    let shared = (source.input(Type::Float, Input::Uniform(0)) * 3.0).sqrt();
    let root = column(&source, Type::Float, 0) + shared;
    let graph = source.finish();
    target.import(&graph, &[root.value()], |value| {
        (graph.rate(value) == Rate::Instance).then(|| target.input(Type::Float, Input::Uniform(1)))
    });
    assert_eq!(target.size(), 3);
}

#[test]
fn loops_are_copied_with_the_variables_that_are_needed() {
    let source = Builder::default();
    let [n, step] = [0, 1].map(|k| column(&source, Type::Int, k));
    let [sum, turns] = triangle(n, step);
    for (root, expected, needed) in [(sum, 30, 2), (turns, 5, 1)] {
        let target = Builder::default();
        let copy = target.import(&source.finish(), &[root.value()], |_| None)[0];
        assert_eq!(evaluate(&target.finish(), copy.value(), &[5, 3]), expected);
        assert_eq!(loops(&target.finish()), needed);
    }
}

#[test]
fn a_loop_can_be_copied_twice_into_one_graph() {
    let (source, target) = (Builder::default(), Builder::default());
    let n = column(&source, Type::Int, 0);
    let sum = triangle(n, source.of(1))[0].value();
    let inline = |argument| {
        target.import(&source.finish(), &[sum], |value| {
            (value == n.value()).then_some(argument)
        })[0]
    };
    let twice = inline(inline(column(&target, Type::Int, 0)));
    assert_eq!(evaluate(&target.finish(), twice.value(), &[5]), 45);
    assert_eq!(inline(target.of(0)), target.of(0));
}

#[test]
fn pruning_a_kernel_keeps_its_results() {
    let builder = Builder::default();
    let x = column(&builder, Type::Int, 0);
    triangle(x, x);
    let (stored, removes) = (x * 2, x.gt(9));
    let kernel = Kernel {
        stores: vec![Store {
            word: 0,
            value: stored.value(),
        }],
        removes: Some(removes.value()),
        graph: builder.finish(),
        ..Kernel::default()
    };
    let kernel = kernel.pruned();
    assert_eq!(loops(&kernel.graph), 0);
    assert_eq!(evaluate(&kernel.graph, kernel.stores[0].value, &[21]), 42);
    assert_eq!(
        evaluate(&kernel.graph, kernel.removes.unwrap(), &[21]),
        motes_ir::TRUE
    );
}
