use fastrand::Rng;
use motes_ir::{Builder, Expr, Op, Type};

use crate::{column, evaluate};

/// A float made of constants, random draws, clamps and an unknown.
fn random_float<'b>(builder: &'b Builder, rng: &mut Rng, depth: u32) -> Expr<'b> {
    const CONSTANTS: [f32; 7] = [0.0, -0.0, 1.0, -2.5, 0.1, 3e38, 1e-40];
    const OPS: [Op; 9] = [
        Op::Add,
        Op::Sub,
        Op::Mul,
        Op::Div,
        Op::Min,
        Op::Max,
        Op::Neg,
        Op::Sqrt,
        Op::Round,
    ];
    let (unknown, word) = (
        column(builder, Type::Float, 0),
        column(builder, Type::Int, 1),
    );
    match rng.u8(if depth == 0 { 0..4 } else { 0..12 }) {
        0 | 1 => builder.of(CONSTANTS[rng.usize(..CONSTANTS.len())]),
        2 => word.shr_logical(rng.i32(0..33)).to_float(),
        3 => unknown.clamp(CONSTANTS[rng.usize(..4)], CONSTANTS[rng.usize(..6)]),
        kind => {
            let [a, b] = [0; 2].map(|_| random_float(builder, rng, depth - 1));
            let op = OPS[rng.usize(..OPS.len())];
            if kind == 4 {
                word.lt(0).select(a, b)
            } else {
                builder.op(op, &[a, b][..op.arity()])
            }
        }
    }
}

#[test]
fn no_value_leaves_its_range() {
    let (mut rng, mut bounded) = (Rng::with_seed(1), 0);
    for _ in 0..5000 {
        let builder = Builder::default();
        let value = random_float(&builder, &mut rng, 3);
        let Some([low, high]) = value.range() else {
            continue;
        };
        bounded += u32::from(low < high);
        let graph = builder.finish();
        for unknown in [f32::NAN, f32::NEG_INFINITY, -0.0, 0.0, 0.05, 9e9] {
            for word in [0, 1 << 31, u32::MAX, rng.u32(..)] {
                let got =
                    f32::from_bits(evaluate(&graph, value.value(), &[unknown.to_bits(), word]));
                let is_inside = low.total_cmp(&got).is_le() && got.total_cmp(&high).is_le();
                assert!(
                    is_inside,
                    "{got:?} is outside {low:?}..{high:?} in {graph:?}"
                );
            }
        }
    }
    assert!(bounded > 1000, "only {bounded} had a range");
}

#[test]
fn a_scaled_draw_has_its_ends() {
    let builder = Builder::default();
    let draw = column(&builder, Type::Int, 0).shr_logical(30).to_float();
    assert_eq!((draw * -2.0 + 10.0).range(), Some([4.0, 10.0]));
    assert_eq!((draw + column(&builder, Type::Float, 1)).range(), None);
}
