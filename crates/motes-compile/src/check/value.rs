//! Values of the language, and the conversions between their types.

use std::array;

use motes_ir::{Expr, ValueType};
use motes_syntax::ast;
use motes_syntax::{Diagnostic, Span};

use super::Checker;
use super::data::data_type;
use super::run::Stage;
use crate::report::{Reported, Result, unknown};

pub const TYPES: [(&str, ValueType); 6] = [
    ("float", ValueType::Float),
    ("int", ValueType::Int),
    ("bool", ValueType::Bool),
    ("vec2", ValueType::Vec2),
    ("vec3", ValueType::Vec3),
    ("vec4", ValueType::Vec4),
];

/// A value, as one expression for each component.
#[derive(Clone, Copy)]
pub struct Val<'a> {
    pub ty: ValueType,
    /// A scalar fills all four, and so spreads over any vector.
    parts: [Expr<'a>; 4],
    /// If it is the direct result of dividing ints, where the dividend is written.
    pub dividend: Option<Span>,
}

/// A value, and where it is written.
pub type Operand<'a> = (Val<'a>, Span);

impl<'a> Val<'a> {
    pub fn from_fn(ty: ValueType, mut part: impl FnMut(usize) -> Expr<'a>) -> Self {
        let mut parts = [part(0); 4];
        (1..ty.components()).for_each(|k| parts[k] = part(k));
        Self {
            ty,
            parts,
            dividend: None,
        }
    }

    /// A scalar, or a vector of up to four floats.
    pub fn new(parts: &[Expr<'a>]) -> Self {
        let ty = match (parts.len(), parts[0].ty()) {
            (1, motes_ir::Type::Int) => ValueType::Int,
            (1, motes_ir::Type::Bool) => ValueType::Bool,
            (count, _) => float_type(count),
        };
        Self::from_fn(ty, |k| parts[k])
    }

    pub fn parts(&self) -> &[Expr<'a>] {
        &self.parts[..self.ty.components()]
    }

    pub fn part(&self, index: usize) -> Expr<'a> {
        self.parts[index]
    }

    pub fn scalar(&self) -> Expr<'a> {
        self.parts[0]
    }

    pub fn array<const N: usize>(&self) -> [Expr<'a>; N] {
        array::from_fn(|k| self.parts[k])
    }

    pub fn map(&self, f: impl Fn(Expr<'a>) -> Expr<'a>) -> Self {
        Self::from_fn(self.ty, |k| f(self.parts[k]))
    }
}

impl<'a> From<Expr<'a>> for Val<'a> {
    fn from(scalar: Expr<'a>) -> Self {
        Self::new(&[scalar])
    }
}

/// `float`, or the vector with this many components.
pub fn float_type(components: usize) -> ValueType {
    [
        ValueType::Float,
        ValueType::Vec2,
        ValueType::Vec3,
        ValueType::Vec4,
    ][components - 1]
}

/// The narrowest type that both widen to.
fn common(a: ValueType, b: ValueType) -> Option<ValueType> {
    use ValueType::*;
    match (a, b) {
        _ if a == b => Some(a),
        (Bool, _) | (_, Bool) => None,
        (Int, wider) | (wider, Int) | (Float, wider) | (wider, Float) => Some(wider),
        _ => None,
    }
}

/// "an `int`", "a `vec3`"
pub fn with_article(ty: ValueType) -> String {
    format!("{} `{ty}`", if ty == ValueType::Int { "an" } else { "a" })
}

impl<'a> Checker<'a> {
    pub(super) fn written_type(&self, ty: &ast::Type) -> Result<ValueType> {
        let name = &*ty.name.text;
        let known = TYPES.iter().find(|known| known.0 == name);
        Err(self.fail(match (name, known) {
            ("grid" | "emitter", _) if !ty.is_array => Diagnostic::error(
                format!("only an argument of a function or a `let` can be of type `{name}`"),
                ty.span,
            ),
            _ if data_type(ty).is_some() => Diagnostic::error(
                format!("a `{}` cannot be kept here", self.text(ty.span)),
                ty.span,
            )
            .note("only a `param`, an argument of a function and a `let` can name data"),
            _ if ty.is_array => Diagnostic::error("the only type of list is `vec3[]`", ty.span),
            (_, Some(known)) => return Ok(known.1),
            _ => {
                let known = TYPES.iter().map(|known| known.0);
                unknown(
                    "type",
                    name,
                    ty.span,
                    known.chain(["texture", "mesh", "grid", "emitter"]),
                )
            }
        }))
    }

