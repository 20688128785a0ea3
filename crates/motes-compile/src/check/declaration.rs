//! `let`, `var`, `attr` and `const`.

use motes_ir::ValueType;
use motes_syntax::Diagnostic;
use motes_syntax::ast::{self, Binding, ExprKind, UnaryOp};

use super::Checker;
use super::items::Lazy;
use super::run::{Local, Run, Stage};
use super::value::Val;
use super::variables::Variable;
use crate::checked::Symbol;
use crate::files::Files;
use crate::limits::MAX_ATTRIBUTES;
use crate::report::{Result, past_limit};

/// Whether `expr` is `3` or `-3`.
pub fn is_whole_literal(expr: &ast::Expr) -> bool {
    match &expr.kind {
        ExprKind::Unary {
            op: UnaryOp::Neg,
            operand,
        } => matches!(operand.kind, ExprKind::Int(_)),
        kind => matches!(kind, ExprKind::Int(_)),
    }
}

impl<'a> Checker<'a> {
    /// The value of a `let` or a `const`.
    fn fixed_value(&mut self, ty: Option<&'a ast::Type>, value: &'a ast::Expr) -> Result<Val<'a>> {
        let ty = ty.map(|ty| self.written_type(ty));
        let operand = self.operand(value)?;
        if ty.is_none() && operand.0.dividend.is_some() && operand.0.scalar().constant() == Some(0)
        {
            let warning = Diagnostic::warning("this quotient of ints is 0", value.span);
            self.fail(warning.help("to keep the fraction, divide a float, as in `1.0 / 3`"));
        }
        self.convert(operand, ty.unwrap_or(Ok(operand.0.ty))?)
    }

    /// The first value of something that may change, where a whole literal means a float.
    pub(super) fn first_value(
        &mut self,
        ty: Option<&'a ast::Type>,
        value: &'a ast::Expr,
    ) -> Result<Val<'a>> {
        match ty {
            None if is_whole_literal(value) => self.typed(value, ValueType::Float),
            _ => self.fixed_value(ty, value),
        }
    }

    pub(super) fn declare_fixed(&mut self, binding: &'a Binding) {
        let value = self.fixed_value(binding.ty.as_ref(), &binding.value);
        self.run.frame().declare(
            &binding.name,
            value.map(|value| Local::Fixed(value, binding.name.span)),
        );
    }

    pub(super) fn declare_mutable(&mut self, binding: &'a Binding) {
        let value = self.first_value(binding.ty.as_ref(), &binding.value);
        let local = value
            .map(|value| Local::Mutable(value.ty, self.run.variables.add_local(value.parts())));
        self.run.frame().declare(&binding.name, local);
    }

    pub(super) fn declare_private_var(&mut self, binding: &'a Binding) {
        let local =
            match self.run.stage {
                Stage::Instance | Stage::Uncalled => {
                    let run = Run::new(self.builder, Stage::Setting, self.next_place());
                    let first = self.apart(run, |this| {
                        this.first_value(binding.ty.as_ref(), &binding.value)
                    });
                    first.map(|first| Local::Mutable(first.ty, self.instance_variable(first).1))
                }
                stage => {
                    let error = Diagnostic::error(
                        format!("cannot declare a `private var` in {}", stage.describe()),
                        binding.name.span,
                    );
                    Err(self.fail(error.help(
                        "it belongs to the instance's `update`; a particle has `private attr`",
                    )))
                }
            };
        self.run.frame().declare(&binding.name, local);
    }

    pub(super) fn declare_private_attr(&mut self, binding: &'a Binding) {
        let local = self
            .private_attr(binding)
            .map(|(ty, variable)| Local::Mutable(ty, variable));
        self.run.frame().declare(&binding.name, local);
    }

    fn private_attr(&mut self, binding: &'a Binding) -> Result<(ValueType, Variable)> {
        let emitter = self.require_particle(&binding.name)?;
        let place = self.next_place();
        let first = self.value_at_birth(binding, place)?;
        let slot = self.add_attribute(emitter, "", first, &binding.name)?.slot;
        let own = Val::from_fn(first.ty, |k| {
            Symbol::Own(slot + k).expr(self.builder, first.ty.into())
        });
        let variables: Vec<_> = own
            .parts()
            .iter()
            .enumerate()
            .map(|(k, &part)| self.run.slot(slot + k, part))
            .collect();
        Ok((first.ty, variables[0]))
    }

    /// The emitter has declared it already. From here on it is also a local, so that no item hides it.
    pub(super) fn use_shared_attr(&mut self, binding: &'a Binding) {
        let local = self.require_particle(&binding.name).and_then(|emitter| {
            let (attributes, name) = (&self.attributes[emitter], &binding.name);
            let found = if Files::is_standard(name.span.file) {
                attributes.in_library(&name.text)
            } else {
                attributes.in_file(&name.text)
            };
            found
                .map(|attribute| Local::Attribute(attribute.ty, attribute.slot))
                .ok_or(crate::report::Reported)
        });
        self.run.frame().declare(&binding.name, local);
    }

    pub(super) fn value_at_birth(&mut self, binding: &'a Binding, place: u32) -> Result<Val<'a>> {
        let run = Run {
            id: self.own_id(),
            ..Run::new(self.builder, Stage::FirstValue, place)
        };
        self.apart(run, |this| {
            this.first_value(binding.ty.as_ref(), &binding.value)
        })
    }

    pub(super) fn add_attribute(
        &mut self,
        emitter: usize,
        name: &str,
        first: Val<'a>,
        at: &ast::Name,
    ) -> Result<&mut crate::attributes::Attribute> {
        if self.attributes[emitter].list.len() >= MAX_ATTRIBUTES {
            return Err(self.give_up(past_limit(
                MAX_ATTRIBUTES,
                "attributes in an emitter",
                at.span,
            )));
        }
        Ok(self.attributes[emitter].add(name, first.ty, first.parts()))
    }

    /// Runs `check` on text that must be constant.
    pub(super) fn as_constant<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.apart(Run::new(self.builder, Stage::Constant, 0), check)
    }

    /// The value of a `const` item, which `name` asks for.
    pub(super) fn constant(&mut self, index: usize, name: &ast::Name) -> Result<Val<'a>> {
        let binding = self.items.constants[index].binding;
        match self.items.constants[index].value {
            Lazy::Known(value) => return value,
            Lazy::Open => {
                return Err(self.error(format!("`{}` depends on itself", name.text), name.span));
            }
            Lazy::Unknown => self.items.constants[index].value = Lazy::Open,
        }
        // Working one out takes the stack of several expressions.
        self.depth += CONSTANT_DEPTH;
        let value = self.as_constant(|this| {
            let value = this.fixed_value(binding.ty.as_ref(), &binding.value)?;
            this.constant_bits((value, binding.value.span))
                .map(|_| value)
        });
        self.depth -= CONSTANT_DEPTH;
        self.items.constants[index].value = Lazy::Known(value);
        value
    }

    /// Checks the user's constants in file order, whether or not anything reads them.
    pub(super) fn all_constants(&mut self) {
        for index in 0..self.items.constants.len() {
            let name = &self.items.constants[index].binding.name;
            if !Files::is_standard(name.span.file) {
                self.constant(index, name).ok();
            }
        }
    }

    /// Drops the values of constants, which were worked out before `y_down` and `blend_space`.
    pub(super) fn forget_constants(&mut self) {
        self.items
            .constants
            .iter_mut()
            .for_each(|constant| constant.value = Lazy::Unknown);
    }
}

const CONSTANT_DEPTH: usize = 2;
