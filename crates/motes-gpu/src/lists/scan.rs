//! Running sums, by which flagged lanes find their places in order.

use crate::Result;
use crate::machine::{Block, Jobs, Machine, NONE, TILE};
use crate::tools::Tool;

/// The values that one workgroup scans: `SCAN_BLOCK` in shaders.
const BLOCK: u32 = 1024;

/// The words of flags for a tile.
pub const MASKS: u32 = TILE / 32;

/// What the scanned values are.
#[derive(Clone, Copy)]
pub enum Form {
    /// How many bits each word has set.
    Bits,
    Words,
    /// Pairs of words.
    Wide,
}

/// The sum of the values before each, and of them all.
pub struct Sums {
    within: Block,
    blocks: Block,
}

impl Sums {
    /// A `Sums` of the shaders.
    pub fn words(&self) -> [u32; 2] {
        [self.within.start(), self.blocks.start()]
    }
}

/// A flag for each lane of a dispatch, in each of some channels, and their running count.
pub struct Sieve {
    pub masks: Block,
    pub sums: Sums,
}

impl Machine {
    /// Scans `count` values at an address. It takes two dispatches, however many there are.
    pub fn scan(&mut self, values: u32, count: u32, form: Form) -> Result<Sums> {
        let blocks = (count + 1).div_ceil(BLOCK);
        let sums = Sums {
            within: self.allocate(2 * (u64::from(count) + 1))?,
            blocks: self.allocate(2 * (u64::from(blocks) + 1))?,
        };
        let [within, totals] = sums.words();
        let groups = |groups| Jobs::from_iter([(groups * TILE, [])]);
        let given = [values, count, form as u32, BLOCK / TILE, within, totals];
        self.run(Tool::Scan, &groups(blocks), &given)?;
        let share = (blocks + 1).div_ceil(TILE);
        let given = [totals, blocks, Form::Wide as u32, share, totals, NONE];
        self.run(Tool::Scan, &groups(1), &given)?;
        Ok(sums)
    }

    /// Has `flag` fill the masks at the address that it is given, and scans them.
    pub fn sift(
        &mut self,
        jobs: &Jobs,
        channels: usize,
        flag: impl FnOnce(&mut Self, u32) -> Result<()>,
    ) -> Result<Sieve> {
        let words = u64::from(jobs.tiles()) * u64::from(MASKS) * channels as u64;
        let masks = self.allocate(words)?;
        flag(self, masks.start())?;
        let sums = self.scan(masks.start(), words as u32, Form::Bits)?;
        Ok(Sieve { masks, sums })
    }
}
