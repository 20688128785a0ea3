use std::fmt::Debug;

/// Why a `.psi` could not be read or imported.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The bytes end too soon.
    #[error("the file is cut short: it has {length} bytes, and {part} must have {needed} or more")]
    #[non_exhaustive]
    CutShort {
        /// What they end in.
        part: &'static str,
        /// How many there are.
        length: usize,
        /// The fewest that could complete that part.
        needed: u64,
    },
    /// The bytes are some other kind of file.
    #[error("this is not a .psi file: {reason}")]
    #[non_exhaustive]
    NotPsi {
        /// What gives that away.
        reason: &'static str,
    },
    /// A setting is NaN or infinite.
    #[error("`{field}`, at byte {offset}, is NaN or infinite")]
    #[non_exhaustive]
    NotFinite {
        /// The field of [`Psi`](super::Psi).
        field: &'static str,
        /// Its place in the file.
        offset: usize,
    },
    /// One of the [`Options`](super::Options) cannot be used.
    #[error("the {option} must be {expected}, but is {found}")]
    #[non_exhaustive]
    BadOption {
        /// Which.
        option: &'static str,
        /// What it may be.
        expected: &'static str,
        /// What it is.
        found: String,
    },
}

impl Error {
    pub(super) fn option(option: &'static str, expected: &'static str, found: impl Debug) -> Self {
        Self::BadOption {
            option,
            expected,
            found: format!("{found:?}"),
        }
    }
}
