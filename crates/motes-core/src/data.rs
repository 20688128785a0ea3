//! What images, meshes and colliders have in common.

use std::sync::atomic::{AtomicU64, Ordering};

/// Why an [`Image`](crate::Image) or a [`Mesh`](crate::Mesh) could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct DataError(pub(crate) String);

/// Fails with `cause` unless something `holds`.
pub(crate) fn require(holds: bool, cause: impl FnOnce() -> String) -> Result<(), DataError> {
    holds.then_some(()).ok_or_else(|| DataError(cause()))
}

/// A number that nothing else in this process has been given.
pub(crate) fn fresh_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
