//! What `sim` says of grids, and its watch on their caps.

use std::io::{self, Write};

use motes::{Grid, Instance, World};
use serde::Serialize;

use crate::console::{self, counted};

/// For each grid, the first step after which its cap left the most out, if it ever left any.
#[derive(Default)]
pub struct CapWatch(Vec<Option<Overflow>>);

#[derive(Clone, Copy, Serialize)]
struct Overflow {
    step: u32,
    left_out: usize,
    busiest: usize,
    max_per_cell: usize,
}

/// A grid after the last step.
#[derive(Serialize)]
pub struct GridReport {
    #[serde(skip)]
    pub name: String,
    box_cells: Option<[u32; 3]>,
    max_per_cell: Option<usize>,
    entered: usize,
    occupied_cells: usize,
    busiest: usize,
    left_out: usize,
    worst: Option<Overflow>,
}

impl CapWatch {
    /// Looks at each grid that has a cap, after `step`.
    pub fn look(&mut self, instance: &Instance<&World>, step: u32) {
        self.0.resize(instance.grids().len(), None);
        for (grid, worst) in instance.grids().zip(&mut self.0) {
            let left_out = grid.left_out();
            if let Some(max_per_cell) = grid.max_per_cell()
                && left_out > worst.map_or(0, |worst| worst.left_out)
            {
                *worst = Some(Overflow {
                    step,
                    left_out,
                    busiest: GridReport::new(&grid, None).busiest,
                    max_per_cell,
                });
            }
        }
    }

    pub fn reports(&self, instance: &Instance<&World>) -> Vec<GridReport> {
        let grids = instance.grids().zip(&self.0);
        (grids.map(|(grid, &worst)| GridReport::new(&grid, worst))).collect()
    }
}

impl GridReport {
    fn new(grid: &Grid, worst: Option<Overflow>) -> Self {
        let cells = grid.occupied_cells();
        Self {
            name: grid.name().to_owned(),
            box_cells: grid.box_cells(),
            max_per_cell: grid.max_per_cell(),
            entered: cells.iter().map(|cell| cell.count).sum(),
            occupied_cells: cells.len(),
            busiest: cells.iter().map(|cell| cell.count).max().unwrap_or(0),
            left_out: cells.iter().map(|cell| cell.left_out).sum(),
            worst,
        }
    }

    pub fn warn_of_overflow(&self) {
        let (name, Some(worst)) = (&self.name, self.worst) else {
            return;
        };
        let (cap, step, busiest) = (worst.max_per_cell, worst.step, worst.busiest);
        let particles = counted(worst.left_out, "particle");
        console::warning(format_args!(
            "grid `{name}` left out up to {particles}, which no query finds: its `max_per_cell` is {cap}, and after step {step} a cell had {busiest}; raise the cap, or make the cells smaller"
        ));
    }

    pub fn summarize(&self, out: &mut dyn Write) -> io::Result<()> {
        let (name, busiest, left_out) = (&self.name, self.busiest, self.left_out);
        let (entered, cells) = (self.entered, counted(self.occupied_cells, "cell"));
        writeln!(
            out,
            "grid {name}: {entered} in {cells}, {busiest} in the busiest, {left_out} left out"
        )
    }
}
