//! Each kind of drawing and each setting, against the software renderer.

use motes::{Axes, BlendSpace, Camera, Units, World};

use crate::picture::{AGREEMENT, similarity};
use crate::stage::{Stage, gpu_world};

const QUILT: &str = "texture: \"quilt.png\"";

/// Twelve particles on an arc through the view, of many sizes, turns and colours.
pub fn effect(items: &str, drawings: &str) -> String {
    format!(
        "{items}
        emitter e {{
            spawn burst(12) {{
                position = vec3(cos(nth * 0.45) * 1.9, sin(nth * 0.45) * 1.3, sin(nth * 2.0))
                velocity = on_sphere()
                orientation = random_orientation()
                rotation = nth * 0.7
                size = 0.5 + nth * 0.07
                color = vec4(random(0.3, 1), random(0.3, 1), random(0.3, 1), random(0.6, 1))
            }}
            {}
        }}",
        drawings.replace("QUILT", QUILT)
    )
}

/// A name, a drawing, and the same without what is tested.
type Case = (&'static str, &'static str, &'static str);

#[rustfmt::skip]
pub const SPRITES: &[Case] = &[
    ("texture", "sprite(texture: star)", "sprite"),
    ("asset", "sprite(QUILT)", "sprite(texture: square)"),
    ("region", "sprite(QUILT, region: vec4(9, 3, 15, 18))", "sprite(QUILT)"),
    ("frames", "sprite(QUILT, frames: vec2(4, 2)) { frame = id - 3 }", "sprite(QUILT, frames: vec2(4, 2))"),
    ("crossfade", "sprite(QUILT, frames: vec2(4, 2)) { frame = 7.5 }", "sprite(QUILT, frames: vec2(4, 2)) { frame = 7 }"),
    ("small-frames", "sprite(texture: hge, frames: vec2(4)) { frame = id; size /= 3 }", "sprite { size /= 3 }"),
    ("nearest", "sprite(QUILT, frames: vec2(4, 2), filter: nearest)", "sprite(QUILT, frames: vec2(4, 2))"),
    ("uv", "sprite(QUILT) { uv_scale = vec2(0.5, 1.5); uv_offset = vec2(0.3, -0.2) }", "sprite(QUILT)"),
    ("repeat", "sprite(QUILT, wrap: repeat) { uv_offset = vec2(0.5) }", "sprite(QUILT) { uv_offset = vec2(0.5) }"),
    ("add", "sprite(QUILT, blend: add)", "sprite(QUILT)"),
    ("premultiplied", "sprite(QUILT, blend: premultiplied) { color.a = 0.3 }", "sprite(QUILT) { color.a = 0.3 }"),
    ("multiply", "sprite(QUILT, blend: multiply) { size *= 2 }", "sprite(QUILT) { size *= 2 }"),
    ("alpha-twice", "sprite(blend: factors(source_alpha, one)) { size *= 3 }", "sprite(blend: add) { size *= 3 }"),
    ("alpha-factors", "sprite(QUILT, blend: factors(one_minus_source_alpha, source_alpha))", "sprite(QUILT)"),
    ("color-factors", "sprite(blend: factors(one_minus_destination_color, one_minus_source_color)) { size *= 3 }", "sprite { size *= 3 }"),
    ("opaque", "sprite(blend: opaque) { size *= 3 }", "sprite { size *= 3 }"),
    ("thin-opaque", "sprite(texture: square, blend: opaque) { stretch.x = 0.04 }", "sprite(texture: square) { stretch.x = 0.04 }"),
    ("velocity", "sprite(QUILT, facing: velocity) { stretch.y = 4 }", "sprite(QUILT) { stretch.y = 4 }"),
    ("up", "sprite(QUILT, facing: up) { position.x *= 1.3 }", "sprite(QUILT) { position.x *= 1.3 }"),
    ("free", "sprite(QUILT, facing: free) { size *= 1.5 }", "sprite(QUILT) { size *= 1.5 }"),
    ("pivot", "sprite(QUILT, pivot: vec2(0.1, 1))", "sprite(QUILT)"),
    ("sort", "sprite(texture: disc, sort: depth) { size *= 2 }", "sprite(texture: disc) { size *= 2 }"),
    ("streak", "sprite(texture: spark) { stretch = vec3(0.03, 2, 1); brightness = 4 }", "sprite { stretch = vec3(0.03, 2, 1) }"),
    ("specks", "sprite { size = 0.03; brightness = 40 }", "sprite { size = 0.06; brightness = 40 }"),
    ("bright", "sprite { brightness = 30 }", "sprite { brightness = 15 }"),
    ("point", "point(QUILT, pivot: vec2(0.2)) { size *= 20; stretch.y = 2 }", "point(QUILT) { size *= 20 }"),
    ("unknown-material", "sprite(QUILT, material: \"плазма\", send: [life, color])", "sprite"),
];

#[rustfmt::skip]
pub const TRIANGLES: &[Case] = &[
    ("ribbon", "ribbon", "ribbon(texture: square)"),
    ("thin-ribbon", "ribbon(blend: add) { size = 0.01; brightness = 8 }", "ribbon(blend: add) { size = 0.02; brightness = 8 }"),
    ("tile", "ribbon(QUILT, tile: 3)", "ribbon(QUILT)"),
    ("free-ribbon", "ribbon(QUILT, facing: up, pivot: vec2(0.2))", "ribbon(QUILT)"),
    ("ribbon-frames", "ribbon(QUILT, frames: vec2(4, 2)) { frame = id * 2.5 }", "ribbon(QUILT, frames: vec2(4, 2))"),
    ("opaque-ribbon", "ribbon(blend: opaque) { size *= 2 }", "ribbon { size *= 2 }"),
    ("mesh", "mesh(file: sphere) { size *= 1.6 }", "mesh(file: sphere, lit: false) { size *= 1.6 }"),
    ("flat-mesh", "mesh(file: rock) { size *= 1.6; stretch.y = 2 }", "mesh(file: rock) { size *= 1.6 }"),
    ("unlit-mesh", "mesh(QUILT, lit: false) { size *= 1.4; uv_scale = vec2(0.4) }", "mesh(QUILT) { size *= 1.4; uv_scale = vec2(0.4) }"),
    ("clear-mesh", "mesh(blend: alpha, sort: depth) { size *= 1.4 }", "mesh { size *= 1.4 }"),
    ("mirrored-mesh", "mesh(blend: alpha) { size *= 1.4; stretch.x = -1 }", "mesh { size *= 1.4 }"),
    ("soft", "mesh { size *= 1.4 }; draw sprite(soft: 1) { size *= 3 }", "mesh { size *= 1.4 }; draw sprite { size *= 3 }"),
];

pub fn stage(world: World, drawing: &str) -> Stage {
    Stage::in_world(world, &effect("", &format!("draw {drawing}")))
}

/// Each drawing must be as the software renderer's, and without its setting it must not.
fn hold(cases: &[Case], world: fn() -> World, suffix: &str) {
    let faults = cases.iter().filter_map(|(name, drawing, without)| {
        let [drawn, other] = [drawing, without].map(|drawing| stage(world(), drawing).wgpu());
        stage(World::new(), drawing).fault(&format!("{name}{suffix}"), &drawn, &other)
    });
    assert_eq!(Vec::from_iter(faults), [""; 0]);
}

#[test]
fn each_setting_of_sprites_and_points() {
    hold(SPRITES, World::new, "");
}

#[test]
fn each_setting_of_strips_and_meshes() {
    hold(TRIANGLES, World::new, "");
}

#[test]
fn each_setting_of_particles_on_the_device() {
    hold(&[SPRITES, TRIANGLES].concat(), || gpu_world(false), "-gpu");
}

const MIXED: &str = "draw mesh(file: sphere); draw ribbon(blend: add) { brightness = 2 }
    draw sprite(QUILT, facing: up); draw mesh(blend: alpha) { position *= 0.3 }";

/// After `change`, the renderers must agree on a picture that is not the one before it.
fn hold_change(name: &str, mut stage: Stage, change: impl FnOnce(&mut Stage)) {
    let before = stage.wgpu();
    change(&mut stage);
    let after = stage.wgpu();
    assert_eq!(stage.fault(name, &after, &before), None);
}

fn mixed() -> Stage {
    Stage::new(&effect("", MIXED))
}

#[test]
fn bloom_and_light() {
    hold_change("bloom", mixed(), |stage| stage.settings.bloom = 2.0);
    hold_change("light", mixed(), |stage| {
        stage.settings.light_direction = [1.0, -1.0, 0.0];
        (stage.settings.light, stage.settings.ambient) = ([2.0, 1.0, 0.2], [0.0, 0.1, 0.4]);
    });
}

#[test]
fn a_frame_and_a_batch_in_either_blend_space() {
    let in_srgb = || Stage::new(&effect("effect { blend_space: srgb, y_down: true }", MIXED));
    let to = |space| move |stage: &mut Stage| stage.settings.blend_space = space;
    hold_change("linear-in-srgb", mixed(), to(BlendSpace::Srgb));
    hold_change("srgb-in-linear", in_srgb(), to(BlendSpace::Linear));
    hold_change("srgb", in_srgb(), |stage| {
        stage.settings.background = [0.6, 0.3, 0.1, 1.0]
    });
}

#[test]
fn each_kind_of_camera() {
    hold_change("orthographic", mixed(), |stage| {
        stage.camera = Camera::orthographic([1.0, 1.0, 1.0], [0.0; 3], 4.0, 4.0 / 3.0);
    });
    hold_change("left-handed", mixed(), |stage| {
        stage.camera.right = [-1.0, 0.0, 0.0]
    });
    hold_change("near-and-far", mixed(), |stage| {
        (stage.camera.near, stage.camera.far) = (4.0, 5.6)
    });
    let floor = "draw sprite(QUILT, facing: free, where: id == 0) {
        position = vec3(0, -1, 0); size = 30; orientation = axis_angle(vec3(1, 0, 0), 90deg) }";
    let floor = Stage::new(&effect("", floor));
    hold_change("behind-the-eye", floor, |stage| {
        stage.camera.position[1] = 0.5
    });
}

