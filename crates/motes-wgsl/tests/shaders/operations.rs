//! Each operation on a device, against its definition.

use motes_ir::{Builder, FALSE, Input, Kernel, Op, Store, TRUE, Type};

use crate::rig::{Gpu, Inputs, evaluate};

const OPS: [Op; 39] = {
    use Op::*;
    [
        Add, Sub, Mul, Div, Sqrt, Min, Max, Abs, Neg, Floor, Ceil, Trunc, Round, Eq, Lt, Le, IAdd,
        ISub, IMul, IDiv, IRem, IMin, IMax, IEq, ILt, And, Or, Xor, Not, Shl, Shr, ShrLogical,
        Hash, Select, ToFloat, ToInt, Bits, FromBits, PackHalves,
    ]
};

fn words(op: Op, ty: Type) -> Vec<u32> {
    let floats = [
        0.0, 1.0, -1.0, 0.5, 1.5, 2.5, -2.5, 0.1, -7.3, 1e-6, 65519.0, 7e4, 3e9, -3e9_f32,
    ];
    let wild = [f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY];
    let ints = [0, 1, -1, 2, -7, 31, 32, 33, 1 << 24 | 1, i32::MAX, i32::MIN];
    match (ty, op) {
        (Type::Float, Op::ToInt | Op::Bits) => {
            floats.into_iter().chain(wild).map(f32::to_bits).collect()
        }
        (Type::Float, _) | (Type::Int, Op::FromBits) => floats.map(f32::to_bits).into(),
        (Type::Int, _) => ints.map(i32::cast_unsigned).into(),
        (Type::Bool, _) => vec![FALSE, TRUE],
    }
}

/// Within what WGSL allows: a few units in the last place, and either neighbour for a conversion.
fn agree(op: Op, ty: Type, got: u32, expected: u32) -> bool {
    let is_zero = ty == Type::Float && [got, expected].map(f32::from_bits) == [0.0; 2];
    is_zero
        || match op {
            Op::Div | Op::Sqrt => got.abs_diff(expected) <= 5,
            Op::Add | Op::Sub | Op::Mul | Op::ToFloat => got.abs_diff(expected) <= 1,
            Op::PackHalves => [0, 16].into_iter().all(|shift| {
                let [got, expected] = [got, expected].map(|word| (word >> shift) as u16);
                // A half below the least normal one may be flushed to 0.
                got.abs_diff(expected) <= 1 || (got == 0 && expected < 0x400)
            }),
            _ => got == expected,
        }
}

pub fn each_operation_agrees_with_the_evaluator(gpu: &Gpu) {
    const TYPES: [Type; 3] = [Type::Float, Type::Int, Type::Bool];
    for op in OPS {
        for code in 0..3_usize.pow(op.arity() as u32) {
            let types = &[code, code / 3, code / 9].map(|digit| TYPES[digit % 3])[..op.arity()];
            let Some(ty) = op.result(types) else { continue };
            let builder = Builder::default();
            let operands = types
                .iter()
                .enumerate()
                .map(|(k, &ty)| builder.input(ty, Input::Column(k)));
            let value = builder.op(op, &Vec::from_iter(operands)).value();
            let kernel = Kernel {
                graph: builder.finish(),
                stores: vec![Store { word: 0, value }],
                ..Kernel::default()
            };

            let mut lanes = vec![Inputs::default()];
            for (column, &ty) in types.iter().enumerate() {
                let with_each = |lane: Inputs| {
                    words(op, ty).into_iter().map(move |word| {
                        std::array::from_fn(|k| if k == column { word } else { lane[k] })
                    })
                };
                lanes = lanes.into_iter().flat_map(with_each).collect();
            }
            for (lane, [got, ..]) in lanes.iter().zip(gpu.run(&kernel, &lanes)) {
                let [expected, ..] = evaluate(&kernel, lane);
                assert!(
                    agree(op, ty, got, expected),
                    "{op:?} of {:x?} gave {got:x}, not {expected:x}",
                    &lane[..op.arity()]
                );
            }
        }
    }
}
