//! Keeps the work of checking within the [limits](crate::limits).

use std::rc::Rc;

use motes_syntax::ast::Name;
use motes_syntax::{Diagnostic, Span};

use super::Checker;
use super::items::{Item, Lazy};
use crate::limits::{MAX_CALL_DEPTH, MAX_INLINED_DEPTH, MAX_INLINED_SIZE, MAX_OPERATIONS};
use crate::report::{Reported, Result, past_limit};

/// What has been spent so far.
#[derive(Default)]
pub struct Spent {
    /// The expressions and statements that inlining has added.
    inlined: usize,
    /// How many expressions and blocks are open.
    depth: usize,
    /// The variables that branches have joined. Each is work, even if it folds to no operation.
    pub joins: usize,
    /// The queries of grids.
    pub queries: usize,
    /// The bytes of the data that has been read from files.
    pub data_bytes: usize,
    /// Whether a limit was passed. Nothing is checked after that.
    pub gave_up: bool,
}

/// How large a function is once its calls are inlined.
#[derive(Clone, Copy)]
pub struct Extent {
    /// Its expressions and statements.
    size: usize,
    /// Its longest chain of calls, itself included.
    height: usize,
}

impl<'a> Checker<'a> {
    /// Reports a passed limit, and stops all further work.
    pub(super) fn give_up(&mut self, diagnostic: Diagnostic) -> Reported {
        if !std::mem::replace(&mut self.spent.gave_up, true) {
            self.fail(diagnostic);
        }
        Reported
    }

    /// Runs `check` deeper by as many `levels`, if the limits allow.
    pub(super) fn nested<T>(
        &mut self,
        levels: usize,
        span: Span,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.within_limits(span)?;
        self.spent.depth += levels;
        let result = check(self);
        self.spent.depth -= levels;
        result
    }

    pub(super) fn within_limits(&mut self, span: Span) -> Result<()> {
        if self.spent.depth >= MAX_INLINED_DEPTH {
            let what = "levels of nesting, once calls are inlined";
            self.give_up(past_limit(MAX_INLINED_DEPTH, what, span));
        } else if self.builder.size().max(self.spent.joins) > MAX_OPERATIONS {
            self.give_up(past_limit(MAX_OPERATIONS, "operations in an effect", span));
        }
        if self.spent.gave_up || self.report.is_full() {
            Err(Reported)
        } else {
            Ok(())
        }
    }

    /// Counts what inlining a function will add, before any of it is done.
    pub(super) fn charge(&mut self, function: usize, call: &Name) -> Result<()> {
        self.spent.inlined = self.inlined_after(self.spent.inlined, function, call)?;
        Ok(())
    }

    /// Gives up if inlining all of `calls` would pass a limit.
    pub(super) fn foresee(&mut self, calls: impl IntoIterator<Item = &'a Name>) -> Result<()> {
        let mut inlined = self.spent.inlined;
        for call in calls {
            if let Some(Item::Function(function)) = self.items.function(call) {
                inlined = self
                    .inlined_after(inlined, function, call)
                    .unwrap_or(inlined);
            }
        }
        if self.spent.gave_up {
            Err(Reported)
        } else {
            Ok(())
        }
    }

    fn inlined_after(&mut self, before: usize, function: usize, call: &Name) -> Result<usize> {
        let after = before.saturating_add(self.extent(function, call, 0)?.size);
        if after > MAX_INLINED_SIZE {
            let what = "expressions, once calls are inlined";
            return Err(self.give_up(past_limit(MAX_INLINED_SIZE, what, call.span)));
        }
        Ok(after)
    }

    /// The extent of the function that `call` names, inside `depth` other calls.
    pub(super) fn extent(&mut self, function: usize, call: &Name, depth: usize) -> Result<Extent> {
        let extent = match self.items.functions[function].extent {
            Lazy::Known(extent) => extent?,
            Lazy::Open => {
                let error = Diagnostic::error(format!("`{}` calls itself", call.text), call.span);
                let error = error.note("functions are inlined, so there is no recursion");
                return Err(self.report.add(error));
            }
            Lazy::Unknown if depth == MAX_CALL_DEPTH => Extent { size: 0, height: 1 },
            Lazy::Unknown => {
                self.items.functions[function].extent = Lazy::Open;
                let extent = self.measure(function, depth);
                self.items.functions[function].extent = Lazy::Known(extent);
                extent?
            }
        };
        if depth + extent.height > MAX_CALL_DEPTH {
            return Err(self.give_up(past_limit(MAX_CALL_DEPTH, "calls inside calls", call.span)));
        }
        Ok(extent)
    }

    fn measure(&mut self, function: usize, depth: usize) -> Result<Extent> {
        let contents = Rc::clone(self.items.functions[function].contents());
        let (mut size, mut height) = (contents.size, 1);
        for call in &contents.calls {
            if let Some(Item::Function(callee)) = self.items.function(call) {
                let inner = self.extent(callee, call, depth + 1)?;
                size = size.saturating_add(inner.size);
                height = height.max(inner.height + 1);
            }
        }
        Ok(Extent { size, height })
    }
}
