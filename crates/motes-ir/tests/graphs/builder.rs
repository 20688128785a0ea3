//! Sharing, rates and loops.

use motes_ir::{Buffer, Builder, Input, Op, Rate, Type};

use crate::{column, evaluate, triangle};

#[test]
fn equal_expressions_are_one_node() {
    let builder = Builder::default();
    let [x, y] = [0, 1].map(|k| column(&builder, Type::Float, k));
    let first = (x * y + 2.0).sqrt();
    let size = builder.size();
    assert_eq!((2.0 + y * x).sqrt(), first);
    assert_eq!(builder.size(), size);

    assert_ne!(x - y, y - x);
    // With a NaN or with two zeros, the order of these shows.
    assert_ne!(x.min(y), y.min(x));
    assert_ne!(builder.of(0.0), builder.of(-0.0));
    assert_ne!(builder.of(0.0), builder.of(0));
}

#[test]
fn a_value_changes_as_often_as_its_operands() {
    let builder = Builder::default();
    let uniform = builder.input(Type::Int, Input::Uniform(0));
    let own = column(&builder, Type::Int, 0);
    assert_eq!((builder.of(2) * 3).rate(), Rate::Constant);
    assert_eq!((uniform * 3).rate(), Rate::Instance);
    assert_eq!((uniform + own).rate(), Rate::Particle);
    assert_eq!(
        builder
            .fetch(Type::Int, Buffer::Colliders, builder.of(0))
            .rate(),
        Rate::Instance
    );
    assert_eq!(
        builder.fetch(Type::Int, Buffer::Colliders, own).rate(),
        Rate::Particle
    );
}

#[test]
fn a_fetch_out_of_range_gives_zero() {
    let builder = Builder::default();
    let word = builder.fetch(Type::Int, Buffer::Colliders, column(&builder, Type::Int, 0));
    let words =
        [0, 2, 3, u32::MAX].map(|index| evaluate(&builder.finish(), word.value(), &[index]));
    assert_eq!(words, [10, 30, 0, 0]);
}

#[test]
#[should_panic = "Add cannot take [Float, Int]"]
fn operands_must_fit() {
    let builder = Builder::default();
    builder.op(Op::Add, &[builder.of(1.0), builder.of(1)]);
}

#[test]
fn loops_nest() {
    let builder = Builder::default();
    let exits = triangle(column(&builder, Type::Int, 0), builder.of(3));
    for (n, expected) in [(0, [0, 0]), (1, [0, 1]), (5, [30, 5])] {
        assert_eq!(
            exits.map(|exit| evaluate(&builder.finish(), exit.value(), &[n])),
            expected
        );
    }
}

#[test]
fn a_loops_variables_change_at_once() {
    let builder = Builder::default();
    let id = builder.begin_loop(None, builder.of(true));
    let [a, b] = [0, 1].map(|first| builder.carry(id, builder.of(first)));
    let exits = builder.end_loop(id, b.lt(10), &[(a, b), (b, a + b)]);
    let exits = [0, 1].map(|k| evaluate(&builder.finish(), exits[k].value(), &[]));
    assert_eq!(exits, [13, 21]);
}

#[test]
fn what_no_turn_changes_stays_outside_the_loop() {
    let builder = Builder::default();
    let x = column(&builder, Type::Int, 0);
    let id = builder.begin_loop(None, x.gt(0));
    let [moving, still] = [x; 2].map(|first| builder.carry(id, first));
    let (invariant, next) = (x * x, moving - x * x);
    let exits = builder.end_loop(id, next.gt(0), &[(moving, next), (still, still)]);
    let graph = builder.finish();
    assert_eq!(
        [invariant, next, exits[0]].map(|x| graph.scope(x.value())),
        [None, Some(id), None]
    );
    assert_eq!(exits[1], x);

    let zero = builder.of(0);
    assert_eq!(triangle(zero, x), [zero; 2]);
}