    /// Widens a value to the type `to`.
    pub(super) fn convert(&self, (value, span): Operand<'a>, to: ValueType) -> Result<Val<'a>> {
        if common(value.ty, to) != Some(to) {
            return Err(self.mismatch(value.ty, to, span));
        }
        if value.ty != ValueType::Int || to == ValueType::Int {
            return Ok(Val::from_fn(to, |k| value.part(k)));
        }
        if let Some(dividend) = value.dividend {
            let text = self.text(dividend);
            let fixed = if text.bytes().all(|byte| byte.is_ascii_digit()) {
                format!("{text}.0")
            } else {
                format!("float({text})")
            };
            return Err(self.fail(
                Diagnostic::error("a quotient of ints is used as a float", span)
                    .label("this drops the remainder")
                    .fix("to keep the fraction, divide a float", dividend, fixed)
                    .note("if the remainder is meant to go, put `float(…)` around the whole"),
            ));
        }
        Ok(Val::from_fn(to, |_| value.scalar().to_float()))
    }

    fn mismatch(&self, found: ValueType, wanted: ValueType, span: Span) -> Reported {
        use ValueType::*;
        let message = format!(
            "expected {}, found {}",
            with_article(wanted),
            with_article(found)
        );
        let error =
            Diagnostic::error(message, span).label(format!("this is {}", with_article(found)));
        let text = self.text(span);
        self.fail(match (found, wanted) {
            (Float, Int) => error.fix(
                "to drop the fraction, convert it",
                span,
                format!("int({text})"),
            ),
            (Vec2, Vec3) => error.fix("give it a z", span, format!("vec3({text}, 0)")),
            (Vec3, Vec4) => error.fix(
                "give it a fourth component",
                span,
                format!("vec4({text}, 1)"),
            ),
            (Bool, Float | Int) => {
                error.fix("for 1 or 0, convert it", span, format!("{wanted}({text})"))
            }
            (Float | Int, Bool) => {
                error.help("write `true` or `false`, or compare it, as in `x != 0`")
            }
            (Vec3 | Vec4, Vec2 | Vec3) => error.help(format!(
                "pick components, as in `.{}`",
                &"xyz"[..wanted.components()]
            )),
            (Vec2 | Vec3 | Vec4, Float) => {
                error.help("pick a component, as in `.x`, or take its `length(…)`")
            }
            _ => error,
        })
    }

    /// The narrowest type that holds all of `operands`, and is no narrower than `least`.
    pub(super) fn common_type(
        &self,
        operands: &[Operand<'a>],
        least: Option<ValueType>,
    ) -> Result<ValueType> {
        let (mut ty, mut widest) = (least.unwrap_or(operands[0].0.ty), None);
        for &(value, span) in operands {
            let Some(wider) = common(ty, value.ty) else {
                let Some((other, other_span)) = widest else {
                    return Err(self.mismatch(value.ty, ty, span));
                };
                let error = Diagnostic::error(
                    format!(
                        "{} and {} do not go together",
                        with_article(other),
                        with_article(value.ty)
                    ),
                    span,
                );
                let error = error.label(format!("this is {}", with_article(value.ty)));
                return Err(self.fail(
                    error.secondary(other_span, format!("this is {}", with_article(other))),
                ));
            };
            if wider == value.ty {
                widest = Some((wider, span));
            }
            ty = wider;
        }
        Ok(ty)
    }

    /// Widens `operands` to their [common type](Self::common_type).
    pub(super) fn unify<const N: usize>(
        &self,
        operands: [Operand<'a>; N],
        least: Option<ValueType>,
    ) -> Result<[Val<'a>; N]> {
        let ty = self.common_type(&operands, least)?;
        all(operands.map(|operand| self.convert(operand, ty)))
    }

    /// An int, from an int or from a float that is rounded down.
    pub(super) fn whole(&self, operand: Operand<'a>) -> Result<Expr<'a>> {
        Ok(match operand.0.ty {
            ValueType::Int => operand.0.scalar(),
            _ => self
                .convert(operand, ValueType::Float)?
                .scalar()
                .floor()
                .to_int(),
        })
    }

    /// A count: [whole](Self::whole), and at least 0.
    pub(super) fn count(&self, operand: Operand<'a>) -> Result<Expr<'a>> {
        Ok(self.whole(operand)?.max(0))
    }

    /// The bits of a value's components, which must be finite and known now.
    pub(super) fn constant_bits(&self, (value, span): Operand<'a>) -> Result<Vec<u32>> {
        let Some(bits) = value.parts().iter().map(|part| part.constant()).collect() else {
            // The arguments of a function that nothing calls are not known, but could be.
            if self.run.stage == Stage::Uncalled {
                return Err(Reported);
            }
            let error = Diagnostic::error("this must be a constant", span);
            return Err(self.fail(
                error.note("a constant uses literals, `const` items and functions with no loop"),
            ));
        };
        match value
            .parts()
            .iter()
            .filter_map(|part| part.as_f32())
            .find(|x| !x.is_finite())
        {
            Some(x) => Err(self.error(format!("this constant is {x}, and must be finite"), span)),
            None => Ok(bits),
        }
    }
}

/// Every result, or the first error.
pub fn all<T: Copy, const N: usize>(results: [Result<T>; N]) -> Result<[T; N]> {
    let mut values = [results[0]?; N];
    for (value, result) in values.iter_mut().zip(results) {
        *value = result?;
    }
    Ok(values)
}
