//! Drawing: looks, layers, orders and batches.

use motes::{Blend, BlendSpace, BuiltinTexture, Camera, Effect, Handle, Texture, View, World};

use crate::support::{DT, Run, camera, effect, sprites_of, whole, worlds};

const DOT: &str = "emitter p { spawn burst(1) {}\n draw sprite() {} }";

/// Adds an instance that is known by its x.
fn place(world: &mut World, effect: &Effect, [x, z, layer, order]: [i32; 4]) -> Handle {
    let handle = world.spawn(effect, [x as f32, 0.0, z as f32]).unwrap();
    let mut instance = world.get_mut(handle).unwrap();
    instance.set_layer(layer);
    instance.set_order(order);
    instance.update(DT).unwrap();
    handle
}

/// For each batch: its layer, its order, and the x of each sprite.
fn outline(world: &mut World, view: impl Into<View>) -> Vec<(i32, i32, Vec<i32>)> {
    let outline = world.draw(view.into().without_culling()).map(|batch| {
        let xs = sprites_of(&batch)
            .instances
            .iter()
            .map(|sprite| sprite.position[0] as i32);
        (batch.layer, batch.order, xs.collect())
    });
    outline.collect()
}

#[test]
fn batches_go_by_layer_then_order_then_depth_and_merge_only_within_an_order() {
    let dot = effect(DOT);
    for mut world in worlds() {
        for at in [
            [1, -9, 1, 0],
            [2, 5, 0, 0],
            [3, -5, 0, 1],
            [4, 0, 0, 0],
            [5, 9, -1, 8],
        ] {
            place(&mut world, &dot, at);
        }
        assert_eq!(
            outline(&mut world, &camera()),
            [
                (-1, 8, vec![5]),
                (0, 0, vec![4, 2]),
                (0, 1, vec![3]),
                (1, 0, vec![1])
            ]
        );
        let depths = world.draw(whole(&camera())).map(|batch| batch.depth);
        assert_eq!(Vec::from_iter(depths), [11.0, 20.0, 25.0, 29.0]);

        let behind = Camera::perspective([0.0, 0.0, -20.0], [0.0; 3], 1.0, 1.0);
        assert_eq!(outline(&mut world, &behind)[1], (0, 0, vec![2, 4]));
    }
}

#[test]
fn another_effect_in_between_splits_a_batch() {
    let (dot, other) = (effect(DOT), effect(DOT));
    for mut world in worlds() {
        for (x, effect) in [(1, &dot), (2, &dot), (3, &other), (4, &dot)] {
            place(&mut world, effect, [x, x, 0, 0]);
        }
        let expected = [vec![1, 2], vec![3], vec![4]].map(|xs| (0, 0, xs));
        assert_eq!(outline(&mut world, &camera()), expected);
    }
}

#[test]
fn each_instances_drawings_come_in_file_order_unless_all_are_additive() {
    for (blend, expected) in [
        ("alpha", vec![vec![1], vec![11], vec![2], vec![12]]),
        ("add", vec![vec![1, 2], vec![11, 12]]),
    ] {
        let layered = effect(&format!(
            "emitter p {{
                spawn burst(1) {{}}
                draw sprite(blend: {blend}) {{}}
                draw sprite(blend: add) {{ position.x += 10 }}
            }}"
        ));
        for mut world in worlds() {
            place(&mut world, &layered, [2, 2, 0, 0]);
            place(&mut world, &layered, [1, 1, 0, 0]);
            let xs = outline(&mut world, &camera())
                .into_iter()
                .map(|batch| batch.2);
            assert_eq!(Vec::from_iter(xs), expected);
        }
    }
}

#[test]
fn a_view_selects_layers_and_a_drawing_may_have_its_own() {
    let dusty = effect(
        "emitter p {
            spawn burst(1) {}
            draw sprite() {}
            draw sprite(layer: -1) { position.x += 10 }
        }",
    );
    for mut world in worlds() {
        place(&mut world, &dusty, [1, 0, 2, 0]);
        place(&mut world, &dusty, [2, 1, -1, 0]);
        let behind = [vec![11], vec![2], vec![12]].map(|xs| (-1, 0, xs));
        let view = whole(&camera());
        assert_eq!(outline(&mut world, view.layers(..0)), behind);
        assert_eq!(outline(&mut world, view.layers(0..)), [(2, 0, vec![1])]);
        assert_eq!(outline(&mut world, view.layers(0..2)), []);
        assert_eq!(outline(&mut world, view).len(), 4);
    }
}

#[test]
fn no_batch_is_empty() {
    let source = "emitter p { spawn burst(1) {}\n draw sprite(where: origin.x > 1) {} }
        emitter never { draw sprite() {} }";
    let choosy = effect(source);
    for mut world in worlds() {
        place(&mut world, &choosy, [0, 0, 0, 0]);
        assert_eq!(world.draw(whole(&camera())).len(), 0);
        place(&mut world, &choosy, [2, -1, 0, 0]);
        place(&mut world, &choosy, [3, 1, 0, 0]);
        assert_eq!(outline(&mut world, &camera()), [(0, 0, vec![2, 3])]);
    }
}

