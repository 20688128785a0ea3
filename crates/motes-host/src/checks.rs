//! What the bindings check, since their callers have no types to lean on.

use std::f32::consts::PI;

use motes::{Camera, Limits, Projection};

/// Refuses a camera that would see nothing.
pub fn check_camera(camera: &Camera) -> Result<(), String> {
    let is_positive = |number: f32| number > 0.0 && number.is_finite();
    let vectors = [camera.position, camera.forward, camera.up, camera.right];
    let fault = match camera.projection {
        _ if !vectors.as_flattened().iter().all(|it| it.is_finite()) => {
            "its position and directions must be finite"
        }
        _ if !is_positive(camera.aspect) => "its aspect must be above 0",
        _ if camera.near.is_nan() || camera.far.is_nan() => "its near and far must be numbers",
        Projection::Perspective { fov } if !(is_positive(fov) && fov < PI) => {
            "its fov must be in radians, between 0 and π"
        }
        Projection::Orthographic { height } if !is_positive(height) => {
            "it needs a fov or a height above 0"
        }
        _ => return Ok(()),
    };
    Err(format!("the `camera` is not valid: {fault}"))
}

/// The same for all of a view. `fraction` is how far through the last update it lies.
pub fn check_view(camera: &Camera, fraction: f32, pixel_height: f32) -> Result<(), String> {
    if !(0.0..=1.0).contains(&fraction) {
        return Err("the share of the last update must be from 0 to 1".into());
    }
    if !(pixel_height > 0.0 && pixel_height.is_finite()) {
        return Err("triangles need a height in pixels above 0".into());
    }
    check_camera(camera)
}

/// Sets the field of `limits` that has this name. A number that is too large for it is its greatest.
pub fn set_limit(limits: &mut Limits, name: &str, value: f64) -> Result<(), String> {
    macro_rules! set {
        ($($field:ident),*) => {
            match name {
                _ if value.is_nan() || value < 0.0 => return Err(format!("the limit `{name}` cannot be {value}")),
                $(stringify!($field) => limits.$field = value as _,)*
                _ => return Err(format!("there is no limit `{name}`; there are {}", stringify!($($field),*))),
            }
        };
    }
    set!(
        world_particles,
        instance_particles,
        effect_bytes,
        data_bytes,
        update_steps,
        step_firings,
        waiting_events,
        exported_events,
        particle_turns,
        block_turns,
        frame_operations
    );
    Ok(())
}
