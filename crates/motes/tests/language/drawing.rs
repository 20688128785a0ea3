//! `draw sprite` and its settings.

use motes::{Blend, BlendSpace, BuiltinTexture, Effect, Facing, Filter, Style, Texture, Wrap};

use crate::run::{Files, Run, assert_near};
use crate::tables::{MEMBERS, assert_errors};

fn style(items: &str, settings: &str) -> Style {
    let mut run = Run::new(&format!(
        "{items}\nemitter p {{ spawn burst(1); draw sprite({settings}) }}"
    ));
    run.step(1, 0.1).draw().remove(0).style
}

#[test]
fn each_setting_reaches_the_style() {
    type Change = fn(&mut Style);
    let cases: &[(&str, Change)] = &[
        ("", |_| {}),
        (
            "blend: alpha, texture: soft, filter: linear, wrap: clamp, facing: camera",
            |_| {},
        ),
        ("blend: add", |s| s.blend = Blend::Add),
        ("blend: premultiplied", |s| s.blend = Blend::Premultiplied),
        ("blend: multiply", |s| s.blend = Blend::Multiply),
        ("blend: opaque", |s| s.blend = Blend::Opaque),
        ("texture: \"art/a.png\"", |s| {
            s.texture = Texture::Asset("art/a.png".into())
        }),
        ("region: vec4(8, 0, 16, 2 * TWO)", |s| {
            s.region = Some([8.0, 0.0, 16.0, 4.0])
        }),
        ("frames: vec2(4, TWO)", |s| s.frames = [4, 2]),
        ("filter: nearest", |s| s.filter = Filter::Nearest),
        ("wrap: repeat", |s| s.wrap = Wrap::Repeat),
        ("facing: velocity", |s| s.facing = Facing::Velocity),
        ("facing: up", |s| s.facing = Facing::Up),
        ("facing: free", |s| s.facing = Facing::Free),
        ("pivot: vec2(0.25, 0)", |s| s.pivot = [0.25, 1.0]),
        ("soft: TWO", |s| s.soft = 2.0),
    ];
    for (settings, change) in cases {
        let mut expected = Style::default();
        change(&mut expected);
        assert_eq!(style("const TWO = 2", settings), expected, "{settings}");
    }
    for &(name, texture) in BuiltinTexture::NAMED {
        assert_eq!(
            style("", &format!("texture: {name}")).texture,
            Texture::Builtin(texture)
        );
    }
    let flat = style(
        "effect { y_down: true, blend_space: srgb }",
        "pivot: vec2(0.25, 0)",
    );
    assert_eq!(
        (flat.y_down, flat.blend_space, flat.pivot),
        (true, BlendSpace::Srgb, [0.25, 0.0])
    );
}

#[test]
fn textures_are_named_from_the_effects_folder_and_keep_their_aspect() {
    let source = "emitter p { spawn burst(1) { size = 8 }; draw sprite(texture: \"../art/a.png\", frames: vec2(1, 2)) }";
    let effect = Effect::builder()
        .name("fx/a.motes")
        .assets(&Files(&[]))
        .parse(source)
        .unwrap();
    assert!(effect.asset_names().eq(["art/a.png"]));
    let bounds = Run::of(&effect, [0.0; 3])
        .step(1, 0.1)
        .get(|instance| instance.bounds().unwrap());
    // A frame is 64 × 16, so the sprite is 8 × 2.
    assert_near(bounds.max, [f32::hypot(4.0, 1.0); 3]);
}

#[test]
fn attributes_reach_the_sprite() {
    let mut run = Run::new(
        "emitter p {
            spawn each_step(1) { position = vec3(1, 2, 3); velocity = vec3(4, 5, 6); color = vec4(0.5, 2, -1, 3) }
            draw sprite { size = 7; rotation = 8; frame = 9.5; brightness = 4 }
            draw sprite(facing: velocity) { stretch.y = 2; uv_offset.x = 3; uv_scale.y = 4 }
            draw sprite(facing: free) { orientation = normalize(vec4(0, 0, 1, 1)) }
        }",
    );
    let batches = run.step(1, 0.1).draw();
    let sprite = batches[0].sprites[0];
    assert_eq!(
        (sprite.position, sprite.size, sprite.rotation, sprite.frame),
        ([1.0, 2.0, 3.0], 7.0, 8.0, 9.5)
    );
    assert_eq!(sprite.rgba(), [2.0, 8.0, 0.0, 1.0]);
    assert_eq!(batches[0].shapes, []);
    let [streak, free] = [1, 2].map(|k| batches[k].shapes[0]);
    assert_eq!(streak.up, [4.0, 5.0, 6.0]);
    assert_eq!(
        [streak.stretch, streak.uv_offset, streak.uv_scale],
        [[1.0, 2.0], [3.0, 0.0], [1.0, 4.0]]
    );
    assert_near(
        [free.right, free.up].concat(),
        [0.0, 1.0, 0.0, -1.0, 0.0, 0.0],
    );
}

