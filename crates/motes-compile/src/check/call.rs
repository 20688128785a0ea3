//! Calls, and the inlining of functions.

use std::rc::Rc;

use motes_ir::{Input, ValueType};
use motes_syntax::ast::{self, Argument, Name};
use motes_syntax::{Diagnostic, Span};

use super::Checker;
use super::arguments::Given;
use super::builtins;
use super::control::Exits;
use super::declaration::is_whole_literal;
use super::items::{Item, Lazy};
use super::run::{Frame, Local, Run, Stage};
use super::statement::Tail;
use super::value::Val;
use crate::attributes::Attributes;
use crate::calls::Contents;
use crate::limits::{MAX_CALL_DEPTH, MAX_INLINED_SIZE};
use crate::report::{Reported, Result, duplicate, past_limit, unsupported};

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
                let given = self.arguments_with(
                    name,
                    &names,
                    |k| inputs[k].default.is_none(),
                    arguments,
                    span,
                )?;
                self.inline(index, Some(name), Some(&given))
            }
            Some(_) => Err(Reported),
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
        self.items.functions[index].is_called = true;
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
            let value = self.input(input, index, given);
            outcome = outcome.and(value.map(drop));
            if let Some(&Ok(Local::Fixed(_, first))) =
                self.run.frame().locals.get(&*input.name.text)
            {
                self.fail(duplicate(&input.name.text, input.name.span, first));
            }
            self.run.frame().declare(
                &input.name,
                value.map(|value| Local::Fixed(value, input.name.span)),
            );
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
        self.run.frames.extend(frame);
        value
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

    /// Counts what inlining a function will add, before any of it is done.
    fn charge(&mut self, index: usize, call: &Name) -> Result<()> {
        self.inlined = self
            .inlined
            .saturating_add(self.inlined_size(index, call, 1)?);
        if self.inlined > MAX_INLINED_SIZE {
            return Err(self.give_up(past_limit(
                MAX_INLINED_SIZE,
                "expressions, once calls are inlined",
                call.span,
            )));
        }
        Ok(())
    }

    fn inlined_size(&mut self, index: usize, call: &Name, depth: usize) -> Result<usize> {
        match self.items.functions[index].size {
            Lazy::Known(size) => return size,
            Lazy::Open => {
                let error = Diagnostic::error(format!("`{}` calls itself", call.text), call.span);
                return Err(self
                    .report
                    .add(error.note("functions are inlined, so there is no recursion")));
            }
            Lazy::Unknown if depth > MAX_CALL_DEPTH => {
                return Err(self.give_up(past_limit(
                    MAX_CALL_DEPTH,
                    "calls inside calls",
                    call.span,
                )));
            }
            Lazy::Unknown => self.items.functions[index].size = Lazy::Open,
        }
        let contents = Rc::clone(&self.items.functions[index].contents);
        let size = contents.calls.iter().try_fold(contents.size, |size, call| {
            match self.items.function(call) {
                Some(Item::Function(callee)) => {
                    Ok(size.saturating_add(self.inlined_size(callee, call, depth + 1)?))
                }
                _ => Ok(size),
            }
        });
        self.items.functions[index].size = Lazy::Known(size);
        size
    }

    /// The shared attributes that `contents` and all that it calls declare.
    pub(super) fn declared_attributes(&self, contents: &Contents<'a>) -> Vec<&'a ast::Binding> {
        let mut bindings = contents.attributes.clone();
        let mut pending: Vec<_> = contents.calls.iter().rev().copied().collect();
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(call) = pending.pop() {
            if let Some(Item::Function(index)) = self.items.function(call)
                && seen.insert(index)
            {
                let contents = &self.items.functions[index].contents;
                bindings.extend(&contents.attributes);
                pending.extend(contents.calls.iter().rev());
            }
        }
        bindings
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
            let (name, contents) = (&function.tree.name, Rc::clone(&function.contents));
            if self.gave_up || self.inlined_size(index, name, 1).is_err() {
                continue;
            }
            self.attributes.truncate(emitter);
            self.attributes.push(Attributes::builtin(self.builder));
            self.declare_attributes(emitter, &contents, 0);
            let run = Run {
                emitter: Some(emitter),
                source: Some(Err(Reported)),
                ..Run::new(self.builder, Stage::Uncalled, 0)
            };
            self.apart(run, |this| this.inline(index, None, None).ok());
        }
    }

    fn unknown_function(&mut self, name: &'a Name) -> Reported {
        let (text, span) = (&*name.text, name.span);
        if !self.should_know(name) {
            return Reported;
        }
        self.fail(match text {
            "sweep" => unsupported("`sweep` is", span),
            "sample" | "on_mesh" => unsupported("data parameters are", span),
            "lerp" => Diagnostic::error("unknown function `lerp`", span).fix(
                "it is called `mix`",
                span,
                "mix",
            ),
            _ => {
                let mut known: Vec<_> = self
                    .items
                    .function_names(span.file)
                    .chain(builtins::names())
                    .collect();
                known.sort_unstable();
                Diagnostic::error(format!("unknown function `{text}`"), span)
                    .label("not found here")
                    .suggest(text, span, known)
            }
        })
    }
}
