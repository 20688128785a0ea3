//! Smooth noise on the simplex lattice.
//!
//! Each lattice point has a random vector `g`, and reaches the places at an offset `d` from it with
//! the weight (½ - |d|²)³. Only the four corners of the tetrahedron around a place reach it.

use std::array::from_fn;

use crate::Expr;

type Vector<'b> = [Expr<'b>; 3];

/// What a step along each axis adds to a lattice point's key: large, odd and unrelated.
const STRIDES: [i32; 3] = [0x68dd_c96f, 0x55e7_85c1, 0x465d_5c4b];

/// The components of `g` are whole ints. This brings them to -1..1.
const INT_TO_UNIT: f32 = 1.0 / 2_147_483_648.0;
/// Measured, to bring the extremes near ±1.
const NOISE_GAIN: f32 = 28.0;
/// Measured, to bring the root mean square length to 1.
const CURL_GAIN: f32 = 25.2;

/// Gradient noise: smooth, within about ±1, with mean 0 and features about 1 wide. `seed` is an int.
pub fn noise<'b>(p: [Expr<'b>; 3], seed: Expr<'b>) -> Expr<'b> {
    let terms =
        corners(p, seed).map(|Corner { d, g, falloff }| falloff * falloff * falloff * dot(d, g));
    sum(terms) * (NOISE_GAIN * INT_TO_UNIT)
}

/// A smooth field with no divergence, a root mean square length of about 1, and features about 1
/// wide. `seed` is an int.
pub fn curl_noise<'b>(p: [Expr<'b>; 3], seed: Expr<'b>) -> [Expr<'b>; 3] {
    // The curl of weight · g is ∇weight × g, and ∇weight is a multiple of falloff² · d.
    let corners = corners(p, seed);
    from_fn(|axis| {
        let (j, k) = ((axis + 1) % 3, (axis + 2) % 3);
        let terms =
            corners.map(|Corner { d, g, falloff }| falloff * falloff * (d[j] * g[k] - d[k] * g[j]));
        sum(terms) * (CURL_GAIN * INT_TO_UNIT)
    })
}

#[derive(Clone, Copy)]
struct Corner<'b> {
    d: Vector<'b>,
    g: Vector<'b>,
    /// ½ - |d|², or 0 out of reach.
    falloff: Expr<'b>,
}

impl<'b> Corner<'b> {
    fn new(d: Vector<'b>, key: Expr<'b>) -> Self {
        let bits = key.hash();
        Self {
            d,
            g: [0, 10, 20].map(|shift| (bits << shift).to_float()),
            falloff: (0.5 - dot(d, d)).max(0.0),
        }
    }
}

fn corners<'b>(p: Vector<'b>, seed: Expr<'b>) -> [Corner<'b>; 4] {
    // The noise is 0 on the lattice, so the seed shifts that away from round coordinates.
    let salt = seed.hash();
    let shift = salt.to_float() * (0.25 * INT_TO_UNIT) + 0.5;
    let skew = sum(p) * (1.0 / 3.0) + shift;
    let skewed = p.map(|x| x + skew);
    let cell = skewed.map(Expr::floor);
    // The `max` turns the NaN of an overflow into 0.
    let inside: Vector = from_fn(|axis| (skewed[axis] - cell[axis]).max(0.0));
    let unskew = sum(inside) * (1.0 / 6.0);
    let d = inside.map(|x| x - unskew);

    // The way from the cell's first corner to its last takes the axes in falling order of `inside`.
    let [x, y, z] = inside;
    let (xy, yz, xz) = (x.ge(y), y.ge(z), x.ge(z));
    let earliest = [xy & xz, !xy & yz, !(yz | xz)];
    let latest = [!(xy | xz), xy & !yz, yz & xz];
    let stride = |[x, y, _]: Vector<'b>| x.select(STRIDES[0], y.select(STRIDES[1], STRIDES[2]));

    let first = salt + sum::<3>(from_fn(|axis| cell[axis].to_int() * STRIDES[axis]));
    let last = first + STRIDES.into_iter().fold(0, i32::wrapping_add);
    let second_d = from_fn(|axis| d[axis] + earliest[axis].select(-5.0 / 6.0, 1.0 / 6.0));
    let third_d = from_fn(|axis| d[axis] + latest[axis].select(1.0 / 3.0, -2.0 / 3.0));
    [
        Corner::new(d, first),
        Corner::new(second_d, first + stride(earliest)),
        Corner::new(third_d, last - stride(latest)),
        Corner::new(d.map(|x| x - 0.5), last),
    ]
}

fn dot<'b>(a: Vector<'b>, b: Vector<'b>) -> Expr<'b> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn sum<const N: usize>(terms: [Expr; N]) -> Expr {
    terms[1..].iter().fold(terms[0], |sum, &term| sum + term)
}
