//! Each query, run by the evaluator and held to a closed form or to brute force.

mod shapes;
mod sheets;
mod sweeper;
mod tables;

use fastrand::Rng;
use glam::{Quat, Vec3};

/// A point in the cube from -1 to 1.
fn point(random: &mut Rng) -> Vec3 {
    Vec3::from([(); 3].map(|()| random.f32() * 2.0 - 1.0))
}

fn rotation(random: &mut Rng) -> Quat {
    Quat::from_scaled_axis(point(random) * 3.0)
}
