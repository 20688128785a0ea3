//! What passes between an instance and its host.

use crate::{KernelId, Param, ValueType};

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
}
