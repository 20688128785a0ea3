//! Calls that are named after a type: conversions, and vectors from their components.

use motes_ir::ValueType::{self, Bool, Float, Int};
use motes_syntax::Span;
use motes_syntax::ast::{Argument, Name};

use super::Checker;
use super::value::{Operand, Val, with_article};
use crate::report::Result;

impl<'a> Checker<'a> {
    /// `float(x)`, `vec4(rgb, 1)` and their kin.
    pub(super) fn construct(
        &mut self,
        ty: ValueType,
        name: &Name,
        arguments: &'a [Argument],
        span: Span,
    ) -> Result<Val<'a>> {
        if ty.components() == 1 {
            let operand = self.arguments(name, &["x"], 1, arguments, span)?.get(0);
            return self.cast(operand, ty);
        }
        let operands: Vec<_> = arguments
            .iter()
            .map(|argument| match &argument.label {
                Some(label) => {
                    Err(self.error("components go by position, with no names", label.span))
                }
                None => self
                    .operand(&argument.value)
                    .and_then(|operand| self.unify([operand], Some(Float))),
            })
            .collect();
        let mut parts = Vec::new();
        for operand in operands {
            parts.extend_from_slice(operand?[0].parts());
        }
        match parts.len() {
            0 => Ok(Val::from_fn(ty, |_| self.builder.of(0.0))),
            1 => Ok(Val::from_fn(ty, |_| parts[0])),
            count if count == ty.components() => Ok(Val::new(&parts)),
            count => Err(self.error(
                format!(
                    "{} has {} components, but {count} are given",
                    with_article(ty),
                    ty.components()
                ),
                span,
            )),
        }
    }

    fn cast(&self, operand: Operand<'a>, to: ValueType) -> Result<Val<'a>> {
        let x = operand.0.scalar();
        Ok(Val::from(match (operand.0.ty, to) {
            (Int, Float) => x.to_float(),
            (Float, Int) => x.to_int(),
            (Bool, Float) => x.select(1.0, 0.0),
            (Bool, Int) => x.select(1, 0),
            (Float, Bool) => !x.equals(0.0),
            (Int, Bool) => !x.equals(0),
            _ => self.convert(operand, to)?.scalar(),
        }))
    }
}
