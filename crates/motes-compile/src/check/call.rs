//! Calls, and the inlining of functions.

use std::rc::Rc;

use motes_ir::{Input, ValueType};
use motes_syntax::ast::{self, Argument, Name};
use motes_syntax::{Diagnostic, Span};

use super::Checker;
use super::arguments::Given;
use super::control::Exits;
use super::data::DataRef;
use super::declaration::is_whole_literal;
use super::items::Item;
use super::object::{Kind, Object};
use super::run::{Frame, Local, Run, Stage};
use super::statement::Tail;
use super::value::Val;
use crate::files::Files;
use crate::report::{Reported, Result, duplicate};

/// The kind of object that an input takes, if it takes one.
fn taken_object(input: &ast::Input) -> Option<Kind> {
    Kind::of(input.ty.as_ref()?)
}

impl<'a> Checker<'a> {
    /// A call, and its value if it gives one.
    pub(super) fn call(
        &mut self,
        name: &'a Name,
        arguments: &'a [Argument],
        span: Span,
    ) -> Result<Option<Val<'a>>> {
        match self.items.function(name) {
            Some(Item::Function(index)) => {
                let inputs = &self.items.functions[index].tree.inputs;
                let names: Vec<_> = inputs.iter().map(|input| &*input.name.text).collect();
                let kinds: Vec<_> = inputs.iter().map(taken_object).collect();
                self.items.functions[index].is_called = true;
                let given = self.arguments_with(
                    name,
                    &names,
                    |k| inputs[k].default.is_none() || kinds[k].is_some(),
                    &kinds,
                    arguments,
                    span,
                );
                let given = given.inspect_err(|_| self.skipped_in.extend(self.run.emitter))?;
                self.unless_exited(|this| this.inline(index, Some(name), Some(&given)))
            }
            Some(item) => Err(self.unusable(item, name)),
            None => self
                .builtin(name, arguments, span)
                .unwrap_or_else(|| Err(self.unknown_function(name))),
        }
    }

    /// Runs a function's body in place. With no arguments given, it takes unknown ones.
    fn inline(
        &mut self,
        index: usize,
        call: Option<&'a Name>,
        given: Option<&Given<'a>>,
    ) -> Result<Option<Val<'a>>> {
        let function = self.items.functions[index].tree;
        if self.run.frames.len() == 1 {
            self.charge(index, call.unwrap_or(&function.name))?;
        }
        let place = self.next_place();
        let outer = std::mem::replace(&mut self.run.exits, Exits::none(self.builder));
        self.run.frames.push(Frame::new(call, place));

        let bound = self.bind_inputs(function, given);
        let value = self.function_body(function);

        self.run.frames.pop();
        self.run.exits = Exits {
            killed: outer.killed | self.run.exits.killed,
            ..outer
        };
        bound.and(value)
    }

    fn bind_inputs(
        &mut self,
        function: &'a ast::Function,
        given: Option<&Given<'a>>,
    ) -> Result<()> {
        let mut outcome = Ok(());
        for (index, input) in function.inputs.iter().enumerate() {
            let span = input.name.span;
            let local = match (taken_object(input), &input.default, &input.ty) {
                (Some(_), Some(default), Some(ty)) => Err(self.error(
                    format!(
                        "an argument of type `{}` has no default",
                        self.text(ty.span)
                    ),
                    default.span,
                )),
                (Some(kind), ..) => match (given, kind) {
                    (Some(given), _) => Ok(given.object(index)),
                    (None, Kind::Data(ty)) => Ok(Object::Data(DataRef { ty, param: None })),
                    // What it has depends on the caller, and there is none.
                    (None, _) => Err(Reported),
                }
                .map(|object| Local::Object(object, span)),
                _ => (self.input(input, index, given)).map(|value| Local::Fixed(value, span)),
            };
            outcome = outcome.and(local.map(drop));
            if let Some(&Ok(Local::Fixed(_, first) | Local::Object(_, first))) =
                self.run.frame().locals.get(&*input.name.text)
            {
                self.fail(duplicate(&input.name.text, span, first));
            }
            self.run.frame().declare(&input.name, local);
        }
        outcome
    }

    fn input(
        &mut self,
        input: &'a ast::Input,
        index: usize,
        given: Option<&Given<'a>>,
    ) -> Result<Val<'a>> {
        let operand = given.and_then(|given| given.find(index));
        let ty = match (&input.ty, &input.default) {
            (_, Some(default)) if operand.is_none() => {
                return self.first_value(input.ty.as_ref(), default);
            }
            (Some(ty), _) => self.written_type(ty)?,
            (None, Some(default)) if is_whole_literal(default) => ValueType::Float,
            (None, Some(default)) => self.type_of(default)?,
            (None, None) => return Err(Reported),
        };
        let Some(operand) = operand else {
            return Ok(Val::from_fn(ty, |k| {
                self.builder.input(ty.into(), Input::Field(4 * index + k))
            }));
        };
        // The mistake would be in the caller's text, so it is reported from there.
        let frame = self.run.frames.pop();
        let value = self.convert(operand, ty);
        self.doubt_argument(input, operand.1);
        self.run.frames.extend(frame);
        value
    }

    /// Warns of `gravity(9.81)` and `in_cone(angle: 30)`, going by the standard module's default.
    fn doubt_argument(&self, input: &ast::Input, span: Span) {
        let Some(default) = input
            .default
            .as_ref()
            .filter(|x| Files::is_standard(x.span.file))
        else {
            return;
        };
        let (name, default, text) = (&input.name.text, self.text(default.span), self.text(span));
        match text.parse::<f32>() {
            Ok(x) if x != 0.0 && default.starts_with("UP") => {
                let message = format!(
                    "`{name}` is a direction, and this makes it `vec3({text}, {text}, {text})`"
                );
                self.fail(
                    Diagnostic::warning(message, span).note(format!("its default is `{default}`")),
                );
            }
            Ok(x) if x.abs() > 6.5 && default.ends_with("deg") => {
                let message = format!("`{name}` is in radians, and this is more than a full turn");
                self.fail(Diagnostic::warning(message, span).fix(
                    "for degrees, say so",
                    span.after(),
                    "deg",
                ));
            }
            _ => {}
        }
    }

    /// The type of an expression that is not to run.
    fn type_of(&mut self, expr: &'a ast::Expr) -> Result<ValueType> {
        self.only_if(self.builder.of(false), |this| this.expr(expr))
            .map(|value| value.ty)
    }

    fn function_body(&mut self, function: &'a ast::Function) -> Result<Option<Val<'a>>> {
        let Some(returns) = &function.returns else {
            self.statements(&function.body);
            return Ok(None);
        };
        let result = self.written_type(returns).map(|ty| {
            let zero = Val::from_fn(ty, |_| self.builder.constant(ty.into(), 0));
            (ty, self.run.variables.add_local(zero.parts()))
        });
        self.run.frame().result = Some(result);
        let tail = self.block(&function.body, Tail::Value)?;
        let (ty, variable) = result?;
        let (early, returned) = (self.run.read(ty, variable), self.run.exits.returned);
        let Some(tail) = tail else {
            return Ok(Some(early));
        };
        let tail = self.convert(tail, ty)?;
        Ok(Some(Val::from_fn(ty, |k| {
            returned.select(early.part(k), tail.part(k))
        })))
    }

    /// Checks the effect's functions that no block has inlined, for a particle of no emitter.
    pub(super) fn uncalled_functions(&mut self) {
        let emitter = self.attributes.len();
        for index in (0..self.items.functions.len()).rev() {
            let function = &self.items.functions[index];
            if function.is_called || function.tree.name.span.file != self.files.main().id {
                continue;
            }
            // Its size bounds the search for its attributes, so it is counted first.
            let (name, contents) = (&function.tree.name, Rc::clone(function.contents()));
            if self.extent(index, name, 0).is_err() || self.foresee([name]).is_err() {
                continue;
            }
            self.attributes.truncate(emitter);
            self.declare_attributes(&contents, 0);
            let run = Run {
                emitter: Some(emitter),
                source: Some(Err(Reported)),
                ..Run::new(self.builder, Stage::Uncalled, 0)
            };
            self.apart(run, |this| this.inline(index, None, None).ok());
        }
    }
}
