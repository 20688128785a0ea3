//! A stable sort of each list of a sheet.
//!
//! It merges. A radix sort would need a pass for each byte of the keys, which have up to 96 bits of
//! which the host cannot know how many differ, and would have to keep the lists apart too.

use std::mem;

use super::{List, Sheet};
use crate::Result;
use crate::machine::{Jobs, Machine};
use crate::tools::Tool;

/// How many runs become one in the first pass, and in each later one.
const FIRST_FAN: u32 = 16;
const FAN: u32 = 4;

impl Machine {
    /// Sorts each of `lists` by its first `keys` columns, as unsigned words. The result has those
    /// columns, and then where each item was. Only the longest list adds passes. A meter is told
    /// of this many `items`.
    pub fn sort(&mut self, lists: &[List], keys: usize, items: u64) -> Result<Sheet> {
        let bounds = lists.iter().map(|list| list.bound);
        let mut sheet = || -> Result<Sheet> {
            let mut sheet = Sheet::new(self, bounds.clone(), keys + 1)?;
            (sheet.lists.iter_mut().zip(lists)).for_each(|(own, list)| own.count = list.count);
            Ok(sheet)
        };
        let (mut sorted, mut spare) = (sheet()?, sheet()?);
        let longest = bounds.clone().max().unwrap_or(0);
        let (mut run, mut fan) = (1, FIRST_FAN);
        while run == 1 || run < longest {
            let sources = if run == 1 { lists } else { &sorted.lists };
            let jobs: Jobs = (sources.iter().zip(&spare.lists))
                .map(|(source, sink)| {
                    (source.bound, source.words().into_iter().chain(sink.words()))
                })
                .collect();
            self.count_traffic(items, 2 * (keys + 1));
            self.run(Tool::Sort { keys }, &jobs, &[run, fan])?;
            mem::swap(&mut sorted, &mut spare);
            (run, fan) = (run.saturating_mul(fan), FAN);
        }
        Ok(sorted)
    }
}
