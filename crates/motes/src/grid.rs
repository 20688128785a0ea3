//! An instance's grids, as a host or an editor inspects them.

use std::fmt;
use std::sync::OnceLock;

use glam::{DMat3, DVec3, Mat3, Vec3};
use motes_ir::{GridLayout, Look};

use crate::driver::Reader;

/// One of an [`Instance`](crate::Instance)'s `grid` items, as it stands between two steps.
///
/// Only [`occupied_cells`](Self::occupied_cells) and [`left_out`](Self::left_out) visit particles.
/// Their time and memory follow the particles, however many cells there are.
pub struct Grid<'a> {
    reader: Reader<'a>,
    item: &'a motes_ir::Grid,
    /// In the effect's units.
    layout: OnceLock<GridLayout>,
    look: Look,
}

/// A cell of a [`Grid`] that has particles in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GridCell {
    /// Which cell it is on each of the grid's axes. [`Grid::cell_point`] says where that is.
    pub coords: [i32; 3],
    /// How many particles fall in it, which may exceed the cap.
    pub count: usize,
    /// How many of those the cap leaves out.
    pub left_out: usize,
}

impl<'a> Grid<'a> {
    pub(crate) fn new(reader: Reader<'a>, item: &'a motes_ir::Grid) -> Self {
        Self {
            layout: OnceLock::new(),
            look: reader.look(),
            reader,
            item,
        }
    }

    /// Its name.
    pub fn name(&self) -> &'a str {
        &self.item.name
    }

    /// Its cap, or `None` if a cell keeps all that fall in it.
    pub fn max_per_cell(&self) -> Option<usize> {
        let cap = self.reader.word(self.item.cap);
        (cap != i32::MAX as u32).then_some(cap as usize)
    }

    /// How many cells its box has on each axis, or `None` if it has no bounds. The box runs from
    /// the [`cell_point`](Self::cell_point) at zero to the one at these.
    pub fn box_cells(&self) -> Option<[u32; 3]> {
        let cells = self.layout().cells.map(|count| count as u32);
        (cells != [0; 3]).then_some(cells)
    }

    /// The place in the host's world of these coordinates, which count cells and need not be whole.
    /// A cell runs from its `coords` to 1 more on each axis.
    ///
    /// As with [`bounds`](crate::Instance::bounds), the drawing offset and scale are applied.
    pub fn cell_point(&self, coords: [f32; 3]) -> [f32; 3] {
        let place = |origin, axes, point| widened(axes) * point + Vec3::from(origin).as_dvec3();
        let coords = DVec3::from(coords.map(f64::from));
        let in_effect = place(self.layout().corner, self.layout().edges, coords);
        let in_host = place(self.look.offset, self.look.axes, in_effect);
        in_host.as_vec3().into()
    }

    /// The cells that have particles, with x fastest and z slowest. Each call sorts the particles.
    pub fn occupied_cells(&self) -> Vec<GridCell> {
        let mut entered = self.reader.grid_entries(self.item);
        entered.sort_unstable_by_key(|&[x, y, z]| (z, y, x));
        let cap = self.max_per_cell().unwrap_or(usize::MAX);
        let cells = entered.chunk_by(|a, b| a == b).map(|together| GridCell {
            coords: together[0],
            count: together.len(),
            left_out: together.len().saturating_sub(cap),
        });
        cells.collect()
    }

    /// How many particles its cap leaves out, in all its cells. This visits none if it has no cap,
    /// or too few particles to reach it.
    pub fn left_out(&self) -> usize {
        let alive = self.reader.alive(self.item.emitter);
        if self.max_per_cell().is_none_or(|cap| alive <= cap) {
            return 0;
        }
        self.occupied_cells().iter().map(|cell| cell.left_out).sum()
    }

    fn layout(&self) -> &GridLayout {
        (self.layout).get_or_init(|| self.reader.grid_layout(self.item))
    }
}

fn widened(columns: [[f32; 3]; 3]) -> DMat3 {
    Mat3::from_cols_array_2d(&columns).as_dmat3()
}

impl fmt::Debug for Grid<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grid")
            .field("name", &self.name())
            .field("max_per_cell", &self.max_per_cell())
            .field("box_cells", &self.box_cells())
            .finish_non_exhaustive()
    }
}
