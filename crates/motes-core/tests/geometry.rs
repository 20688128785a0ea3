//! Cameras, and the rectangles of sprites.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};
use motes_core::{BatchData, Camera, Facing, Quad, Sprite, SpriteShape, Sprites, Style};

#[track_caller]
fn assert_near<const N: usize>(found: [[f32; 3]; N], expected: [[f32; 3]; N]) {
    let near = |(a, b): (&[f32; 3], [f32; 3])| Vec3::from(*a).abs_diff_eq(b.into(), 1e-5);
    assert!(
        found.iter().zip(expected).all(near),
        "found {found:?}, expected {expected:?}"
    );
}

fn axes(camera: Camera) -> [[f32; 3]; 3] {
    [camera.right, camera.up, camera.forward]
}

fn front() -> Camera {
    Camera::perspective([0.0, 0.0, 10.0], [0.0; 3], FRAC_PI_2, 1.0)
}

fn facing(facing: Facing) -> Style {
    let mut style = Style::default();
    style.facing = facing;
    style
}

/// A sprite 2 wide at the origin.
const SPRITE: Sprite = Sprite {
    position: [0.0; 3],
    size: 2.0,
    rotation: 0.0,
    color: [0; 4],
    frame: 0.0,
};

/// 2 wide and 6 high.
fn streak(up: [f32; 3]) -> SpriteShape {
    SpriteShape {
        up,
        stretch: [1.0, 3.0],
        ..SpriteShape::PLAIN
    }
}

fn sides(sprite: Sprite, shape: SpriteShape, style: &Style, camera: Camera) -> [[f32; 3]; 2] {
    let Quad { across, down, .. } = Sprites::new(&[sprite], &[shape]).quad(0, style, 1.0, &camera);
    [across, down]
}

#[test]
fn cameras_look_at_their_targets() {
    assert_near(
        axes(front()),
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, -1.0]],
    );
    let above = Camera::orthographic([4.0, 3.0, 0.0], [0.0; 3], 6.0, 1.0);
    assert_near(
        axes(above),
        [[0.0, 0.0, -1.0], [-0.6, 0.8, 0.0], [-0.8, -0.6, 0.0]],
    );
    assert_near(
        [[
            above.depth([0.0, 0.0, 9.0]),
            above.half_height(50.0),
            front().half_height(4.0),
        ]],
        [[5.0, 3.0, 4.0]],
    );
}

#[test]
fn a_camera_has_axes_even_with_no_way_up() {
    let looking = |target| Camera::perspective([0.0; 3], target, 1.0, 1.0);
    let along_x = looking([1.0, 0.0, 0.0]).with_up([1.0, 0.0, 0.0]);
    for camera in [looking([0.0, -1.0, 0.0]), looking([0.0; 3]), along_x] {
        let [right, up, forward] = axes(camera).map(Vec3::from);
        assert!(right.is_normalized() && up.is_normalized() && forward.is_normalized());
        assert_near([up.cross(right).into()], [camera.forward]);
    }
}

#[test]
fn the_screen_camera_has_y_down() {
    let camera = Camera::screen(800.0, 600.0);
    assert_near(
        axes(camera),
        [[1.0, 0.0, 0.0], [0.0, -1.0, 0.0], [0.0, 0.0, 1.0]],
    );
    assert_eq!(camera.position, [400.0, 300.0, 0.0]);
    assert_eq!(
        [camera.half_height(0.0), camera.aspect],
        [300.0, 800.0 / 600.0]
    );
}

#[test]
fn a_sprite_lies_about_its_pivot_with_its_frames_aspect() {
    let mut style = Style::default();
    (style.pivot, style.region, style.frames) = ([0.25, 1.0], Some([0.0, 0.0, 64.0, 96.0]), [4, 2]);
    let sprite = [Sprite {
        position: [1.0, 1.0, 0.0],
        ..SPRITE
    }];
    let quad = Sprites::new(&sprite, &[]).quad(0, &style, style.aspect([512, 512]), &front());
    assert_near(
        quad.corners(),
        [
            [0.5, 7.0, 0.0],
            [2.5, 7.0, 0.0],
            [2.5, 1.0, 0.0],
            [0.5, 1.0, 0.0],
        ],
    );
}

#[test]
fn rotation_is_from_x_towards_y_whichever_way_is_up() {
    let (sprite, mut style) = (
        Sprite {
            rotation: FRAC_PI_2,
            ..SPRITE
        },
        Style::default(),
    );
    assert_near(
        sides(sprite, streak([0.0; 3]), &style, front()),
        [[0.0, 2.0, 0.0], [6.0, 0.0, 0.0]],
    );
    style.y_down = true;
    assert_near(
        sides(sprite, streak([0.0; 3]), &style, Camera::screen(8.0, 8.0)),
        [[0.0, 2.0, 0.0], [-6.0, 0.0, 0.0]],
    );
}

