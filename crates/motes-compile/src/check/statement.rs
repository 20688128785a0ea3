//! Blocks and statements.

use motes_syntax::ast::{self, BinaryOp, ExprKind, StatementKind};
use motes_syntax::{Diagnostic, Span};

use super::Checker;
use super::run::Stage;
use super::value::{Operand, with_article};
use crate::limits::MAX_SIGNALS;
use crate::report::{Reported, Result, past_limit};

/// What becomes of an expression that ends a block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tail {
    /// It is a statement like any other.
    Statement,
    /// It is the block's value.
    Value,
}

impl<'a> Checker<'a> {
    /// Checks a block that has no value.
    pub(super) fn statements(&mut self, block: &'a ast::Block) {
        self.block(block, Tail::Statement).ok();
    }

    /// Checks a block. It has no value if none is asked for, or if it always jumps away.
    pub(super) fn block(
        &mut self,
        block: &'a ast::Block,
        tail: Tail,
    ) -> Result<Option<Operand<'a>>> {
        self.nested(1, block.span, |this| {
            let declarations = this.run.frame().declarations();
            // What follows a jump is a branch that is taken where the jump was not.
            let mut rests = Vec::new();
            let mut value = Ok(None);
            for (index, statement) in block.statements.iter().enumerate() {
                let exited = this.run.exits.any();
                if !exited.is_never() {
                    rests.push(this.begin_branch(!exited));
                }
                match &statement.kind {
                    StatementKind::Expr(expr)
                        if tail == Tail::Value && index + 1 == block.statements.len() =>
                    {
                        value = this.tail(expr);
                    }
                    _ => drop(this.statement(statement)),
                }
            }
            this.warn_of_unread(declarations);
            this.run.frame().forget_since(declarations);
            for rest in rests.into_iter().rev() {
                this.within_limits(block.span.after())?;
                this.end_branch(rest);
            }

            let last = block.statements.last();
            if tail == Tail::Value && value?.is_none() && !always_jumps(block) {
                let end = last.map_or(block.span, |statement| statement.span);
                let error = Diagnostic::error("this block must end with a value", end);
                return Err(this.fail(error.help("end it with an expression, or with `return`")));
            }
            value
        })
    }

    fn tail(&mut self, expr: &'a ast::Expr) -> Result<Option<Operand<'a>>> {
        match &expr.kind {
            ExprKind::If(choice) => Ok(self
                .nested(1, expr.span, |this| {
                    this.choice_of_values(choice, expr.span)
                })?
                .map(|value| (value, expr.span))),
            _ => self.operand(expr).map(Some),
        }
    }

    fn statement(&mut self, statement: &'a ast::Statement) -> Result<()> {
        let (span, yes) = (statement.span, self.builder.of(true));
        match &statement.kind {
            StatementKind::Let(binding) => self.declare_fixed(binding),
            StatementKind::Var(binding) => self.declare_mutable(binding),
            StatementKind::PrivateVar(binding) => self.declare_private_var(binding),
            StatementKind::Attr {
                private: true,
                binding,
                ..
            } => self.declare_private_attr(binding),
            StatementKind::Attr { binding, .. } => self.use_shared_attr(binding),
            StatementKind::Assign {
                target,
                op,
                op_span,
                value,
            } => self.assign(target, op.map(|op| (op, *op_span)), value)?,
            StatementKind::For {
                variable,
                over,
                body,
            } => self.for_loop(variable, over, body),
            StatementKind::Break | StatementKind::Continue if self.run.frame().loops == 0 => {
                return Err(self.error(format!("`{}` is outside any loop", self.text(span)), span));
            }
            StatementKind::Break => self.run.exits.broke = yes,
            StatementKind::Continue => self.run.exits.continued = yes,
            StatementKind::Return(value) => self.leave(value.as_ref(), span)?,
            StatementKind::Kill => {
                self.require_living("kill", span)?;
                self.run.exits.killed = self.can_die();
            }
            StatementKind::Signal(name) => self.signal(name, span)?,
            StatementKind::Expr(expr) => self.nested(1, span, |this| this.expr_statement(expr))?,
            StatementKind::Error => return Err(Reported),
        }
        Ok(())
    }

    fn expr_statement(&mut self, expr: &'a ast::Expr) -> Result<()> {
        let is_wasted = match &expr.kind {
            ExprKind::If(choice) => self.choice(choice, Tail::Statement).map(|_| false)?,
            ExprKind::Call {
                function,
                arguments,
            } => {
                // The user's own function may be called for what else it does.
                self.call(function, arguments, expr.span)?.is_some()
                    && !self.items.is_users_function(function)
            }
            _ => self.expr(expr).map(|_| true)?,
        };
        if is_wasted {
            let warning = Diagnostic::warning("this value is not used", expr.span);
            self.fail(match expr.kind {
                ExprKind::Binary {
                    op: BinaryOp::Eq,
                    op_span,
                    ..
                } => warning.fix("to assign, write `=`", op_span, "="),
                ExprKind::Unary { .. } => warning.help(
                    "an operator that continues a statement goes at the end of the line before",
                ),
                _ if self.run.frames.len() > 1 => warning.help(
                    "assign it; a function that gives a value says so, as in `fn f() -> float`",
                ),
                _ => warning.help("assign it to something, as in `position = …`"),
            });
        }
        Ok(())
    }

    fn leave(&mut self, value: Option<&'a ast::Expr>, span: Span) -> Result<()> {
        match (self.run.frame().result.transpose()?, value) {
            (Some((ty, variable)), Some(value)) => {
                let value = self.typed(value, ty)?;
                self.unless_exited(|this| this.run.write(variable, value));
            }
            (Some((ty, _)), None) => {
                return Err(self.error(
                    format!("`return` must give {} here", with_article(ty)),
                    span,
                ));
            }
            (None, Some(value)) => {
                let error = Diagnostic::error("nothing takes this value", value.span);
                return Err(self.fail(
                    error.help("a function that gives a value says so, as in `fn f() -> float`"),
                ));
            }
            (None, None) => {}
        }
        self.unless_exited(|this| this.run.exits.returned = this.builder.of(true));
        Ok(())
    }

    fn require_living(&self, keyword: &str, span: Span) -> Result<()> {
        match self.run.stage {
            Stage::Spawn | Stage::Update | Stage::Pass | Stage::Uncalled => Ok(()),
            stage => {
                let error =
                    Diagnostic::error(format!("cannot `{keyword}` in {}", stage.describe()), span);
                Err(self
                    .fail(error.help("only an emitter's `spawn`, `update` and `stage` blocks can")))
            }
        }
    }

    fn signal(&mut self, name: &'a ast::Name, span: Span) -> Result<()> {
        self.require_living("signal", span)?;
        if matches!(&*name.text, "birth" | "death") {
            let error = Diagnostic::error(
                format!("`{}` is raised by the engine", name.text),
                name.span,
            );
            return Err(self.fail(error.help("give the signal another name")));
        }
        let known = self
            .run
            .signals
            .iter()
            .find(|signal| signal.0 == name.text)
            .map(|signal| signal.1);
        if known.is_none() && self.run.signals.len() == MAX_SIGNALS {
            return Err(self.give_up(past_limit(MAX_SIGNALS, "signals in a block", name.span)));
        }
        let run = &mut self.run;
        let flag = known.unwrap_or_else(|| {
            let flag = run.variables.add_lasting(&[self.builder.of(false)]);
            run.signals.push((&name.text, flag));
            flag
        });
        run.variables.set(flag, self.builder.of(true));
        Ok(())
    }
}

/// Whether no path reaches the end of `block`. Text with a syntax error gets the benefit of the doubt.
fn always_jumps(block: &ast::Block) -> bool {
    block
        .statements
        .iter()
        .any(|statement| match &statement.kind {
            StatementKind::Return(_)
            | StatementKind::Kill
            | StatementKind::Break
            | StatementKind::Continue
            | StatementKind::Error => true,
            StatementKind::Expr(ast::Expr {
                kind: ExprKind::If(choice),
                ..
            }) => always_jumps(&choice.then) && choice.otherwise.as_ref().is_some_and(always_jumps),
            _ => false,
        })
}
