use std::fmt;

use crate::{DataError, Diagnostic};

/// The result of a call that can fail. A call that fails changes nothing, unless the cause is a
/// [device](ErrorKind::Device).
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Its text is a whole message, fit to show to a user.
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    diagnostics: Vec<Diagnostic>,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An effect's text has errors: see [`Error::diagnostics`].
    Compile,
    /// A file could not be read, or is not what its name says.
    Load,
    /// The handle's instance was killed, or finished and was removed; or its collider was removed.
    StaleHandle,
    /// Nothing has that name. The message lists the names that exist.
    UnknownName,
    /// A parameter or an attribute has another type.
    WrongType,
    /// The attribute was not named to [`EffectBuilder::keep`](crate::EffectBuilder::keep).
    NotKept,
    /// A number is NaN, infinite or out of range.
    InvalidArgument,
    /// The call would pass one of the world's [`Limits`](crate::Limits).
    Limit,
    /// A GPU is lost, or out of memory. The update was made all the same, but the instances of an
    /// effect there have lost their particles. They play on, and can be moved to another back end.
    Device,
}

impl Error {
    /// What kind of failure it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The compiler's errors and warnings. Empty unless the kind is [`ErrorKind::Compile`].
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The same text as `to_string` gives, with a terminal's colour codes in any diagnostics.
    pub fn to_colored_string(&self) -> String {
        self.text(Diagnostic::to_colored_string)
    }

    fn text(&self, render: fn(&Diagnostic) -> String) -> String {
        let diagnostics: Vec<_> = self.diagnostics.iter().map(render).collect();
        self.message.clone() + &diagnostics.join("\n\n")
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            diagnostics: Vec::new(),
        }
    }

    pub(crate) fn compile(diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            diagnostics,
            ..Self::new(ErrorKind::Compile, "")
        }
    }

    pub(crate) fn unreadable(name: &str, cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Load, format!("cannot load {name}: {cause}"))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidArgument, message)
    }

    /// `owner` has no `noun` called `name`.
    pub(crate) fn unknown<'a>(
        owner: &str,
        noun: &str,
        name: &str,
        known: impl Iterator<Item = &'a str>,
    ) -> Self {
        let known: Vec<_> = known.map(|name| format!("`{name}`")).collect();
        let known = if known.is_empty() {
            "none".to_owned()
        } else {
            known.join(", ")
        };
        let message = format!("{owner} has no {noun} `{name}`; it has {known}");
        Self::new(ErrorKind::UnknownName, message)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(Diagnostic::to_string))
    }
}

// `unwrap`, and `?` in `main`, print this: keep the compiler's layout readable there.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gap = if self.message.is_empty() { '\n' } else { ' ' };
        write!(f, "{:?}:{gap}{self}", self.kind)
    }
}

impl std::error::Error for Error {}

impl From<DataError> for Error {
    fn from(error: DataError) -> Self {
        Self::invalid(error.to_string())
    }
}

#[cfg(feature = "import")]
impl From<crate::psi::Error> for Error {
    fn from(error: crate::psi::Error) -> Self {
        Self::new(ErrorKind::Load, error.to_string())
    }
}

/// Passes `values` on if none is NaN or infinite.
pub(crate) fn finite<const N: usize>(what: &str, values: [f32; N]) -> Result<[f32; N]> {
    match values.iter().find(|value| !value.is_finite()) {
        Some(bad) => Err(Error::invalid(format!("{what} must be finite, not {bad}"))),
        None => Ok(values),
    }
}

/// Passes `value` on if it is finite and at least 0.
pub(crate) fn not_negative(what: &str, value: f32) -> Result<f32> {
    finite(what, [value])?;
    if value < 0.0 {
        let message = format!("{what} must be at least 0, not {value}");
        return Err(Error::invalid(message));
    }
    Ok(value)
}

/// Passes `value` on if it is from 0 to 1.
pub(crate) fn share(what: &str, value: f32) -> Result<f32> {
    if not_negative(what, value)? > 1.0 {
        let message = format!("{what} must be at most 1, not {value}");
        return Err(Error::invalid(message));
    }
    Ok(value)
}
