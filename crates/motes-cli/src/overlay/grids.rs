//! Draws grids: their boxes, and each occupied cell in the colour of its load.
//!
//! A pixel shows only the most loaded cell that it looks through. So a crowd is seen from outside
//! its flock, and the effect shows through any number of cells.

use std::collections::HashSet;

use glam::{DMat3, DVec2, DVec3, IVec2, IVec3, UVec3, Vec3};
use motes::{Grid, GridCell};

use super::block::{Block, Face};
use super::canvas::{Canvas, Color};
use super::lens::{Lens, widened};
use super::load::{Load, Scale};

const BOX: Color = Color::rgb(0xc0c0c0);
const EMPTY_CELLS: Color = Color::rgb(0x909090).faded(0.5);

/// Lines that are closer than this many pixels would merge, and are left out.
const LEAST_SPACING: f64 = 4.0;
/// An axis with more cells is not ruled, however large they are.
const MOST_RULED_CELLS: u32 = 8192;
/// A cell of at most this many pixels each way is a dot, with no faces or edges.
const DOT_SIZE: f64 = 6.0;
/// The light on the faces across x, y and z, which makes a cell look solid.
const SHADES: [f32; 3] = [0.65, 1.3, 1.0];

/// What is to be drawn of one grid.
pub struct Census {
    pub scale: Scale,
    /// The cell at zero. The others are copies of it.
    first: Block,
    box_cells: Option<[u32; 3]>,
    cells: Vec<GridCell>,
}

impl Census {
    pub fn new(grid: &Grid) -> Self {
        /// An edge is measured over this many cells, so that little is lost to rounding.
        const SPAN: f32 = 65536.0;
        let corner = widened(grid.cell_point([0.0; 3]));
        let [x, y, z] = Vec3::AXES.map(|axis| {
            (widened(grid.cell_point((axis * SPAN).into())) - corner) / f64::from(SPAN)
        });
        let edges = DMat3::from_cols(x, y, z);
        let cells = grid.occupied_cells();
        let busiest = cells.iter().map(|cell| cell.count).max().unwrap_or(0);
        Self {
            scale: Scale::new(grid.max_per_cell(), busiest),
            first: Block { corner, edges },
            box_cells: grid.box_cells(),
            cells,
        }
    }

    fn cell(&self, coords: [i32; 3]) -> Block {
        Block {
            corner: self.first.at(IVec3::from(coords).as_dvec3()),
            ..self.first
        }
    }

    /// Its box, and the cells on each axis of that.
    fn whole(&self) -> Option<(Block, [u32; 3])> {
        let cells = self.box_cells?;
        let edges = self.first.edges * DMat3::from_diagonal(UVec3::from(cells).as_dvec3());
        let corner = self.first.corner;
        Some((Block { corner, edges }, cells))
    }
}

pub fn draw(canvas: &mut Canvas, lens: &Lens, grids: &[Census]) {
    let mut cells = Vec::new();
    for grid in grids {
        cells.extend(grid.cells.iter().map(|cell| {
            let depth = lens.depth(grid.cell(cell.coords).middle()) as f32;
            (grid.scale.load(cell.count), depth, grid, cell.coords)
        }));
    }
    cells.sort_by(|(a, a_depth, ..), (b, b_depth, ..)| {
        (b.0.total_cmp(&a.0)).then(a_depth.total_cmp(b_depth))
    });
    let mut painter = Painter {
        canvas,
        lens,
        outlines: HashSet::new(),
    };
    for (load, _, grid, coords) in cells {
        painter.cell(grid.cell(coords), load);
    }
    for (whole, cells) in grids.iter().filter_map(Census::whole) {
        whole.outline(painter.canvas, lens, BOX);
        painter.rule_far_walls(whole, cells);
    }
}

struct Painter<'a> {
    canvas: &'a mut Canvas,
    lens: &'a Lens,
    /// The corners of each large cell so far, in whole pixels.
    outlines: HashSet<[IVec2; 8]>,
}

impl Painter<'_> {
    fn cell(&mut self, cell: Block, load: Load) {
        let corners = cell.corners().map(|corner| self.lens.point(corner));
        if corners.iter().all(Option::is_some) {
            let corners = corners.map(Option::unwrap_or_default);
            let extent =
                [DVec2::min, DVec2::max].map(|end| corners.into_iter().fold(corners[0], end));
            let size = (extent[1] - extent[0]).max_element();
            if size <= DOT_SIZE {
                let color = load.color().faded(0.45 + 0.45 * load.weight());
                return self.canvas.fill_rectangle(extent, color);
            }
            // Thin cells, and those in a line of sight, can hide each other by the million.
            let is_repeat = size > 8.0 * DOT_SIZE
                && !(self.outlines).insert(corners.map(|corner| corner.round().as_ivec2()));
            if is_repeat || self.canvas.is_rectangle_filled(extent) {
                return;
            }
        }
        for face in cell.faces(self.lens).filter(|face| face.is_front) {
            self.face(face, load);
        }
    }

    fn face(&mut self, face: Face, load: Load) {
        let polygon = self.lens.polygon(face.corners);
        if self.canvas.is_polygon_filled(&polygon) {
            return;
        }
        let [a, b, c, d] = face.corners;
        let sides_then_cross = [[a, b], [b, c], [c, d], [d, a], [a, c], [b, d]];
        let count = if load.is_over_cap() { 6 } else { 4 };
        let (color, weight) = (load.color(), load.weight());
        for &ends in &sides_then_cross[..count] {
            self.line(ends, color.faded(0.7 + 0.3 * weight));
        }
        let light = (0.3 + 0.35 * weight) * SHADES[face.axis];
        // It dims the effect, since bright particles would drown its colour.
        let fill = Color::rgb(0).mix(color, light).faded(0.4 + 0.2 * weight);
        self.canvas.fill_polygon(&polygon, fill);
    }

    /// Shows the empty cells of a box as a graph's axes do. Lines all through it would be a fog.
    fn rule_far_walls(&mut self, whole: Block, cells: [u32; 3]) {
        let corners = whole.corners().into_iter();
        let farthest = corners.fold(f64::MIN, |most, corner| most.max(self.lens.depth(corner)));
        let zoom = self.lens.zoom(farthest);
        for wall in whole.faces(self.lens).filter(|face| !face.is_front) {
            let [start, after, _, before] = wall.corners;
            let sides = [after - start, before - start];
            for (turn, [across, along]) in [(1, sides), (2, [sides[1], sides[0]])] {
                let count = cells[(wall.axis + turn) % 3];
                let step = across / f64::from(count);
                if count <= MOST_RULED_CELLS && step.length() * zoom >= LEAST_SPACING {
                    for from in (1..count).map(|line| start + step * f64::from(line)) {
                        self.line([from, from + along], EMPTY_CELLS);
                    }
                }
            }
        }
    }

    fn line(&mut self, ends: [DVec3; 2], color: Color) {
        if let Some(ends) = self.lens.line(ends) {
            self.canvas.line(ends, color);
        }
    }
}
