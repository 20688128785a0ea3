//! Bad input gives an error or is left out, and wgpu never panics.

use bytemuck::Zeroable;
use motes::{
    Batch, BatchData, Camera, Image, Material, Sprite, Sprites, StripPoint, Strips, Style, Texture,
    World,
};
use motes_render::Settings;
use motes_wgpu::{DrawList, Offscreen, PostProcess, RenderError, Renderer, Target};
use wgpu::TextureFormat;

use crate::example::screen::texture;
use crate::harness::{gpu, open};
use crate::host::Host;
use crate::settings::stage;
use crate::stage::{SIZE, offscreen, renderer};

const WHITE: Sprite = Sprite {
    position: [0.0; 3],
    size: 1.0,
    rotation: 0.0,
    color: [0x3c00; 4],
    frame: 0.0,
};

fn camera() -> Camera {
    Camera::perspective([0.0, 0.0, 5.0], [0.0; 3], 0.8, 4.0 / 3.0)
}

fn sprites<'a>(style: &'a Style, sprites: &'a [Sprite]) -> Batch<'a> {
    Batch::new(style, BatchData::Sprites(Sprites::new(sprites, &[])))
}

#[track_caller]
fn assert_says<T>(result: Result<T, RenderError>, words: &str) {
    let message = result.err().expect(words).to_string();
    assert!(message.contains(words), "no {words:?} in {message}");
}

#[test]
fn a_target_that_cannot_be_drawn_into_is_an_error() {
    type Change = fn(&mut Target);
    let cases: [(Change, &str); 10] = [
        (|target| target.size[1] = 0, "the target's size"),
        (|target| target.sample_count = 3, "count 3"),
        (
            |target| target.format = TextureFormat::Rgba8Uint,
            "Rgba8Uint",
        ),
        (
            |target| target.format = TextureFormat::Depth32Float,
            "Depth32Float",
        ),
        (
            |target| target.depth_format = Some(TextureFormat::R8Unorm),
            "R8Unorm",
        ),
        (
            |target| target.view_projection = Some([[0.0; 4]; 4]),
            "invertible",
        ),
        (|target| target.light = [f32::NAN; 3], "the light"),
        (
            |target| target.light_direction = Some([0.0; 3]),
            "direction",
        ),
        (
            |target| {
                target.scene_depth = Some(texture(gpu().device(), SIZE, TextureFormat::R32Uint, 1))
            },
            "R32Uint",
        ),
        (
            |target| {
                target.scene_color =
                    Some(texture(gpu().device(), SIZE, TextureFormat::Rgba8Unorm, 4))
            },
            "multisampled",
        ),
    ];
    let mut host = Host::new(Target::new(TextureFormat::Rgba8Unorm, SIZE));
    let (mut list, style) = (DrawList::new(), Style::default());
    for (change, words) in cases {
        let mut target = host.target.clone();
        change(&mut target);
        for (target, is_sound) in [(&host.target.clone(), true), (&target, false)] {
            let prepared =
                (host.renderer).prepare(&mut list, [sprites(&style, &[WHITE])], &camera(), target);
            match is_sound {
                true => prepared.unwrap(),
                false => assert_says(prepared, words),
            }
            let drawn = host.frame(|encoder| {
                list.draw(&mut host.attachments.pass(encoder, Some(([0.0; 4], 0.0))))
            });
            assert_eq!(drawn.iter().any(|&byte| byte > 0), is_sound, "{words}");
        }
    }
}

