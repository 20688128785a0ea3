use std::sync::Arc;

use fastrand::Rng;
use glam::Mat3;
use motes_core::{
    Blend, BlendSpace, BuiltinTexture, Camera, Facing, Filter, Jobs, Material, Texture, Wrap,
};
use motes_render::{Error, Renderer};
use motes_simd::Simd;

use crate::stage::*;

struct Threads(usize);

impl Jobs for Threads {
    fn threads(&self) -> usize {
        self.0
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        std::thread::scope(|scope| {
            for index in 0..count {
                scope.spawn(move || job(index));
            }
        });
    }
}

/// Layers of every kind. Each number is one of `oddities` with a chance of 1 in 12.
fn jumble(rng: &mut Rng, stage: &mut Stage, oddities: &[f32]) -> Vec<Layer> {
    let texels: Vec<_> = (0..24 * 10).map(|_| [(); 4].map(|()| rng.f32())).collect();
    let colored = stage.textured(24, &texels).style.texture;
    let layers = (0..60).map(|index| {
        let blend = [
            Blend::Alpha,
            Blend::Add,
            Blend::Premultiplied,
            Blend::Multiply,
            Blend::Opaque,
        ][index % 5];
        let mut layer = Layer::new(
            [BuiltinTexture::Soft, BuiltinTexture::Square][rng.usize(..2)],
            blend,
            &[Default::default(); 30],
        );
        let style = &mut layer.style;
        if rng.bool() {
            style.texture = colored.clone();
        }
        style.facing = [Facing::Camera, Facing::Velocity, Facing::Up, Facing::Free][index % 4];
        style.filter = [Filter::Linear, Filter::Linear, Filter::Nearest][index % 3];
        style.wrap = [Wrap::Clamp, Wrap::Repeat][rng.usize(..2)];
        (style.frames, style.soft) = ([rng.u32(1..4), 1], rng.u8(..2).into());
        let mut number = |low: f32, high: f32| match rng.choice(oddities) {
            Some(&odd) if rng.u8(..12) == 0 => odd,
            _ => low + rng.f32() * (high - low),
        };
        for (instance, shape) in layer.sprites.iter_mut().zip(&mut layer.shapes) {
            let color = [2.0, 1.0, 1.0, 1.0].map(|high| number(0.0, high));
            *instance = sprite(
                [(); 3].map(|()| number(-4.0, 4.0)),
                number(0.0, 1.2).powi(3),
                color,
            );
            (instance.rotation, instance.frame) = (number(0.0, 7.0), number(-3.0, 3.0));
            [shape.up, shape.right] = [(); 2].map(|()| [(); 3].map(|()| number(-1.0, 1.0)));
            shape.stretch = [(); 2].map(|()| number(-2.0, 2.0));
            if number(0.0, 1.0) < 0.5 {
                [shape.uv_offset, shape.uv_scale] =
                    [(); 2].map(|()| [(); 2].map(|()| number(-2.0, 2.0)));
            }
        }
        let axes = |_| Mat3::from_cols_array(&[(); 9].map(|()| number(-1.0, 1.0)));
        layer.kind = match index / 5 {
            0 | 4 => Kind::Meshes((0..30).map(axes).map(turned).collect()),
            1 | 6 => Kind::Strips(vec![2, 3, 5, 20]),
            3 => Kind::Points,
            _ => Kind::Sprites,
        };
        (layer.style.mesh, layer.style.lit) = (Some(cube()), rng.bool());
        layer
    });
    layers.collect()
}

