//! Items in the heap, whose number only the device knows.

mod scan;
mod sort;
mod stock;

pub use scan::{Form, MASKS, Sieve, Sums};
pub use stock::{Mover, Stock};

use crate::Result;
use crate::machine::{Block, Machine};

/// Items of some words each, column after column.
#[derive(Clone, Copy, Debug, Default)]
pub struct List {
    pub base: u32,
    /// The words of a column.
    pub room: u32,
    /// The address of how many there are.
    pub count: u32,
    /// How many there are at most.
    pub bound: u32,
}

impl List {
    /// A `List` of the shaders.
    pub fn words(self) -> [u32; 3] {
        [self.base, self.room, self.count]
    }

    /// The same without its first `columns`.
    pub fn skip(self, columns: usize) -> Self {
        Self {
            base: self.base + columns as u32 * self.room,
            ..self
        }
    }
}

/// A list for each job of a pass, in one block that starts with their counts.
pub struct Sheet {
    pub lists: Vec<List>,
    pub block: Block,
}

impl Sheet {
    /// Lists with room for these bounds. They and their counts hold anything.
    pub fn new(
        machine: &mut Machine,
        bounds: impl ExactSizeIterator<Item = u32> + Clone,
        columns: usize,
    ) -> Result<Self> {
        let items: u64 = bounds.clone().map(u64::from).sum();
        let block = machine.allocate(bounds.len() as u64 + items * columns as u64)?;
        let mut next = block.start() + bounds.len() as u32;
        let lists = (block.start()..).zip(bounds).map(|(count, bound)| {
            let (base, room) = (next, bound);
            next += room * columns as u32;
            List {
                base,
                room,
                count,
                bound,
            }
        });
        Ok(Self {
            lists: lists.collect(),
            block,
        })
    }

    /// Lists of the host's items, each of which has its words together.
    pub fn upload(machine: &mut Machine, lists: &[Vec<u32>], columns: usize) -> Result<Self> {
        let counts = lists.iter().map(|items| (items.len() / columns) as u32);
        let sheet = Self::new(machine, counts.clone(), columns)?;
        let mut words = Vec::from_iter(counts);
        (lists.iter()).for_each(|items| words.extend(transposed(items, columns)));
        machine.put([(sheet.block.start(), &words[..])])?;
        Ok(sheet)
    }

    pub fn bounds(&self) -> impl ExactSizeIterator<Item = u32> + Clone {
        self.lists.iter().map(|list| list.bound)
    }
}

/// The columns, end to end, of a table whose rows have `width` words.
pub fn transposed(table: &[u32], width: usize) -> impl Iterator<Item = u32> {
    (0..width).flat_map(move |column| table.iter().skip(column).step_by(width).copied())
}
