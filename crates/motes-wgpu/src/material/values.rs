//! Finding what a material reads among the values that an effect sends.

use wgpu::{VertexAttribute, VertexFormat};

use crate::records::ignored_attribute;

/// WebGL2 has 16 vertex attributes, and a mesh takes the first 10.
pub(super) const MOST_VALUES: usize = 6;
const FIRST_LOCATION: u32 = 10;

/// A member of a material's structure of values.
pub(super) struct Value {
    pub name: String,
    pub floats: usize,
}

/// For each member of `Sent` in the shaders: its first float among those sent, and how many it has.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct ValueSlots([Option<(usize, usize)>; MOST_VALUES]);

impl ValueSlots {
    /// A member may end in `_`, for a name that WGSL reserves.
    pub(super) fn find(wanted: &[Value], sent: &motes_core::Material) -> Result<Self, String> {
        let mut slots = Self::default();
        for (slot, Value { name, floats }) in slots.0.iter_mut().zip(wanted) {
            let position = |name: &str| sent.values.iter().position(|(sent, _)| **sent == *name);
            let index = position(name).or_else(|| position(name.strip_suffix('_')?));
            let index =
                index.ok_or_else(|| format!("it reads `{name}`, which is not in `send`"))?;
            let found = sent.values[index].1;
            if found != *floats {
                return Err(format!(
                    "it reads `{name}` as {floats} floats, and the effect sends {found}"
                ));
            }
            let before = sent.values[..index].iter().map(|(_, floats)| floats);
            *slot = Some((before.sum(), found));
        }
        Ok(slots)
    }

    /// `start` is the byte of a record at which its values start.
    pub fn attributes(self, start: usize) -> impl Iterator<Item = VertexAttribute> {
        use VertexFormat::{Float32, Float32x2, Float32x3, Float32x4};
        (FIRST_LOCATION..)
            .zip(self.0)
            .map(move |(shader_location, slot)| match slot {
                Some((first, floats)) => VertexAttribute {
                    format: [Float32, Float32x2, Float32x3, Float32x4][floats - 1],
                    offset: (start + first * size_of::<f32>()) as u64,
                    shader_location,
                },
                None => ignored_attribute(shader_location),
            })
    }
}
