//! Hands what a pool has drawn to a renderer, on the device.

use motes_core::DeviceData;
use motes_ir::Joining;

use crate::Error;

/// What a batch on a device holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// As [`BatchData::Sprites`](motes_core::BatchData::Sprites).
    Sprites,
    /// As [`BatchData::Points`](motes_core::BatchData::Points).
    Points,
    /// The points of strips, before they are [joined](Joining::join).
    Strips(Joining),
    /// As [`BatchData::Meshes`](motes_core::BatchData::Meshes).
    Meshes,
}

/// The particles of a batch that a pool of this crate has drawn.
///
/// A *record* is a [`Sprite`](motes_core::Sprite), then its shape, then its material's values. A
/// point of a strip has three more words: its place in its strip, from 0; how many points that has;
/// and the `f32` scale that its instance is drawn with.
#[derive(Clone, Copy, Debug)]
pub struct Resident<'a> {
    data: DeviceData<'a>,
}

impl<'a> Resident<'a> {
    /// `None` if something else made `data`.
    pub fn of(data: DeviceData<'a>) -> Option<Self> {
        Some(Self { data })
    }

    /// What its records are.
    pub fn kind(&self) -> Kind {
        unimplemented!("{:?}", self.data)
    }

    /// The words of a record's shape: none, or a `SpriteShape`'s or `MeshShape`'s.
    pub fn shape_words(&self) -> usize {
        unimplemented!()
    }

    /// The words of a record.
    pub fn record_words(&self) -> usize {
        unimplemented!()
    }
}

/// Asks for the records of a batch.
#[derive(Clone, Copy, Debug)]
pub struct Order<'a> {
    /// The batch.
    pub resident: Resident<'a>,
    /// The vertices, or indices, that draw one record.
    pub vertices: u32,
}

/// Some of a batch's records, in the order to draw them. They fit in one storage binding.
#[derive(Clone, Debug)]
pub struct Part {
    /// A vertex and storage buffer.
    pub records: wgpu::Buffer,
    /// The byte where they start.
    pub offset: u64,
    /// How many there are at most. The buffer has room for that many.
    pub bound: u32,
    /// An indirect and storage buffer.
    pub arguments: wgpu::Buffer,
    /// The byte where it has the order's `vertices`, how many records there are, and three zeros:
    /// the arguments of an indirect draw, indexed or not.
    pub arguments_offset: u64,
}

/// The buffers that a renderer draws from. It keeps them from frame to frame.
#[derive(Debug, Default)]
pub struct Depot {}

impl Depot {
    /// Has the device copy the records of each order into its buffers, and gives each one's parts.
    /// That work is submitted before it returns. The parts hold until its next call.
    pub fn fill(&mut self, _orders: &[Order]) -> Result<Vec<Vec<Part>>, Error> {
        unimplemented!()
    }
}