#[test]
fn a_streak_points_where_it_is_seen_to_move_and_shortens_end_on() {
    let seen =
        |sprite, velocity| sides(sprite, streak(velocity), &facing(Facing::Velocity), front());
    assert_near(
        seen(SPRITE, [5.0, 0.0, 0.0]),
        [[0.0, -2.0, 0.0], [-6.0, 0.0, 0.0]],
    );
    assert_near(
        seen(SPRITE, [0.0, 3.0, 4.0]),
        [[2.0, 0.0, 0.0], [0.0, -4.4, 0.0]],
    );
    assert_near(
        seen(SPRITE, [0.0, 0.0, 1.0]),
        [[2.0, 0.0, 0.0], [0.0, -2.0, 0.0]],
    );
    assert_near(seen(SPRITE, [0.0; 3]), [[2.0, 0.0, 0.0], [0.0, -6.0, 0.0]]);
    // Off to the right, what comes nearer is seen to move right.
    let aside = Sprite {
        position: [5.0, 0.0, 0.0],
        ..SPRITE
    };
    assert_near(
        seen(aside, [0.0, 0.0, 1.0]),
        [[0.0, -2.0, 0.0], [-4.0, 0.0, 0.0]],
    );
}

#[test]
fn an_upright_sprite_turns_about_the_vertical_alone() {
    let mut camera = Camera::perspective([5.0, 9.0, 0.0], [0.0; 3], 1.0, 1.0);
    let seen = |camera| sides(SPRITE, streak([0.0, 4.0, 0.0]), &facing(Facing::Up), camera);
    assert_near(seen(camera), [[0.0, 0.0, -2.0], [0.0, -6.0, 0.0]]);
    camera.right = camera.right.map(|part| -part);
    assert_near(seen(camera), [[0.0, 0.0, 2.0], [0.0, -6.0, 0.0]]);
}

#[test]
fn a_free_sprite_ignores_the_camera() {
    let shape = SpriteShape {
        right: [0.0, 0.0, 7.0],
        ..streak([3.0, 0.0, 0.0])
    };
    assert_near(
        sides(SPRITE, shape, &facing(Facing::Free), front()),
        [[0.0, 0.0, 2.0], [-6.0, 0.0, 0.0]],
    );
}

#[test]
fn bounds_hold_every_corner_for_every_camera() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut vector = |reach: f32| [(); 3].map(|()| (rng.f32() * 2.0 - 1.0) * reach);
    for round in 0..4000 {
        let mut style =
            facing([Facing::Camera, Facing::Velocity, Facing::Up, Facing::Free][round % 4]);
        let ([x, y, size], [wide, high, rotation]) = (vector(2.0), vector(3.0));
        style.pivot = [x, y];
        let turn = Quat::from_scaled_axis(vector(3.0).into());
        let sprite = [Sprite {
            position: vector(1000.0),
            size,
            rotation,
            ..SPRITE
        }];
        let shape = [SpriteShape {
            up: (turn * Vec3::Y).into(),
            right: (turn * Vec3::X).into(),
            stretch: [wide, high],
            ..SpriteShape::PLAIN
        }];
        let sprites = Sprites::new(&sprite, &shape);
        let bounds = BatchData::Sprites(sprites).bounds(&style, 1.5).unwrap();
        let camera = Camera::perspective(vector(2000.0), vector(1.0), 1.0, 1.0);
        let corners = sprites.quad(0, &style, 1.5, &camera).corners();
        assert!(
            corners.into_iter().all(|corner| bounds.contains(corner)),
            "round {round}"
        );
    }
}

#[test]
fn bounds_are_tight_and_skip_what_is_not_finite() {
    let lost = Sprite {
        position: [f32::NAN, 0.0, 0.0],
        ..SPRITE
    };
    assert_eq!(
        BatchData::Sprites(Sprites::new(&[lost], &[])).bounds(&Style::default(), 1.0),
        None
    );
    let bounds = BatchData::Sprites(Sprites::new(&[lost, SPRITE], &[]))
        .bounds(&Style::default(), 1.0)
        .unwrap();
    assert_near(
        [bounds.min, bounds.max],
        [[-(2f32.sqrt()); 3], [2f32.sqrt(); 3]],
    );
}
