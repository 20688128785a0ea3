use std::any::Any;
use std::fmt;
use std::ops::Range;

/// Particles that are on a GPU. Only the crate that put them there can look inside.
#[derive(Clone, Copy)]
pub struct DeviceData<'a> {
    source: &'a (dyn Any + Send + Sync),
    instances: [usize; 2],
    pub(crate) bound: usize,
}

impl<'a> DeviceData<'a> {
    /// At most `bound` particles, which a range of the instances in `source` have drawn.
    #[doc(hidden)]
    pub fn new(source: &'a (dyn Any + Send + Sync), instances: Range<usize>, bound: usize) -> Self {
        Self {
            source,
            instances: [instances.start, instances.end],
            bound,
        }
    }

    /// What it was made of, if the source is a `T`.
    #[doc(hidden)]
    pub fn open<T: Any>(&self) -> Option<(&'a T, Range<usize>)> {
        let [start, end] = self.instances;
        Some((self.source.downcast_ref()?, start..end))
    }
}

impl fmt::Debug for DeviceData<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DeviceData")
            .field("bound", &self.bound)
            .finish_non_exhaustive()
    }
}
