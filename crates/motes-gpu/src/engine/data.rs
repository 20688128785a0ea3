//! The device's copies of the host's cameras, colliders and data parameters.

use motes_ir::{Buffer, Context};

use crate::Result;
use crate::machine::{Block, Machine};

/// The words that are compared, and sent again, together. Moving a collider sends little of a scene.
const PAGE: usize = 1024;

#[derive(Default)]
pub struct HostData([Mirror; Buffer::ALL.len()]);

#[derive(Default)]
struct Mirror {
    block: Option<Block>,
    /// What the device has.
    words: Vec<u32>,
    revision: Option<u64>,
}

impl HostData {
    /// Brings these buffers up to date. Gives where each of all starts, and how long each is.
    pub fn send(
        &mut self,
        machine: &mut Machine,
        buffers: &[Buffer],
        context: &Context,
    ) -> Result<[[u32; 4]; 2]> {
        let mut places = [[0; 4]; 2];
        for &buffer in buffers.iter().filter(|&&buffer| buffer != Buffer::Others) {
            let index = buffer as usize;
            let (words, revision) = (context.data[index], context.revisions[index]);
            places[0][index] = self.0[index].update(machine, words, revision)?;
            places[1][index] = words.len() as u32;
        }
        Ok(places)
    }
}

impl Mirror {
    fn update(
        &mut self,
        machine: &mut Machine,
        words: &[u32],
        revision: Option<u64>,
    ) -> Result<u32> {
        let block = match self.block.take() {
            Some(block) if block.words().len() >= words.len() => block,
            _ => {
                *self = Self::default();
                machine.allocate((words.len() + words.len() / 4) as u64)?
            }
        };
        let start = self.block.insert(block).start();
        if revision.is_none() || revision != self.revision {
            let mut known = self.words.chunks(PAGE);
            let pages = (start..).step_by(PAGE).zip(words.chunks(PAGE));
            machine.put(pages.filter(|&(_, page)| known.next() != Some(page)))?;
            words.clone_into(&mut self.words);
            self.revision = revision;
        }
        Ok(start)
    }
}
