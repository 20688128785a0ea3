//! What one dispatch is to do.

/// The lanes of a workgroup.
pub const TILE: u32 = 64;

/// The jobs of a dispatch. Each has a record, as long as the others', and at least one tile.
pub struct Jobs {
    /// The first tile of each, and then the number of tiles.
    pub(super) firsts: Vec<u32>,
    pub(super) records: Vec<u32>,
    /// Further words, which follow the records.
    pub(super) cargo: Vec<u32>,
}

impl Jobs {
    pub fn new() -> Self {
        Self {
            firsts: vec![0],
            records: Vec::new(),
            cargo: Vec::new(),
        }
    }

    pub fn push(&mut self, lanes: u32, record: impl IntoIterator<Item = u32>) {
        let tiles = lanes.div_ceil(TILE).max(1);
        self.firsts.push(self.tiles().saturating_add(tiles));
        self.records.extend(record);
    }

    pub fn len(&self) -> usize {
        self.firsts.len() - 1
    }

    pub fn tiles(&self) -> u32 {
        self.firsts[self.len()]
    }

    /// The lanes of all its tiles.
    pub fn lanes(&self) -> u64 {
        u64::from(self.tiles()) * u64::from(TILE)
    }

    pub fn first_tile(&self, job: usize) -> u32 {
        self.firsts[job]
    }
}

impl<Record: IntoIterator<Item = u32>> FromIterator<(u32, Record)> for Jobs {
    fn from_iter<I: IntoIterator<Item = (u32, Record)>>(all: I) -> Self {
        let mut jobs = Self::new();
        (all.into_iter()).for_each(|(lanes, record)| jobs.push(lanes, record));
        jobs
    }
}
