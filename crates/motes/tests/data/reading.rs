//! What effects read from textures, meshes and lists.

use glam::{Vec3, Vec4};
use motes::{Image, Mesh};

use crate::{Run, assert_near, picture, square, white};

/// Asserts that `found` of `total` draws is within four standard deviations of a `share`.
#[track_caller]
fn assert_likely(found: usize, total: usize, share: f32) {
    let mean = total as f32 * share;
    let deviation = (mean * (1.0 - share)).sqrt();
    assert!(
        (found as f32 - mean).abs() <= 4.0 * deviation,
        "{found} is not about {mean}"
    );
}

#[test]
fn births_on_a_mesh_are_uniform_by_area() {
    // Triangles with areas of 0.5, 0 and 4.5, at z = 0, 1 and 2.
    let corners = [(1.0, 0.0), (0.0, 1.0), (3.0, 2.0)]
        .map(|(leg, z)| [[0.0, 0.0, z], [leg, 0.0, z], [0.0, leg, z]]);
    let mesh = Mesh::new(corners.concat(), [[0, 1, 2], [3, 4, 5], [6, 7, 8]]).unwrap();
    let source = "param m: mesh
        emitter p { spawn burst(m.area * 2000 + m.count) { position = on_mesh(m) } }";
    for mut run in Run::keeping(source) {
        run.get_mut().set_data("m", &mesh).unwrap();
        let points = run.steps(1).vectors("position");
        assert_eq!(points.len(), 10_003);
        let count = |is_in: &dyn Fn(&Vec3) -> bool| points.iter().filter(|p| is_in(p)).count();
        let (small, large) = (count(&|p| p.z == 0.0), count(&|p| p.z == 2.0));
        assert_eq!(small + large, points.len());
        assert_likely(small, points.len(), 0.1);
        assert_likely(count(&|p| p.z == 2.0 && p.x > 1.5), large, 0.25);
        assert_likely(count(&|p| p.z == 2.0 && p.x + p.y < 1.5), large, 0.25);
        assert_eq!(count(&|p| p.min_element() < 0.0 || p.x + p.y > 3.0), 0);
    }
}

#[test]
fn a_point_of_a_mesh_has_its_normal_uv_and_colour_and_stands_upright() {
    let halves = Image::new(2, 1, vec![255, 0, 0, 255, 0, 0, 255, 255]).unwrap();
    for (settings, up) in [("", 1.0), ("effect { y_down: true }", -1.0)] {
        let source = format!(
            "{settings}
            param m: mesh; param skin: texture
            fn dress(shape: mesh, picture: texture) {{
                let point = mesh_point(shape)
                position = point.position; normal = point.normal; uv = point.uv
                color = sample(picture, point.uv)
            }}
            emitter p {{ attr normal = vec3(0); attr uv = vec2(0); spawn burst(200) {{ dress(m, picture: skin) }} }}"
        );
        for mut run in Run::keeping(&source) {
            run.get_mut().set_data("m", square(2.0)).unwrap();
            run.get_mut().set_data("skin", &halves).unwrap();
            let positions = run.steps(1).vectors("position");
            assert_eq!(run.vectors("normal"), [Vec3::Y * up; 200]);
            let colors = run.read::<[f32; 4]>("p", "color");
            for (k, [u, v]) in run.read::<[f32; 2]>("p", "uv").into_iter().enumerate() {
                assert_near(
                    positions[k],
                    [2.0 * u - 1.0, 0.0, (2.0 * v - 1.0) * up],
                    1e-6,
                );
                let blue = (2.0 * u - 0.5).clamp(0.0, 1.0);
                assert_near(
                    Vec4::from(colors[k]).truncate(),
                    [1.0 - blue, 0.0, blue],
                    1e-6,
                );
            }
        }
    }
}

#[test]
fn births_on_an_image_go_by_alpha_and_take_its_colours() {
    let source = "param t: texture
        emitter p { spawn burst(10000) { let point = image_point(t); position = point.position * 3; color = point.color } }";
    let grey = ((188.0 / 255.0 + 0.055) / 1.055f32).powf(2.4);
    let texels = [
        ([-1.0, 0.5], [1.0, 0.0, 0.0, 1.0]),
        ([1.0, 0.5], [0.0, 0.0, 1.0, 0.2]),
        ([-1.0, -0.5], [grey, grey, grey, 0.4]),
        ([1.0, -0.5], [0.0, 0.0, 0.0, 0.4]),
    ];
    for mut run in Run::keeping(source) {
        run.get_mut().set_data("t", picture()).unwrap();
        let positions = run.steps(1).vectors("position");
        let colors = run.read::<[f32; 4]>("p", "color");
        let mut total = 0;
        for ([x, y], color) in texels {
            let own = (positions.iter().zip(&colors))
                .filter(|(_, found)| Vec4::from(**found).abs_diff_eq(color.into(), 1e-6));
            let offsets: Vec<_> = own.map(|(at, _)| at - Vec3::new(x, y, 0.0)).collect();
            assert!(offsets.iter().all(|it| it.abs().max_element() <= 0.500_001));
            assert_likely(offsets.len(), 10_000, color[3] / 2.0);
            let in_corner = offsets.iter().filter(|it| it.x > 0.0 && it.y > 0.0);
            assert_likely(in_corner.count(), offsets.len(), 0.25);
            total += offsets.len();
        }
        assert_eq!(total, 10_000);
    }
}

