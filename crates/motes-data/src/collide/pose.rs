//! Where a collider is: for the host, and in a query.

use std::array;

use bytemuck::{Pod, Zeroable};
use motes_ir::Expr;

use crate::cursor::{Cursor, word};
use crate::vector::Vector;

/// A place and a turn.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Placement {
    /// In the host's space.
    pub position: [f32; 3],
    /// A unit quaternion.
    pub rotation: [f32; 4],
}

/// A [`Placement`] in a query.
#[derive(Clone, Copy)]
pub(super) struct Pose<'b> {
    pub position: Vector<'b>,
    rotation: [Expr<'b>; 4],
}

impl<'b> Pose<'b> {
    pub fn read(record: Cursor<'b>, offset: usize) -> Self {
        Self {
            position: record.vector(offset + word!(Placement, position)),
            rotation: record.floats(offset + word!(Placement, rotation)),
        }
    }

    /// The pose a `share` of the way to `other`, where it `moves`.
    pub fn towards(self, other: Self, share: Expr<'b>, moves: Expr<'b>) -> Self {
        let position = self.position + (other.position - self.position) * share;
        let (own, other) = (self.rotation, other.rotation);
        let mixed: [_; 4] = array::from_fn(|k| own[k] + (other[k] - own[k]) * share);
        let [x, y, z, w] = mixed.map(|part| part * part);
        let norm = (x + y + z + w).sqrt();
        Self {
            position: position.or_else(moves, self.position),
            rotation: array::from_fn(|k| moves.select(mixed[k] / norm, own[k])),
        }
    }

    pub fn turn(&self, vector: Vector<'b>) -> Vector<'b> {
        self.rotate(vector, self.rotation[3])
    }

    pub fn to_world(self, point: Vector<'b>) -> Vector<'b> {
        self.turn(point) + self.position
    }

    pub fn to_local(self, point: Vector<'b>) -> Vector<'b> {
        self.rotate(point - self.position, -self.rotation[3])
    }

    fn rotate(&self, vector: Vector<'b>, w: Expr<'b>) -> Vector<'b> {
        let [x, y, z, _] = self.rotation;
        let axis = Vector([x, y, z]);
        let across = axis.cross(vector);
        let twice = across + across;
        vector + twice * w + axis.cross(twice)
    }
}
