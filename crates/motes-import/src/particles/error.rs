use std::fmt;

/// Why a file could not be imported: the place in it, and the cause. The caller names the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    line: Option<usize>,
    cause: String,
    is_other_kind: bool,
}

impl Error {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self::at(None, cause)
    }

    /// `line` counts from 1.
    pub(super) fn at(line: impl Into<Option<usize>>, cause: impl Into<String>) -> Self {
        Self {
            line: line.into(),
            cause: cause.into(),
            is_other_kind: false,
        }
    }

    pub(super) fn other_kind(reason: &str) -> Self {
        Self {
            is_other_kind: true,
            ..Self::new(format!("it is not a particle system: {reason}"))
        }
    }

    /// Whether the file is sound but holds something else, as a sprite sheet's `.plist` does.
    pub fn is_other_kind(&self) -> bool {
        self.is_other_kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}
