//! Drawing into the host's formats, depth and viewports.

use glam::camera::rh::proj::directx;
use glam::{Mat4, Vec3};
use image::{GenericImageView, RgbaImage};
use motes::{BlendSpace, Camera, World};
use motes_wgpu::{PostProcess, Target};
use wgpu::TextureFormat::{
    self, Bgra8Unorm, Bgra8UnormSrgb, Depth16Unorm, Depth24PlusStencil8, Depth32Float, Rgba8Unorm,
    Rgba8UnormSrgb, Rgba16Float,
};

use crate::example::screen::Attachments;
use crate::harness::gpu;
use crate::host::Host;
use crate::picture::{AGREEMENT, greatest_difference, keep, picture, similarity};
use crate::settings::stage;
use crate::stage::{SIZE, Stage, gpu_world};

/// A host's own pass has no bloom.
fn unbloomed(world: World, drawing: &str) -> Stage {
    let mut stage = stage(world, drawing);
    stage.settings.bloom = 0.0;
    (stage.camera.near, stage.camera.far) = (1.0, 20.0);
    stage
}

fn target(depth_format: Option<TextureFormat>, sample_count: u32, reversed_z: bool) -> Target {
    let mut target = Target::new(Rgba8UnormSrgb, SIZE);
    (target.depth_format, target.sample_count) = (depth_format, sample_count);
    target.reversed_z = reversed_z;
    target
}

#[test]
fn each_format_blends_in_its_own_space() {
    for (format, space, is_swapped) in [
        (Rgba8UnormSrgb, BlendSpace::Linear, false),
        (Bgra8UnormSrgb, BlendSpace::Linear, true),
        (Rgba8Unorm, BlendSpace::Srgb, false),
        (Bgra8Unorm, BlendSpace::Srgb, true),
    ] {
        let mut stage = unbloomed(World::new(), "sprite(QUILT)");
        stage.settings.blend_space = space;
        let mut drawn = Host::new(Target::new(format, SIZE)).draw(&mut stage);
        if is_swapped {
            drawn.pixels_mut().for_each(|pixel| pixel.0.swap(0, 2));
        }
        let blank = stage.blank();
        assert_eq!(stage.fault(&format!("{format:?}"), &drawn, &blank), None);
    }
}

const SOFT: &str = "sprite(texture: disc, soft: 0.8) { size *= 1.5 }; draw sprite(texture: ring)";

/// The software renderer's picture of `stage`, with a wall at a depth.
fn walled(stage: &mut Stage, depth: f32) -> RgbaImage {
    let (camera, settings) = (stage.camera, stage.settings.clone());
    let depths = vec![depth; (SIZE[0] * SIZE[1]) as usize];
    let mut renderer = motes_render::Renderer::new();
    let frame = renderer.render_with_depth(stage.batches(), &camera, &settings, &depths);
    picture(SIZE, frame.unwrap().to_rgba8())
}

fn assert_walled(name: &str, stage: &mut Stage, drawn: &RgbaImage) {
    let (wanted, blank) = (walled(stage, 5.3), stage.blank());
    let path = keep(name, &[&wanted, drawn]);
    assert!(
        similarity(&wanted, drawn, &blank) >= AGREEMENT,
        "see {}",
        path.display()
    );
    assert!(similarity(&walled(stage, 5.5), drawn, &blank) < AGREEMENT);
}

#[test]
fn particles_hide_behind_and_fade_into_each_kind_of_depth() {
    let mut stage = unbloomed(World::new(), SOFT);
    for (format, samples, reversed_z) in [
        (Depth32Float, 1, false),
        (Depth32Float, 4, true),
        (Depth16Unorm, 1, true),
        (Depth24PlusStencil8, 4, false),
    ] {
        let mut host = Host::new(target(Some(format), samples, reversed_z));
        let depth = 20.0 / 19.0 * (1.0 - 1.0 / 5.3);
        host.wall = if reversed_z { 1.0 - depth } else { depth };
        let drawn = host.draw(&mut stage);
        assert_walled(&format!("wall-{format:?}-{samples}"), &mut stage, &drawn);
    }
}

#[test]
fn the_hosts_matrix_says_what_its_depth_means() {
    let view = Mat4::from_translation(Vec3::new(0.0, 0.0, -5.0));
    let fov = 2.0 * 0.4_f32.atan();
    let orthographic = Camera::orthographic([0.0, 0.0, 5.0], [0.0; 3], 4.0, 4.0 / 3.0);
    for (projection, reversed_z, camera) in [
        (
            directx::perspective_infinite_reverse(fov, 4.0 / 3.0, 0.3),
            true,
            None,
        ),
        (
            directx::orthographic(-8.0 / 3.0, 8.0 / 3.0, -2.0, 2.0, -3.0, 9.0),
            false,
            Some(orthographic),
        ),
    ] {
        let mut stage = unbloomed(World::new(), SOFT);
        stage.camera = camera.unwrap_or(stage.camera);
        let mut host = Host::new(target(Some(Depth32Float), 1, reversed_z));
        host.target.view_projection = Some((projection * view).to_cols_array_2d());
        host.wall = projection.project_point3(Vec3::new(0.0, 0.0, -5.3)).z;
        let drawn = host.draw(&mut stage);
        assert_walled(&format!("matrix-{reversed_z}"), &mut stage, &drawn);
    }
}

