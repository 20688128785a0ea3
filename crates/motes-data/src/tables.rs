//! The data parameters of a world, flattened.

use motes_ir::{Data, Table};

use crate::store::{Full, Store};
use crate::{points, surface, texture};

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

    /// A number that changes whenever its [`words`](Self::words) do.
    pub fn revision(&self) -> u64 {
        self.0.revision
    }

    /// The bytes of its tables, and of the gaps between them.
    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }

    /// Sets the most [`bytes`](Self::bytes) that it may grow to.
    pub fn set_limit(&mut self, bytes: usize) {
        self.0.limit = bytes;
    }

    /// Where a table of `data` is. Clones share one. Keep `data` until it is released.
    ///
    /// # Errors
    /// If there is no room for it. That is known before it is made.
    pub fn acquire(&mut self, table: Table, data: &Data) -> Result<u32, Full> {
        let (store, key) = (&mut self.0, key(table, data));
        match data {
            Data::Texture(image) => store.acquire(
                key,
                || texture::length(table, image),
                || texture::flatten(table, image),
            ),
            Data::Mesh(mesh) => {
                store.acquire(key, || surface::length(mesh), || surface::flatten(mesh))
            }
            Data::Points(list) => {
                store.acquire(key, || points::length(list), || points::flatten(list))
            }
            _ => Ok(0),
        }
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
        _ => 0,
    };
    (table, id)
}
