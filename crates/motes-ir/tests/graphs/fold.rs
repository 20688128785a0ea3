//! Simplifications: those that are promised happen, and none changes a result.

use fastrand::Rng;
use motes_ir::{Builder, Evaluator, Expr, FALSE, Input, Op, TRUE, Type};

use crate::column;

#[test]
fn identities_are_dropped() {
    let builder = Builder::default();
    let [x, y] = [0, 1].map(|k| column(&builder, Type::Float, k));
    let (n, c) = (
        column(&builder, Type::Int, 2),
        column(&builder, Type::Bool, 3),
    );
    let pairs = [
        ((builder.of(2.0) + 7.0).sqrt(), builder.of(3.0)),
        (0.0 + x - 0.0, x),
        (1.0 * x / 1.0, x),
        (0.0 * x, builder.of(0.0)),
        (x / 0.0, builder.of(0.0)),
        (x / 4.0, x * 0.25),
        (-(x * -1.0), x),
        (x.max(x), x),
        ((n + 0) * 1, n),
        (n % builder.of(1), builder.of(0)),
        (c & true, c),
        (c | !c, builder.of(true)),
        (c.select(true, false), c),
        (c.select(x, x), x),
        (builder.of(false).select(x, y), y),
        ((!c).select(x, y), c.select(y, x)),
        (c.select(c.select(x, 1.0), c.select(2.0, y)), c.select(x, y)),
    ];
    for (k, (folded, expected)) in pairs.into_iter().enumerate() {
        assert_eq!(folded, expected, "{k}");
    }
}

#[test]
fn what_would_round_otherwise_is_kept() {
    let builder = Builder::default();
    let x = column(&builder, Type::Float, 0);
    assert_ne!(x / 3.0, x * (1.0 / 3.0));
    assert_ne!(x + 1.0 + 2.0, x + 3.0);
    assert_eq!(x.equals(x).constant(), None);
}

const OPS: [Op; 39] = {
    use Op::*;
    [
        Add, Sub, Mul, Div, Sqrt, Min, Max, Abs, Neg, Floor, Ceil, Trunc, Round, Eq, Lt, Le, IAdd,
        ISub, IMul, IDiv, IRem, IMin, IMax, IEq, ILt, And, Or, Xor, Not, Shl, Shr, ShrLogical,
        Hash, Select, ToFloat, ToInt, Bits, FromBits, PackHalves,
    ]
};

fn awkward(rng: &mut Rng, ty: Type) -> u32 {
    let floats = [
        0.0,
        -0.0,
        1.0,
        -1.0,
        0.5,
        4.0,
        -3.0,
        0.1,
        1e-40,
        1.7014118e38,
        f32::INFINITY,
        f32::NAN,
    ];
    let ints = [0, 1, -1, 2, 7, 8, 32, 255, i32::MIN, i32::MAX];
    match ty {
        Type::Float => rng.choice(floats).unwrap().to_bits(),
        Type::Int => rng.choice(ints).unwrap().cast_unsigned(),
        Type::Bool => rng.choice([TRUE, FALSE]).unwrap(),
    }
}

/// What the language lets a constant 0 do: `x + 0` may keep the sign of `x`, and a product or
/// quotient with it may be 0.
fn may_differ(op: Op, operands: &[Expr]) -> bool {
    let has_zero = operands.iter().any(|operand| operand.as_f32() == Some(0.0));
    has_zero && matches!(op, Op::Add | Op::Sub | Op::Mul | Op::Div)
}

#[test]
fn folding_keeps_the_bits() {
    let mut rng = Rng::with_seed(1);
    let (mut evaluator, mut folded) = (Evaluator::default(), 0);
    for _ in 0..3000 {
        let builder = Builder::default();
        let types = [Type::Float, Type::Int, Type::Bool].repeat(2);
        let columns: Vec<_> = types.iter().map(|&ty| awkward(&mut rng, ty)).collect();
        // Each expression, and its bits had nothing been folded.
        let mut made = Vec::new();
        for (k, &ty) in types.iter().enumerate() {
            let bits = awkward(&mut rng, ty);
            made.extend([
                (column(&builder, ty, k), columns[k]),
                (builder.constant(ty, bits), bits),
            ]);
        }
        while made.len() < 80 {
            let op = rng.choice(OPS).unwrap();
            let chosen = [(); 3].map(|()| made[rng.usize(..made.len())]);
            let operands = &chosen.map(|operand| operand.0)[..op.arity()];
            let types: Vec<_> = operands.iter().map(|operand| operand.ty()).collect();
            if op.result(&types).is_some() && !may_differ(op, operands) {
                let expr = builder.op(op, operands);
                folded += usize::from(operands.contains(&expr));
                made.push((expr, op.apply(chosen.map(|operand| operand.1))));
            }
        }
        evaluator.run(
            &builder.finish(),
            &Default::default(),
            |input| match input {
                Input::Column(k) => columns[k],
                _ => unreachable!(),
            },
        );
        for (expr, expected) in made {
            let got = evaluator.word(expr.value());
            let are_nan = expr.ty() == Type::Float
                && [got, expected].iter().all(|&x| f32::from_bits(x).is_nan());
            assert!(
                got == expected || are_nan,
                "{expr:?} is {got:#x}, not {expected:#x}"
            );
        }
    }
    assert!(folded > 10_000, "{folded}");
}