#[test]
fn an_image_lists_its_visible_pixels_in_reading_order() {
    let srgb = "effect { y_down: true, blend_space: srgb }";
    for (settings, up, grey) in [("", 1.0, 0.502_886_5), (srgb, -1.0, 188.0 / 255.0)] {
        let source = format!(
            "{settings}
            param t: texture
            emitter p {{ spawn burst(t.count + 1) {{ position = t[nth].position * t.size.x; let pixel = t[nth]; color = pixel.color }} }}"
        );
        for mut run in Run::keeping(&source) {
            run.get_mut().set_data("t", picture()).unwrap();
            let places = [[-1.0, 0.5], [1.0, 0.5], [-1.0, -0.5], [1.0, -0.5], [0.0; 2]];
            let places = places.map(|[x, y]| Vec3::new(x, y * up, 0.0));
            assert_eq!(run.steps(1).vectors("position"), places);
            let colors = run.read::<[f32; 4]>("p", "color");
            assert!((colors[2][0] - grey).abs() < 1e-6, "{colors:?}");
            assert_eq!(colors[4], [0.0; 4]);
        }
    }
}

#[test]
fn a_list_is_read_in_every_kind_of_block_and_may_change_at_any_step() {
    let source = "param a: vec3[] = [vec3(1, 2, 3), UP * 2]
        var sum = vec3(0)
        update { sum = vec3(0); for i in 0..a.count { sum += a[i] } }
        emitter p {
            capacity: a.count + 1
            attr mark = a[0]
            spawn burst(9 * a.count)
            update { position = a[id]; velocity = vec3(0); color = vec4(sum, a[-1].x) }
            draw sprite { size = a[1].y }
        }";
    for mut run in Run::keeping(source) {
        let first = [[1.0, 2.0, 3.0], [0.0, 2.0, 0.0], [0.0; 3]].map(Vec3::from);
        assert_eq!(run.steps(1).vectors("position"), first);
        assert_eq!(run.read::<[f32; 4]>("p", "color")[0], [1.0, 4.0, 3.0, 0.0]);
        assert_eq!(run.sprites()[0].size, 2.0);

        run.get_mut().set_data("a", vec![[7.0; 3]; 5]).unwrap();
        assert_eq!(run.sprites()[0].size, 7.0);
        assert_eq!(run.steps(1).vectors("position"), [Vec3::splat(7.0); 3]);
        assert_eq!(run.read::<[f32; 4]>("p", "color")[0][0], 35.0);
        assert_eq!(run.vectors("mark"), [first[0]; 3]);

        run.get_mut().reset_data("a").unwrap();
        assert_eq!(run.steps(1).vectors("position"), first);
    }
}

#[test]
fn an_unset_parameter_is_empty_and_its_texture_white() {
    let source = "param t: texture; param m: mesh; param a: vec3[]
        emitter p {
            spawn burst(9 + t.count + t.size.x + m.count + m.area + a.count) {
                position = on_mesh(m) + mesh_point(m).normal + on_image(t) + t[nth].position + a[nth]
                color = sample(t, vec2(random()))
            }
        }";
    for mut run in Run::keeping(source) {
        assert_eq!(run.steps(1).vectors("position"), [Vec3::ZERO; 9]);
        assert_eq!(run.read::<[f32; 4]>("p", "color"), [[1.0; 4]; 9]);
    }
}

#[test]
fn a_default_may_be_built_in() {
    let source = "param t: texture = ring; param m: mesh = cube
        emitter p {
            attr mark = vec3(0)
            spawn burst(500) { position = on_image(t); mark = on_mesh(m); color = vec4(t.size, m.area, m.count) }
        }";
    for mut run in Run::keeping(source) {
        let radii = run
            .steps(1)
            .vectors("position")
            .into_iter()
            .map(Vec3::length);
        radii.for_each(|radius| assert!((0.41..0.51).contains(&radius), "{radius}"));
        assert!(
            run.vectors("mark")
                .iter()
                .all(|p| p.abs().max_element() == 0.5)
        );
        assert_eq!(
            run.read::<[f32; 4]>("p", "color")[0],
            [128.0, 128.0, 6.0, 12.0]
        );
    }
}

#[test]
fn each_instance_reads_its_own_data() {
    let source = "param t: texture; emitter p { spawn burst(t.count) { position.x = t.size.x } }";
    for mut run in Run::keeping(source) {
        let other = run.duplicate();
        run.get_mut().set_data("t", white(2, 2)).unwrap();
        run.world
            .get_mut(other)
            .unwrap()
            .set_data("t", white(5, 1))
            .unwrap();
        assert_eq!(run.steps(1).xs("p"), [2.0; 4]);
        run.handle = other;
        assert_eq!(run.xs("p"), [5.0; 5]);
    }
}

#[test]
fn an_effect_may_use_the_new_names_for_itself() {
    let source = "param source: mesh = cube; param sweep = 2; param t: texture
        fn sample(x: float) -> float { x * 3 }
        fn mesh_point() -> vec3 { vec3(5) }
        emitter p { spawn burst(1) { let t = 1; position = vec3(sample(sweep) * t, mesh_point().y, source.count) } }";
    for mut run in Run::keeping(source) {
        assert_eq!(
            run.steps(1).vectors("position"),
            [Vec3::new(6.0, 5.0, 12.0)]
        );
    }
}
