//! Simplifications made as each operation is built.
//!
//! All keep the bits, but for those that the language allows: a constant `+ 0` or `* 1` is dropped,
//! and a constant `* 0` or `0 /` is 0.

use crate::{Builder, Expr, FALSE, Node, Op, TRUE, Type};

pub(crate) enum Folded<'b> {
    To(Expr<'b>),
    /// The operands commute, and are not in the order that makes equal operations look equal.
    Swapped,
    Unchanged,
}

#[inline]
pub(crate) fn fold<'b>(
    builder: &'b Builder,
    op: Op,
    ty: Type,
    operands: &[Expr<'b>],
) -> Folded<'b> {
    if operands.iter().all(|operand| operand.constant().is_some()) {
        let bits = std::array::from_fn(|k| operands.get(k).and_then(|o| o.constant()).unwrap_or(0));
        return Folded::To(builder.constant(ty, op.apply(bits)));
    }
    let simpler = match *operands {
        [a] => unary(op, a),
        [a, b] if is_out_of_order(op, a, b) => return Folded::Swapped,
        [a, b] if a.ty() == Type::Float => float_binary(op, a, b),
        [a, b] => word_binary(op, a, b),
        [condition, a, b] => select(condition, a, b),
        _ => None,
    };
    simpler.map_or(Folded::Unchanged, Folded::To)
}

fn is_out_of_order(op: Op, a: Expr, b: Expr) -> bool {
    match op {
        // The first operand of a logical operation guards the second: see `schedule`.
        Op::And | Op::Or if a.ty() == Type::Bool => a.constant().is_some(),
        _ if op.commutes() => {
            (a.constant().is_some(), a.value()) > (b.constant().is_some(), b.value())
        }
        _ => false,
    }
}

fn unary(op: Op, a: Expr) -> Option<Expr> {
    match op {
        Op::Neg | Op::Not => a.operands_of(op).map(|[inner, ..]| inner),
        _ => None,
    }
}

fn float_binary<'b>(op: Op, a: Expr<'b>, b: Expr<'b>) -> Option<Expr<'b>> {
    let zero = || a.builder().of(0.0);
    Some(match (op, a.as_f32(), b.as_f32()) {
        (Op::Add | Op::Sub, _, Some(0.0)) | (Op::Mul | Op::Div, _, Some(1.0)) => a,
        (Op::Mul | Op::Div, _, Some(0.0)) | (Op::Div, Some(0.0), _) => zero(),
        (Op::Mul | Op::Div, _, Some(-1.0)) => -a,
        (Op::Div, _, Some(divisor)) if is_power_of_two(divisor) => a * divisor.recip(),
        (Op::Min | Op::Max, ..) if a == b => a,
        (Op::Min, Some(most), _) if b.range().is_some_and(|[_, high]| high <= most) => b,
        _ => return None,
    })
}

fn is_power_of_two(x: f32) -> bool {
    x.is_normal() && x.recip().is_normal() && x.to_bits().trailing_zeros() >= 23
}

fn word_binary<'b>(op: Op, a: Expr<'b>, b: Expr<'b>) -> Option<Expr<'b>> {
    use Op::*;
    let zero = || a.builder().constant(a.ty(), 0);
    Some(match (op, b.constant()) {
        (IAdd | ISub | Or | Xor | Shl | Shr | ShrLogical, Some(0))
        | (IMul | IDiv, Some(1))
        | (And, Some(TRUE)) => a,
        (IMul | IDiv | IRem | And, Some(0)) | (IRem, Some(1)) => zero(),
        (Or, Some(TRUE)) => b,
        (Xor, Some(TRUE)) => !a,
        (And | Or | IMin | IMax, _) if a == b => a,
        (ISub | Xor, _) if a == b => zero(),
        (IEq | ILt, _) if a == b => a.builder().of(op == IEq),
        (And, _) if are_opposite(a, b) => zero(),
        (Or, _) if are_opposite(a, b) => !zero(),
        _ => return None,
    })
}

fn are_opposite(a: Expr, b: Expr) -> bool {
    let negates =
        |a: Expr, b: Expr| matches!(a.node(), Node::Op(Op::Not, [inner, ..]) if inner == b.value());
    negates(a, b) || negates(b, a)
}

fn select<'b>(condition: Expr<'b>, a: Expr<'b>, b: Expr<'b>) -> Option<Expr<'b>> {
    if let Some(bits) = condition.constant() {
        return Some(if bits == FALSE { b } else { a });
    }
    if a == b {
        return Some(a);
    }
    if let Some([opposite, ..]) = condition.operands_of(Op::Not) {
        return Some(opposite.select(b, a));
    }
    let on_same = |side: Expr<'b>| {
        side.operands_of(Op::Select)
            .filter(|[c, ..]| *c == condition)
    };
    if let Some([_, taken, _]) = on_same(a) {
        return Some(condition.select(taken, b));
    }
    if let Some([_, _, taken]) = on_same(b) {
        return Some(condition.select(a, taken));
    }
    match (a.ty(), a.constant(), b.constant()) {
        (Type::Bool, _, Some(FALSE)) => Some(condition & a),
        (Type::Bool, Some(TRUE), _) => Some(condition | b),
        (Type::Bool, Some(FALSE), _) => Some(!condition & b),
        (Type::Bool, _, Some(TRUE)) => Some(!condition | a),
        _ => None,
    }
}
