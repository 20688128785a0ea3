//! The host's colliders.

mod shape;

use motes_data::Key;
use motes_data::collide::{Body, Placement};

pub use shape::ColliderShape;
use shape::LARGEST;
pub(crate) use shape::bounded;

use crate::units::unit_rotation;
use crate::{Error, ErrorKind, Result, Transform, World};

/// Names a collider in the [`World`] that gave it.
///
/// Once the collider is removed the handle is stale: it names no other, and using it is an error.
/// The default handle is always stale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ColliderHandle(Key);

impl ColliderHandle {
    /// It as a number, to keep in a script or in another language. It is never 0.
    pub fn to_bits(self) -> u64 {
        self.0.to_bits()
    }

    /// The handle that gave these [bits](Self::to_bits). Any other number is safe to use too.
    pub fn from_bits(bits: u64) -> Self {
        Self(Key::from_bits(bits))
    }
}

/// A part of the host's scene that effects can hit, with `collide_world` or `sweep`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Collider {
    /// Its shape.
    pub shape: ColliderShape,
    /// Where it is. No factor of its scale may be 0.
    pub transform: Transform,
    /// An effect meets it if the `mask` that it asks for shares a bit with this one. Default: 1.
    pub mask: u32,
    /// What an effect that meets it is told, such as a kind of surface. Default: 0.
    pub tag: i32,
}

impl Collider {
    /// A `shape` at a position or a [`Transform`].
    pub fn new(shape: ColliderShape, at: impl Into<Transform>) -> Self {
        Self {
            shape,
            transform: at.into(),
            mask: 1,
            tag: 0,
        }
    }

    /// The same with another mask.
    #[must_use]
    pub fn with_mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// The same with another tag.
    #[must_use]
    pub fn with_tag(self, tag: i32) -> Self {
        Self { tag, ..self }
    }

    /// It as the scene keeps it, with its rotation as the host gave it.
    pub(crate) fn into_parts(self) -> Result<(Body, [f32; 4])> {
        let Transform {
            position,
            rotation,
            scale,
        } = self.transform;
        let scale = bounded("a collider's scale", scale)?;
        if let Some(bad) = scale.iter().find(|factor| factor.abs() < 1.0 / LARGEST) {
            return Err(Error::invalid(format!(
                "a collider's scale must not be as near to 0 as {bad:e}"
            )));
        }
        let body = Body {
            geometry: self.shape.0,
            placement: Placement {
                position: bounded("a collider's position", position)?,
                rotation: unit_rotation(rotation)?,
            },
            scale,
            mask: self.mask,
            tag: self.tag,
        };
        Ok((body, rotation))
    }
}

impl World {
    /// Adds a collider, which all its instances can hit from now on.
    pub fn add_collider(&mut self, collider: Collider) -> Result<ColliderHandle> {
        let (body, rotation) = collider.into_parts()?;
        let key = self
            .driver
            .environment
            .change_data(|_, scene| scene.insert(body, rotation))?;
        Ok(ColliderHandle(key))
    }

    /// Moves and turns a collider to a position or a [`Transform`] during the next
    /// [`update`](Self::update), and so strikes the particles on its way. A new scale applies at once.
    pub fn move_collider(
        &mut self,
        handle: ColliderHandle,
        to: impl Into<Transform>,
    ) -> Result<()> {
        let mut collider = self.collider(handle)?;
        collider.transform = to.into();
        self.change_collider(handle, collider, false)
    }

    /// Has a collider jump to a position or a [`Transform`], with nothing struck on the way.
    pub fn teleport_collider(
        &mut self,
        handle: ColliderHandle,
        to: impl Into<Transform>,
    ) -> Result<()> {
        let mut collider = self.collider(handle)?;
        collider.transform = to.into();
        self.change_collider(handle, collider, true)
    }

    /// Puts `collider` in the place of another at once, with nothing struck on the way.
    pub fn set_collider(&mut self, handle: ColliderHandle, collider: Collider) -> Result<()> {
        self.collider(handle)?;
        self.change_collider(handle, collider, true)
    }

    /// Removes a collider. Returns whether it was there.
    pub fn remove_collider(&mut self, handle: ColliderHandle) -> bool {
        self.driver.environment.colliders.remove(handle.0)
    }

    /// A collider, as it was last set, moved or shifted.
    pub fn collider(&self, handle: ColliderHandle) -> Result<Collider> {
        let message = "the handle is stale: its collider was removed";
        let found = self.driver.environment.colliders.get(handle.0);
        let (body, &rotation) = found.ok_or_else(|| Error::new(ErrorKind::StaleHandle, message))?;
        Ok(Collider {
            shape: ColliderShape(body.geometry.clone()),
            transform: Transform {
                position: body.placement.position,
                rotation,
                scale: body.scale,
            },
            mask: body.mask,
            tag: body.tag,
        })
    }

    /// The handles of all its colliders.
    pub fn colliders(&self) -> impl ExactSizeIterator<Item = ColliderHandle> + '_ {
        self.driver.environment.colliders.keys().map(ColliderHandle)
    }

    /// Fails if a shift by `offset` would take a collider out of range.
    pub(crate) fn check_shifted_colliders(&self, offset: [f32; 3]) -> Result<()> {
        self.colliders().try_for_each(|handle| {
            let position = self.collider(handle)?.transform.position;
            bounded(
                "a collider's position",
                [0, 1, 2].map(|k| position[k] + offset[k]),
            )
            .map(drop)
        })
    }

    fn change_collider(
        &mut self,
        handle: ColliderHandle,
        collider: Collider,
        jumps: bool,
    ) -> Result<()> {
        let (body, rotation) = collider.into_parts()?;
        (self.driver.environment).change_data(|_, scene| scene.set(handle.0, body, rotation, jumps))
    }
}
