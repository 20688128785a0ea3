//! Checks that the sides of a comparison run the same effect.

use anyhow::{Result, ensure};
use motes::Sprite;

const FIELDS: [&str; 9] = [
    "x", "y", "z", "size", "rotation", "red", "green", "blue", "alpha",
];

/// The count of some sprites, and the mean and spread of each of their fields.
#[derive(Default)]
pub struct Likeness {
    count: f64,
    sums: [f64; FIELDS.len()],
    squares: [f64; FIELDS.len()],
}

impl Likeness {
    pub fn of(sprites: impl IntoIterator<Item = Sprite>) -> Self {
        Self::of_fields(sprites.into_iter().map(|sprite| {
            let ([x, y, z], [r, g, b, a]) = (sprite.position, sprite.rgba());
            [x, y, z, sprite.size, sprite.rotation, r, g, b, a].map(f64::from)
        }))
    }

    /// That of sprites that are each a position, a size, a rotation and a colour.
    pub fn of_fields(sprites: impl IntoIterator<Item = [f64; FIELDS.len()]>) -> Self {
        let mut likeness = Self::default();
        for fields in sprites {
            likeness.count += 1.0;
            for (field, value) in fields.into_iter().enumerate() {
                likeness.sums[field] += value;
                likeness.squares[field] += value * value;
            }
        }
        likeness
    }

    /// Fails unless both could be one effect with other random numbers.
    pub fn check_alike(&self, other: &Self) -> Result<()> {
        // Five standard errors of a difference, and a little for the ways of cutting time.
        self.check(other, 5.0 * (2.0 / self.count).sqrt() + 0.005)
    }

    /// Fails unless both could be the same sprites in another order.
    pub fn check_same(&self, other: &Self) -> Result<()> {
        self.check(other, 1e-5)
    }

    /// Counts may differ by `share` of one, and means and spreads by `share` of the spread.
    fn check(&self, other: &Self, share: f64) -> Result<()> {
        let (ours, theirs) = (self.count, other.count);
        let close = ours > 0.0 && (ours - theirs).abs() <= share * ours;
        ensure!(close, "the counts are {ours} and {theirs}");
        for (field, name) in FIELDS.into_iter().enumerate() {
            let (ours, theirs) = (self.moments(field), other.moments(field));
            // Colours are half floats, so even one that never varies may be a thousandth off.
            let slack = share * ours[1].max(0.2 * ours[0].abs());
            let close = (0..2).all(|k| (ours[k] - theirs[k]).abs() <= slack);
            ensure!(close, "{name} has mean and spread {ours:?} and {theirs:?}");
        }
        Ok(())
    }

    /// The mean and the standard deviation.
    fn moments(&self, field: usize) -> [f64; 2] {
        let mean = self.sums[field] / self.count;
        let variance = self.squares[field] / self.count - mean * mean;
        [mean, variance.max(0.0).sqrt()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(count: u16, middle: f32, width: f32) -> Likeness {
        Likeness::of((0..count).map(|nth| Sprite {
            position: [
                middle + width * (f32::from(nth) / f32::from(count) - 0.5),
                0.0,
                0.0,
            ],
            size: 1.0,
            rotation: 0.0,
            color: [0; 4],
            frame: 0.0,
        }))
    }

    #[test]
    fn another_count_mean_or_spread_is_noticed() {
        let ours = row(40_000, 0.0, 1.0);
        assert!(ours.check_alike(&row(40_100, 0.002, 1.01)).is_ok());
        assert!(ours.check_same(&row(40_000, 0.002, 1.0)).is_err());
        assert!(ours.check_alike(&row(37_000, 0.0, 1.0)).is_err());
        assert!(ours.check_alike(&row(40_000, 0.02, 1.0)).is_err());
        assert!(ours.check_alike(&row(40_000, 0.0, 1.1)).is_err());
        assert!(row(0, 0.0, 1.0).check_alike(&row(0, 0.0, 1.0)).is_err());
    }
}
