//! A box that may be turned: a cell, a whole grid, or bounds.

use glam::{DMat3, DVec3};
use motes::Bounds;

use super::canvas::{Canvas, Color};
use super::lens::{Lens, widened};

#[derive(Clone, Copy)]
pub struct Block {
    pub corner: DVec3,
    /// The edges that leave the corner, as columns.
    pub edges: DMat3,
}

/// One of a block's six faces.
#[derive(Clone, Copy)]
pub struct Face {
    /// The axis that crosses it.
    pub axis: usize,
    /// Its corners, in a loop. The first side runs along the next axis.
    pub corners: [DVec3; 4],
    /// Whether the camera sees its outside.
    pub is_front: bool,
}

impl Block {
    /// The point that is this many edges from the corner.
    pub fn at(&self, coords: DVec3) -> DVec3 {
        self.corner + self.edges * coords
    }

    pub fn middle(&self) -> DVec3 {
        self.at(DVec3::splat(0.5))
    }

    pub fn corners(&self) -> [DVec3; 8] {
        let bit = |number: usize, axis: usize| (number >> axis & 1) as f64;
        std::array::from_fn(|number| self.at([0, 1, 2].map(|axis| bit(number, axis)).into()))
    }

    pub fn faces(&self, lens: &Lens) -> impl Iterator<Item = Face> {
        (0..3).flat_map(move |axis| {
            let [through, u, v] = self.edges_from(axis);
            let normal = u.cross(v) * u.cross(v).dot(through).signum();
            [(self.corner, -normal), (self.corner + through, normal)].map(|(start, outward)| Face {
                axis,
                corners: [start, start + u, start + u + v, start + v],
                is_front: lens.sight(start).dot(outward) < 0.0,
            })
        })
    }

    /// Draws all twelve edges.
    pub fn outline(&self, canvas: &mut Canvas, lens: &Lens, color: Color) {
        for axis in 0..3 {
            let [along, u, v] = self.edges_from(axis);
            let starts = [DVec3::ZERO, u, v, u + v].map(|offset| self.corner + offset);
            let edges = starts.map(|start| lens.line([start, start + along]));
            (edges.into_iter().flatten()).for_each(|edge| canvas.line(edge, color));
        }
    }

    fn edges_from(&self, axis: usize) -> [DVec3; 3] {
        [0, 1, 2].map(|turn| self.edges.col((axis + turn) % 3))
    }
}

impl From<Bounds> for Block {
    fn from(bounds: Bounds) -> Self {
        let (min, max) = (widened(bounds.min), widened(bounds.max));
        Self {
            corner: min,
            edges: DMat3::from_diagonal(max - min),
        }
    }
}
