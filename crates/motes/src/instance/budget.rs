//! An instance's part in the frame's budget: sleep, detail and priority.

use std::ops::Deref;

use super::Instance;
use crate::error::{not_negative, share};
use crate::{Error, Result, World};

impl<W: Deref<Target = World>> Instance<W> {
    /// The radius that it [sleeps](Instance::set_sleep_radius) by, if it may sleep.
    pub fn sleep_radius(&self) -> Option<f32> {
        self.member().policy.sleep_radius
    }

    /// Whether it is asleep, and so takes no steps.
    pub fn is_asleep(&self) -> bool {
        self.group().is_asleep(self.address.slot)
    }

    /// The distances between which its detail [falls](Instance::set_detail_range), if it does.
    pub fn detail_range(&self) -> Option<[f32; 2]> {
        self.member().policy.detail_range
    }

    /// The least that its [detail](Self::detail) can be.
    pub fn min_detail(&self) -> f32 {
        self.member().policy.min_detail
    }

    /// The share of its births that it would have in an update now, from 0 to 1: the world's
    /// [quality](World::set_quality), times what its [distance](Instance::set_detail_range) leaves,
    /// and at least its [minimum](Instance::set_min_detail).
    pub fn detail(&self) -> f32 {
        self.member().detail(&self.world.driver.environment)
    }

    /// Its [priority](Instance::set_priority).
    pub fn priority(&self) -> i32 {
        self.member().policy.priority
    }
}

impl Instance<&mut World> {
    /// Lets it sleep while a ball about its origin is out of view of all the world's
    /// [cameras](World::set_cameras). With `None`, the default, it never sleeps.
    ///
    /// The ball must hold all that it draws. Its radius is the greater of `radius`, in the host's
    /// units, and the effect's `bounds`, and follows the instance's scale and drawing scale.
    ///
    /// A sleeper's time stands still, and it wakes with its particles around wherever it has been
    /// moved to. Whatever would end by itself, as an explosion does, plays out first.
    pub fn set_sleep_radius(&mut self, radius: Option<f32>) -> Result<()> {
        let radius = (radius.map(|radius| not_negative("a radius", radius))).transpose()?;
        let (slot, may_sleep) = (self.address.slot, self.sleep_radius().is_some());
        self.member_mut().policy.sleep_radius = radius;
        if radius.is_some() != may_sleep {
            self.group_mut().wake(slot);
        }
        self.group_mut().track(slot);
        Ok(())
    }

    /// Has its [detail](Self::detail) fall evenly from all to nothing between two distances from
    /// the nearest of the world's [cameras](World::set_cameras), in the host's units. With `None`,
    /// the default, or with no camera, distance does not count.
    pub fn set_detail_range(&mut self, range: Option<[f32; 2]>) -> Result<()> {
        if let Some([near, far]) = range
            && not_negative("a distance", near)? > not_negative("a distance", far)?
        {
            let message = format!("a range of distances must rise, not go from {near} to {far}");
            return Err(Error::invalid(message));
        }
        self.member_mut().policy.detail_range = range;
        self.group_mut().has_detail_range |= range.is_some();
        Ok(())
    }

    /// Sets the least that its [detail](Self::detail) can be, from 0, the default, to 1. At 1 it is
    /// never thinned.
    pub fn set_min_detail(&mut self, least: f32) -> Result<()> {
        self.member_mut().policy.min_detail = share("a detail", least)?;
        Ok(())
    }

    /// Sets its claim on the [world's particles](crate::Limits::world_particles): 0 by default.
    ///
    /// Only particles of its own priority or above can keep its births out of a full world.
    /// Instances of a lower one are cleared to make room.
    pub fn set_priority(&mut self, priority: i32) {
        let slot = self.address.slot;
        self.group_mut().set_priority(slot, priority);
    }
}
