//! From an effect on the device to its picture.

use motes::{BatchData, Effect, Transform};

use crate::picture::{greatest_difference, keep};
use crate::stage::{Stage, gpu_world, offscreen};

/// Three particles that swerve towards the camera and away, with a value for a material.
const SWERVERS: &str = "
    attr heat = id / 2.0
    spawn burst(3) { lifetime = 9 }
    update {
        let turn = age * 7 + id * 2
        position = vec3(2 * sin(turn * 0.6), 1.3 * sin(turn), cos(turn * 1.3))
        orientation = axis_angle(vec3(1, 0.3, 0), turn)
    }";

const HEAT: &str = "
    struct Values { heat: f32 }
    fn material(particle: Particle, values: Values) -> vec4f {
        return vec4f(values.heat, particle.uv.y, 1.0 - values.heat, 1.0);
    }";

/// Each is drawn after another strip, so that it is not first in the buffers.
const DRAWINGS: &[(&str, &str)] = &[
    (
        "trail",
        "trail(seconds: 0.31, points: 12, texture: square) { size = 0.5; color.a = 0.6 }",
    ),
    (
        "thin",
        "trail(seconds: 0.31, points: 12, blend: add) { size = 0.1 * along }",
    ),
    (
        "tile",
        "trail(seconds: 0.31, points: 12, texture: \"quilt.png\", tile: 0.8) { size = 0.4 }",
    ),
    (
        "up",
        "trail(seconds: 0.31, points: 12, facing: up, pivot: vec2(0.5, 1)) { size = 0.4 }",
    ),
    (
        "free",
        "trail(seconds: 0.31, points: 12, facing: free) { size = 0.2; stretch.x = 1 + 2 * along }",
    ),
    (
        "frames",
        "ribbon(texture: \"quilt.png\", frames: vec2(4, 2)) { size = 0.6; frame = id * 3 }",
    ),
    (
        "end_on",
        "ribbon(copies: 2, group: id) { size = 0.9; position *= 1 - copy * 0.1; position.z += copy * 0.5 }",
    ),
    (
        "values",
        "trail(seconds: 0.31, points: 12, material: heat, send: [heat]) { size = 0.4; heat *= along }",
    ),
];

/// Two instances, the second of them shrunk.
fn staged(drawing: &str, read_back: bool) -> Stage {
    let source = format!(
        "emitter e {{ space: local\n{SWERVERS}\ndraw ribbon {{ size = 0.1 }}\ndraw {drawing} }}"
    );
    let mut stage = Stage::in_world(gpu_world(read_back), &source);
    let shrunk = Transform::at([1.0, -1.0, 0.0]).with_scale([0.5; 3]);
    stage
        .world
        .spawn(&Effect::parse(&source).unwrap(), shrunk)
        .unwrap();
    for _ in 0..30 {
        stage.world.update(1.0 / 60.0).unwrap();
    }
    stage
}

#[test]
fn strips_on_the_device_look_as_they_do_when_the_cpu_makes_their_triangles() {
    offscreen()
        .renderer_mut()
        .add_material("heat", HEAT)
        .unwrap();
    for (name, drawing) in DRAWINGS {
        let [mut resident, mut read_back] =
            [false, true].map(|read_back| staged(drawing, read_back));
        assert!(
            resident
                .batches()
                .all(|batch| matches!(batch.data, BatchData::Device(_)))
        );
        let (due, found) = (read_back.wgpu(), resident.wgpu());
        let path = keep(&format!("band-{name}"), &[&due, &found]);
        assert!(greatest_difference(&due, &read_back.blank()) > 100);
        let difference = greatest_difference(&due, &found);
        assert!(
            difference <= 1,
            "{name} differs by {difference}; see {}",
            path.display()
        );
    }
}
