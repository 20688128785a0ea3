//! A run without pixels, to learn where and when an effect shows.

use glam::{DVec3, Vec3};
use motes::{Camera, Handle, State, View, World};
use motes_render::Framing;

/// What has been seen of an instance, frame by frame.
#[derive(Default)]
pub struct Trial {
    pub(crate) framing: Framing,
    /// For each frame, how many sprites were drawn in it and all before it.
    sprites_so_far: Vec<u64>,
    position_sum: DVec3,
    has_finished: bool,
}

/// The timing of an effect that comes to an end.
pub struct Ending {
    /// How many frames there are, up to the first with nothing left.
    pub frames: u32,
    /// The frame by which half of all its sprites have been drawn.
    pub middle: u32,
}

impl Trial {
    /// Takes in a frame, and tells whether the instance has finished.
    ///
    /// Give the world no camera, so that no particle dies for being out of a view not yet chosen.
    pub fn watch(&mut self, world: &mut World, handle: Handle, camera: &Camera) -> bool {
        let mut count = self.sprites();
        let batches = Vec::from_iter(world.draw(View::new(camera).without_culling()));
        self.framing.add(batches.iter().copied());
        for batch in batches {
            let placed =
                (0..batch.data.len()).filter_map(|index| batch.data.ball(index, batch.style, 1.0));
            for (position, _) in placed {
                self.position_sum += Vec3::from(position).as_dvec3();
                count += 1;
            }
        }
        self.sprites_so_far.push(count);
        self.has_finished = !world
            .get(handle)
            .is_ok_and(|it| it.state() != State::Finished);
        self.has_finished
    }

    /// The mean position of all that was drawn, or the origin if nothing was.
    pub(crate) fn centroid(&self) -> Vec3 {
        (self.position_sum / self.sprites().max(1) as f64).as_vec3()
    }

    /// `None` unless it had finished by the last frame.
    pub fn ending(&self) -> Option<Ending> {
        let half = self.sprites().div_ceil(2);
        self.has_finished.then(|| Ending {
            frames: self.sprites_so_far.len() as u32,
            middle: self.sprites_so_far.partition_point(|&sum| sum < half) as u32,
        })
    }

    fn sprites(&self) -> u64 {
        self.sprites_so_far.last().copied().unwrap_or(0)
    }
}
