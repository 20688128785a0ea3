//! What a host's renderer is given for points, meshes and materials, and in which order.

use glam::{Quat, Vec3};
use motes::{
    Axes, Batch, BatchData, Blend, BuiltinTexture, Meshes, Texture, Transform, Units, World, Wrap,
};

use crate::support::{DT, Run, assert_near, camera, effect, whole, worlds};

fn meshes_of<'a>(batch: &Batch<'a>) -> Meshes<'a> {
    match batch.data {
        BatchData::Meshes(meshes) => meshes,
        _ => panic!("a batch of something else"),
    }
}

fn only_batch(world: &mut World) -> Batch<'_> {
    let mut batches = world.draw(whole(&camera()));
    assert_eq!(batches.len(), 1);
    batches.next().unwrap()
}

/// Where the first mesh has this point of its own.
fn placed(world: &mut World, point: [f32; 3]) -> [f32; 3] {
    let meshes = meshes_of(&only_batch(world));
    let (instance, axes) = (meshes.instances[0], meshes.shapes[0].axes);
    let offset: Vec3 = (0..3).map(|k| Vec3::from(axes[k]) * point[k]).sum();
    (Vec3::from(instance.position) + offset * instance.size).into()
}

#[test]
fn each_kind_has_its_defaults() {
    use {Blend::*, BuiltinTexture::*};
    for (drawing, expected) in [
        ("point", (Disc, Alpha, Wrap::Clamp, false)),
        ("ribbon", (Line, Alpha, Wrap::Clamp, false)),
        (
            "trail(seconds: 1, tile: 2)",
            (Line, Alpha, Wrap::Repeat, false),
        ),
        ("mesh", (Square, Opaque, Wrap::Clamp, true)),
        (
            "mesh(file: rock, blend: add)",
            (Square, Add, Wrap::Clamp, false),
        ),
        ("mesh(lit: false)", (Square, Opaque, Wrap::Clamp, false)),
    ] {
        let [mut run, _] = Run::of(&format!("emitter p {{ spawn burst(2); draw {drawing} }}"));
        let style = only_batch(&mut run.steps(1).world).style;
        assert_eq!(style.texture, Texture::Builtin(expected.0), "{drawing}");
        let got = (expected.0, style.blend, style.wrap, style.lit);
        assert_eq!(got, expected, "{drawing}");
    }
}

#[test]
fn a_point_keeps_its_size_in_pixels_whatever_the_scale_and_units() {
    let source = "emitter p {
        space: local
        spawn burst(1) { position.x = 1; size = 3 }
        draw point
    }";
    let (at, units) = (
        Transform::IDENTITY.with_scale([2.0; 3]),
        Units::new(Axes::YUp, 100.0),
    );
    for mut run in Run::with(source, at, |world| world.units(*units.as_ref().unwrap())) {
        run.get_mut().set_draw_scale(5.0).unwrap();
        let BatchData::Points(points) = only_batch(&mut run.steps(1).world).data else {
            panic!("these are not points");
        };
        let point = points.instances[0];
        assert_eq!((point.position[0], point.size), (1000.0, 3.0));
    }
}

#[test]
fn a_mesh_is_stretched_then_turned_then_placed() {
    let source = "emitter p {
        spawn burst(1) {
            position.z = 1; size = 2; stretch = vec3(1, 2, 3)
            orientation = axis_angle(vec3(0, 0, 1), 90deg)
        }
        draw mesh
    }";
    let at =
        Transform::at([10.0, 0.0, 0.0]).with_rotation(Quat::from_rotation_y(90f32.to_radians()));
    for mut run in Run::at(source, at) {
        let corner = placed(&mut run.steps(1).world, [1.0; 3]);
        assert_near(&corner, &[17.0, 2.0, 4.0], 1e-4);
    }
    let units = Units::new(Axes::ZUp, 100.0).unwrap();
    for mut run in Run::with(source, [0.0; 3], |world| world.units(units)) {
        let corner = placed(&mut run.steps(1).world, [1.0; 3]);
        assert_near(&corner, &[-400.0, -700.0, 200.0], 1e-2);
    }
}

