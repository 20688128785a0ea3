//! The driver takes over much of the last step for an instance that the host leaves alone. None of
//! that may show.

use fastrand::Rng;
use motes::{Camera, Handle, Transform, World};

use crate::support::{DT, effect, sprites, whole};

/// Each way in which a step's and a drawing's hoisted values can depend on the instance.
const SHARED: [&str; 6] = [
    "vec3(knob * 2, float(seed % 7), 1)",
    "origin * 2 + (origin - previous_origin) * 3 + origin_velocity * knob",
    "origin * exp(dt * knob)",
    "vec3(sin(time * knob), 0, if started { 5 } else { 0 })",
    "camera.position * knob - origin",
    "vec3(total_time * knob, 0, 0)",
];

fn source(shared: &str) -> String {
    format!(
        "param knob = 1.0
        var total_time = 0.0
        update {{ total_time += dt }}
        emitter p {{
            spawn rate(100 + knob * 50) {{ position = UP; velocity = {shared}; lifetime = 0.1 }}
            update {{ velocity += {shared} }}
            draw sprite {{ position += {shared} }}
        }}"
    )
}

/// Now and then changes something about an instance or its world.
fn meddle(world: &mut World, handle: Handle, rng: &mut Rng) {
    let to = [rng.f32(), rng.f32(), rng.f32()];
    let mut instance = world.get_mut(handle).unwrap();
    match rng.u8(..90) {
        0 => instance.move_to(to).unwrap(),
        1 => instance.teleport(to).unwrap(),
        2 => instance.carry_to(to).unwrap(),
        3 => {
            let turned = Transform::at(to).with_rotation([0.1, to[0], -0.5, 0.5]);
            instance.set_transform(turned).unwrap();
        }
        4 => instance.set("knob", to[0]).unwrap(),
        5 => instance.set_seed(rng.u32(..1000)),
        6 => instance.set_speed(0.5 + to[0]).unwrap(),
        7 => instance.set_tint([to[0], 1.0, 1.0, 1.0]).unwrap(),
        8 => instance.set_draw_offset(to).unwrap(),
        9 => instance.set_draw_scale(0.5 + to[0]).unwrap(),
        10 => instance.set_order(rng.i32(-1..2)),
        11 => instance.start(),
        12 => instance.update(DT).unwrap(),
        13 => world.shift(to).unwrap(),
        14 => world.set_draw_offset(to).unwrap(),
        15 => world.set_cameras(&[camera(rng)]).unwrap(),
        _ => {}
    }
}

fn camera(rng: &mut Rng) -> Camera {
    Camera::perspective([rng.f32(), 1.0, 9.0], [0.0; 3], 1.0, 1.0)
}

/// The bits of each frame's sprites. A host that `fidgets` keeps its instances from coming to rest.
fn play(source: &str, fidgets: bool) -> Vec<Vec<u32>> {
    let (effect, mut world, mut rng) = (effect(source), World::new(), Rng::with_seed(1));
    let handles = [0.0, 1.0].map(|z| world.spawn(&effect, [0.0, 0.0, z]).unwrap());
    let fidget = |world: &mut World| {
        for handle in handles.into_iter().filter(|_| fidgets) {
            world.get_mut(handle).unwrap().set_layer(0);
        }
    };
    let frame = |_| {
        meddle(&mut world, handles[0], &mut rng);
        fidget(&mut world);
        let dt = rng.choice([DT, DT, DT, DT, DT, DT, 0.01, 0.02, 0.0, 0.3]);
        world.update(dt.unwrap()).unwrap();
        meddle(&mut world, handles[1], &mut rng);
        fidget(&mut world);
        let drawn = sprites(world.draw(whole(&camera(&mut rng))));
        bytemuck::cast_slice(&drawn).to_vec()
    };
    (0..600).map(frame).collect()
}

#[test]
fn an_instance_at_rest_is_as_one_that_is_worked_out_afresh() {
    for shared in SHARED {
        let [resting, fresh] = [false, true].map(|fidgets| play(&source(shared), fidgets));
        assert!(fresh.iter().filter(|frame| !frame.is_empty()).count() > 550);
        let differs = (resting.iter().zip(&fresh)).position(|(resting, fresh)| resting != fresh);
        assert_eq!(differs, None, "with `{shared}`");
    }
}