/// Draws jumbles at every level and on several threads, and checks that the frames are finite and
/// the same.
fn check_jumbles(oddities: &[f32]) {
    let (mut stage, mut rng) = (Stage::new(), Rng::with_seed(11));
    for (round, size) in [[101, 67], [64, 48], [1, 1], [37, 130], [90, 3], [77, 50]]
        .into_iter()
        .enumerate()
    {
        let layers = jumble(&mut rng, &mut stage, oddities);
        let aspect = size[0] as f32 / size[1] as f32;
        let camera = match round % 3 {
            1 => Camera::orthographic([1.0, 2.0, 4.0], [0.0; 3], 9.0, aspect),
            _ => Camera::perspective([1.0, 2.0, 4.0], [0.0; 3], 1.0, aspect),
        };
        let settings = &mut stage.settings;
        (settings.size, settings.bloom, settings.background) =
            (size, 0.4, [0.1, 0.2, 0.3, (round % 3) as f32 / 2.0]);
        settings.blend_space = if round == 3 {
            BlendSpace::Srgb
        } else {
            BlendSpace::Linear
        };
        let depth: Vec<_> = (0..size[0] * size[1]).map(|_| rng.f32() * 12.0).collect();
        let mut draw = |simd, threads| {
            let (renderer, batches) = (&mut stage.renderer, layers.iter().map(Layer::batch));
            renderer.set_simd(simd);
            renderer.set_jobs(Arc::new(Threads(threads)));
            let frame = match round % 2 {
                0 => renderer.render(batches, &camera, settings),
                _ => renderer.render_with_depth(batches, &camera, settings, &depth),
            };
            Picture::new(frame.unwrap())
        };
        let expected = draw(Simd::SCALAR, 1);
        assert!(
            expected
                .linear
                .iter()
                .flatten()
                .all(|value| value.is_finite() && *value >= 0.0)
        );
        assert!(
            round == 2
                || expected
                    .bytes
                    .iter()
                    .any(|&pixel| pixel != expected.bytes[0])
        );
        for (simd, threads) in Simd::available().flat_map(|simd| [(simd, 2), (simd, 7)]) {
            assert!(
                draw(simd, threads) == expected,
                "round {round}, {simd:?}, {threads} threads"
            );
        }
    }
}

#[test]
fn every_level_and_thread_count_draws_the_same_pixels() {
    check_jumbles(&[]);
}

#[test]
fn odd_numbers_are_harmless() {
    check_jumbles(&[
        f32::NAN,
        f32::INFINITY,
        f32::NEG_INFINITY,
        f32::MAX,
        -1e30,
        1e12,
        6e4,
        1e-30,
        1e-44,
        0.0,
        -1.0,
    ]);
}

#[test]
fn a_sprite_that_is_not_finite_is_left_out_and_an_enormous_one_fills_the_frame() {
    let mut stage = Stage::new();
    let mut light = |position, size| {
        let layer = Layer::new(
            BuiltinTexture::Square,
            Blend::Add,
            &[sprite(position, size, WHITE)],
        );
        stage.draw(&[&layer]).light()
    };
    for odd in [f32::NAN, f32::INFINITY] {
        assert_eq!(
            [
                light([odd, 9.0, 0.0], 5.0),
                light([9.0, 9.0, odd], 5.0),
                light([9.0; 3], odd)
            ],
            [0.0; 3]
        );
    }
    assert_near(
        [1e6, 1e20, 1e38].map(|size| light([9.0; 3], size)),
        [4096.0; 3],
        0.01,
    );
}

#[test]
fn a_frame_does_not_depend_on_those_before() {
    let mut used = Stage::new();
    let layers = jumble(&mut Rng::with_seed(2), &mut used, &[]);
    (used.settings.size, used.settings.bloom) = ([150, 90], 1.0);
    used.draw(&layers.iter().collect::<Vec<_>>());
    let (mut fresh, layer) = (Stage::new(), Layer::square(Blend::Add, RED));
    (used.settings.size, fresh.settings.bloom) = ([64, 64], 1.0);
    assert!(used.draw(&[&layer]) == fresh.draw(&[&layer]));
}

