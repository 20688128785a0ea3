//! The world's colliders, as `sweep` finds them.

use glam::{Quat, Vec3};
use motes::{
    Axes, Collider, ColliderHandle, ColliderShape, ErrorKind, Limits, Transform, Units, World,
};

use crate::{Run, assert_near, square};

/// One particle, which notes at each step what is on the way 10 down from 5 above the origin.
fn prober(settings: &str, arguments: &str) -> String {
    format!(
        "{settings}
        param mask: int = -1
        emitter p {{
            attr hit_position = vec3(0); attr hit_normal = vec3(0); attr hit_tag: int = 0; attr mark = 0; attr note = vec3(0)
            spawn burst(1)
            update {{
                let first = sweep(origin + UP * 5, origin - UP * 5, mask: mask, {arguments})
                hit_position = first.position; hit_normal = first.normal; note = first.velocity
                hit_tag = if first.hit {{ first.tag }} else {{ -1 }}
                mark = first.fraction
            }}
            draw sprite {{ position = sweep(origin + UP * 5, origin - UP * 5).position; size = 0 }}
        }}"
    )
}

impl Run {
    /// Takes a step, and gives the tag of what is met, or -1.
    fn probe(&mut self) -> i32 {
        self.steps(1).read("p", "hit_tag")[0]
    }

    fn add_floor(&mut self, height: f32, mask: u32, tag: i32) -> ColliderHandle {
        let floor = Collider::new(ColliderShape::plane(Vec3::Y).unwrap(), [0.0, height, 0.0]);
        self.world
            .add_collider(floor.with_mask(mask).with_tag(tag))
            .unwrap()
    }
}

#[test]
fn a_sweep_gives_the_first_collider_that_shares_a_bit_with_its_mask() {
    for mut run in Run::keeping(&prober("", "radius: 0.5")) {
        assert_eq!(run.probe(), -1);
        assert_eq!(run.read::<f32>("p", "mark"), [1.0]);
        assert_eq!(run.vectors("hit_position"), [Vec3::Y * -5.0]);

        run.add_floor(1.0, 0b011, 10);
        let top = run.add_floor(2.0, 0b110, 20);
        run.add_floor(0.0, 1 << 31, 30);
        assert_eq!(run.probe(), 20);
        assert!((run.read::<f32>("p", "mark")[0] - 0.25).abs() < 1e-5);
        assert_near(run.vectors("hit_position")[0], [0.0, 2.0, 0.0], 1e-4);
        assert_eq!(run.vectors("hit_normal"), [Vec3::Y]);
        for (mask, tag) in [(1, 10), (4, 20), (8, -1), (0, -1), (i32::MIN, 30), (2, 20)] {
            run.get_mut().set("mask", mask).unwrap();
            assert_eq!(run.probe(), tag, "{mask}");
        }

        assert!(run.world.remove_collider(top) && !run.world.remove_collider(top));
        assert_eq!(run.probe(), 10);
        assert_eq!(run.world.colliders().len(), 2);
        assert_eq!(
            run.world.move_collider(top, [0.0; 3]).unwrap_err().kind(),
            ErrorKind::StaleHandle
        );
    }
}

#[test]
fn a_move_takes_one_update_and_a_replacement_none() {
    for mut run in Run::keeping(&prober("effect { max_step: 0.25 }", "")) {
        let floor = run.add_floor(0.0, 1, 0);
        run.steps(1)
            .world
            .move_collider(floor, [4.0, 2.0, 0.0])
            .unwrap();
        run.update(0.0).update(1.0);
        assert_near(run.vectors("note")[0], [4.0, 2.0, 0.0], 1e-4);
        // In the last of four steps the floor rises from 1.5 to 2, and the probe falls from 5 to -5.
        assert!((run.read::<f32>("p", "mark")[0] - 3.5 / 10.5).abs() < 1e-5);
        assert_eq!(run.steps(1).vectors("note"), [Vec3::ZERO]);

        let mut collider = run.world.collider(floor).unwrap().with_tag(7);
        assert_eq!(collider.transform, Transform::at([4.0, 2.0, 0.0]));
        collider.transform.position = [0.0, -1.0, 0.0];
        run.world.set_collider(floor, collider).unwrap();
        assert_eq!((run.probe(), run.vectors("note")), (7, vec![Vec3::ZERO]));

        run.world
            .teleport_collider(floor, [0.0, -2.0, 0.0])
            .unwrap();
        assert_eq!((run.probe(), run.vectors("note")), (7, vec![Vec3::ZERO]));
        assert_near(run.vectors("hit_position")[0], [0.0, -2.0, 0.0], 1e-4);

        // To an instance that is stepped alone, it has arrived.
        run.world.move_collider(floor, [0.0, 3.0, 0.0]).unwrap();
        run.get_mut().update(0.1).unwrap();
        assert_eq!(run.vectors("note"), [Vec3::ZERO]);
        assert_near(run.vectors("hit_position")[0], [0.0, 3.0, 0.0], 1e-4);
    }
}

#[test]
fn drawing_and_reading_see_a_change_at_once() {
    for mut run in Run::keeping(&prober("", "")) {
        let floor = run.steps(1).add_floor(1.0, 1, 0);
        for height in [1.0, 3.0] {
            assert_near(run.positions("p")[0], Vec3::Y * height, 1e-4);
            assert_near(
                run.get().bounds().unwrap().max.into(),
                Vec3::Y * height,
                1e-4,
            );
            assert_near(run.sprites()[0].position.into(), Vec3::Y * height, 1e-4);
            run.world.move_collider(floor, [0.0, 3.0, 0.0]).unwrap();
        }
    }
}