#[test]
fn what_a_drawing_assigns_holds_for_it_alone() {
    let mut run = Run::new(
        "emitter p { spawn burst(1) { size = 2 }; draw sprite { size *= 3 }; draw sprite { size += 1 } }",
    );
    for _ in 0..2 {
        assert_eq!(run.step(1, 0.1).draw_sizes(), [6.0, 3.0]);
        assert_eq!(run.floats("p.size"), [2.0]);
    }
}

#[test]
fn sorting_uses_what_is_drawn() {
    for (sort, ids) in [
        ("none", [0.0, 1.0, 2.0, 3.0]),
        ("newest_behind", [3.0, 2.0, 1.0, 0.0]),
        ("depth", [1.0, 3.0, 0.0, 2.0]),
    ] {
        let mut run = Run::new(&format!(
            "emitter p {{ spawn burst(4) {{ size = id }}; draw sprite(sort: {sort}) {{ position.z = -(id % 2) }} }}"
        ));
        assert_eq!(run.step(1, 0.1).draw_sizes(), ids, "{sort}");
    }
}

#[test]
fn where_and_snap_may_vary() {
    let mut run = Run::new(
        "param least = 1; param grid = 0.5
        emitter p {
            spawn burst(3) { size = id; position = vec3(0.3, -0.8, 0.1) }
            draw sprite(where: size >= least, snap: vec3(grid, grid, 0)) { size += 10 }
        }",
    );
    assert_eq!(run.step(1, 0.1).draw_sizes(), [11.0, 12.0]);
    assert_eq!(run.draw()[0].sprites[0].position, [0.5, -1.0, 0.1]);
    assert_eq!(run.set("least", 2.0).set("grid", 0.25).draw_sizes(), [12.0]);
    assert_eq!(run.draw()[0].sprites[0].position, [0.25, -0.75, 0.1]);
}

#[test]
fn a_drawing_may_have_a_layer_of_its_own() {
    let mut run = Run::new(
        "emitter p { spawn burst(1); draw sprite { size = 2 }; draw sprite(layer: -1) { size = 3 } }",
    );
    let batches = run
        .change(|instance| instance.set_layer(5))
        .step(1, 0.1)
        .draw();
    assert!(
        batches
            .iter()
            .map(|batch| (batch.layer, batch.sprites[0].size))
            .eq([(-1, 3.0), (5, 2.0)])
    );
}

#[test]
fn drawings_that_cannot_work() {
    assert_errors(
        &format!("param a = 1\n{MEMBERS}"),
        &[
            ("draw §sprit()", "did you mean `sprite`?"),
            ("draw sprite(§add)", "this setting has no name"),
            ("draw sprite(§size: 2)", "`size` is an attribute"),
            (
                "draw sprite(blend: §additive)",
                "expected `alpha`, `add`, `premultiplied`, `multiply` or `opaque`",
            ),
            ("draw sprite(blend: §\"add\")", "leave the quotes out"),
            ("draw sprite(texture: §smoke.png)", "texture: \"smoke.png\""),
            ("draw sprite(texture: §\"smoke\")", "texture: smoke)"),
            (
                "draw sprite(texture: §\"a.tga\")",
                "cannot read the texture `a.tga`",
            ),
            (
                "draw sprite(frames: §vec2(2.5, 1))",
                "a whole number of columns and rows",
            ),
            (
                "draw sprite(region: §vec4(0, 0, 0, 8))",
                "this region is empty",
            ),
            ("draw sprite(soft: §-1)", "must be at least 0"),
            ("draw sprite(soft: §a)", "`a` is not a constant"),
            ("draw sprite(layer: §1.5)", "expected an `int`"),
            ("draw sprite(where: §size)", "expected a `bool`"),
            ("draw sprite { §kill }", "cannot `kill` in `draw`"),
            ("draw sprite { §signal seen }", "cannot `signal` in `draw`"),
            (
                "draw sprite { §kill_below_heat(1) }",
                "the standard module `kill_below_heat` does so",
            ),
        ],
    );
}

#[test]
fn a_setting_of_another_kind_or_a_wrong_value_is_explained() {
    #[rustfmt::skip]
    assert_errors(MEMBERS, &[
        ("draw §ribon", "`ribbon`"),
        ("draw ribbon(§sort: depth)", "it is for `sprite`, `point` or `mesh`"),
        ("draw sprite(§seconds: 1)", "it is for `trail`"),
        ("draw ribbon(facing: §velocity)", "`camera`"),
        ("draw ribbon(order: §position)", "float"),
        ("draw ribbon(tile: §0)", "0"),
        ("draw §trail", "how long it lasts"),
        ("draw trail(seconds: §size)", "size"),
        ("draw trail(seconds: 1, points: §5000)", "limit"),
        ("draw sprite { size = §along }", "trail"),
        ("draw mesh(file: §cueb)", "`cube`"),
        ("draw mesh(file: §\"cube\")", "leave the quotes out"),
        ("draw mesh(file: §rock.obj)", "in quotes"),
        ("draw mesh(file: §\"lost.obj\")", "cannot read the mesh `lost.obj`"),
        ("draw sprite(§send: [heat])", "add `material: NAME`"),
        ("draw sprite(material: §3)", "a material's name"),
        ("draw sprite(material: m, send: §heat)", "expected a list"),
        ("draw sprite(material: m, send: [§heat * 2])", "by its name"),
    ]);
}
