//! The host's materials.

use motes::{BlendSpace, World};
use motes_wgpu::{DrawList, Offscreen, RenderError, Target};

use crate::picture::greatest_difference;
use crate::settings::stage;
use crate::stage::{SIZE, Stage, gpu_world, offscreen, renderer};

pub const CENTER: (u32, u32) = (SIZE[0] / 2, SIZE[1] / 2);

/// One particle at the origin, 48 pixels across.
pub fn one(drawings: &str) -> Stage {
    let mut stage = Stage::new(&format!(
        "emitter e {{
            attr burn = 0.0; attr glow = vec4(0); attr pattern = 0.0; attr haze = 0.0
            spawn burst(1) {{ size = 2 }}
            {drawings}
        }}"
    ));
    stage.settings.bloom = 0.0;
    stage
}

fn add(name: &str, wgsl: &str) {
    let added = offscreen().renderer_mut().add_material(name, wgsl);
    added.unwrap_or_else(|error| panic!("{error}"));
}

#[test]
fn values_are_found_by_name_in_any_script_and_order() {
    let name = "} /* 熱";
    add(
        name,
        "struct Мои { 熱: f32, target_: vec2f, unused: vec4f }
         fn material(particle: Particle, values: Мои) -> vec4f {
             return vec4f(values.熱, values.target_, 1.0);
         }",
    );
    for (kind, copies) in [("sprite", 1), ("point", 1), ("ribbon", 2), ("mesh", 1)] {
        let source = format!(
            "effect {{ blend_space: srgb }}
            emitter e {{
                attr other = vec3(9); attr target = vec2(0.4, 0.6); attr 熱 = 0.2; attr unused = vec4(7)
                spawn burst(1) {{ size = 3 }}
                draw {kind}(copies: {copies}, material: \"{name}\", send: [other, target, unused, 熱]) {{
                    position.x = 2 * copy + 1 - {copies}
                }}
            }}"
        );
        for world in [World::new(), gpu_world(false)] {
            let drawn = Stage::in_world(world, &source).wgpu();
            assert_eq!(drawn[CENTER].0, [51, 102, 153, 255], "{kind}");
        }
    }
}

#[test]
fn the_manuals_material_draws_its_effect() {
    let manual = include_str!("../../../../docs/wgpu-renderer.md");
    let block = |language: &str| {
        let mut blocks = manual.split("```").skip(1).step_by(2);
        blocks
            .find_map(|block| block.strip_prefix(language))
            .unwrap()
    };
    let mut stage = Stage::new(block("motes"));
    let plain = stage.wgpu();
    add("plasma", block("wgsl"));
    assert!(greatest_difference(&plain, &stage.wgpu()) > 50);
}

#[test]
fn a_material_that_gives_the_plain_colour_changes_nothing() {
    add(
        "same",
        "fn material(particle: Particle) -> vec4f { return plain(particle); }",
    );
    for blend in ["alpha", "add", "premultiplied", "multiply", "opaque"] {
        let [plain, same] = ["", ", material: same"].map(|material| {
            let settings = format!("(QUILT, frames: vec2(4, 2), blend: {blend}{material})");
            stage(
                World::new(),
                &format!("sprite{settings} {{ size *= 2 }}; draw mesh{settings}"),
            )
            .wgpu()
        });
        assert!(greatest_difference(&plain, &same) <= 1, "{blend}");
    }
}

#[test]
fn a_material_reads_its_textures_as_they_are() {
    add(
        "masked",
        "@group(2) @binding(0) var mask: texture_2d<f32>;
         @group(2) @binding(1) var colors: texture_2d<f32>;
         fn material(particle: Particle) -> vec4f {
             let color = textureSample(colors, material_sampler, vec2f(1.0 + 3.0 / 48.0, 3.0 / 24.0));
             return vec4f(color.rgb, textureSample(mask, material_sampler, particle.uv).a);
         }",
    );
    let mut stage = one("draw sprite(material: masked, textures: [disc, \"quilt.png\"])");
    stage.settings.blend_space = BlendSpace::Srgb;
    let (drawn, corner) = (stage.wgpu(), (CENTER.0 + 22, CENTER.1 + 22));
    assert_eq!(drawn[CENTER].0, crate::stage::quilt().rgba()[..4]);
    assert_eq!(drawn[corner], drawn[(0, 0)]);
}

