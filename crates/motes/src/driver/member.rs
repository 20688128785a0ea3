//! What the driver keeps for each instance, beside its row.

use glam::Vec3;
use motes_ir::{Header, Look, Pose};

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
    pub appearance: Appearance,
    pub policy: Policy,
    /// Its particles as its group's census has them.
    pub counted: usize,
    pub inbox: Inbox,
    pub given: Given,
    /// Each emitter that the host has reserved room in, with the number of particles.
    pub reserves: Vec<(usize, usize)>,
    pub kept: bool,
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
            appearance: Appearance::default(),
            policy: Policy::default(),
            counted: 0,
            inbox: Inbox::default(),
            given: Given::default(),
            reserves: Vec::new(),
            kept: false,
            overruns: 0,
        }
    }

    /// Where its origin is drawn, before the world's drawing offset.
    pub fn drawn_origin(&self) -> Vec3 {
        Vec3::from(self.transform.position) * self.appearance.scale + self.appearance.offset
    }

    /// Fills the parts of its header that drawing reads and a step may have left stale.
    pub fn present(&self, header: &mut Header, look: Look) {
        header.pose = self.path.to;
        header.previous_pose = self.path.from;
        header.look = look;
        header.lag = 0;
    }
}

/// The part of an instance that every step needs. Those of a group lie together, and a step of an
/// instance at rest needs nothing of its [`Member`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Pace {
    pub clock: Clock,
    /// Whether it has taken a step.
    pub stepped: bool,
    /// Whether it has been started since its last step.
    pub started: bool,
    /// Whether it has been prewarmed since it was spawned, or last finished.
    pub warm: bool,
    /// Whether it is playing, and a timed generator could fire again, as of its last step.
    pub can_fire: bool,
    /// The updates that it has taken since it was stirred, until it is at rest.
    calm_updates: u8,
}

impl Pace {
    /// One update takes it where the host wants it, and one more brings its previous pose there.
    const UPDATES_TO_REST: u8 = 2;

    /// Whether its next step will differ from its last in nothing but time.
    pub fn is_at_rest(&self) -> bool {
        self.calm_updates == Self::UPDATES_TO_REST
    }

    pub fn stir(&mut self) {
        self.calm_updates = 0;
    }

    /// Notes the end of an update in which it was not at rest.
    pub fn settle(&mut self) {
        self.calm_updates += 1;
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
