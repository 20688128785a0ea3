//! The textures that hold one picture each.

use super::brush::{Point, RIM, bell, cross, ease, fill, glow, over};
use super::noise::{billows, fractal};

pub(super) fn soft(p: Point) -> f32 {
    0.7 * glow(p.radius(), 0.7, 1.0) + 0.3 * ease(1.0, 0.0, p.radius())
}

pub(super) fn line(p: Point) -> f32 {
    soft(Point::new(0.0, p.y))
}

pub(super) fn disc(p: Point) -> f32 {
    fill(p.radius() - RIM)
}

pub(super) fn ring(p: Point) -> f32 {
    const HALF_WIDTH: f32 = 0.055;
    fill((p.radius() - (RIM - HALF_WIDTH)).abs() - HALF_WIDTH)
}

pub(super) fn spark(p: Point) -> f32 {
    let taper = 1.0 - p.y * p.y;
    let width = 0.04 + 0.96 * taper * (0.4 + 0.6 * taper);
    1.1 * ease(0.0, 1.0, taper) * glow(p.x, 0.6 * width, width)
}

pub(super) fn star(p: Point) -> f32 {
    let rays = over(cross(p, 1.0, 0.22), 0.6 * cross(p.diagonal(), 0.62, 0.12));
    1.1 * over(rays, glow(p.radius(), 0.19, 1.0))
}

pub(super) fn smoke(p: Point) -> f32 {
    let swirl = |seed| 0.2 * (fractal(p.scaled(3.0), 2, seed) - 0.5);
    let stirred = p.relative_to(swirl(11), swirl(23));
    let heaps = 0.6 * billows(stirred.scaled(2.3), 4) + 0.4 * billows(stirred.scaled(5.0), 9);
    let wisps = fractal(stirred.scaled(6.0), 4, 31);
    let radius = p.radius();
    let depth = 0.83 - radius + 0.8 * (heaps - 0.75) + 0.3 * (wisps - 0.5);
    let body = 0.3 + 0.5 * heaps * heaps + 0.25 * wisps;
    ease(-0.15, 0.55, depth) * body * ease(1.0, 0.85, radius)
}

pub(super) fn flake(p: Point) -> f32 {
    const COS_30: f32 = 0.866_025_4;
    // Fold the twelve half-arms onto the right half of the one that points up.
    let p = Point::new(p.x.abs(), p.y.abs()).mirrored(COS_30, -0.5);
    let p = Point::new(p.x.abs(), p.y);
    let branch = |height: f32, length: f32, width: f32| {
        p.distance_to([0.0, height], [COS_30 * length, height + 0.5 * length]) - width
    };
    // Stout arms and short branches leave gaps that survive down to a few pixels.
    let arm = p.distance_to([0.0, 0.2], [0.0, RIM - 0.04]) - (0.085 - 0.048 * p.y);
    let branches = branch(0.47, 0.22, 0.042).min(branch(0.7, 0.14, 0.036));
    let hexagon = 0.5 * p.x + COS_30 * p.y;
    let plate = fill(hexagon - 0.25);
    over(
        fill(arm.min(branches)).max(plate) * (1.0 - 0.45 * fill(hexagon - 0.13)),
        0.25 * bell(p.radius(), 0.9),
    )
}
