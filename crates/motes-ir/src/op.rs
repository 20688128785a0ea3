//! The primitive operations, and what each one means.

use half::f16;

/// The type of a value. Each is one 32-bit word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// IEEE binary32. All NaNs count as one value.
    Float,
    /// Two's complement, wrapping.
    Int,
    /// [`TRUE`] or [`FALSE`].
    Bool,
}

/// A true `Bool`: a mask of all ones.
pub const TRUE: u32 = u32::MAX;
/// A false `Bool`.
pub const FALSE: u32 = 0;

/// A total function of up to three words. [`Op::apply`] defines each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the plain ones are their names")]
pub enum Op {
    Add,
    Sub,
    Mul,
    /// Gives 0 for a divisor of 0.
    Div,
    /// Gives 0 unless the operand is positive.
    Sqrt,
    /// The first if it is less than the second, else the second.
    Min,
    /// The first if it is greater than the second, else the second.
    Max,
    Abs,
    Neg,
    Floor,
    Ceil,
    Trunc,
    /// Ties go to even.
    Round,
    Eq,
    Lt,
    Le,
    IAdd,
    ISub,
    IMul,
    /// Truncates, and gives 0 for a divisor of 0.
    IDiv,
    /// Has the dividend's sign, and gives 0 for a divisor of 0.
    IRem,
    IMin,
    IMax,
    IEq,
    ILt,
    /// On two ints or two bools, as are `Or` and `Xor`.
    And,
    Or,
    Xor,
    /// On an int or a bool.
    Not,
    /// Shifts take their count modulo 32.
    Shl,
    /// Shifts in copies of the sign.
    Shr,
    /// Shifts in zeros.
    ShrLogical,
    /// [`hash`].
    Hash,
    /// The second operand where the first is true, else the third.
    Select,
    ToFloat,
    /// Truncates and saturates; NaN gives 0.
    ToInt,
    /// A float's bits. Every NaN gives the same, since CPUs disagree on a NaN's sign and payload.
    Bits,
    FromBits,
    /// Two floats, each clamped to the finite halves from 0 up, as the low and high half of a word.
    PackHalves,
}

impl Op {
    /// How many operands it takes.
    #[inline]
    pub fn arity(self) -> usize {
        use Op::*;
        match self {
            Sqrt | Abs | Neg | Floor | Ceil | Trunc | Round | Not | Hash | ToFloat | ToInt
            | Bits | FromBits => 1,
            Select => 3,
            _ => 2,
        }
    }

    /// Whether its two operands can change places.
    #[inline]
    pub fn commutes(self) -> bool {
        use Op::*;
        matches!(
            self,
            Add | Mul | Eq | IAdd | IMul | IMin | IMax | IEq | And | Or | Xor
        )
    }

    /// The type of the result, or `None` if the operands' types do not fit.
    #[inline]
    pub fn result(self, operands: &[Type]) -> Option<Type> {
        use {Op::*, Type::*};
        Some(match (self, operands) {
            (Add | Sub | Mul | Div | Min | Max, [Float, Float])
            | (Sqrt | Abs | Neg | Floor | Ceil | Trunc | Round, [Float])
            | (ToFloat | FromBits, [Int]) => Float,
            (IAdd | ISub | IMul | IDiv | IRem | IMin | IMax, [Int, Int])
            | (And | Or | Xor | Shl | Shr | ShrLogical, [Int, Int])
            | (Not | Hash, [Int])
            | (ToInt | Bits, [Float])
            | (PackHalves, [Float, Float]) => Int,
            (Eq | Lt | Le, [Float, Float])
            | (IEq | ILt, [Int, Int])
            | (And | Or | Xor, [Bool, Bool])
            | (Not, [Bool]) => Bool,
            (Select, [Bool, a, b]) if a == b => *a,
            _ => return None,
        })
    }

    /// The result for these operands. Those past the arity are ignored.
    #[inline]
    pub fn apply(self, [a, b, c]: [u32; 3]) -> u32 {
        let (x, y) = (f32::from_bits(a), f32::from_bits(b));
        let (i, j) = (a.cast_signed(), b.cast_signed());
        let mask = |truth| if truth { TRUE } else { FALSE };
        match self {
            Self::Add => (x + y).to_bits(),
            Self::Sub => (x - y).to_bits(),
            Self::Mul => (x * y).to_bits(),
            Self::Div => mask(y != 0.0) & (x / y).to_bits(),
            Self::Sqrt => mask(x > 0.0) & x.sqrt().to_bits(),
            Self::Min => {
                if x < y {
                    a
                } else {
                    b
                }
            }
            Self::Max => {
                if x > y {
                    a
                } else {
                    b
                }
            }
            Self::Abs => x.abs().to_bits(),
            Self::Neg => (-x).to_bits(),
            Self::Floor => x.floor().to_bits(),
            Self::Ceil => x.ceil().to_bits(),
            Self::Trunc => x.trunc().to_bits(),
            Self::Round => x.round_ties_even().to_bits(),
            Self::Eq => mask(x == y),
            Self::Lt => mask(x < y),
            Self::Le => mask(x <= y),
            Self::IAdd => a.wrapping_add(b),
            Self::ISub => a.wrapping_sub(b),
            Self::IMul => a.wrapping_mul(b),
            Self::IDiv | Self::IRem if j == 0 => 0,
            Self::IDiv => i.wrapping_div(j).cast_unsigned(),
            Self::IRem => i.wrapping_rem(j).cast_unsigned(),
            Self::IMin => i.min(j).cast_unsigned(),
            Self::IMax => i.max(j).cast_unsigned(),
            Self::IEq => mask(i == j),
            Self::ILt => mask(i < j),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Not => !a,
            Self::Shl => a.wrapping_shl(b),
            Self::Shr => i.wrapping_shr(b).cast_unsigned(),
            Self::ShrLogical => a.wrapping_shr(b),
            Self::Hash => hash(a),
            Self::Select => {
                if a == FALSE {
                    c
                } else {
                    b
                }
            }
            Self::ToFloat => (i as f32).to_bits(),
            Self::ToInt => (x as i32).cast_unsigned(),
            Self::Bits if x.is_nan() => Self::NAN_BITS,
            Self::Bits | Self::FromBits => a,
            Self::PackHalves => half(x) | half(y) << 16,
        }
    }

    /// What [`Op::Bits`] gives for any NaN.
    pub const NAN_BITS: u32 = 0x7fc0_0000;

    /// What [`Op::PackHalves`] clamps to.
    pub const GREATEST_HALF: f32 = f16::MAX.to_f32_const();

    /// The multipliers of [`hash`].
    pub const HASH_FACTORS: [u32; 2] = [0x7feb_352d, 0x846c_a68b];
}

/// Scrambles a word, one to one. The constants are those that Chris Wellons found for `lowbias32`.
#[inline]
pub const fn hash(word: u32) -> u32 {
    let word = (word ^ word >> 16).wrapping_mul(Op::HASH_FACTORS[0]);
    let word = (word ^ word >> 15).wrapping_mul(Op::HASH_FACTORS[1]);
    word ^ word >> 16
}

fn half(x: f32) -> u32 {
    let clamped = if x > 0.0 {
        x.min(Op::GREATEST_HALF)
    } else {
        0.0
    };
    f16::from_f32(clamped).to_bits().into()
}
