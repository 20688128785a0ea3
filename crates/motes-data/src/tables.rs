//! The data parameters of a world, flattened.

use std::sync::Arc;

use motes_core::{Image, Mesh};

use crate::store::{Full, Store};
use crate::{points, surface, texture};

/// The value of a data parameter. Clones share their contents.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Data {
    /// For a `texture`.
    Texture(Image),
    /// For a `mesh`.
    Mesh(Mesh),
    /// For a `vec3[]`.
    Points(Arc<[[f32; 3]]>),
}

/// A form that data is flattened into. It is made only if an effect queries it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Table {
    /// For [`texture::sample`].
    Texels,
    /// For [`texture::visible`] and [`texture::random_visible`].
    Visible,
    /// For [`surface::random_point`].
    Surface,
    /// For [`points::item`].
    Points,
}

/// The words of [`Buffer::Params`](motes_ir::Buffer::Params).
///
/// A table is known by the index of its first word. At 0 is an empty table of every kind.
pub struct Tables(Store<(Table, u64)>);

/// How many zeros the empty table has: the longest header.
pub(crate) const EMPTY_WORDS: usize = 3;

impl Default for Tables {
    fn default() -> Self {
        let preamble = [0; EMPTY_WORDS].into_iter().chain(texture::decoded_bytes());
        Self(Store::new(preamble.collect()))
    }
}

impl Tables {
    /// What kernels read.
    pub fn words(&self) -> &[u32] {
        &self.0.words
    }

    /// Where a table of `data` is. Clones share one. Keep `data` until it is released.
    ///
    /// # Errors
    /// If there is no room for it.
    pub fn acquire(&mut self, table: Table, data: &Data) -> Result<u32, Full> {
        self.0.acquire(key(table, data), || match (table, data) {
            (Table::Visible, Data::Texture(image)) => texture::flatten_visible(image),
            (_, Data::Texture(image)) => texture::flatten(image),
            (_, Data::Mesh(mesh)) => surface::flatten(mesh),
            (_, Data::Points(list)) => points::flatten(list),
        })
    }

    /// Undoes one [`acquire`](Self::acquire).
    pub fn release(&mut self, table: Table, data: &Data) {
        self.0.release(&key(table, data));
    }
}

fn key(table: Table, data: &Data) -> (Table, u64) {
    let id = match data {
        Data::Texture(image) => image.id(),
        Data::Mesh(mesh) => mesh.id(),
        Data::Points(list) => list.as_ptr().addr() as u64,
    };
    (table, id)
}

impl From<Image> for Data {
    fn from(image: Image) -> Self {
        Self::Texture(image)
    }
}

impl From<Mesh> for Data {
    fn from(mesh: Mesh) -> Self {
        Self::Mesh(mesh)
    }
}

impl From<Vec<[f32; 3]>> for Data {
    fn from(points: Vec<[f32; 3]>) -> Self {
        Self::Points(points.into())
    }
}

impl From<&[[f32; 3]]> for Data {
    fn from(points: &[[f32; 3]]) -> Self {
        Self::Points(points.into())
    }
}

impl<T: Clone + Into<Self>> From<&T> for Data {
    fn from(data: &T) -> Self {
        data.clone().into()
    }
}
