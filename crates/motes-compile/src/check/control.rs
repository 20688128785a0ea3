//! Branches and early exits, as selects and masks.

use motes_ir::{Builder, Expr, ValueType};
use motes_syntax::ast;

use super::Checker;
use super::statement::Tail;
use super::value::{Operand, Val};
use super::variables::{Changes, Mark};
use crate::report::Result;

/// Whether each kind of jump has been taken, since the innermost branch began.
#[derive(Clone, Copy)]
pub struct Exits<'a> {
    pub continued: Expr<'a>,
    pub broke: Expr<'a>,
    pub returned: Expr<'a>,
    pub killed: Expr<'a>,
}

impl<'a> Exits<'a> {
    pub fn none(builder: &'a Builder) -> Self {
        let no = builder.of(false);
        Self {
            continued: no,
            broke: no,
            returned: no,
            killed: no,
        }
    }

    pub fn any(&self) -> Expr<'a> {
        self.continued | self.broke | self.returned | self.killed
    }

    pub fn zip(&self, other: &Self, f: impl Fn(Expr<'a>, Expr<'a>) -> Expr<'a>) -> Self {
        Self {
            continued: f(self.continued, other.continued),
            broke: f(self.broke, other.broke),
            returned: f(self.returned, other.returned),
            killed: f(self.killed, other.killed),
        }
    }
}

/// A branch that is being checked, and the state around it.
pub struct OpenBranch<'a> {
    condition: Expr<'a>,
    mark: Mark,
    reached: Expr<'a>,
    exits: Exits<'a>,
}

/// What one side of a choice did.
struct Side<'a> {
    changes: Changes<'a>,
    exits: Exits<'a>,
}

impl<'a> Checker<'a> {
    /// What is checked from here on happens only where `condition` holds.
    pub(super) fn begin_branch(&mut self, condition: Expr<'a>) -> OpenBranch<'a> {
        let run = &mut self.run;
        let open = OpenBranch {
            condition,
            mark: run.variables.begin_branch(),
            reached: run.reached,
            exits: run.exits,
        };
        run.reached = run.reached & condition;
        run.exits = Exits::none(self.builder);
        open
    }

    /// Ends a branch that has no other side.
    pub(super) fn end_branch(&mut self, open: OpenBranch<'a>) {
        let condition = open.condition;
        let yes = self.end_side(open);
        let no = Side {
            changes: Changes::new(),
            exits: Exits::none(self.builder),
        };
        self.join(condition, &yes, &no);
    }

    /// Runs `check` as a branch with no other side.
    pub(super) fn only_if<T>(
        &mut self,
        condition: Expr<'a>,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let open = self.begin_branch(condition);
        let result = check(self);
        self.end_branch(open);
        result
    }

    /// Runs `check` where no jump has been taken. A part of a statement may have taken one, as in
    /// `size = if hot { kill } else { 2 }`.
    pub(super) fn unless_exited<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let exited = self.run.exits.any();
        let open = (!exited.is_never()).then(|| self.begin_branch(!exited));
        let result = check(self);
        open.into_iter().for_each(|open| self.end_branch(open));
        result
    }

    fn end_side(&mut self, open: OpenBranch<'a>) -> Side<'a> {
        self.run.reached = open.reached;
        Side {
            changes: self.run.variables.end_branch(open.mark),
            exits: std::mem::replace(&mut self.run.exits, open.exits),
        }
    }

    fn join(&mut self, condition: Expr<'a>, yes: &Side<'a>, no: &Side<'a>) {
        self.spent.joins += yes.changes.len() + no.changes.len();
        self.run
            .variables
            .join(condition, &yes.changes, &no.changes);
        let taken = yes
            .exits
            .zip(&no.exits, |yes, no| condition.select(yes, no));
        self.run.exits = self.run.exits.zip(&taken, |before, now| before | now);
    }

    /// An `if`. Its value is `None` unless `tail` asks for one and some side ends with one.
    pub(super) fn choice(&mut self, choice: &'a ast::If, tail: Tail) -> Result<Option<Val<'a>>> {
        let checked = self.typed(&choice.condition, ValueType::Bool);
        let condition = checked.map_or(self.builder.of(true), |condition| condition.scalar());
        let value = self.unless_exited(|this| this.sides(condition, choice, tail));
        checked.and(value)
    }

    fn sides(
        &mut self,
        condition: Expr<'a>,
        choice: &'a ast::If,
        tail: Tail,
    ) -> Result<Option<Val<'a>>> {
        let mut side = |taken, block: Option<&'a ast::Block>| {
            let open = self.begin_branch(taken);
            let value = block.map_or(Ok(None), |block| self.block(block, tail));
            (self.end_side(open), value)
        };
        let (yes, yes_value) = side(condition, Some(&choice.then));
        let (no, no_value) = side(!condition, choice.otherwise.as_ref());
        self.join(condition, &yes, &no);
        self.join_values(condition, yes_value?, no_value?)
    }

    fn join_values(
        &self,
        condition: Expr<'a>,
        yes: Option<Operand<'a>>,
        no: Option<Operand<'a>>,
    ) -> Result<Option<Val<'a>>> {
        let (Some(yes), Some(no)) = (yes, no) else {
            return Ok(yes.or(no).map(|(value, _)| value));
        };
        let [a, b] = self.unify([yes, no], None)?;
        let mut value = Val::from_fn(a.ty, |k| condition.select(a.part(k), b.part(k)));
        value.dividend = yes
            .0
            .dividend
            .or(no.0.dividend)
            .filter(|_| value.ty == ValueType::Int);
        Ok(Some(value))
    }
}