#[test]
fn a_batch_carries_its_style_and_shapes_only_if_it_needs_them() {
    let source = "effect { blend_space: srgb }
        emitter p {
            spawn burst(2) {}
            draw sprite(texture: ring, blend: multiply, region: vec4(1, 2, 3, 4)) {}
            draw sprite() { stretch.y = 3 }
        }";
    for mut run in Run::of(source) {
        let batches = Vec::from_iter(run.steps(1).world.draw(whole(&camera())));
        let style = batches[0].style;
        assert_eq!(style.texture, Texture::Builtin(BuiltinTexture::Ring));
        assert_eq!(
            (style.blend, style.blend_space),
            (Blend::Multiply, BlendSpace::Srgb)
        );
        assert_eq!(style.region, Some([1.0, 2.0, 3.0, 4.0]));
        let [plain, stretched] = [0, 1].map(|index| sprites_of(&batches[index]));
        assert_eq!((plain.shapes.len(), stretched.shapes.len()), (0, 2));
        assert_eq!(stretched.shape(1).stretch, [1.0, 3.0]);
    }
}

#[test]
fn a_hidden_instance_runs_and_is_not_drawn() {
    for mut run in Run::of("emitter p { spawn each_step(1) {}\n draw sprite() {} }") {
        run.get_mut().set_visible(false);
        assert_eq!(run.steps(5).sprites(), []);
        run.get_mut().set_visible(true);
        assert_eq!(run.sprites().len(), 5);
    }
}

#[test]
fn a_tint_multiplies_one_instances_colour_and_fades_any_blend() {
    for (blend, tinted) in [
        ("add", [1.0, 0.25, 0.0, 0.25]),
        ("premultiplied", [0.5, 0.125, 0.0, 0.25]),
    ] {
        let source = format!(
            "emitter p {{ spawn burst(1) {{ color = vec4(0.5) }}\n draw sprite(blend: {blend}) {{}} }}"
        );
        for mut run in Run::of(&source) {
            run.duplicate();
            run.steps(1)
                .get_mut()
                .set_tint([2.0, 0.5, 0.0, 0.5])
                .unwrap();
            let colors = run.sprites().into_iter().map(|sprite| sprite.rgba());
            assert_eq!(Vec::from_iter(colors), [tinted, [0.5; 4]]);
        }
    }
}

#[test]
fn the_drawing_is_scaled_then_offset_and_sorts_where_it_is_drawn() {
    let dot = effect(DOT);
    for mut world in worlds() {
        world.set_draw_offset([100.0, 0.0, 1.0]).unwrap();
        place(&mut world, &dot, [1, 0, 0, 0]);
        let moved = place(&mut world, &dot, [2, 1, 0, 0]);
        let mut instance = world.get_mut(moved).unwrap();
        instance.set_draw_scale(3.0).unwrap();
        instance.set_draw_offset([10.0, 0.0, -8.0]).unwrap();
        let simulated = instance.attribute::<[f32; 3]>("p", "position").unwrap();
        assert_eq!(simulated, [[2.0, 0.0, 1.0]]);

        let batch = world.draw(whole(&camera())).next().unwrap();
        let drawn = sprites_of(&batch)
            .instances
            .iter()
            .map(|sprite| (sprite.position, sprite.size));
        assert_eq!(
            Vec::from_iter(drawn),
            [([116.0, 0.0, -4.0], 3.0), ([101.0, 0.0, 1.0], 1.0)]
        );
        assert_eq!(batch.depth, 24.0);
    }
}

#[test]
fn blend_factors_reach_the_style_with_the_nearest_mode() {
    use motes::{Blend, Effect, Factor::*, World};

    let parse =
        |drawing: &str| Effect::parse(&format!("emitter p {{ spawn burst(1); draw {drawing} }}"));
    for (words, factors, nearest) in [
        ("source_alpha, one", [SourceAlpha, One], Blend::Add),
        (
            "one, source_alpha",
            [One, SourceAlpha],
            Blend::Premultiplied,
        ),
        (
            "destination_color, zero",
            [DestinationColor, Zero],
            Blend::Multiply,
        ),
        (
            "source_color, one_minus_source_alpha",
            [SourceColor, OneMinusSourceAlpha],
            Blend::Alpha,
        ),
    ] {
        let mut world = World::new();
        world
            .spawn(
                &parse(&format!("sprite(blend: factors({words}))")).unwrap(),
                [0.0; 3],
            )
            .unwrap();
        world.update(0.1).unwrap();
        let style = world.draw(&crate::support::camera()).next().unwrap().style;
        assert_eq!((style.factors, style.blend), (Some(factors), nearest));
    }
    for (drawing, words) in [
        (
            "ribbon(blend: factors(one, one))",
            "only sprites and points",
        ),
        (
            "sprite(blend: factors(one))",
            "then one for the destination",
        ),
        ("sprite(blend: factors(one, src_alpha))", "source_alpha"),
    ] {
        assert!(
            parse(drawing).unwrap_err().to_string().contains(words),
            "{drawing}"
        );
    }
}