#[test]
fn a_mesh_can_point_along_its_velocity_and_stands_up_at_rest() {
    for (velocity, tip) in [
        ("vec3(3, 0, 4)", [0.6, 0.0, 0.8]),
        ("vec3(0, 0, -2)", [0.0, 0.0, -1.0]),
        ("vec3(0)", [0.0, 1.0, 0.0]),
    ] {
        let source = format!(
            "emitter p {{
                spawn burst(1) {{ velocity = {velocity} }}
                draw mesh(file: cone, facing: velocity) {{ position = 0 }}
            }}"
        );
        for mut run in Run::of(&source) {
            let meshes = meshes_of(&only_batch(&mut run.steps(1).world));
            let [x, y, z] = meshes.shapes[0].axes.map(Vec3::from);
            assert_near(&y.to_array(), &tip, 1e-6);
            assert_near(&[x.cross(y).dot(z)], &[1.0], 1e-6);
        }
    }
}

#[test]
fn a_material_gets_its_name_textures_and_values_in_the_order_of_the_sprites() {
    let source = r#"emitter p {
        attr wear = vec2(0)
        spawn burst(3) { position.z = -nth; wear.x = nth }
        draw sprite(sort: depth, where: id != 1, material: rust, textures: ["pits.png", smoke], send: [wear, id]) {
            wear.y = 5
        }
    }"#;
    for mut run in Run::of(source) {
        let batch = only_batch(&mut run.steps(1).world);
        let material = batch.style.material.as_ref().unwrap();
        assert_eq!((&*material.name, material.stride()), ("rust", 3));
        assert_eq!(material.values, [("wear".into(), 2), ("id".into(), 1)]);
        let smoke = Texture::Builtin(BuiltinTexture::Smoke);
        assert_eq!(
            material.textures,
            [Texture::Asset("pits.png".into()), smoke]
        );
        assert_eq!(batch.values, [2.0, 5.0, 2.0, 0.0, 5.0, 0.0]);
        assert_eq!(
            Vec::from_iter(run.get().effect().asset_names()),
            ["pits.png"]
        );
    }
}

#[test]
fn a_strips_values_keep_in_step_with_its_points() {
    let source = "emitter p {
        attr mark = 0
        spawn burst(5) { velocity.x = 1; position.y = nth }
        draw trail(seconds: 0.2, material: glow, send: [mark]) { mark = position.y }
    }";
    for mut run in Run::of(source) {
        let batch = only_batch(&mut run.steps(30).world);
        let BatchData::Strips(strips) = batch.data else {
            panic!("these are not strips");
        };
        let ys: Vec<_> = strips.points.iter().map(|at| at.position[1]).collect();
        assert_eq!((batch.values, strips.lengths.len()), (&ys[..], 5));
    }
}

#[test]
fn every_instances_solid_meshes_come_before_what_is_blended_over_them() {
    let both =
        effect("emitter p { spawn burst(1); draw sprite; draw mesh; draw mesh(blend: alpha) }");
    for mut world in worlds() {
        for z in [5.0, -5.0] {
            world.spawn(&both, [0.0, 0.0, z]).unwrap();
        }
        world.update(DT).unwrap();
        let outline = world.draw(&camera()).map(|batch| {
            let is_mesh = matches!(batch.data, BatchData::Meshes(_));
            (is_mesh, batch.style.blend, batch.data.len(), batch.depth)
        });
        let expected = [
            (true, Blend::Opaque, 2, 25.0),
            (false, Blend::Alpha, 1, 25.0),
            (true, Blend::Alpha, 1, 25.0),
            (false, Blend::Alpha, 1, 15.0),
            (true, Blend::Alpha, 1, 15.0),
        ];
        assert_eq!(Vec::from_iter(outline), expected);
    }
}
