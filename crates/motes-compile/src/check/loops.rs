//! `for`: over a range, an emitter's particles, or those that a grid finds.

use motes_ir::{Expr, LoopId, ValueType};
use motes_syntax::Diagnostic;
use motes_syntax::ast::{self, ExprKind, Iterable};

use super::Checker;
use super::control::Exits;
use super::neighbours::Search;
use super::object::Object;
use super::run::{Local, OVERRUN, TURNS_LEFT};
use crate::report::Result;

/// What a loop takes its turns from.
#[derive(Clone, Copy)]
#[expect(
    clippy::large_enum_variant,
    reason = "few are made, and they are copied"
)]
enum Course<'a> {
    Range(Expr<'a>, Expr<'a>),
    Emitter(usize),
    Grid(Search<'a>),
}

/// One turn of an open loop.
struct Turn<'a> {
    id: LoopId,
    /// What sets its random draws apart.
    ordinal: Expr<'a>,
    counter: &'a ast::Name,
    local: Result<Local<'a>>,
    body: &'a ast::Block,
}

impl<'a> Checker<'a> {
    pub(super) fn for_loop(
        &mut self,
        counter: &'a ast::Name,
        over: &'a Iterable,
        body: &'a ast::Block,
    ) {
        let course = self.course(over);
        self.unless_exited(|this| match course {
            Ok(Course::Grid(search)) => this.visit(counter, &search, body),
            _ => this.count_through(counter, course, body),
        });
    }

    fn count_through(
        &mut self,
        counter: &'a ast::Name,
        course: Result<Course<'a>>,
        body: &'a ast::Block,
    ) {
        let (start, end) = match course {
            Ok(Course::Range(start, end)) => (start, end),
            Ok(Course::Emitter(emitter)) => (self.builder.of(0), self.living(emitter)),
            _ => (self.builder.of(0), self.builder.of(1)),
        };
        let enter = self.take_turn(self.run.reached & start.lt(end));
        let id = self.run.variables.begin_loop(enter);
        let index = self.builder.carry(id, start);
        let local = course.map(|course| match course {
            Course::Emitter(emitter) => self.particle_local(emitter, index, counter),
            _ => Local::Fixed(index.into(), counter.span),
        });
        let turn = Turn {
            id,
            ordinal: index - start,
            counter,
            local,
            body,
        };
        self.close_after(turn, (index, index + 1), |this, stays| {
            this.take_turn(stays & (index + 1).lt(end))
        });
    }

    fn visit(&mut self, counter: &'a ast::Name, search: &Search<'a>, body: &'a ast::Block) {
        let open = self.begin_search(search);
        let found = self.builder.found(open.id);
        let local = Ok(self.particle_local(search.grid.emitter, found, counter));
        let turn = Turn {
            id: open.id,
            ordinal: found,
            counter,
            local,
            body,
        };
        let unused = self.builder.carry(open.id, self.builder.of(0));
        self.close_after(turn, (unused, unused), |_, stays| stays);
        self.end_search(open);
    }

    fn particle_local(&mut self, emitter: usize, index: Expr<'a>, name: &ast::Name) -> Local<'a> {
        Local::Object(
            self.particle(emitter, index, self.builder.of(true)),
            name.span,
        )
    }

    /// Checks the body of an open loop, and closes it. `step` is a variable with its next value.
    /// Given where the body does not jump out, `again` says where there is another turn.
    fn close_after(
        &mut self,
        turn: Turn<'a>,
        step: (Expr<'a>, Expr<'a>),
        again: impl FnOnce(&mut Self, Expr<'a>) -> Expr<'a>,
    ) {
        let (outer_exits, outer_reached, outer_turns) =
            (self.run.exits, self.run.reached, self.run.turns);
        self.run.exits = Exits::none(self.builder);
        self.run.reached = self.builder.of(true);
        self.run.turns = (outer_turns + turn.ordinal + 1).hash();
        let declarations = self.run.frame().declarations();
        self.run.frame().declare(turn.counter, turn.local);
        self.run.frame().loops += 1;
        self.statements(turn.body);
        self.run.frame().loops -= 1;
        self.run.frame().forget_since(declarations);

        let exits = self.run.exits;
        let again = again(self, !(exits.broke | exits.returned | exits.killed));
        let flag = |taken| (self.builder.carry(turn.id, self.builder.of(false)), taken);
        let own = [step, flag(exits.returned), flag(exits.killed)];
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

    fn course(&mut self, over: &'a Iterable) -> Result<Course<'a>> {
        let query = match over {
            Iterable::Range(range) => {
                let [start, end] = [&range.start, &range.end]
                    .map(|end| self.operand(end).and_then(|end| self.whole(end)));
                return Ok(Course::Range(start?, end?));
            }
            Iterable::Query(query) => query,
        };
        if let ExprKind::MethodCall {
            receiver,
            method,
            arguments,
        } = &query.kind
            && matches!(&*method.text, "within" | "in_cell")
            && let Some(Object::Grid(grid)) = self.named_object(receiver)
        {
            let grid = self.grid_at(grid, method)?;
            return self
                .search(grid, method, arguments, query.span)
                .map(Course::Grid);
        }
        if let Some(Object::Emitter(emitter)) = self.named_subject(query) {
            return self
                .require_others(query.span)
                .map(|()| Course::Emitter(emitter));
        }
        let (value, span) = match self.as_object(query).transpose()? {
            Some(Object::Particle(_)) => {
                let error =
                    Diagnostic::error("this is one particle, so it needs no loop", query.span);
                let help = "name it with `let`, and ask whether it is `.valid`";
                return Err(self.fail(error.help(help)));
            }
            Some(object) => return Err(self.not_a_value(object, query.span)),
            None => self.operand(query)?,
        };
        let error = Diagnostic::error("a loop needs a range, such as `0..10`", span);
        Err(self.fail(match value.ty {
            ValueType::Int | ValueType::Float => error.fix("count from 0", span.before(), "0.."),
            _ => error,
        }))
    }
}
