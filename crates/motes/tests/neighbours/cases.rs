//! Random grids and particles, with the awkward ones made common.

use fastrand::Rng;
use glam::{DAffine3, DQuat, DVec3, IVec3, Quat, Vec3};
use motes::Transform;

use crate::brute_force::{Cuboid, Shape};

/// How the particles lie.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spread {
    Empty,
    Even,
    /// More than a page of them.
    Many,
    OnFaces,
    InOneCell,
    /// In clusters, with far more cells between them than there are particles.
    FarFlung,
    /// Among them are huge and tiny numbers, infinities and NaNs.
    Extreme,
}

/// What is in the grid. Some of each die before they are looked at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kin {
    Plain,
    /// The dead are still stored, for their flyweights.
    Parents,
    Flyweights,
}

#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub shape: Shape,
    pub cap: Option<usize>,
    /// Whether the grid's `where` leaves out each fourth id.
    pub is_choosy: bool,
    pub kin: Kin,
    pub is_local: bool,
    pub transform: Transform,
    pub center: Option<Vec3>,
    /// The settings are `const` or `param` items, which the compiler treats differently.
    pub keyword: &'static str,
    /// Whether the box's pose rounds nothing, so that a point can be put on a face.
    is_exact: bool,
}

const EXTREMES: [f32; 12] = [
    f32::NAN,
    f32::INFINITY,
    f32::MAX,
    1e30,
    1e19,
    3e9,
    2_147_483_648.0,
    2_147_483_520.0,
    16_777_216.0,
    1e-20,
    1e-37,
    0.0,
];

fn pick<T: Copy>(rng: &mut Rng, from: &[T]) -> T {
    from[rng.usize(..from.len())]
}

fn vector(mut part: impl FnMut() -> f32) -> Vec3 {
    Vec3::new(part(), part(), part())
}

fn in_cube(rng: &mut Rng, half: f32) -> Vec3 {
    vector(|| (rng.f32() * 2.0 - 1.0) * half)
}

impl Case {
    pub fn random(rng: &mut Rng, is_boxed: bool, kin: Kin) -> Self {
        let (is_exact, is_local) = (rng.u8(..3) > 0, rng.u8(..4) == 0);
        let (rotation, scale) = if is_exact {
            let turns = [[0.0, 0.0, 0.0, 1.0], [0.5; 4], [0.0, 1.0, 0.0, 0.0]];
            let scale = vector(|| pick(rng, &[1.0, 1.0, 2.0, 0.5, -1.0]));
            (Quat::from_array(pick(rng, &turns)), scale)
        } else {
            let scale = vector(|| (0.5 + rng.f32()) * pick(rng, &[1.0, 1.0, -1.0]));
            (Quat::from_scaled_axis(in_cube(rng, 2.0)), scale)
        };
        let origin = in_cube(rng, 9.0).round();
        let center = (is_boxed && rng.bool()).then(|| in_cube(rng, 9.0).round());
        let pose = if is_local {
            DAffine3::from_translation(center.unwrap_or_default().into())
        } else {
            let rotation = DQuat::from_array(rotation.to_array().map(f64::from)).normalize();
            let middle = center.unwrap_or(origin).into();
            DAffine3::from_scale_rotation_translation(scale.into(), rotation, middle)
        };
        let shape = if is_boxed {
            let cells = IVec3::from([0; 3].map(|_| pick(rng, &[1, 2, 3, 4, 5, 7])));
            let size = cells.as_vec3() * vector(|| pick(rng, &[0.5, 1.0, 1.5, 75.0]));
            Shape::Boxed(Cuboid { size, cells, pose })
        } else {
            let cell_size = vector(|| pick(rng, &[0.25, 0.3, 1.0, 1.0, 1.5]));
            Shape::Unbounded { cell_size }
        };
        Self {
            shape,
            cap: pick(rng, &[None, None, None, Some(1), Some(3), Some(3)]),
            is_choosy: rng.u8(..3) == 0,
            kin,
            is_local,
            transform: Transform::at(origin)
                .with_rotation(rotation)
                .with_scale(scale),
            center,
            keyword: pick(rng, &["const", "param"]),
            is_exact: is_exact || is_local,
        }
    }

