//! Lists that last from step to step, and grow.

use super::List;
use crate::Result;
use crate::machine::{Block, Jobs, Machine};
use crate::tools::Tool;

/// The memory of a list that belongs to one instance.
#[derive(Default)]
pub struct Stock {
    block: Option<Block>,
    room: u32,
    /// How many items it has at most.
    pub bound: u32,
}

impl Stock {
    /// Its list, whose count is at this address.
    pub fn list(&self, count: u32) -> List {
        List {
            base: self.block.as_ref().map_or(0, Block::start),
            room: self.room,
            count,
            bound: self.bound,
        }
    }
}

/// Moves the items of any number of stocks in one dispatch.
pub struct Mover {
    jobs: Jobs,
    /// What they are moved from must not be given out again before then.
    vacated: Vec<Block>,
}

impl Mover {
    pub fn new() -> Self {
        Self {
            jobs: Jobs::new(),
            vacated: Vec::new(),
        }
    }

    /// Gives `stock` room for `items` of `columns` words, and some to spare if it has to grow.
    pub fn grow(
        &mut self,
        machine: &mut Machine,
        stock: &mut Stock,
        items: u32,
        columns: usize,
    ) -> Result<()> {
        if items > stock.room {
            let larger = self.copy(machine, stock, items.saturating_add(items / 4), columns)?;
            self.vacated.extend(std::mem::replace(stock, larger).block);
        }
        Ok(())
    }

    /// A copy of `stock` with at least this much room.
    pub fn copy(
        &mut self,
        machine: &mut Machine,
        stock: &Stock,
        room: u32,
        columns: usize,
    ) -> Result<Stock> {
        let room = u64::from(room).next_multiple_of(8);
        let copy = Stock {
            block: Some(machine.allocate(room * columns.max(1) as u64)?),
            room: room as u32,
            bound: stock.bound,
        };
        if stock.bound > 0 {
            let lists = [stock, &copy].map(|stock| stock.list(0).words());
            let record = lists
                .into_iter()
                .flatten()
                .chain([stock.bound, columns as u32]);
            self.jobs.push(stock.bound, record);
        }
        Ok(copy)
    }

    pub fn finish(self, machine: &mut Machine) -> Result<()> {
        machine.run(Tool::Copy, &self.jobs, &[])
    }
}
