//! Unary and binary operators.

use motes_ir::{Expr, ValueType};
use motes_syntax::ast::{self, BinaryOp, ExprKind, UnaryOp};
use motes_syntax::{Diagnostic, Span};

use super::Checker;
use super::value::{Operand, Val, with_article};
use crate::report::{Reported, Result};

impl<'a> Checker<'a> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: &'a ast::Expr) -> Result<Val<'a>> {
        match op {
            UnaryOp::Not => Ok(self.typed(operand, ValueType::Bool)?.map(|x| !x)),
            UnaryOp::BitNot => Ok(self.typed(operand, ValueType::Int)?.map(|x| !x)),
            UnaryOp::Neg => {
                let operand = self.operand(operand)?;
                let mut negated = self.unify([operand], Some(ValueType::Int))?[0].map(|x| -x);
                negated.dividend = operand.0.dividend;
                Ok(negated)
            }
        }
    }

    /// `a + b * c - d`. A chain leans to the left, and takes no stack however long it is.
    pub(super) fn chain(&mut self, mut expr: &'a ast::Expr) -> Result<Val<'a>> {
        let mut links = Vec::new();
        while let ExprKind::Binary {
            op,
            op_span,
            left,
            right,
        } = &expr.kind
        {
            links.push((*op, *op_span, left.span, &**right));
            expr = left;
        }
        let mut value = self.expr(expr);
        for (op, op_span, left_span, right) in links.into_iter().rev() {
            let left = value.map(|value| (value, left_span));
            value = match op {
                BinaryOp::And | BinaryOp::Or => {
                    self.short_circuit(op == BinaryOp::And, left, right)
                }
                _ => self
                    .operand(right)
                    .and_then(|right| self.operate(op, op_span, left?, right)),
            };
        }
        value
    }

    fn short_circuit(
        &mut self,
        is_and: bool,
        left: Result<Operand<'a>>,
        right: &'a ast::Expr,
    ) -> Result<Val<'a>> {
        let first = left.and_then(|left| Ok(self.convert(left, ValueType::Bool)?.scalar()));
        let undecided = first.map_or(
            self.builder.of(true),
            |first| if is_and { first } else { !first },
        );
        let second = self
            .only_if(undecided, |this| this.typed(right, ValueType::Bool))?
            .scalar();
        Ok(if is_and {
            first? & second
        } else {
            first? | second
        }
        .into())
    }

    pub(super) fn operate(
        &self,
        op: BinaryOp,
        op_span: Span,
        left: Operand<'a>,
        right: Operand<'a>,
    ) -> Result<Val<'a>> {
        use BinaryOp::*;
        let least =
            matches!(op, Add | Sub | Mul | Div | Rem | Lt | Le | Gt | Ge).then_some(ValueType::Int);
        let [a, b] = self.unify([left, right], least)?;
        let each =
            |f: fn(Expr<'a>, Expr<'a>) -> Expr<'a>| Val::from_fn(a.ty, |k| f(a.part(k), b.part(k)));
        let all_equal = || {
            each(Expr::equals)
                .parts()
                .iter()
                .fold(self.builder.of(true), |all, &one| all & one)
        };
        let ordered = |f: fn(Expr<'a>, Expr<'a>) -> Expr<'a>| Val::from(f(a.scalar(), b.scalar()));

        let fits = match op {
            Lt | Le | Gt | Ge => a.ty.components() == 1,
            Shl | Shr => a.ty == ValueType::Int,
            BitAnd | BitOr | BitXor | And | Or => matches!(a.ty, ValueType::Int | ValueType::Bool),
            _ => true,
        };
        if !fits {
            return Err(self.misfit(op, op_span, a.ty));
        }
        Ok(match op {
            Add => each(|a, b| a + b),
            Sub => each(|a, b| a - b),
            Mul => each(|a, b| a * b),
            Div => {
                let mut quotient = each(|a, b| a / b);
                quotient.dividend =
                    (a.ty == ValueType::Int).then_some(left.0.dividend.unwrap_or(left.1));
                quotient
            }
            Rem => each(|a, b| a % b),
            Shl => each(|a, b| a << b),
            Shr => each(|a, b| a >> b),
            BitAnd | And => each(|a, b| a & b),
            BitOr | Or => each(|a, b| a | b),
            BitXor => each(|a, b| a ^ b),
            Eq => all_equal().into(),
            Ne => (!all_equal()).into(),
            Lt => ordered(Expr::lt),
            Le => ordered(Expr::le),
            Gt => ordered(Expr::gt),
            Ge => ordered(Expr::ge),
        })
    }

    fn misfit(&self, op: BinaryOp, span: Span, ty: ValueType) -> Reported {
        let error = Diagnostic::error(
            format!("`{}` does not apply to {}", op.symbol(), with_article(ty)),
            span,
        );
        self.fail(match op {
            BinaryOp::Lt | BinaryOp::Le | BinaryOp::Gt | BinaryOp::Ge => {
                error.help("compare one component, or the `length(…)`")
            }
            BinaryOp::BitXor => error.help("for a power, write `pow(x, y)`"),
            _ => error
                .note("it works on the bits of ints")
                .help("`int(x)` gives one, and `var n: int = 0` holds one"),
        })
    }
}