#[test]
fn a_copy_of_the_depth_serves_a_pass_that_has_none() {
    let copy = Attachments::new(gpu().device(), SIZE, TextureFormat::R32Float, None, 1);
    let mut host = Host::new(target(None, 1, false));
    let depth = 20.0 / 19.0 * (1.0 - 1.0 / 5.3);
    host.frame(|encoder| drop(copy.pass(encoder, Some(([depth; 4], 0.0)))));
    host.target.scene_depth = Some(copy.color);
    let mut stage = unbloomed(World::new(), SOFT);
    let drawn = host.draw(&mut stage);
    assert_walled("depth-copy", &mut stage, &drawn);
}

#[test]
fn opaque_meshes_write_the_depth_that_soft_particles_read() {
    let drawings =
        |soft| format!("mesh {{ size *= 1.4 }}; draw sprite(soft: {soft}) {{ size *= 3 }}");
    for reversed_z in [false, true] {
        let mut host = Host::new(target(Some(Depth32Float), 4, reversed_z));
        let [mut soft, mut hard] = [1, 0].map(|soft| unbloomed(World::new(), &drawings(soft)));
        let (drawn, other) = (host.draw(&mut soft), host.draw(&mut hard));
        assert_eq!(
            soft.fault(&format!("solids-{reversed_z}"), &drawn, &other),
            None
        );
    }
}

#[test]
fn two_views_share_a_pass_on_either_back_end() {
    for world in [World::new(), gpu_world(false)] {
        let mut stage = unbloomed(world, "sprite(QUILT, sort: depth); draw ribbon");
        let behind = Camera::perspective([1.0, 2.0, -5.0], [0.0; 3], 0.9, 4.0 / 3.0);
        let (cameras, half) = ([stage.camera, behind], target(None, 1, false));
        let mut host = Host::new(Target::new(half.format, [2 * SIZE[0], SIZE[1]]));
        let lists = cameras.map(|camera| {
            stage.camera = camera;
            host.prepare(&mut stage, &half, |_| true)
        });
        let both = host.frame(|encoder| {
            let mut pass = (host.attachments).pass(encoder, Some((stage.settings.background, 0.0)));
            let [width, height] = SIZE.map(|side| side as f32);
            for (list, left) in lists.iter().zip([0.0, width]) {
                pass.set_viewport(left, 0.0, width, height, 0.0, 1.0);
                list.draw(&mut pass);
            }
        });
        let mut alone = Host::new(half);
        let wanted = cameras.map(|camera| {
            stage.camera = camera;
            alone.draw(&mut stage)
        });
        assert!(greatest_difference(&wanted[0], &wanted[1]) > 100);
        for (wanted, left) in wanted.iter().zip([0, SIZE[0]]) {
            let found = both.view(left, 0, SIZE[0], SIZE[1]).to_image();
            assert!(similarity(wanted, &found, &stage.blank()) > 0.999);
        }
    }
}

#[test]
fn bloom_and_tone_mapping_draw_into_any_pass() {
    let mut stage = stage(World::new(), "sprite(blend: add) { brightness = 6 }");
    let scene = Attachments::new(gpu().device(), SIZE, Rgba16Float, None, 1);
    let mut post = PostProcess::new(gpu().device(), gpu().queue()).unwrap();
    let mut with_depth = target(Some(Depth32Float), 4, false);
    with_depth.format = Rgba8Unorm;
    with_depth.blend_space = BlendSpace::Srgb;
    for screen in [target(None, 1, false), with_depth] {
        let mut host = Host::new(screen);
        let list = host.prepare(&mut stage, &Target::new(Rgba16Float, SIZE), |_| true);
        let [red, green, blue, _] = stage.settings.background;
        let drawn = host.frame(|encoder| {
            list.draw(&mut scene.pass(encoder, Some(([red, green, blue, 0.0], 0.0))));
            post.prepare(encoder, &scene.color, &stage.settings, &host.target)
                .unwrap();
            post.draw(&mut host.attachments.pass(encoder, Some(([0.0; 4], 0.0))));
        });
        assert!(greatest_difference(&drawn, &stage.software()) <= 3);
    }
}
