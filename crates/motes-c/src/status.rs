//! Failures as codes and messages, and the fence that no panic passes.

use std::cell::RefCell;
use std::ffi::CString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use motes::{DataError, ErrorKind};

use crate::pointers::{Text, c_string};

/// How a call went. Later releases may add failures.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub enum MotesStatus {
    /// It succeeded.
    Ok,
    /// The index is past the end of a list.
    End,
    /// An argument is null, not finite or out of range.
    InvalidArgument,
    /// A handle is zero, or its object is gone.
    Stale,
    /// An effect's text has errors. The message has them all, with their lines.
    Compile,
    /// A file could not be read, or is not what its name says.
    Load,
    /// Nothing has that name. The message lists the names that exist.
    UnknownName,
    /// A parameter or an attribute has another type.
    WrongType,
    /// The attribute was not in the effect's `keep`.
    NotKept,
    /// The call would pass one of the world's limits.
    Limit,
    /// A fault in Motes. A world that it happened in can only be destroyed.
    Internal,
}

pub struct Failure(pub MotesStatus, pub String);

pub type Result<T = ()> = std::result::Result<T, Failure>;

pub fn invalid(message: impl Into<String>) -> Failure {
    Failure(MotesStatus::InvalidArgument, message.into())
}

/// What a list gave for an index.
pub fn listed<T>(item: Option<T>) -> Result<T> {
    item.ok_or_else(|| Failure(MotesStatus::End, "the index is past the end".into()))
}

impl From<motes::Error> for Failure {
    fn from(error: motes::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Compile => MotesStatus::Compile,
            ErrorKind::Load => MotesStatus::Load,
            ErrorKind::StaleHandle => MotesStatus::Stale,
            ErrorKind::UnknownName => MotesStatus::UnknownName,
            ErrorKind::WrongType => MotesStatus::WrongType,
            ErrorKind::NotKept => MotesStatus::NotKept,
            ErrorKind::InvalidArgument => MotesStatus::InvalidArgument,
            ErrorKind::Limit => MotesStatus::Limit,
            _ => MotesStatus::Internal,
        };
        Self(status, error.to_string())
    }
}

impl From<DataError> for Failure {
    fn from(error: DataError) -> Self {
        motes::Error::from(error).into()
    }
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// Runs the body of a function of the library.
pub fn guard(body: impl FnOnce() -> Result) -> MotesStatus {
    // What a panic leaves half done is behind a lock, which it poisons.
    let result = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let cause = (panic.downcast_ref::<String>().map(String::as_str))
            .or(panic.downcast_ref::<&str>().copied());
        Err(Failure(
            MotesStatus::Internal,
            format!("a fault in Motes: {}", cause.unwrap_or("unknown")),
        ))
    });
    let Err(Failure(status, message)) = result else {
        return MotesStatus::Ok;
    };
    // The message is gone if C's destructors call this as their thread ends.
    _ = MESSAGE.try_with(|kept| kept.replace(c_string(&message)));
    status
}

/// Why this thread's last failed call failed, in words that are fit to show to a user. It is never null, and is
/// valid until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn motes_error_message() -> Text {
    MESSAGE
        .try_with(|message| Text::of(&message.borrow()))
        .unwrap_or(Text::of(c""))
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn motes_version() -> Text {
    static VERSION: LazyLock<CString> = LazyLock::new(|| c_string(env!("CARGO_PKG_VERSION")));
    Text::of(&VERSION)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(guard(|| panic!("oh \0no")), MotesStatus::Internal);
        let message = motes_error_message();
        assert_eq!(
            message.get("it").ok(),
            Some("a fault in Motes: oh \u{fffd}no")
        );
    }
}