    /// The least width of a cell, in the space of the particles.
    pub fn cell_width(&self) -> f32 {
        let width = |axis| self.at(axis).distance(self.at(Vec3::ZERO));
        Vec3::from(Vec3::AXES.map(width)).min_element()
    }

    /// The point that is `depth` cells from the lowest corner of the cell 0, 0, 0.
    fn at(&self, depth: Vec3) -> Vec3 {
        match self.shape {
            Shape::Unbounded { cell_size } => depth * cell_size,
            Shape::Boxed(Cuboid { size, cells, pose }) => {
                let offset = depth * (size / cells.as_vec3()) - size / 2.0;
                pose.transform_point3(offset.into()).as_vec3()
            }
        }
    }

    /// Whether rounding cannot move `p` to another cell of a box.
    fn has_one_cell(&self, p: Vec3) -> bool {
        let Shape::Boxed(cuboid) = self.shape else {
            return true;
        };
        let depth = cuboid.depth(p);
        let gaps = (depth - depth.round()).abs().to_array();
        // Brute force, too, would round a tiny part away.
        let is_exact = self.is_exact && p.to_array().iter().all(|&x| x == 0.0 || x.abs() > 1e-6);
        let is_far_outside = !depth.abs().cmplt(DVec3::splat(1e3)).all();
        is_far_outside || (gaps.iter()).all(|&gap| gap > 1e-3 || (gap == 0.0 && is_exact))
    }

    /// Where its particles are born.
    pub fn points(&self, rng: &mut Rng, spread: Spread) -> Vec<Vec3> {
        let count = match spread {
            Spread::Empty => 0,
            Spread::Many => 1200,
            _ => pick(rng, &[1, 9, 60, 60, 120]),
        };
        let clusters = [1e2, 1e3, 1e5, 1e5].map(|far| in_cube(rng, far));
        let point = |rng: &mut Rng| match spread {
            Spread::Many => self.at(in_cube(rng, 4.0) + 3.0),
            Spread::OnFaces => self.at((in_cube(rng, 5.0) + 3.0).round() / pick(rng, &[1.0, 2.0])),
            Spread::InOneCell => self.at(vector(|| pick(rng, &[0.25, 0.5, 0.75]))),
            Spread::FarFlung if rng.u8(..4) > 0 => {
                self.at(pick(rng, &clusters) + in_cube(rng, 2.0))
            }
            Spread::Extreme if rng.bool() => vector(|| match rng.bool() {
                true => pick(rng, &EXTREMES) * pick(rng, &[1.0, -1.0]),
                false => 0.1,
            }),
            _ => self.at(in_cube(rng, 3.0) + 1.0),
        };
        let points = (0..count).map(|_| point(rng));
        points.filter(|&p| self.has_one_cell(p)).collect()
    }

    /// Points to ask from, each with a radius. Some just reach a particle, and some just fail to.
    pub fn probes(&self, rng: &mut Rng, points: &[Vec3]) -> Vec<(Vec3, f32)> {
        let spreads = [Spread::Even, Spread::OnFaces, Spread::Extreme];
        let mut places = spreads.map(|spread| self.points(rng, spread)).concat();
        places.extend(points.iter().take(60));
        rng.shuffle(&mut places);
        let odd = [-1.0, f32::NAN, f32::INFINITY, 1e-30, 1e9, 1e19, 1e20, 3e38];
        let probe = |&p: &Vec3| {
            let reaching = rng.choice(points).map_or(1.0, |other| other.distance(p));
            let radius = match rng.u8(..12) {
                0 | 1 => 0.0,
                2 => pick(rng, &odd),
                3 | 4 => reaching,
                5 => reaching.next_down(),
                6 => self.cell_width() * 20.0,
                7 | 8 => self.cell_width(),
                _ => self.cell_width() * rng.f32() * 3.0,
            };
            (p, radius)
        };
        places.iter().take(80).map(probe).collect()
    }
}
