//! The textures that are made by code.

use std::collections::HashSet;

use motes_core::BuiltinTexture::{self, *};
use motes_render::builtin_texture;

/// The width and height of one picture, in texels.
const CELL: usize = 128;

fn alpha(texture: BuiltinTexture) -> Vec<u8> {
    let image = builtin_texture(texture);
    image.rgba().chunks(4).map(|texel| texel[3]).collect()
}

/// One picture's opacities, top row first.
struct Picture(Vec<f32>);

impl Picture {
    fn of(texture: BuiltinTexture) -> Self {
        Self::frames(texture).remove(0)
    }

    fn frames(texture: BuiltinTexture) -> Vec<Self> {
        let (texels, side) = (alpha(texture), texture.side() as usize);
        let columns = side / CELL;
        let frame = |frame: usize| {
            let rows = texels.chunks(side).skip(frame / columns * CELL).take(CELL);
            let bytes = rows.flat_map(|row| &row[frame % columns * CELL..][..CELL]);
            Self(bytes.map(|&byte| f32::from(byte) / 255.0).collect())
        };
        (0..columns * columns).map(frame).collect()
    }

    /// The opacity at a radius (1 is the edge) and an angle clockwise from the top.
    fn at(&self, radius: f32, degrees: f32) -> f32 {
        let (x, y) = degrees.to_radians().sin_cos();
        let texel = |offset: f32| ((1.0 + offset * radius) * CELL as f32 / 2.0) as usize;
        self.0[texel(-y) * CELL + texel(x)]
    }

    /// Each texel's x, y (from −1 to 1) and opacity.
    fn texels(&self) -> impl Iterator<Item = (f32, f32, f32)> {
        let coordinate = |texel: usize| (2 * texel + 1) as f32 / CELL as f32 - 1.0;
        let texels = self.0.iter().enumerate();
        texels.map(move |(i, &opacity)| (coordinate(i % CELL), coordinate(i / CELL), opacity))
    }

    /// How far from the centre, along either axis, the opacity is above `level`.
    fn reach(&self, level: f32) -> f32 {
        let visible = self.texels().filter(|&(_, _, opacity)| opacity > level);
        visible.fold(0.0, |reach, (x, y, _)| reach.max(x.abs()).max(y.abs()))
    }
}

#[test]
fn each_texture_has_its_stated_size_and_a_picture_of_its_own() {
    let mut seen = HashSet::new();
    for &(name, texture) in BuiltinTexture::NAMED {
        let texels = alpha(texture);
        assert_eq!(texels.len() as u32, texture.side().pow(2), "{name}");
        assert!(seen.insert(texels), "{name} repeats another texture");
    }
}

#[test]
fn only_the_square_and_the_line_touch_their_edges() {
    assert!(alpha(Square).iter().all(|&byte| byte == 255));
    let others = (BuiltinTexture::NAMED.iter()).filter(|(_, t)| ![Square, Line].contains(t));
    for &(name, texture) in others {
        for (frame, picture) in Picture::frames(texture).iter().enumerate() {
            assert!(picture.reach(0.0) < 0.99, "{name} {frame}");
        }
    }
}

#[test]
fn the_line_is_the_same_along_x_and_fades_to_nothing_along_y() {
    let texels = alpha(Line);
    assert!(texels.chunks(CELL).all(|row| *row == [row[0]; CELL]));
    let mut profile: Vec<u8> = texels.into_iter().step_by(CELL).collect();
    assert_eq!([profile[0], profile[CELL / 2]], [0, 255]);
    assert!(profile[..CELL / 2].is_sorted());
    assert!(
        profile
            .windows(2)
            .all(|pair| pair[0].abs_diff(pair[1]) < 10)
    );
    let downwards = profile.clone();
    profile.reverse();
    assert_eq!(profile, downwards);
}

