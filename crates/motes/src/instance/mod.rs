//! One running effect, as the host sees it.

mod budget;
mod change;
mod read;

use std::fmt;
use std::ops::Deref;

use crate::World;
use crate::driver::Address;

/// One running effect in a [`World`].
///
/// [`World::get`] gives an `Instance<&World>`, which reads. [`World::get_mut`] gives an
/// `Instance<&mut World>`, which also changes. Lengths are in the host's [`Units`](crate::Units).
pub struct Instance<W> {
    world: W,
    address: Address,
}

/// Where an [`Instance`] is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum State {
    /// It has not been stopped, and has particles or may yet spawn some.
    Playing,
    /// It was stopped, and its particles are living out their lives.
    Stopped,
    /// It has no particles, and none will come unless it is started.
    Finished,
}

impl<W> Instance<W> {
    pub(crate) fn new(world: W, address: Address) -> Self {
        Self { world, address }
    }
}

impl<W: Deref<Target = World>> fmt::Debug for Instance<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Instance")
            .field("effect", self.effect())
            .field("state", &self.state())
            .field("position", &self.position())
            .field("counts", &self.counts())
            .finish_non_exhaustive()
    }
}