#[test]
fn colliders_are_in_the_hosts_axes_and_units() {
    let hosts = [
        (Axes::YUp, Vec3::Y, Vec3::Z),
        (Axes::YDown, Vec3::NEG_Y, Vec3::Z),
        (Axes::ZUp, Vec3::Z, Vec3::Y),
        (Axes::YUpLeftHanded, Vec3::Y, Vec3::Z),
        (Axes::ZUpLeftHanded, Vec3::Z, Vec3::Y),
    ];
    // It is 100 high in the middle, and rises by 1 in 2 along a row and by 1 in 4 from row to row.
    let slope =
        ColliderShape::height_field(2, &[0.0, 100.0, 100.0, 200.0], [200.0, 400.0]).unwrap();
    for (axes, up, along) in hosts {
        for settings in ["", "effect { y_down: true }"] {
            let units = Units::new(axes, 100.0).unwrap();
            for mut run in Run::keeping_with(&prober(settings, "radius: 0"), |it| it.units(units)) {
                let place = Vec3::X * 20.0 + along * 40.0;
                run.get_mut().teleport(place).unwrap();
                let field = run.add(&slope, [0.0; 3]);
                assert_near(
                    run.steps(1).vectors("hit_position")[0],
                    place + up * 120.0,
                    0.01,
                );
                let normal = (up - Vec3::X * 0.5 - along * 0.25).normalize();
                assert_near(run.vectors("hit_normal")[0], normal, 1e-5);

                run.world.remove_collider(field);
                run.add(&ColliderShape::sphere(50.0).unwrap(), place + up * 200.0);
                assert_near(
                    run.steps(1).vectors("hit_position")[0],
                    place + up * 250.0,
                    0.01,
                );
            }
        }
    }
}

#[test]
fn a_collider_turns_scales_and_shifts() {
    let turn = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2).to_array();
    let transform = Transform::at([0.0, -1.0, 0.0])
        .with_rotation(turn)
        .with_scale([-3.0, 1.0, 1.0]);
    for mut run in Run::keeping(&prober("", "")) {
        let handle = run.add(&ColliderShape::cuboid([2.0, 1.0, 1.0]).unwrap(), transform);
        assert_eq!(run.world.collider(handle).unwrap().transform, transform);
        assert_near(
            run.steps(1).vectors("hit_position")[0],
            [0.0, 2.0, 0.0],
            1e-4,
        );

        run.world.shift([30.0, 7.0, 0.0]).unwrap();
        assert_near(
            run.steps(1).vectors("hit_position")[0],
            [30.0, 9.0, 0.0],
            1e-3,
        );
        assert_eq!(run.vectors("note"), [Vec3::ZERO], "a shift is no move");
        assert!(run.world.shift([1e30, 0.0, 0.0]).is_err());
        assert_eq!(
            run.world.collider(handle).unwrap().transform.position,
            [30.0, 6.0, 0.0]
        );
    }
}

#[test]
fn a_search_that_is_cut_short_is_an_overrun() {
    let mut limits = Limits::default();
    limits.particle_turns = 20;
    for mut run in Run::keeping_with(&prober("", ""), |builder| builder.limits(limits)) {
        run.add_floor(0.0, 1, 5);
        assert_eq!((run.probe(), run.world.overruns()), (5, 0));
        (0..30).for_each(|_| _ = run.add_floor(0.0, 1, 5));
        assert!(run.steps(1).world.overruns() > 0);
    }
}

#[test]
fn bad_shapes_and_places_are_refused() {
    let mut world = World::new();
    let mut add = |transform| {
        world
            .add_collider(Collider::new(ColliderShape::sphere(1.0)?, transform))
            .map(drop)
    };
    let field = |columns, heights: &[f32], spacing| {
        ColliderShape::height_field(columns, heights, [1.0, spacing]).map(drop)
    };
    let cases = [
        (
            ColliderShape::plane([0.0, -0.0, 0.0]).map(drop),
            "all zeros",
        ),
        (ColliderShape::sphere(-1.0).map(drop), "at least 0"),
        (
            ColliderShape::cuboid([1.0, f32::NAN, 1.0]).map(drop),
            "finite",
        ),
        (
            ColliderShape::capsule(1.0, [0.0; 3], [1e20; 3]).map(drop),
            "at most 1e12",
        ),
        (ColliderShape::mesh(&square(1e20)).map(drop), "at most 1e12"),
        (field(0, &[], 1.0), "0 heights in 0 columns"),
        (field(2, &[0.0; 2], 1.0), "2 or more whole rows"),
        (field(2, &[0.0; 5], 1.0), "5 heights in 2 columns"),
        (field(2, &[0.0, 0.0, f32::NAN, 0.0], 1.0), "number 2 is NaN"),
        (field(2, &[0.0; 4], 0.0), "spacing above 0"),
        (add(Transform::at([f32::INFINITY; 3])), "finite"),
        (
            add(Transform::IDENTITY.with_rotation([0.0; 4])),
            "all zeros",
        ),
        (
            add(Transform::IDENTITY.with_scale([1.0, 0.0, 1.0])),
            "scale",
        ),
    ];
    for (result, words) in cases {
        let error = result.unwrap_err();
        assert!(
            error.kind() == ErrorKind::InvalidArgument && error.to_string().contains(words),
            "{error:?}"
        );
    }
    assert_eq!(world.colliders().len(), 0);
}
