//! What each draw needs of an instance. It is kept from one to the next, so that the draw of an
//! instance at rest reads neither its member nor its row.

use glam::{Vec3, Vec4};
use motes_ir::Look;

use super::{Environment, Group};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Readiness {
    /// The instance has changed.
    #[default]
    Expired,
    /// The placement is up to date.
    Placed,
    /// So is the part of its row that does not change at rest.
    Prepared,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Placement {
    /// Where its origin is drawn, and then the radius of its effect's `bounds` there.
    pub ball: Vec4,
    pub serial: u64,
    pub layer: i32,
    pub order: i32,
    pub visible: bool,
    /// Whether its look is [`Look::PLAIN`].
    pub plain: bool,
    pub readiness: Readiness,
}

impl Placement {
    pub fn expire(&mut self) {
        self.readiness = Readiness::Expired;
    }
}

impl Group {
    /// The placement of the instance in `slot`, up to date.
    #[inline]
    pub(super) fn placement(&mut self, slot: usize, environment: &Environment) -> Placement {
        if self.placements[slot].readiness == Readiness::Expired {
            self.place(slot, environment);
        }
        self.placements[slot]
    }

    /// Works out an instance's placement, and fills the parts of its header that a step may have
    /// left stale.
    fn place(&mut self, slot: usize, environment: &Environment) {
        let member = &self.members[slot];
        let appearance = &member.appearance;
        let look = appearance.look(&self.conversion, environment.offset);
        member.present(self.rows.header_mut(slot), look);

        let origin = Vec3::from(member.transform.position) * appearance.scale;
        let scale = Vec3::from(member.transform.scale).abs().max_element() * look.scale.abs();
        let radius = self.program.settings.bounds.unwrap_or(0.0) * scale;
        self.placements[slot] = Placement {
            ball: (origin + Vec3::from(look.offset)).extend(radius),
            serial: member.serial,
            layer: appearance.layer,
            order: appearance.order,
            visible: appearance.visible,
            plain: look == Look::PLAIN,
            readiness: Readiness::Placed,
        };
    }
}