#[test]
fn passing_over_what_is_not_drawn_on_changes_no_pixel() {
    let stage = |bloom| {
        let mut stage = Stage::new();
        (stage.camera, stage.settings.size) = (Camera::screen(150.0, 90.0), [150, 90]);
        (stage.settings.bloom, stage.settings.background) = (bloom, [0.1, 0.2, 0.3, 0.5]);
        stage
    };
    // It touches every pixel, and leaves each as it is.
    let mut pane = Layer::square(Blend::Multiply, WHITE);
    pane.sprites[0].size = 1000.0;

    let mut rng = Rng::with_seed(3);
    for bloom in [0.0, 1.0] {
        let mut used = stage(bloom);
        for frame in 0..30 {
            let (place @ [x, y, _], size) =
                ([rng.f32() * 150.0, rng.f32() * 90.0, 0.0], rng.f32() * 20.0);
            let one = [sprite(place, size, [3.0, 1.0, 0.5, 0.8])];
            let layer = match frame % 3 {
                0 => Layer::new(BuiltinTexture::Square, Blend::Add, &one),
                1 => Layer::strip(Blend::Add, &[place, [x + 9.0, y + 20.0, 0.0]], size, RED),
                _ => Layer::meshes(Blend::Alpha, cube(), Mat3::from_rotation_z(1.0), &one),
            };
            let everywhere = stage(bloom).draw(&[&pane, &layer]);
            assert!(
                used.draw(&[&layer]) == everywhere,
                "frame {frame}, bloom {bloom}"
            );
        }
    }
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    type Spoil = fn(&mut Stage, &mut Layer);
    let cases: [(Spoil, &str); 21] = [
        (
            |_, layer| layer.style.texture = Texture::Asset("fx/smoke.png".into()),
            "`fx/smoke.png`",
        ),
        (|_, layer| layer.style.frames = [0, 4], "flipbook"),
        (|_, layer| layer.style.frames = [u32::MAX; 2], "flipbook"),
        (
            |_, layer| layer.style.region = Some([0.0, 0.0, 1e9, 4.0]),
            "region",
        ),
        (
            |_, layer| layer.style.region = Some([f32::NAN, 0.0, 4.0, 4.0]),
            "region",
        ),
        (|_, layer| layer.shapes.push(layer.shapes[0]), "shapes"),
        (
            |_, layer| layer.kind = Kind::Strips(vec![1]),
            "at least 2 points",
        ),
        (
            |_, layer| layer.kind = Kind::Strips(vec![u32::MAX; 2]),
            "lengths",
        ),
        (
            |_, layer| layer.kind = Kind::Meshes(vec![]),
            "shapes of meshes",
        ),
        (
            |_, layer| layer.kind = Kind::Meshes(vec![turned(Mat3::IDENTITY)]),
            "style's mesh",
        ),
        (|stage, _| stage.settings.light[0] = f32::NAN, "the light"),
        (|stage, _| stage.settings.ambient[2] = -1.0, "ambient"),
        (
            |stage, _| stage.settings.light_direction = [0.0; 3],
            "direction",
        ),
        (|stage, _| stage.settings.size = [0, 5], "0 × 5"),
        (|stage, _| stage.settings.size = [5, 8193], "8192"),
        (|stage, _| stage.settings.bloom = f32::NAN, "bloom"),
        (|stage, _| stage.settings.background[1] = -1.0, "background"),
        (|stage, _| stage.camera.position[0] = f32::NAN, "position"),
        (|stage, _| stage.camera.up = [0.0; 3], "axes"),
        (|stage, _| stage.camera.aspect = 0.0, "aspect"),
        (
            |stage, _| stage.camera = Camera::perspective([1.0; 3], [0.0; 3], 60.0, 1.0),
            "field of view",
        ),
    ];
    for (spoil, cause) in cases {
        let (mut stage, mut layer) = (Stage::new(), Layer::square(Blend::Add, WHITE));
        spoil(&mut stage, &mut layer);
        let error = stage
            .renderer
            .render([layer.batch()], &stage.camera, &stage.settings)
            .unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    let Stage {
        camera, settings, ..
    } = Stage::new();
    let short = Renderer::new()
        .render_with_depth([], &camera, &settings, &[0.0; 5])
        .unwrap_err();
    assert_eq!(
        short,
        Error::DepthSize {
            expected: 4096,
            found: 5
        }
    );
}

#[test]
fn a_material_that_it_does_not_know_is_drawn_plainly() {
    let mut stage = Stage::perspective();
    let mut layers = jumble(&mut Rng::with_seed(5), &mut stage, &[]);
    let plain = stage.draw(&Vec::from_iter(&layers));
    let mut material = Material::default();
    material.name = "heat haze".into();
    material.textures = vec![Texture::Asset("never added.png".into())];
    material.values = vec![("heat".into(), 1)];
    for layer in &mut layers {
        layer.style.material = Some(material.clone());
    }
    assert!(plain.light() > 0.0 && stage.draw(&Vec::from_iter(&layers)) == plain);
}
