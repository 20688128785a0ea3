//! Branches, loops and early exits, as selects and masks.

use motes_ir::{Builder, Expr, ValueType};
use motes_syntax::Diagnostic;
use motes_syntax::ast::{self, Iterable};

use super::Checker;
use super::run::{Local, OVERRUN, TURNS_LEFT};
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

    pub(super) fn for_loop(
        &mut self,
        counter: &'a ast::Name,
        over: &'a Iterable,
        body: &'a ast::Block,
    ) {
        let range = self.range(over);
        self.unless_exited(|this| this.repeat(counter, range, body));
    }

    fn repeat(
        &mut self,
        counter: &'a ast::Name,
        range: Result<(Expr<'a>, Expr<'a>)>,
        body: &'a ast::Block,
    ) {
        let (start, end) = range.unwrap_or((self.builder.of(0), self.builder.of(1)));
        let enter = self.take_turn(self.run.reached & start.lt(end));
        let id = self.run.variables.begin_loop(enter);
        let index = self.builder.carry(id, start);

        let (outer_exits, outer_reached, outer_turns) =
            (self.run.exits, self.run.reached, self.run.turns);
        self.run.exits = Exits::none(self.builder);
        self.run.reached = self.builder.of(true);
        self.run.turns = (outer_turns + (index - start) + 1).hash();
        let declarations = self.run.frame().declarations();
        self.run.frame().declare(
            counter,
            range.map(|_| Local::Fixed(index.into(), counter.span)),
        );
        self.run.frame().loops += 1;
        self.statements(body);
        self.run.frame().loops -= 1;
        self.run.frame().forget_since(declarations);

        let exits = self.run.exits;
        let again =
            self.take_turn(!(exits.broke | exits.returned | exits.killed) & (index + 1).lt(end));
        let flag = |taken| (self.builder.carry(id, self.builder.of(false)), taken);
        let own = [(index, index + 1), flag(exits.returned), flag(exits.killed)];
        let [_, returned, killed] = self.run.variables.end_loop(again, own);

        (self.run.reached, self.run.turns) = (outer_reached, outer_turns);
        self.run.exits = Exits {
            returned: outer_exits.returned | returned,
            killed: outer_exits.killed | killed,
            ..outer_exits
        };
    }

    /// Spends a turn where one is `wanted` and left, and gives where that is.
    fn take_turn(&mut self, wanted: Expr<'a>) -> Expr<'a> {
        let variables = &mut self.run.variables;
        let (left, overrun) = (variables.get(TURNS_LEFT), variables.get(OVERRUN));
        let taken = wanted & left.gt(0);
        variables.set(OVERRUN, overrun | (wanted & !left.gt(0)));
        variables.set(TURNS_LEFT, taken.select(left - 1, left));
        taken
    }

    fn range(&mut self, over: &'a Iterable) -> Result<(Expr<'a>, Expr<'a>)> {
        match over {
            Iterable::Range(range) => {
                let [start, end] = [&range.start, &range.end]
                    .map(|end| self.operand(end).and_then(|end| self.whole(end)));
                Ok((start?, end?))
            }
            Iterable::Query(query) => {
                let (value, span) = self.operand(query)?;
                let error = Diagnostic::error("a loop needs a range, such as `0..10`", span);
                Err(self.fail(match value.ty {
                    ValueType::Int | ValueType::Float => {
                        error.fix("count from 0", span.before(), "0..")
                    }
                    _ => error,
                }))
            }
        }
    }
}
