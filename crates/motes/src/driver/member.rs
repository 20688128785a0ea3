//! What the driver keeps for each instance, beside its row.

use glam::Vec3;
use motes_ir::{Header, Look, Pose, Viewpoint};

use super::clock::Clock;
use super::data::Given;
use super::inbox::Inbox;
use super::path::Path;
use crate::units::Conversion;
use crate::{Effect, Handle, Transform};

/// One instance of a [`Group`](super::Group).
#[derive(Clone)]
pub(crate) struct Member {
    pub effect: Effect,
    pub handle: Handle,
    /// How many instances the world had before it.
    pub serial: u64,
    /// As the host gave it.
    pub transform: Transform,
    pub path: Path,
    pub clock: Clock,
    pub appearance: Appearance,
    pub policy: Policy,
    /// The step after which it was last found ready to sleep, unless it has stirred since.
    pub calm_at: Option<u32>,
    /// Its particles as its group's census has them.
    pub counted: usize,
    pub inbox: Inbox,
    pub given: Given,
    /// Each emitter that the host has reserved room in, with the number of particles.
    pub reserves: Vec<(usize, usize)>,
    pub kept: bool,
    /// Whether it has taken a step.
    pub stepped: bool,
    /// Whether it has been started since its last step.
    pub started: bool,
    /// Whether it has been prewarmed since it was spawned, or last finished.
    pub warm: bool,
    /// Whether any of its timed generators could fire again, as of its last step.
    pub can_fire: bool,
    /// How often the driver has cut its work short. The pool counts the kernels' cuts.
    pub overruns: u64,
}

impl Member {
    pub fn new(
        effect: Effect,
        handle: Handle,
        serial: u64,
        transform: Transform,
        pose: Pose,
    ) -> Self {
        Self {
            effect,
            handle,
            serial,
            transform,
            path: Path::at(pose),
            clock: Clock::default(),
            appearance: Appearance::default(),
            policy: Policy::default(),
            calm_at: None,
            counted: 0,
            inbox: Inbox::default(),
            given: Given::default(),
            reserves: Vec::new(),
            kept: false,
            stepped: false,
            started: false,
            warm: false,
            can_fire: false,
            overruns: 0,
        }
    }

    /// Takes over how far `other` has come.
    pub fn go_on_from(&mut self, other: &Self) {
        (self.path, self.clock, self.overruns) = (other.path, other.clock, other.overruns);
        (self.stepped, self.started) = (other.stepped, other.started);
        (self.warm, self.can_fire) = (other.warm, other.can_fire);
    }

    /// Where its origin is drawn, before the world's drawing offset.
    pub fn drawn_origin(&self) -> Vec3 {
        Vec3::from(self.transform.position) * self.appearance.scale + self.appearance.offset
    }

    /// Fills the parts of its header that drawing reads and a step may have left stale.
    pub fn present(&self, header: &mut Header, camera: Viewpoint, look: Look) {
        header.pose = self.path.to;
        header.previous_pose = self.path.from;
        header.camera = camera;
        header.look = look;
    }
}

/// What the host lets an instance give up for the frame's budget.
#[derive(Clone, Copy, Default)]
pub(crate) struct Policy {
    pub sleep_radius: Option<f32>,
    pub detail_range: Option<[f32; 2]>,
    pub min_detail: f32,
    pub priority: i32,
}

/// How the host wants an instance drawn.
#[derive(Clone, Copy)]
pub(crate) struct Appearance {
    pub visible: bool,
    pub layer: i32,
    pub order: i32,
    pub tint: [f32; 4],
    pub offset: Vec3,
    pub scale: f32,
}

impl Default for Appearance {
    fn default() -> Self {
        Self {
            visible: true,
            layer: 0,
            order: 0,
            tint: [1.0; 4],
            offset: Vec3::ZERO,
            scale: 1.0,
        }
    }
}

impl Appearance {
    pub fn look(&self, conversion: &Conversion, world_offset: Vec3) -> Look {
        conversion.look(self.scale, self.offset + world_offset, self.tint)
    }
}