#[test]
fn a_batch_or_a_camera_that_does_not_fit_together_is_an_error() {
    let (mut renderer, target) = (renderer(), Target::new(TextureFormat::Rgba8Unorm, SIZE));
    let mut prepare = |batch: Batch, camera: Camera| {
        renderer.prepare(&mut DrawList::new(), [batch], &camera, &target)
    };
    let mut with_value = Material::default();
    with_value.values.push(("heat".into(), 1));
    let wide = Image::new(
        8192,
        1,
        Vec::from_iter((0..4 * 8192).map(|byte| byte as u8)),
    )
    .unwrap();
    type Change<'a> = &'a dyn Fn(&mut Style);
    let changes: [(Change, &str); 5] = [
        (
            &|style| style.texture = Texture::Asset("lost.png".into()),
            "`lost.png`",
        ),
        (&|style| style.frames = [0, 1], "a flipbook"),
        (&|style| style.region = Some([f32::NAN; 4]), "a region"),
        (
            &|style| style.material = Some(with_value.clone()),
            "a batch's values",
        ),
        (
            &|style| {
                (style.texture, style.wrap) = (Texture::Image(wide.clone()), motes::Wrap::Repeat)
            },
            "allows 8192",
        ),
    ];
    for (change, words) in changes {
        let mut style = Style::default();
        change(&mut style);
        assert_says(prepare(sprites(&style, &[WHITE]), camera()), words);
    }
    let (style, points) = (Style::default(), [StripPoint::default(); 3]);
    let strips = BatchData::Strips(Strips::new(&points, &[], &[4]));
    assert_says(prepare(Batch::new(&style, strips), camera()), "lengths");
    let shapes = [Zeroable::zeroed()];
    let meshes = BatchData::Meshes(motes::Meshes::new(&[WHITE], &shapes));
    assert_says(
        prepare(Batch::new(&style, meshes), camera()),
        "the style's mesh",
    );
    let mut blind = camera();
    blind.aspect = 0.0;
    assert_says(prepare(sprites(&style, &[]), blind), "aspect");
    prepare(sprites(&style, &[]), camera()).unwrap();
}

#[test]
fn sprites_that_are_not_finite_are_left_out() {
    let mut broken = vec![WHITE];
    for bad in [f32::NAN, f32::INFINITY] {
        let aside = Sprite {
            position: [1.0, 0.0, 0.0],
            ..WHITE
        };
        broken.push(Sprite {
            position: [bad; 3],
            ..aside
        });
        broken.push(Sprite { size: bad, ..aside });
        broken.push(Sprite {
            rotation: bad,
            ..aside
        });
        broken.push(Sprite {
            color: [0x7e00; 4],
            frame: bad,
            ..aside
        });
    }
    let (style, settings, mut offscreen) = (Style::default(), Settings::new(64, 48), offscreen());
    let [alone, among] = [&broken[..1], &broken].map(|given| {
        let frame = offscreen.render([sprites(&style, given)], &camera(), &settings);
        frame.unwrap().to_rgba8().unwrap()
    });
    assert!(alone.chunks(4).any(|pixel| pixel[0] > 100));
    assert!(alone == among);
}

#[test]
fn bloom_refuses_a_source_that_it_cannot_read() {
    let mut post = PostProcess::new(gpu().device(), gpu().queue()).unwrap();
    let target = Target::new(TextureFormat::Rgba8Unorm, SIZE);
    for (size, samples, words) in [([8, 8], 1, "that of the source"), (SIZE, 4, "multisampled")] {
        let source = texture(gpu().device(), size, TextureFormat::Rgba16Float, samples);
        let mut encoder = gpu().device().create_command_encoder(&Default::default());
        let settings = Settings::new(SIZE[0], SIZE[1]);
        assert_says(
            post.prepare(&mut encoder, &source, &settings, &target),
            words,
        );
        gpu().queue().submit([encoder.finish()]);
    }
}

#[test]
fn a_lost_device_is_an_error_and_a_list_goes_on_with_another() {
    let doomed = open(wgpu::Limits::default()).unwrap();
    let (style, mut list) = (Style::default(), DrawList::new());
    let mut host = Host::new(Target::new(TextureFormat::Rgba8Unorm, SIZE));
    let batch = [sprites(&style, &[WHITE])];
    let mut renderer = Renderer::new(doomed.device(), doomed.queue()).unwrap();
    renderer
        .prepare(&mut list, batch, &camera(), &host.target)
        .unwrap();

    let mut offscreen = Offscreen::new(renderer).unwrap();
    let mut draw = || {
        offscreen
            .render(batch, &camera(), &Settings::new(8, 6))?
            .to_rgba8()
    };
    draw().unwrap();
    doomed.device().destroy();
    assert_says(draw(), "lost");

    (host.renderer)
        .prepare(&mut list, batch, &camera(), &host.target)
        .unwrap();
    let drawn = host.frame(|encoder| list.draw(&mut host.attachments.pass(encoder, None)));
    assert!(drawn[(SIZE[0] / 2, SIZE[1] / 2)][0] > 200);
}

#[test]
fn particles_on_another_device_are_an_error() {
    let other = open(wgpu::Limits::default()).unwrap();
    let mut stage = stage(World::builder().backend(other.backend()).build(), "sprite");
    let target = Target::new(TextureFormat::Rgba8Unorm, SIZE);
    let prepared = renderer().prepare(&mut DrawList::new(), stage.batches(), &camera(), &target);
    assert_says(prepared, "on the renderer's device");
}