#[test]
fn a_material_is_told_where_its_pixel_lies() {
    let mut stage = one("draw sprite(material: probe) { rotation = 90deg; position.z = 0 }");
    stage.settings.blend_space = BlendSpace::Srgb;
    // The pixel is 11.5 right of the centre and 5.5 above it, and the picture's top is to the left.
    for (expression, wanted) in [
        (
            "vec3f(particle.uv, 0.0)",
            [0.5 + 5.5 / 48.0, 0.5 + 11.5 / 48.0, 0.0],
        ),
        ("particle.position", [11.5 / 24.0, 5.5 / 24.0, 0.0]),
        ("particle.right * 0.5 + 0.5", [0.5, 1.0, 0.5]),
        ("particle.up * 0.5 + 0.5", [0.0, 0.5, 0.5]),
        ("particle.normal * 0.5 + 0.5", [0.5, 0.5, 1.0]),
        (
            "vec3f(particle.pixel, particle.frame_pixels.x) / 100.0",
            [0.755, 0.425, 0.48],
        ),
    ] {
        add(
            "probe",
            &format!(
                "fn material(particle: Particle) -> vec4f {{ return vec4f({expression}, 1.0); }}"
            ),
        );
        let found = stage.wgpu()[(CENTER.0 + 11, CENTER.1 - 6)].0;
        let is_close =
            |channel: usize| (f32::from(found[channel]) - 255.0 * wanted[channel]).abs() <= 1.0;
        assert!((0..3).all(is_close), "{expression}: {found:?}");
    }
}

#[test]
fn wrong_wgsl_is_an_error_with_its_place_and_cause() {
    let mut offscreen = Offscreen::new(renderer()).unwrap();
    let head = "fn material(particle: Particle) -> vec4f {";
    let good = format!("{head} return vec4f(1.0); }}");
    offscreen
        .renderer_mut()
        .add_material("mine", &good)
        .unwrap();
    for (wgsl, words) in [
        (
            format!("{head}\n  /* é */ return hue;\n}}"),
            ["line 2, column 18", "`hue`"],
        ),
        (
            format!("{head}\n  return particle.uv;\n}}"),
            ["line 2", "return type"],
        ),
        (
            format!("{head}\n\n  let a = cross(particle.uv, particle.uv);"),
            ["at its end", "expected"],
        ),
        (String::new(), ["it must have", "fn material"]),
        (
            "\nfn material() -> vec4f { return vec4f(); }".into(),
            ["line 2", "particle: Particle"],
        ),
        (
            format!("{good}\nfn plain() {{}}"),
            ["line 2", "redefinition of `plain`"],
        ),
        (
            format!("{good}\nfn log2(x: f32) -> f32 {{ return x; }}"),
            ["line 2", "`log2` is a function of WGSL's"],
        ),
        (
            format!("{good}\n@group(2) @binding(0) var<uniform> tint: vec4f;"),
            ["line 2", "only `texture_2d<f32>`"],
        ),
        (
            "struct V { n: i32 }\nfn material(p: Particle, v: V) -> vec4f { return vec4f(); }"
                .into(),
            ["line 2", "`n` must be an `f32`"],
        ),
    ] {
        let error = offscreen
            .renderer_mut()
            .add_material("mine", &wgsl)
            .unwrap_err();
        let message = error.to_string();
        assert!(matches!(error, RenderError::Material { .. }), "{message}");
        assert!(message.starts_with("in the material `mine`"), "{message}");
        assert!(
            words.iter().all(|word| message.contains(word)),
            "{wgsl}\n{message}"
        );
    }
    let drawn = one("draw sprite(material: mine) { color = #000000 }").drawn_by(&mut offscreen);
    assert_eq!(drawn[CENTER].0, [255; 4], "the last good one stays");
}

#[test]
fn an_effect_must_give_what_its_material_reads() {
    let mut renderer = renderer();
    let needy = "struct Values { size: vec2f }
        fn material(particle: Particle, values: Values) -> vec4f { return vec4f(); }";
    let masked = "@group(2) @binding(0) var mask: texture_2d<f32>;
        fn material(particle: Particle) -> vec4f { return vec4f(); }";
    renderer.add_material("needy", needy).unwrap();
    renderer.add_material("masked", masked).unwrap();
    for (settings, words) in [
        (
            "dissolve, send: [burn, glow]",
            "`pattern`, which is not in `send`",
        ),
        (
            "needy, send: [size]",
            "`size` as 2 floats, and the effect sends 1",
        ),
        ("masked", "1 `textures`, and the effect lists 0"),
    ] {
        let mut stage = one(&format!("draw sprite(material: {settings})"));
        let (camera, target) = (
            stage.camera,
            Target::new(wgpu::TextureFormat::Rgba8Unorm, SIZE),
        );
        let prepared = renderer.prepare(&mut DrawList::new(), stage.batches(), &camera, &target);
        let message = prepared.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
