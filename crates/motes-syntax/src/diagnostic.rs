//! Errors and warnings, as data.

use crate::Span;

/// How bad a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// The effect cannot run.
    Error,
    /// The effect runs, but probably not as its author meant.
    Warning,
}

/// A message about a place in a file.
///
/// Its texts start in lower case, have no full stop, and put code in backticks.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[must_use]
pub struct Diagnostic {
    /// How bad it is.
    pub severity: Severity,
    /// What is wrong, in one line that stands by itself.
    pub message: String,
    /// Where it is wrong.
    pub span: Span,
    /// A few words to show under `span`.
    pub label: Option<String>,
    /// Other places that matter, in any file, each with its label.
    pub secondary: Vec<(Span, String)>,
    /// Facts that explain it.
    pub notes: Vec<String>,
    /// Advice.
    pub helps: Vec<String>,
    /// Edits, any one of which would mend it.
    pub fixes: Vec<Fix>,
}

/// A suggested edit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Fix {
    /// What the edit does.
    pub message: String,
    /// The text to replace; empty to insert.
    pub span: Span,
    /// The new text; empty to remove.
    pub replacement: String,
}

impl Diagnostic {
    /// An error at `span`.
    pub fn error(message: impl Into<String>, span: Span) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            span,
            label: None,
            secondary: Vec::new(),
            notes: Vec::new(),
            helps: Vec::new(),
            fixes: Vec::new(),
        }
    }

    /// A warning at `span`.
    pub fn warning(message: impl Into<String>, span: Span) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(message, span)
        }
    }

    /// Sets the words under the main span.
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.label = Some(label.into());
        self
    }

    /// Points at another place.
    pub fn secondary(mut self, span: Span, label: impl Into<String>) -> Self {
        self.secondary.push((span, label.into()));
        self
    }

    /// Adds a fact that explains it.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Adds advice.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.helps.push(help.into());
        self
    }

    /// Suggests `replacement` for the text at `span`. It is shown as `help: message`, followed by
    /// the line as it would then read.
    pub fn fix(
        mut self,
        message: impl Into<String>,
        span: Span,
        replacement: impl Into<String>,
    ) -> Self {
        self.fixes.push(Fix {
            message: message.into(),
            span,
            replacement: replacement.into(),
        });
        self
    }

    /// Suggests the candidate that `name`, written at `span`, is a likely slip for, if there is one.
    pub fn suggest<'a>(
        self,
        name: &str,
        span: Span,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        match did_you_mean(name, candidates) {
            Some(meant) => self.fix(format!("did you mean `{meant}`?"), span, meant),
            None => self,
        }
    }

    /// Whether it stops the effect from running.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The candidate that `name` is most likely a slip for, if any is close.
///
/// One that differs only in letter case wins. Ties go to the first in alphabetical order, so the
/// order of the candidates does not matter. `name` itself is never suggested.
pub fn did_you_mean<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // Edit distance takes quadratic time, and a name may be as long as its file.
    const LONGEST_COMPARED: usize = 64;

    let length = name.chars().count();
    if length > LONGEST_COMPARED {
        return None;
    }
    let tolerance = (length + 1) / 3;
    let lowercase = name.to_lowercase();
    candidates
        .into_iter()
        .filter(|&candidate| candidate != name)
        .filter(|candidate| {
            candidate
                .chars()
                .take(2 * LONGEST_COMPARED)
                .count()
                .abs_diff(length)
                <= tolerance
        })
        .map(|candidate| {
            (
                strsim::osa_distance(&lowercase, &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate)
}
