//! A batch that is on a device.

use std::fmt;
use std::ops::Range;

use motes_core::DeviceData;
use motes_ir::{Figure, Joining};

use super::Source;
use crate::Gpu;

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
#[derive(Clone, Copy)]
pub struct Resident<'a> {
    pub(super) source: &'a Source,
    /// Where its instances start and end among those that the source has drawn.
    span: [usize; 2],
}

impl<'a> Resident<'a> {
    /// `None` if something else made `data`.
    pub fn of(data: DeviceData<'a>) -> Option<Self> {
        data.open()
            .map(|(source, instances)| Self::new(source, instances))
    }

    pub(super) fn new(source: &'a Source, instances: Range<usize>) -> Self {
        let span = [instances.start, instances.end];
        Self { source, span }
    }

    /// The device that it is on.
    pub fn gpu(&self) -> &'a Gpu {
        &self.source.gpu
    }

    /// What its records are.
    pub fn kind(&self) -> Kind {
        match self.source.drawing().figure {
            Figure::Sprite => Kind::Sprites,
            Figure::Point => Kind::Points,
            Figure::Strip(joining) => Kind::Strips(joining),
            Figure::Mesh => Kind::Meshes,
        }
    }

    /// The words of a record's shape: none, or a `SpriteShape`'s or `MeshShape`'s.
    pub fn shape_words(&self) -> usize {
        self.source.drawing().layout.shape
    }

    /// The words of a record.
    pub fn record_words(&self) -> usize {
        self.source.record_words()
    }

    pub(super) fn instances(&self) -> Range<usize> {
        self.span[0]..self.span[1]
    }
}

impl fmt::Debug for Resident<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resident")
            .field("kind", &self.kind())
            .field("instances", &self.instances())
            .finish()
    }
}