#[test]
fn shapes_fill_their_squares() {
    for texture in [Soft, Disc, Ring, Spark, Star, Smoke, Flake] {
        let picture = Picture::of(texture);
        assert!(picture.reach(0.02) > 0.85, "{texture:?} is small");
        assert!(picture.reach(0.8) > 0.0, "{texture:?} is faint");
    }
}

#[test]
fn soft_fades_steadily_from_its_centre() {
    let soft = Picture::of(Soft);
    let profile: Vec<f32> = (0..10).map(|i| soft.at(i as f32 / 10.0, 70.0)).collect();
    assert_eq!(profile[0], 1.0);
    assert!(profile.is_sorted_by(|inner, outer| inner > outer));
}

#[test]
fn the_disc_and_ring_are_round_with_smoothed_edges() {
    let (disc, ring) = (Picture::of(Disc), Picture::of(Ring));
    for degrees in (0..360).step_by(15).map(|degrees| degrees as f32) {
        assert_eq!([disc.at(0.5, degrees), disc.at(0.92, degrees)], [1.0, 1.0]);
        assert_eq!([ring.at(0.8, degrees), ring.at(0.92, degrees)], [0.0, 1.0]);
    }
    assert_eq!(disc.at(1.02, 45.0), 0.0);
    let partial = disc.0.iter().filter(|&&a| a > 0.1 && a < 0.9).count();
    assert!((300..700).contains(&partial), "{partial} edge texels");
}

#[test]
fn the_spark_is_long_in_y() {
    let spark = Picture::of(Spark);
    assert!(spark.at(0.7, 0.0) > 3.0 * spark.at(0.7, 90.0));
}

#[test]
fn the_star_has_four_long_rays_and_the_flake_six_arms() {
    for (texture, arms) in [(Star, 4), (Flake, 6)] {
        let (picture, step) = (Picture::of(texture), 360.0 / arms as f32);
        for arm in (0..arms).map(|arm| arm as f32 * step) {
            assert!(picture.at(0.7, arm) > 0.25, "{texture:?} at {arm}°");
            assert!(picture.at(0.7, arm + step / 2.0) < 0.05, "{texture:?}");
        }
    }
}

#[test]
fn smoke_is_ragged() {
    let smoke = Picture::of(Smoke);
    let rim: Vec<f32> = (0..360).map(|d| smoke.at(0.7, d as f32)).collect();
    assert!(rim.iter().any(|&a| a < 0.1) && rim.iter().any(|&a| a > 0.4));
}

#[test]
fn the_atlas_gives_as_much_light_as_hge_effects_expect() {
    // Mean opacity, and its root-mean-square distance from the centre.
    #[rustfmt::skip]
    let expected = [
        (0.22, 0.50), (0.11, 0.45), (0.033, 0.40), (0.03, 0.39),
        (0.049, 0.60), (0.10, 0.30), (0.023, 0.46), (0.11, 0.43),
        (0.33, 0.63), (0.086, 0.42), (0.17, 0.48), (0.29, 0.75),
        (0.24, 0.52), (0.10, 0.52), (0.073, 0.28), (0.18, 0.51),
    ];
    for (frame, (picture, (light, spread))) in Picture::frames(Hge).iter().zip(expected).enumerate()
    {
        let total: f32 = picture.0.iter().sum();
        let moment: f32 = picture.texels().map(|(x, y, a)| a * (x * x + y * y)).sum();
        let ratios = [
            total / (CELL * CELL) as f32 / light,
            (moment / total).sqrt() / spread,
        ];
        assert!(
            ratios.iter().all(|ratio| (0.85..1.15).contains(ratio)),
            "{frame}: {ratios:?}"
        );
    }
}

#[test]
fn the_atlas_is_the_right_way_up() {
    let frames = Picture::frames(Hge);
    let (star, z) = (&frames[5], &frames[15]);
    assert_eq!([star.at(0.45, 0.0), star.at(0.45, 180.0)], [1.0, 0.0]);
    assert_eq!([z.at(0.3, 40.0), z.at(0.3, -40.0)], [1.0, 0.0]);
}
