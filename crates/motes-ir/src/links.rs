//! What passes between an instance and its host.

use crate::{KernelId, Param, Place, ValueType};

/// An `event` item, which the host sends. A record for it holds a count, then the words at the
/// places that the constants here give.
#[derive(Clone, Debug)]
pub struct HostEvent {
    /// Its name.
    pub name: String,
    /// Its `///` comment.
    pub doc: String,
    /// Its fields. Their words index `defaults`.
    pub fields: Vec<Param>,
    /// The words of the fields that the host leaves out.
    pub defaults: Vec<u32>,
    /// Each generator that serves it, with a kernel that outputs the count for a record.
    pub listeners: Vec<(usize, KernelId)>,
}

impl HostEvent {
    /// Its moment, on [`Header::clock`](crate::Header::clock).
    pub const MOMENT: usize = 1;
    /// How many events the instance was sent before it.
    pub const ORDINAL: usize = 2;
    /// The first word of its fields.
    pub const FIELDS: usize = 3;

    /// The name of the field that says where its particles start, in world space.
    pub const POSITION: &str = "position";

    /// The first word of that field, if it has one.
    pub fn position(&self) -> Option<usize> {
        let mut fields = self.fields.iter();
        Some(fields.find(|field| field.name == Self::POSITION)?.word)
    }

    /// The length of its records.
    pub fn record_words(&self) -> usize {
        Self::FIELDS + self.defaults.len()
    }
}

/// An `export` item. A record for it holds a 1, then each attribute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Export {
    /// `EMITTER.EVENT`
    pub name: String,
    /// The name and type of each attribute.
    pub attributes: Vec<(String, ValueType)>,
}

impl Export {
    /// The length of its records.
    pub fn record_words(&self) -> usize {
        let components = self.attributes.iter().map(|(_, ty)| ty.components());
        1 + components.sum::<usize>()
    }

    /// The words of its records that hold a place in the world.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        let mut next = 1;
        self.attributes.iter().flat_map(move |(name, ty)| {
            let is_place = matches!(&**name, "position" | "previous_position" | "hit_position");
            let (first, axes) = (
                next,
                if is_place && *ty == ValueType::Vec3 {
                    3
                } else {
                    0
                },
            );
            next += ty.components();
            (0..axes).map(move |axis| Place {
                word: first + axis,
                axis,
            })
        })
    }
}
