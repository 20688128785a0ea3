//! `=`, `+=` and their kin.

use motes_ir::ValueType;
use motes_syntax::ast::{self, BinaryOp, ExprKind};
use motes_syntax::{Diagnostic, Span};

use super::Checker;
use super::names::{Fixed, Meaning};
use super::object::Object;
use super::unknown::Usage;
use super::value::{Val, float_type};
use super::variables::Variable;
use crate::report::{Reported, Result};

impl<'a> Checker<'a> {
    pub(super) fn assign(
        &mut self,
        target: &'a ast::Expr,
        op: Option<(BinaryOp, Span)>,
        value: &'a ast::Expr,
    ) -> Result<()> {
        let place = self.target(target);
        let old = place.map(|(ty, variables)| self.read(Meaning::Mutable(ty, variables)));
        let mut new = self.operand(value)?;
        let (ty, variables) = place?;
        if let Some((op, op_span)) = op {
            new.0 = self.operate(op, op_span, (old?, target.span), new)?;
        }
        let new: Val = self.convert(new, ty)?;
        self.unless_exited(|this| {
            for (variable, &part) in variables.into_iter().zip(new.parts()) {
                this.run.variables.set(variable, part);
            }
        });
        Ok(())
    }

    fn target(&mut self, target: &'a ast::Expr) -> Result<(ValueType, [Variable; 4])> {
        if let ExprKind::Member { base, .. } = &target.kind
            && let Some(object) = self.as_subject(base)
        {
            let why = match object? {
                Object::Particle(_) => Fixed::Other,
                _ => Fixed::Builtin,
            };
            return Err(self.immutable(target.span, why));
        }
        let why = match self.named_object(target) {
            Some(Object::Data(_)) => Some(Fixed::Param),
            other => other.map(|_| Fixed::Builtin),
        };
        if let Some(why) = why {
            return Err(self.immutable(target.span, why));
        }
        let meaning = match &target.kind {
            ExprKind::Name(name) => self.meaning(name, Usage::Assigned)?,
            ExprKind::Member { base, member } => match self.object(base) {
                Some(object) if object.text == "self" => self.member_of_self(member)?,
                Some(_) => Meaning::Fixed(self.expr(target)?, Fixed::Builtin),
                None => return self.components(base, member),
            },
            ExprKind::Error => return Err(Reported),
            _ => {
                let error = Diagnostic::error("this cannot be assigned to", target.span);
                return Err(self.fail(
                    error.note("a variable, an attribute or their components, such as `.x`, can"),
                ));
            }
        };
        match meaning {
            Meaning::Mutable(ty, variables) => Ok((ty, variables)),
            Meaning::Fixed(_, why) => Err(self.immutable(target.span, why)),
        }
    }

    fn components(
        &mut self,
        base: &'a ast::Expr,
        member: &ast::Name,
    ) -> Result<(ValueType, [Variable; 4])> {
        let (ty, variables) = self.target(base)?;
        let picked = self.swizzle(ty, member)?;
        if (1..picked.len()).any(|k| picked[..k].contains(&picked[k])) {
            return Err(self.error(
                format!("`.{}` assigns to one component twice", member.text),
                member.span,
            ));
        }
        Ok((
            float_type(picked.len()),
            std::array::from_fn(|k| variables[picked[k % picked.len()]]),
        ))
    }

    fn immutable(&self, span: Span, why: Fixed) -> Reported {
        let name = self.text(span);
        let error = Diagnostic::error(format!("cannot assign to `{name}`"), span);
        let error = match why {
            Fixed::Local(declared) => error
                .secondary(declared, "this is fixed")
                .help("only a `var` can change"),
            Fixed::Constant => error.note("it is a `const`"),
            Fixed::Param => error.note("it is a `param`, which only the host sets"),
            Fixed::InstanceVariable => error
                .note("it belongs to the instance, and only the instance's `update` changes it"),
            Fixed::Other => error
                .note("a particle changes only itself")
                .help("have each work out what the others do to it"),
            Fixed::Builtin if name == "life" => {
                error.note("it is `age / lifetime`, and read-only").fix(
                    "to say how long the particle lives, set `lifetime`",
                    span,
                    "lifetime",
                )
            }
            Fixed::Builtin => error.note("it is read-only"),
        };
        self.fail(if self.is_writable_attribute(name) {
            error.fix(
                "it hides an attribute, which `self` reaches",
                span.before(),
                "self.",
            )
        } else {
            error
        })
    }
}
