//! Stand-ins for the sixteen sprites that effects made in HGE's editor choose from.
//!
//! Each gives about as much light, about as far from its centre, as the sprite it stands in for.

use super::Shape;
use super::brush::{Point, TEXEL, bell, cross, ease, fill, glow, over};
use super::noise::{billows, fractal, hash, smooth, spoke};

pub(super) const FRAMES: [Shape; 16] = [
    round_glow,
    specks,
    spiky_star,
    ragged_flare,
    diagonal_cross,
    five_pointed_star,
    hollow_rays,
    dot_in_glow,
    mottled_square,
    burst,
    flare_with_halo,
    bubble,
    puff,
    blob,
    small_disc,
    letter_z,
];

/// `count` rays that thin to their tips, each of some length between `shortest` and `longest`.
fn rays(p: Point, count: i32, [shortest, longest]: [f32; 2], width: f32) -> f32 {
    let radius = p.radius();
    if radius >= longest {
        return 0.0;
    }
    let (aside, random) = spoke(p, count, 7);
    let left = (1.0 - radius / (shortest + (longest - shortest) * random)).max(0.0);
    left.sqrt() * bell(aside, 1.5 * TEXEL + width * left)
}

fn round_glow(p: Point) -> f32 {
    let radius = p.radius();
    0.5 * (ease(1.0, 0.0, radius) + bell(radius, 1.0))
}

fn specks(p: Point) -> f32 {
    const PER_UNIT: f32 = 5.5;
    // One speck to each cell of a slanted grid, kept clear of the cell's sides.
    let grid =
        Point::new(0.9 * p.x - 0.44 * p.y + 2.0, 0.44 * p.x + 0.9 * p.y + 2.0).scaled(PER_UNIT);
    let (x, y) = (grid.x as i32, grid.y as i32);
    let reach = 0.18 + 0.25 * hash(x, y, 1);
    let centre = |cell: i32, seed| cell as f32 + reach + (1.0 - 2.0 * reach) * hash(x, y, seed);
    let speck = bell(grid.relative_to(centre(x, 2), centre(y, 3)).radius(), reach);
    let radius = p.radius();
    over(
        ease(0.0, 0.6, speck) * ease(1.0, 0.2, radius) * (0.5 + 0.5 * hash(x, y, 4)),
        0.46 * bell(radius, 0.98),
    )
}

fn spiky_star(p: Point) -> f32 {
    0.86 * over(rays(p, 7, [0.8, 1.0], 0.025), glow(p.radius(), 0.06, 0.6))
}

fn ragged_flare(p: Point) -> f32 {
    let radius = p.radius();
    if radius >= 0.95 {
        return 0.0;
    }
    let tatters = ease(0.2, 0.8, smooth(p.scaled(9.0), 3));
    0.89 * over(
        tatters * rays(p, 11, [0.75, 0.95], 0.035),
        glow(radius, 0.045, 0.95),
    )
}

fn diagonal_cross(p: Point) -> f32 {
    let p = p.diagonal();
    let line = |along: f32, across: f32| ease(1.35, 0.35, along.abs()) * bell(across, 0.066);
    0.91 * over(line(p.x, p.y), line(p.y, p.x))
}

fn five_pointed_star(p: Point) -> f32 {
    const SIN_36: f32 = 0.587_785_25;
    const COS_36: f32 = 0.809_017;
    const TIP: f32 = 0.56;
    // Fold the ten sides onto the right side of the point at the top.
    let p = Point::new(p.x.abs(), p.y)
        .mirrored(COS_36, -SIN_36)
        .mirrored(-COS_36, -SIN_36);
    fill(0.924 * p.x.abs() + 0.383 * (p.y - TIP))
}

fn hollow_rays(p: Point) -> f32 {
    0.55 * rays(p, 14, [0.6, 0.9], 0.06) * ease(0.15, 0.33, p.radius())
}

fn dot_in_glow(p: Point) -> f32 {
    let radius = p.radius();
    over(0.5 * bell(radius, 1.0), ease(0.22, 0.05, radius))
}

fn mottled_square(p: Point) -> f32 {
    let outside = Point::new((p.x.abs() - 0.45).max(0.0), (p.y.abs() - 0.45).max(0.0)).radius();
    ease(0.45, 0.2, outside) * (0.32 + 0.68 * ease(0.25, 0.85, fractal(p.scaled(5.0), 2, 8)))
}

fn burst(p: Point) -> f32 {
    over(
        0.6 * rays(p, 26, [0.55, 1.0], 0.03),
        glow(p.radius(), 0.18, 0.9),
    )
}

fn flare_with_halo(p: Point) -> f32 {
    let radius = p.radius();
    let halo = 0.16 * bell(radius - 0.62, 0.2);
    1.15 * over(
        over(glow(radius, 0.42, 1.0), halo),
        0.5 * cross(p, 0.98, 0.1),
    )
}

fn bubble(p: Point) -> f32 {
    let radius = p.radius();
    let film = 0.08 + 0.34 * ease(0.35, 0.8, radius) + 0.58 * ease(0.65, 0.86, radius);
    let glint = 0.7 * bell(p.relative_to(-0.33, 0.38).radius(), 0.22);
    over(film * ease(0.93, 0.85, radius), glint)
}

fn puff(p: Point) -> f32 {
    let radius = p.radius();
    if radius >= 1.0 {
        return 0.0;
    }
    let heaps = 0.55 * billows(p.scaled(3.0), 6) + 0.45 * fractal(p.scaled(5.0), 2, 2);
    ease(-0.12, 0.45, 0.41 - radius + 0.6 * heaps) * (0.1 + 0.9 * heaps) * ease(1.0, 0.85, radius)
}

fn blob(p: Point) -> f32 {
    let wobble = 0.25 * (smooth(p.scaled(1.8), 5) - 0.5);
    0.3 * ease(0.94, 0.44, p.radius() + wobble)
}

fn small_disc(p: Point) -> f32 {
    0.75 * ease(0.42, 0.29, p.radius())
}

fn letter_z(p: Point) -> f32 {
    let [left, right, top, bottom] = [-0.4, 0.4, 0.48, -0.48];
    let distance = p
        .distance_to([left, top], [right, top])
        .min(p.distance_to([right, top], [left, bottom]))
        .min(p.distance_to([left, bottom], [right, bottom]));
    ease(0.15, 0.1, distance)
}
