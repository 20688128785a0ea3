//! Others are seen in the space of the block that reads them.

use motes::Transform;

use crate::run::Run;
use crate::{DT, xs};

/// Takes x to y, y to z and z to x, doubles, and moves 10 along x.
fn turned() -> Transform {
    (Transform::at([10.0, 0.0, 0.0]).with_rotation([0.5; 4])).with_scale([2.0; 3])
}

/// Three dots along the instance's x, and a spy at the first, which looks at the second.
fn spy(dot_space: &str, spy_space: &str, block: &str) -> Run {
    let look = "let it = near.nearest(position + step_along, 0.1)
        place = it.position; motion = it.velocity; pull = it.acceleration; middle = near.center
        unit = near.unit(it.position); corner = near.point(vec3(1)); crowd = 0
        for other in near.within(position, 2) { crowd += 1 }";
    let (first, later) = match block {
        "spawn" => (look, ""),
        _ => ("", look),
    };
    let step_along = match (spy_space, block) {
        ("world", "stage") => "vec3(0, 2, 0)",
        _ => "vec3(1, 0, 0)",
    };
    let mut run = Run::at(
        &format!(
            "const step_along = {step_along}
             grid near of dot {{ size: vec3(8), cells: vec3(4) }}
             emitter dot {{
                 space: {dot_space}
                 spawn burst(3, at: 0.0625) {{ position.x = nth; velocity.x = 3; acceleration.y = 4 }}
             }}
             emitter spy {{
                 space: {spy_space}
                 attr place = vec3(0); attr motion = vec3(0); attr pull = vec3(0); attr crowd: int = 0
                 attr middle = vec3(0); attr unit = vec3(0); attr corner = vec3(0)
                 spawn burst(1) {{ {first} }}
                 stage look {{ {later} }}
             }}"
        ),
        turned(),
    );
    run.step(1, DT);
    run
}

fn sightings(run: &Run) -> ([[f32; 3]; 6], i32) {
    let names = ["place", "motion", "pull", "middle", "unit", "corner"];
    let vectors = names.map(|name| run.vectors(&format!("spy.{name}"))[0]);
    (vectors, run.ints("spy.crowd")[0])
}

const UNIT: [f32; 3] = [0.625, 0.5, 0.5];

#[test]
fn a_block_in_the_world_sees_any_emitter_there() {
    for space in ["world", "local"] {
        let (place, motion, pull) = ([10.0, 2.0, 0.0], [0.0, 6.0, 0.0], [0.0, 0.0, 8.0]);
        let expected = [
            place,
            motion,
            pull,
            [10.0, 0.0, 0.0],
            UNIT,
            [18.0, 8.0, 8.0],
        ];
        assert_eq!(
            sightings(&spy(space, "world", "stage")),
            (expected, 2),
            "{space}"
        );
    }
}

#[test]
fn local_blocks_and_timed_spawn_blocks_see_any_emitter_in_the_instances_space() {
    for space in ["world", "local"] {
        for (spy_space, block) in [("local", "stage"), ("local", "spawn"), ("world", "spawn")] {
            let (place, motion, pull) = ([1.0, 0.0, 0.0], [3.0, 0.0, 0.0], [0.0, 4.0, 0.0]);
            let expected = [place, motion, pull, [0.0; 3], UNIT, [4.0; 3]];
            let got = sightings(&spy(space, spy_space, block));
            assert_eq!(got, (expected, 3), "{space} from a {spy_space} {block}");
        }
    }
}

/// Cores at x = 0 and 100, with puffs 1 and 2 past each, and a lone spy.
fn cloud(puff: &str, spy: &str) -> Run {
    let mut run = Run::new(&format!(
        "grid near of puff {{ cell_size: 1 }}
         emitter core {{ spawn burst(2, at: 0.0625) {{ position.x = nth * 100; velocity.x = nth * 8; size = 3 }} }}
         emitter puff of core {{
             attr seen = vec3(0)
             spawn burst(2) on core.birth {{ position.x = nth + 1; velocity.x = nth }}
             {puff}
         }}
         emitter spy {{ attr seen = vec3(0); spawn burst(4); {spy} }}"
    ));
    run.step(1, DT);
    run
}

#[test]
fn others_see_a_flyweight_with_its_parents_motion_and_look() {
    let run = cloud(
        "",
        "stage look { let it = puff[id]; seen = vec3(it.position.x, it.velocity.x, it.size) }",
    );
    let expected = [
        [1.0, 0.0, 3.0],
        [2.0, 1.0, 3.0],
        [101.0, 8.0, 3.0],
        [102.0, 9.0, 3.0],
    ];
    assert_eq!(run.vectors("spy.seen"), expected);
}

#[test]
fn a_flyweight_asks_and_sees_from_its_parent() {
    let run = cloud(
        "stage look {
            let it = near.nearest(position, 1)
            seen = vec3(it.id, it.position.x - position.x, it.velocity.x - velocity.x)
        }",
        "",
    );
    let expected = [
        [1.0, 1.0, 1.0],
        [0.0, -1.0, -1.0],
        [3.0, 1.0, 1.0],
        [2.0, -1.0, -1.0],
    ];
    assert_eq!(run.vectors("puff.seen"), expected);

    let run = cloud("stage look { seen = near.coords(position) }", "");
    assert_eq!(xs(&run, "puff.seen"), [1.0, 2.0, 101.0, 102.0]);
    let run = cloud("stage look { seen = to_world(core[1].position) }", "");
    assert_eq!(xs(&run, "puff.seen"), [100.0; 4]);
    let run = cloud("stage look { seen = core[1].previous_position }", "");
    assert_eq!(xs(&run, "puff.seen"), [100.0, 100.0, 0.0, 0.0]);
}

#[test]
fn between_spaces_a_radius_is_scaled_as_a_size_is() {
    let mut run = Run::at(
        "grid near of dot { cell_size: 1 }
         emitter dot { space: local; spawn burst(9) { position.x = nth } }
         emitter spy { spawn burst(1); stage look { for other in near.within(position, 100) { heat += 1 } } }",
        Transform::IDENTITY.with_scale([50.0, 50.0, 1.0]),
    );
    assert_eq!(run.step(1, DT).floats("spy.heat"), [3.0]);
}

#[test]
fn a_flyweight_does_so_as_it_is_born_and_drawn() {
    let mut run = cloud(
        "spawn burst(1) on core.birth { position = near.nearest(position, 1).position * 3 }
         draw sprite { size = near.nearest(position, 1).id }",
        "",
    );
    assert_eq!(xs(&run, "puff.position")[4..], [3.0; 2]);
    assert_eq!(run.draw_sizes(), [1.0, 0.0, 3.0, 2.0, 1.0, 3.0]);
}
