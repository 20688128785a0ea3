//! The parts of the host's scene that effects can hit.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use motes::{Collider, ColliderHandle, ColliderShape, Data};

use crate::data::{DATA, MotesData};
use crate::pointers::{array, give, growing, not_null, read_sized, variant};
use crate::space::{MotesTransform, MotesVec3};
use crate::status::{MotesStatus, Result, invalid, listed};
use crate::world::MotesWorld;

/// A collider in a world, which `collide_world` and `sweep` meet.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MotesCollider {
    pub world: MotesWorld,
    pub id: u64,
}

/// The kinds of collider, each with the options that it reads.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
#[allow(dead_code, reason = "only C makes one")]
pub enum MotesShape {
    /// `normal`
    Plane,
    /// `radius`
    Sphere,
    /// `extent`
    Box,
    /// `radius`, `start`, `end`
    Capsule,
    /// `heights`, `columns`, `rows`, `spacing`
    HeightField,
    /// `mesh`
    Mesh,
}

/// What a collider is, in the host's axes and units.
#[repr(C)]
pub struct MotesColliderOptions {
    pub size: usize,
    pub shape: MaybeUninit<MotesShape>,
    /// Effects meet it only if their mask shares a bit with this: 1 by default.
    pub mask: u32,
    /// A number that the particles that hit it can read.
    pub tag: i32,
    pub normal: MotesVec3,
    pub radius: f32,
    /// A box's full size.
    pub extent: MotesVec3,
    pub start: MotesVec3,
    pub end: MotesVec3,
    /// Row by row, centred on zero. A row runs along +x.
    pub heights: *const f32,
    pub columns: usize,
    pub rows: usize,
    /// The distance between columns, and between rows.
    pub spacing: [f32; 2],
    pub mesh: MotesData,
    pub reserved: u64,
}

growing!(MotesColliderOptions);

impl MotesColliderOptions {
    fn shape(&self) -> Result<ColliderShape> {
        Ok(match variant("shape", self.shape)? {
            MotesShape::Plane => ColliderShape::plane(self.normal),
            MotesShape::Sphere => ColliderShape::sphere(self.radius),
            MotesShape::Box => ColliderShape::cuboid(self.extent),
            MotesShape::Capsule => ColliderShape::capsule(self.radius, self.start, self.end),
            MotesShape::HeightField => {
                // SAFETY: C gave these options, with a height for each row and column.
                let heights = unsafe {
                    array(
                        "heights",
                        self.heights,
                        self.columns.saturating_mul(self.rows),
                    )
                }?;
                ColliderShape::height_field(self.columns, heights, self.spacing)
            }
            MotesShape::Mesh => match &*DATA.get(self.mesh.id)? {
                Data::Mesh(mesh) => ColliderShape::mesh(mesh),
                other => return Err(invalid(format!("`mesh` is a `{}`", other.ty()))),
            },
        }?)
    }
}

/// Places a collider.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_world_add_collider(
    world: MotesWorld,
    options: *const MotesColliderOptions,
    at: MotesTransform,
    out: Option<&mut MaybeUninit<MotesCollider>>,
) -> MotesStatus {
    world.change(|stage| {
        // SAFETY: `options` is as long as its size says.
        let options = unsafe { read_sized("options", not_null("options", options)?) }?;
        let collider = Collider::new(options.shape()?, at)
            .with_mask(options.mask.max(1))
            .with_tag(options.tag);
        give(out, || {
            Ok(MotesCollider {
                world,
                id: stage.world.add_collider(collider)?.to_bits(),
            })
        })
    })
}

/// Has it travel there during the next update, and strike the particles on its way.
#[unsafe(no_mangle)]
pub extern "C" fn motes_collider_move(collider: MotesCollider, to: MotesTransform) -> MotesStatus {
    (collider.world).change(|stage| {
        Ok(stage
            .world
            .move_collider(ColliderHandle::from_bits(collider.id), to)?)
    })
}

/// Has it jump there, with nothing struck on the way.
#[unsafe(no_mangle)]
pub extern "C" fn motes_collider_teleport(
    collider: MotesCollider,
    to: MotesTransform,
) -> MotesStatus {
    let handle = ColliderHandle::from_bits(collider.id);
    collider
        .world
        .change(|stage| Ok(stage.world.teleport_collider(handle, to)?))
}

/// Takes it out of its world.
#[unsafe(no_mangle)]
pub extern "C" fn motes_collider_remove(collider: MotesCollider) -> MotesStatus {
    let handle = ColliderHandle::from_bits(collider.id);
    collider.world.change(|stage| {
        stage.world.collider(handle)?;
        stage.world.remove_collider(handle);
        Ok(())
    })
}

/// Gives the collider at `index` of its own, or MOTES_STATUS_END past the last.
#[unsafe(no_mangle)]
pub extern "C" fn motes_world_collider(
    world: MotesWorld,
    index: usize,
    out: Option<&mut MaybeUninit<MotesCollider>>,
) -> MotesStatus {
    world.read(|stage| {
        give(out, || {
            let id = listed(stage.world.colliders().nth(index))?.to_bits();
            Ok(MotesCollider { world, id })
        })
    })
}
