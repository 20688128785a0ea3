//! What the manual says that a grid holds and finds, worked out by looking at every particle.

use glam::{DAffine3, DVec3, IVec3, Vec3};

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Unbounded { cell_size: Vec3 },
    Boxed(Cuboid),
}

#[derive(Clone, Copy, Debug)]
pub struct Cuboid {
    pub size: Vec3,
    pub cells: IVec3,
    /// From its own axes, about its middle, to the space of its particles.
    pub pose: DAffine3,
}

impl Cuboid {
    pub fn unit(&self, p: Vec3) -> DVec3 {
        self.offset(p) / self.size.as_dvec3() + 0.5
    }

    pub fn point(&self, unit: DVec3) -> DVec3 {
        (self.pose).transform_point3((unit - 0.5) * self.size.as_dvec3())
    }

    /// How many cells `p` is from its lowest corner.
    pub fn depth(&self, p: Vec3) -> DVec3 {
        let cells = self.cells.as_dvec3();
        self.offset(p) * cells / self.size.as_dvec3() + cells / 2.0
    }

    pub fn linear(&self, cell: IVec3) -> Option<i32> {
        let is_inside = cell.cmpge(IVec3::ZERO).all() && cell.cmplt(self.cells).all();
        is_inside.then(|| (cell.z * self.cells.y + cell.y) * self.cells.x + cell.x)
    }

    fn offset(&self, p: Vec3) -> DVec3 {
        self.pose.matrix3.inverse() * (p.as_dvec3() - self.pose.translation)
    }
}

impl Shape {
    pub fn coords(&self, p: Vec3) -> Vec3 {
        match self {
            Self::Unbounded { cell_size } => (p / *cell_size).floor(),
            Self::Boxed(cuboid) => cuboid.depth(p).floor().as_vec3(),
        }
    }

    /// `None` outside. An unbounded grid's last cell on each axis holds all that lies beyond.
    pub fn cell(&self, p: Vec3) -> Option<IVec3> {
        let cell = self.coords(p).as_ivec3();
        let is_inside = match self {
            Self::Unbounded { .. } => true,
            Self::Boxed(cuboid) => cuboid.linear(cell).is_some(),
        };
        (p.is_finite() && is_inside).then_some(cell)
    }
}

/// A living particle.
#[derive(Clone, Copy, Debug)]
pub struct Dot {
    pub id: i32,
    pub index: i32,
    pub position: Vec3,
}

pub struct Grid {
    shape: Shape,
    /// Those that fell in a cell, in the order of visits.
    fallen: Vec<(IVec3, Dot)>,
    kept: Vec<(IVec3, Dot)>,
}

impl Grid {
    pub fn new(shape: Shape, cap: usize, entrants: impl Iterator<Item = Dot>) -> Self {
        let placed = entrants.filter_map(|dot| Some((shape.cell(dot.position)?, dot)));
        let mut fallen: Vec<_> = placed.collect();
        fallen.sort_by_key(|(cell, dot)| (cell.z, cell.y, cell.x, dot.id));
        let is_kept = |(cell, dot): &&(IVec3, Dot)| {
            let elders = (fallen.iter()).filter(|other| other.0 == *cell && other.1.id < dot.id);
            elders.count() < cap
        };
        let kept = fallen.iter().filter(is_kept).copied().collect();
        Self {
            shape,
            fallen,
            kept,
        }
    }

    pub fn within(&self, p: Vec3, radius: f32) -> impl Iterator<Item = Dot> {
        let kept = self.kept.iter().map(|kept| kept.1);
        kept.filter(move |dot| p.is_finite() && square(p, dot.position).sqrt() <= radius)
    }

    pub fn in_cell(&self, p: Vec3) -> impl Iterator<Item = Dot> {
        let cell = self.shape.cell(p);
        let own = self.kept.iter().filter(move |kept| Some(kept.0) == cell);
        own.map(|kept| kept.1)
    }

    pub fn nearest(&self, p: Vec3, radius: f32, caller: Option<i32>) -> Option<Dot> {
        let others = self.within(p, radius).filter(|dot| Some(dot.id) != caller);
        // The bits of floats that are not negative rise as they do.
        others.min_by_key(|dot| (square(p, dot.position).to_bits(), dot.id))
    }

    pub fn holds(&self, index: i32) -> bool {
        self.kept.iter().any(|(_, dot)| dot.index == index)
    }

    pub fn count(&self, cuboid: &Cuboid, cell: i32) -> i32 {
        let is_there = |fallen: &&(IVec3, Dot)| cuboid.linear(fallen.0) == Some(cell);
        self.fallen.iter().filter(is_there).count() as i32
    }

    pub fn slot(&self, cuboid: &Cuboid, cell: i32, i: i32) -> i32 {
        let mut there = (self.kept.iter()).filter(|kept| cuboid.linear(kept.0) == Some(cell));
        let found = usize::try_from(i).ok().and_then(|i| there.nth(i));
        found.map_or(-1, |(_, dot)| dot.index)
    }
}

/// In the order of the language's `distance`.
fn square(a: Vec3, b: Vec3) -> f32 {
    let Vec3 { x, y, z } = a - b;
    x * x + y * y + z * z
}
