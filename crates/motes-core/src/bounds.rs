use std::array;

/// A box along the axes, in the host's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least x, y and z.
    pub min: [f32; 3],
    /// The greatest x, y and z.
    pub max: [f32; 3],
}

impl Bounds {
    /// The box that holds a ball.
    pub fn around(center: [f32; 3], radius: f32) -> Self {
        Self {
            min: center.map(|c| c - radius),
            max: center.map(|c| c + radius),
        }
    }

    /// The smallest box that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: array::from_fn(|axis| self.min[axis].min(other.min[axis])),
            max: array::from_fn(|axis| self.max[axis].max(other.max[axis])),
        }
    }

    /// Whether `point` is inside or on the box.
    pub fn contains(&self, point: [f32; 3]) -> bool {
        (0..3).all(|axis| (self.min[axis]..=self.max[axis]).contains(&point[axis]))
    }
}
