//! Modules in flyweights, whose parents carry them.

use glam::Vec3;

use crate::{DT, Run, assert_near};

/// A flyweight `p`, whose parent falls from a height of 1.02 at 3 units a second and drifts along x.
fn falling(update: &str) -> [Run; 2] {
    let source = format!(
        "emitter c {{ spawn burst(1) {{ position.y = 1.02; velocity = vec3(1, -3, 0) }} }}
         emitter p of c {{ spawn burst(1) on c.birth; update {{ {update} }} }}"
    );
    Run::of(&source, [0.0; 3])
}

#[test]
fn a_parent_cannot_carry_a_flyweight_through_a_thin_collider() {
    for mut run in falling("collide_box(vec3(9, 0.001, 9), response: DIE)") {
        assert_eq!(run.step(20, DT).counts("p").alive, 1);
        assert_eq!(run.step(1, DT).counts("p").alive, 0);
    }
}

#[test]
fn a_flyweight_bounces_with_its_speed_through_the_world() {
    for mut run in falling("bounce_plane(restitution: 1)") {
        assert_near(run.step(60, DT).positions()[0], [1.0, 1.98, 0.0], 1e-3);
        assert_eq!(run.read::<f32>("p", "hit_speed"), [3.0]);
    }
}

#[test]
fn a_stuck_flyweight_stays_where_it_hit() {
    for mut run in falling("collide_plane(response: STICK)") {
        assert_near(run.step(60, DT).positions()[0], [0.34, 0.0, 0.0], 1e-3);
    }
}

#[test]
fn a_flyweight_is_at_rest_only_when_it_is_still_in_the_world() {
    for mut run in falling("collide_plane(response: SLIDE, friction: 1); kill_at_rest(0.1)") {
        assert_eq!(run.step(20, DT).counts("p").alive, 1);
        assert_eq!(run.step(2, DT).counts("p").alive, 0);
    }
}

#[test]
fn pieces_that_are_flyweights_keep_their_sources_momentum() {
    let source = "
        emitter c { spawn burst(1) { velocity.x = 2; lifetime = 0.5 } }
        emitter p of c { spawn burst(4) on c.death { split(1) } }";
    for mut run in Run::of(source, [0.0; 3]) {
        let middle = run.step(60, DT).positions().iter().sum::<Vec3>() / 4.0;
        assert_near(middle, [2.0, 0.0, 0.0], 1e-4);
    }
}