#[test]
fn a_world_in_other_units_far_from_its_origin() {
    let world = World::builder().units(Units::new(Axes::ZUpLeftHanded, 100.0).unwrap());
    hold_change(
        "far-away",
        Stage::in_world(world.build(), &effect("", MIXED)),
        |stage| {
            stage.world.shift([1e6, 0.0, 0.0]).unwrap();
            let camera =
                Camera::perspective([1e6 - 500.0, 0.0, 0.0], [1e6, 0.0, 0.0], 0.8, 4.0 / 3.0);
            stage.camera = camera.with_up([0.0, 0.0, 1.0]);
        },
    );
}

#[test]
fn a_transparent_frame_has_the_same_alpha_and_light() {
    let drawings = "draw sprite(blend: add) { brightness = 3 }; draw sprite { position.x += 0.5 }
        draw sprite(blend: multiply) { position.y += 0.5 }";
    for items in ["", "effect { blend_space: srgb }"] {
        let mut stage = Stage::new(&effect(items, drawings));
        stage.settings.background = [0.2, 0.0, 0.0, 0.25];
        let mut pictures = [stage.software(), stage.wgpu(), stage.blank()];
        assert!(similarity(&pictures[0], &pictures[1], &pictures[2]) >= AGREEMENT);
        for pixel in pictures.iter_mut().flat_map(|picture| picture.pixels_mut()) {
            pixel.0 = [pixel[3]; 4];
        }
        assert!(similarity(&pictures[0], &pictures[1], &pictures[2]) >= AGREEMENT);

        let wanted = stage.in_software(motes_render::Frame::to_linear_rgba);
        let found = stage.linear();
        assert_eq!(found.len(), wanted.len());
        for (found, wanted) in found.into_iter().zip(wanted) {
            assert!(
                (found - wanted).abs() <= 0.02 + 0.03 * wanted,
                "{found} {wanted}"
            );
        }
    }
}

#[test]
fn a_speck_keeps_its_light_as_it_moves() {
    for (texture, pixels) in [
        ("soft", 0.1),
        ("soft", 3.0),
        ("ring", 2.6),
        ("square", 0.5),
        ("spark", 7.0),
    ] {
        let light_at = |offset: f32| {
            let size = pixels / 24.0;
            let mut stage = Stage::new(&format!(
                "emitter e {{ spawn burst(1); draw sprite(texture: {texture}, blend: add) {{
                    position = vec3({offset}, {offset} * 0.6, 0) / 24; size = {size}; brightness = 100 }} }}"
            ));
            (stage.settings.background, stage.settings.bloom) = ([0.0; 4], 0.0);
            let software = stage.in_software(motes_render::Frame::to_linear_rgba);
            [software, stage.linear()].map(|values| values.iter().sum::<f32>())
        };
        let lights = [0.0, 0.2, 0.35, 0.5, 0.8].map(light_at);
        let wanted = lights.iter().map(|[software, _]| software).sum::<f32>() / 5.0;
        let shares = lights.map(|[_, found]| found / wanted);
        assert!(
            shares.iter().all(|share| (share - 1.0).abs() < 0.04),
            "{texture} {pixels}: {shares:?}"
        );
    }
}
