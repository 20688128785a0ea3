//! `let`, `var`, `attr` and `const`.

use motes_ir::ValueType;
use motes_syntax::Diagnostic;
use motes_syntax::ast::{self, Binding, ExprKind, UnaryOp};

use super::Checker;
use super::data::data_type;
use super::items::Lazy;
use super::object::Kind;
use super::run::{Local, Run, Stage};
use super::value::Val;
use crate::files::Files;
use crate::report::Result;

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
        let is_data = ty.and_then(data_type).is_some();
        let ty = ty.map(|ty| self.written_type(ty));
        // What follows would be a file's or a built-in name, and no further mistake.
        ty.filter(|_| is_data).transpose()?;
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
        let name = &binding.name;
        let object = match binding.ty.as_ref().map(Kind::of) {
            Some(Some(kind)) => Some(self.object_of_kind(&binding.value, kind)),
            Some(None) => None,
            None => self.as_object(&binding.value),
        };
        if let Some(object) = object {
            let local = object.map(|object| Local::Object(object, name.span));
            return self.run.frame().declare(name, local);
        }
        let value = self.fixed_value(binding.ty.as_ref(), &binding.value);
        self.declare_local(name, value.map(|value| Local::Fixed(value, name.span)));
    }

    pub(super) fn declare_mutable(&mut self, binding: &'a Binding) {
        let value = self.first_value(binding.ty.as_ref(), &binding.value);
        let local = value
            .map(|value| Local::Mutable(value.ty, self.run.variables.add_local(value.parts())));
        self.declare_local(&binding.name, local);
    }

    fn declare_local(&mut self, name: &'a ast::Name, local: Result<Local<'a>>) {
        let hides = local.is_ok() && self.is_writable_attribute(&name.text);
        let frame = self.run.frame();
        if hides
            && frame
                .unread
                .iter()
                .all(|(_, unread)| unread.text != name.text)
        {
            frame.unread.push((frame.declarations(), name));
        }
        frame.declare(name, local);
    }

    /// Warns of each `let size = 2` since the mark that was probably meant as `size = 2`.
    pub(super) fn warn_of_unread(&mut self, mark: usize) {
        while let Some((_, name)) = self.run.frame().unread.pop_if(|unread| unread.0 >= mark) {
            if self.report.check().is_ok() {
                let message = format!("this declares a new `{}`, which nothing reads", name.text);
                let help = format!("to set the attribute, write `{} = …` alone", name.text);
                self.fail(Diagnostic::warning(message, name.span).help(help));
            }
        }
    }

    pub(super) fn declare_private_var(&mut self, binding: &'a Binding) {
        let local =
            match self.run.stage {
                Stage::Instance | Stage::Uncalled => {
                    let run = Run::new(self.builder, Stage::FirstState, self.next_place());
                    let first = self.apart(run, |this| {
                        this.first_value(binding.ty.as_ref(), &binding.value)
                    });
                    first.map(|first| {
                        Local::Mutable(first.ty, self.instance_variable(&binding.name, first).1)
                    })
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
        let value = self.nested(2, name.span, |this| {
            this.as_constant(|this| {
                let value = this.fixed_value(binding.ty.as_ref(), &binding.value)?;
                this.constant_bits((value, binding.value.span))
                    .map(|_| value)
            })
        });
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
