//! How a particle changes a pixel, whether it is a splat or a facet.

use motes_core::Factor;
use motes_simd::Lanes;

use crate::splat::Mode;
use crate::wide::Wide;

/// The factors on the four values of a pixel, and the light to add after them.
#[inline(always)]
pub(crate) fn blend<V: Lanes>(
    mode: Mode,
    color: [Wide<V>; 4],
    texel: [Wide<V>; 4],
    coverage: Wide<V>,
) -> ([Wide<V>; 4], [Wide<V>; 3]) {
    let (cover, weight) = match mode {
        Mode::Cutout => {
            let cover = coverage.where_ordered(Wide::splat(0.5), texel[3] * color[3]);
            (cover, cover / texel[3].at_least(0.5))
        }
        _ => (texel[3] * coverage * color[3], coverage),
    };
    let light = [
        texel[0] * weight * color[0],
        texel[1] * weight * color[1],
        texel[2] * weight * color[2],
    ];
    let rest = 1.0 - cover;
    if mode != Mode::Multiply {
        return ([rest; 4], light);
    }
    // On a transparent background, the darkening shows as a shadow.
    let shadow = ((light[0] + light[1] + light[2]) / 3.0 + rest).at_most(1.0);
    (
        [light[0] + rest, light[1] + rest, light[2] + rest, shadow],
        [Wide::splat(0.0); 3],
    )
}

/// The value of a factor, for one channel of the `source` and the `destination`.
#[inline(always)]
pub(crate) fn factor<V: Lanes>(
    factor: Factor,
    source: Wide<V>,
    alpha: Wide<V>,
    destination: Wide<V>,
) -> Wide<V> {
    match factor {
        Factor::Zero => Wide::splat(0.0),
        Factor::SourceColor => source,
        Factor::OneMinusSourceColor => 1.0 - source,
        Factor::SourceAlpha => alpha,
        Factor::OneMinusSourceAlpha => 1.0 - alpha,
        Factor::DestinationColor => destination,
        Factor::OneMinusDestinationColor => 1.0 - destination,
        _ => Wide::splat(1.0),
    }
}

/// How much shows of what lies at `depth`, given the depth of the scene and a `soft` distance.
#[inline(always)]
pub(crate) fn shown<V: Lanes>(depth: Wide<V>, scene: Wide<V>, soft: f32) -> Wide<V> {
    match soft > 0.0 {
        true => ((scene - depth) / soft).clamp(0.0, 1.0),
        false => Wide::splat(1.0).where_ordered(depth, scene),
    }
}
