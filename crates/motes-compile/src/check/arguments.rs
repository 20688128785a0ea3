//! Matches a call's arguments to what the callee takes.

use motes_ir::Expr;
use motes_syntax::ast::{self, Argument, Name};
use motes_syntax::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use super::Checker;
use super::data::DataRef;
use super::object::{Kind, Object};
use super::settings::misplaced;
use super::value::Operand;
use crate::report::{Reported, Result, duplicate, one_of, unknown};

/// The values of a call's arguments, in the callee's order.
pub struct Given<'a> {
    values: Vec<Option<Operand<'a>>>,
    objects: Vec<Option<Object>>,
    call: Span,
}

impl<'a> Given<'a> {
    pub fn find(&self, index: usize) -> Option<Operand<'a>> {
        self.values[index]
    }

    /// An argument that the callee takes as an object.
    pub fn object(&self, index: usize) -> Object {
        self.objects[index].expect("an object is always required")
    }

    /// One that it takes as data.
    pub fn data(&self, index: usize) -> DataRef {
        match self.object(index) {
            Object::Data(data) => data,
            _ => unreachable!("its kind has been checked"),
        }
    }

    /// An argument that is required, and so is there.
    pub fn get(&self, index: usize) -> Operand<'a> {
        self.values[index].expect("required arguments have been checked")
    }

    /// The first `N` arguments, all required.
    pub fn first<const N: usize>(&self) -> [Operand<'a>; N] {
        std::array::from_fn(|index| self.get(index))
    }

    pub fn optional(&self, index: usize, default: Expr<'a>) -> Operand<'a> {
        self.values[index].unwrap_or((default.into(), self.call))
    }
}

impl<'a> Checker<'a> {
    /// Evaluates arguments from left to right, for a callee that requires the first few of `names`.
    pub(super) fn arguments(
        &mut self,
        callee: &Name,
        names: &[&str],
        required: usize,
        arguments: impl IntoIterator<Item = &'a Argument>,
        call: Span,
    ) -> Result<Given<'a>> {
        self.arguments_with(
            callee,
            names,
            |index| index < required,
            &[],
            arguments,
            call,
        )
    }

    /// `kinds` says which of the first arguments are objects.
    pub(super) fn arguments_with(
        &mut self,
        callee: &Name,
        names: &[&str],
        is_required: impl Fn(usize) -> bool,
        kinds: &[Option<Kind>],
        arguments: impl IntoIterator<Item = &'a Argument>,
        call: Span,
    ) -> Result<Given<'a>> {
        let (mut values, mut objects) = (vec![None; names.len()], vec![None; names.len()]);
        let mut outcome = Ok(());
        for (index, expr) in self.match_arguments(callee, names, arguments, &mut outcome) {
            let given = match kinds.get(index).copied().flatten() {
                Some(kind) => self
                    .object_of_kind(expr, kind)
                    .map(|it| objects[index] = Some(it)),
                None => self.operand(expr).map(|it| values[index] = Some(it)),
            };
            outcome = outcome.and(given);
        }
        outcome?;
        let missing: Vec<_> = (0..names.len())
            .filter(|&k| is_required(k) && values[k].is_none() && objects[k].is_none())
            .map(|k| format!("`{}`", names[k]))
            .collect();
        if !missing.is_empty() {
            let error = Diagnostic::error(
                format!("`{}` needs {}", callee.text, missing.join(", ")),
                call,
            );
            return Err(self.fail(error.note(signature(callee, names))));
        }
        Ok(Given {
            values,
            objects,
            call,
        })
    }

    /// Each argument that fits, with its place among `names`. Any that does not spoils `outcome`.
    fn match_arguments(
        &self,
        callee: &Name,
        names: &[&str],
        arguments: impl IntoIterator<Item = &'a Argument>,
        outcome: &mut Result<()>,
    ) -> Vec<(usize, &'a ast::Expr)> {
        let mut places = None;
        let mut taken = vec![None; names.len()];
        let mut matched = Vec::new();
        for (position, argument) in arguments.into_iter().enumerate() {
            let index = match &argument.label {
                Some(label) => {
                    let places =
                        places.get_or_insert_with(|| names.iter().copied().zip(0..).collect());
                    self.labelled(label, names, places)
                }
                None if places.is_some() => Err(self.error(
                    "an argument with no name follows one with a name",
                    argument.span,
                )),
                None if position >= names.len() => {
                    let error = Diagnostic::error(
                        format!("too many arguments for `{}`", callee.text),
                        argument.span,
                    );
                    *outcome = Err(self.fail(error.note(signature(callee, names))));
                    break;
                }
                None => Ok(position),
            };
            let first = index.map(|index| (index, taken[index].replace(argument.span)));
            match first {
                Ok((index, None)) => matched.push((index, &argument.value)),
                Ok((index, Some(first))) => {
                    *outcome = Err(self.fail(duplicate(names[index], argument.span, first)))
                }
                Err(reported) => *outcome = Err(reported),
            }
        }
        matched
    }

    fn labelled(
        &self,
        label: &ast::Expr,
        names: &[&str],
        places: &FxHashMap<&str, usize>,
    ) -> Result<usize> {
        match label.as_name() {
            _ if self.report.is_full() => Err(Reported),
            Some(name) => places.get(name).copied().ok_or_else(|| {
                self.fail(misplaced(
                    unknown("argument", name, label.span, names.iter().copied()),
                    name,
                ))
            }),
            None => {
                let error = Diagnostic::error("expected the name of an argument", label.span);
                Err(self.fail(error.note(format!("expected {}", one_of(names.iter().copied())))))
            }
        }
    }
}

fn signature(callee: &Name, names: &[&str]) -> String {
    format!("it is called as `{}({})`", callee.text, names.join(", "))
}
