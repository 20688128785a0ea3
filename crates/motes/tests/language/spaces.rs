//! World and local space, and the instance's transform.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use motes::Transform;

use crate::run::{Run, assert_near};
use crate::tables::{MEMBERS, assert_errors};

const QUARTER_TURN: [f32; 4] = [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2];
const FIRST_VALUES: &str = "position = vec3(1, 0, 0); velocity = UP; acceleration = vec3(0, 0, 1)
    size = 3; rotation = 0.25; orientation = orientation";

/// Takes (x, y, z) to (10 - 2y, 2x, 2z).
fn turned() -> Transform {
    Transform::at([10.0, 0.0, 0.0])
        .with_rotation(QUARTER_TURN)
        .with_scale([2.0; 3])
}

#[test]
fn a_timed_birth_is_taken_to_the_world() {
    let mut run = Run::at(
        &format!("emitter p {{ spawn each_step(1) {{ {FIRST_VALUES} }} }}"),
        turned(),
    );
    run.step(1, 0.1);
    assert_near(run.vectors("p.position")[0], [10.0, 2.0, 0.0]);
    assert_near(run.vectors("p.velocity")[0], [-2.0, 0.0, 0.0]);
    assert_near(run.vectors("p.acceleration")[0], [0.0, 0.0, 2.0]);
    assert_near(run.floats("p.size"), [6.0]);
    assert_near(run.floats("p.rotation"), [0.25 + FRAC_PI_2]);
    assert_near(run.read::<[f32; 4]>("p.orientation")[0], QUARTER_TURN);
}

#[test]
fn size_takes_the_middle_scale_and_a_mirror_reverses_rotation() {
    for (scale, size, rotation) in [
        ([2.0, 2.0, 1.0], 6.0, 0.25),
        ([5.0, 1.0, 1.0], 3.0, 0.25),
        ([-2.0, 3.0, 4.0], 9.0, -0.25),
    ] {
        let source = format!("emitter p {{ spawn each_step(1) {{ {FIRST_VALUES} }} }}");
        let mut run = Run::at(&source, Transform::IDENTITY.with_scale(scale));
        run.step(1, 0.1);
        assert_eq!(run.vectors("p.position"), [[scale[0], 0.0, 0.0]]);
        assert_eq!(
            [run.floats("p.size"), run.floats("p.rotation")],
            [[size], [rotation]]
        );
    }
}

#[test]
fn a_generator_in_world_space_takes_no_transform() {
    let source = format!("emitter p {{ spawn each_step(1, space: world) {{ {FIRST_VALUES} }} }}");
    let mut run = Run::at(&source, turned());
    assert_eq!(run.step(1, 0.1).vectors("p.position"), [[1.0, 0.0, 0.0]]);
    assert_eq!(run.floats("p.size"), [3.0]);
}

#[test]
fn only_local_particles_move_with_the_instance() {
    let emitter = |space| {
        format!(
            "emitter {space} {{ space: {space}; spawn burst(1) {{ position.x = 1 }}; draw sprite }}\n"
        )
    };
    let mut run = Run::new(&["world", "local"].map(emitter).concat());
    run.step(1, 0.1)
        .change(|instance| instance.set_transform(turned()).unwrap())
        .step(1, 0.1);
    assert_eq!(run.vectors("local.position"), [[1.0, 0.0, 0.0]]);
    let sprites: Vec<_> = run
        .draw()
        .into_iter()
        .flat_map(|batch| batch.sprites)
        .collect();
    assert_eq!(
        (sprites[0].position, sprites[0].size),
        ([1.0, 0.0, 0.0], 1.0)
    );
    assert_near(sprites[1].position, [10.0, 2.0, 0.0]);
    assert_near([sprites[1].size, sprites[1].rotation], [2.0, FRAC_PI_2]);
}

#[test]
fn conversions_know_the_space_of_the_calling_block() {
    let convert = "a = to_world(UP); b = to_local(UP); c = to_world_direction(UP); d = to_local_direction(UP)";
    let (local, world) = (
        [
            [8.0, 0.0, 0.0],
            [0.5, 5.0, 0.0],
            [-2.0, 0.0, 0.0],
            [0.5, 0.0, 0.0],
        ],
        [[0.0, 1.0, 0.0]; 4],
    );
    for (members, expected) in [
        ("spawn burst(1) { @ }", local),
        ("spawn burst(1, space: world) { @ }", world),
        ("spawn burst(1); update { @ }", world),
        ("space: local; spawn burst(1) { @ }", local),
        ("space: local; spawn burst(1); update { @ }", local),
    ] {
        let members = members.replace('@', convert);
        let source = format!(
            "emitter p {{ attr a = UP; attr b = UP; attr c = UP; attr d = UP; {members} }}"
        );
        let mut run = Run::at(&source, turned());
        run.step(1, 0.1);
        assert_near(
            ["p.a", "p.b", "p.c", "p.d"]
                .map(|path| run.vectors(path)[0])
                .concat(),
            expected.concat(),
        );
    }
}

#[test]
fn a_child_starts_at_its_source_in_its_own_space() {
    let mut run = Run::at(
        "emitter w { spawn burst(1) { position.x = 1 } }
        emitter l { space: local; spawn burst(1) { position.x = 1 } }
        emitter in_world { spawn burst(1) on w.birth; spawn burst(1) on l.birth { position.z += 1 } }
        emitter in_local { space: local; spawn burst(1) on w.birth; spawn burst(1) on l.birth }",
        turned(),
    );
    run.step(1, 0.1);
    assert_near(
        run.vectors("in_world.position").concat(),
        [10.0, 2.0, 0.0, 10.0, 2.0, 1.0],
    );
    assert_near(
        run.vectors("in_local.position").concat(),
        [1.0, 0.0, 0.0, 1.0, 0.0, 0.0],
    );
}

#[test]
fn spaces_that_cannot_work() {
    assert_errors(
        MEMBERS,
        &[
            ("space: §Local", "did you mean `local`?"),
            (
                "space: local; spawn rate(1, §space: world)",
                "the timed generators of an emitter in world space",
            ),
            ("spawn rate(1, §space: world) on p", "the timed generators"),
        ],
    );
}
