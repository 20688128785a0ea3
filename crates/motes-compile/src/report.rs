//! Collects errors and warnings.

use std::cell::{Cell, RefCell};

use motes_syntax::ast::Name;
use motes_syntax::{Diagnostic, MAX_DIAGNOSTICS, Severity, Span};

/// Proof that an error has been reported, so that what depends on it can fail in silence.
#[derive(Clone, Copy, Debug)]
pub struct Reported;

pub type Result<T, E = Reported> = std::result::Result<T, E>;

#[derive(Default)]
pub struct Report {
    diagnostics: RefCell<Vec<Diagnostic>>,
    errors: Cell<usize>,
}

impl Report {
    /// Adds a diagnostic, unless another inlining of the same text has raised it already.
    pub fn add(&self, diagnostic: Diagnostic) -> Reported {
        let has_room = self.has_room_for(diagnostic.severity);
        let mut all = self.diagnostics.borrow_mut();
        let is_same = |d: &Diagnostic| d.span == diagnostic.span && d.message == diagnostic.message;
        let known = all.iter().position(is_same);
        // What was only doubted in one place may be certain in another.
        let is_new = known.is_none_or(|k| diagnostic.is_error() && !all[k].is_error());
        if has_room && is_new {
            if let Some(doubt) = known {
                drop(all.remove(doubt));
            }
            self.errors
                .set(self.errors.get() + usize::from(diagnostic.is_error()));
            all.push(diagnostic);
        }
        Reported
    }

    fn has_room_for(&self, severity: Severity) -> bool {
        match severity {
            Severity::Error => !self.is_full(),
            Severity::Warning => {
                self.diagnostics.borrow().len() - self.errors.get() < MAX_DIAGNOSTICS
            }
        }
    }

    /// Whether a message about `span` would be news, and so worth the search for a suggestion.
    pub fn would_add(&self, severity: Severity, span: Span) -> bool {
        let is_there = |d: &Diagnostic| d.span == span && (d.is_error() || d.severity == severity);
        self.has_room_for(severity) && !self.diagnostics.borrow().iter().any(is_there)
    }

    /// Whether further errors would be dropped, so that nobody need work out their hints.
    pub fn is_full(&self) -> bool {
        self.errors.get() > MAX_DIAGNOSTICS
    }

    /// Whether any error points into `span`.
    pub fn has_error_in(&self, span: Span) -> bool {
        let is_inside =
            |at: Span| at.file == span.file && (span.start..=span.end).contains(&at.start);
        let points_in =
            |d: &Diagnostic| is_inside(d.span) || d.secondary.iter().any(|&(at, _)| is_inside(at));
        let all = self.diagnostics.borrow();
        all.iter().any(|d| d.is_error() && points_in(d))
    }

    /// Fails if there has been an error.
    pub fn check(&self) -> Result<()> {
        if self.errors.get() == 0 {
            Ok(())
        } else {
            Err(Reported)
        }
    }

    pub fn finish(self) -> Vec<Diagnostic> {
        let mut all = self.diagnostics.into_inner();
        all.sort_by_key(|diagnostic| (diagnostic.span.file, diagnostic.span.start));
        if let Some(last) = all.iter_mut().filter(|d| d.is_error()).nth(MAX_DIAGNOSTICS) {
            let message = format!("stopping at the limit of {MAX_DIAGNOSTICS} errors");
            *last = Diagnostic::error(message, last.span);
        }
        all
    }
}

/// The error for passing a limit. `what` is a plural, as in "emitters in an effect".
pub fn past_limit(most: usize, what: &str, span: Span) -> Diagnostic {
    Diagnostic::error(format!("this passes the limit of {most} {what}"), span)
}

/// "`a`, `b` or `c`"
pub fn one_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// The error for a `what` called `name` that is not among `known`, which are few enough to list.
pub fn unknown<'a>(
    what: &str,
    name: &str,
    span: Span,
    known: impl IntoIterator<Item = &'a str, IntoIter: Clone>,
) -> Diagnostic {
    let known = known.into_iter();
    let error = Diagnostic::error(format!("unknown {what} `{name}`"), span);
    match known.clone().next() {
        Some(_) => error
            .note(format!("expected {}", one_of(known.clone())))
            .suggest(name, span, known),
        None => error.note("there are none"),
    }
}

/// The error for a method with no parentheses.
pub fn uncalled_method(method: &Name) -> Diagnostic {
    let text = &method.text;
    let message = format!("`{text}` is a method: call it, as in `.{text}(…)`");
    Diagnostic::error(message, method.span)
}

/// The error for a member with parentheses, in the call at `span`.
pub fn called_member(member: &Name, span: Span) -> Diagnostic {
    let error = Diagnostic::error(format!("`{}` is not a method", member.text), member.span);
    error.fix(
        "leave the parentheses out",
        member.span.after().to(span.after()),
        "",
    )
}

/// The error for a second definition of `name`.
pub fn duplicate(name: &str, span: Span, first: Span) -> Diagnostic {
    Diagnostic::error(format!("`{name}` is given twice"), span).secondary(first, "first given here")
}
