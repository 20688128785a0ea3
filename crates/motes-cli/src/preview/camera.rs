//! A camera from an effect's `view` item, with automatic framing for what that leaves out.

use glam::Vec3;
use motes::{Camera, Effect, Projection};

use super::Trial;
use crate::simulation::Scenario;

/// The field of view from an `eye` that has no `fov` or `ortho`.
const DEFAULT_FOV: f32 = 50f32.to_radians();
/// How far an untried camera stands from its target.
const UNTRIED_DISTANCE: f32 = 10.0;

/// Whether the `view` item leaves nothing for a trial run to find.
pub fn is_stated(effect: &Effect) -> bool {
    let view = effect.preview();
    view.target.is_some() && (view.eye.is_some() || view.ortho.is_some())
}

/// The stated camera, or else one that faces the instance and may not see all of it.
pub fn untried(scenario: &Scenario, [width, height]: [u32; 2]) -> Camera {
    let effect = &scenario.loaded.effect;
    let view = effect.preview();
    let target = view.target.unwrap_or(scenario.at).into();
    let pose = Pose {
        target,
        eye: view.eye.map(Vec3::from),
        forward: face_on(effect),
        distance: view.ortho.unwrap_or(UNTRIED_DISTANCE),
    };
    let projection = stated_projection(effect);
    let projection = projection.unwrap_or(Projection::Perspective { fov: DEFAULT_FOV });
    pose.camera(effect, projection, width as f32 / height as f32)
}

/// The camera that keeps what the `view` item states, and otherwise shows all that `trial` saw.
pub fn framed(effect: &Effect, trial: &Trial, size: [u32; 2]) -> Camera {
    let view = effect.preview();
    let automatic = trial.framing.camera(size);
    let stated = stated_projection(effect);
    if stated.is_none() && view.target.is_none() {
        return automatic;
    }

    let depth = automatic.depth(trial.centroid().into()).max(0.0);
    let center = Vec3::from(automatic.position) + Vec3::from(automatic.forward) * depth;
    let target = view.target.map_or(center, Vec3::from);
    // A view that is aimed off centre must be that much larger.
    let aside = |axis: [f32; 3]| (target - center).dot(axis.into()).abs();
    let half_height = automatic.half_height(depth)
        + aside(automatic.up).max(aside(automatic.right) / automatic.aspect);

    let projection = stated.unwrap_or(match automatic.projection {
        Projection::Orthographic { .. } => Projection::Orthographic {
            height: 2.0 * half_height,
        },
        perspective => perspective,
    });
    let (forward, distance) = match projection {
        Projection::Perspective { fov } => {
            (automatic.forward.into(), half_height / (fov / 2.0).tan())
        }
        _ => (face_on(effect), view.ortho.unwrap_or(2.0 * half_height)),
    };
    let pose = Pose {
        target,
        eye: view.eye.map(Vec3::from),
        forward,
        distance,
    };
    pose.camera(effect, projection, automatic.aspect)
}

fn stated_projection(effect: &Effect) -> Option<Projection> {
    let view = effect.preview();
    let fov = view.fov.or(view.eye.map(|_| DEFAULT_FOV));
    (view.ortho.map(|height| Projection::Orthographic { height }))
        .or(fov.map(|fov| Projection::Perspective { fov }))
}

/// The way to look so that +x is to the right.
fn face_on(effect: &Effect) -> Vec3 {
    if effect.y_down() { Vec3::Z } else { -Vec3::Z }
}

/// A target, seen from `eye` or else along `forward` from `distance` away.
struct Pose {
    target: Vec3,
    eye: Option<Vec3>,
    forward: Vec3,
    distance: f32,
}

impl Pose {
    fn camera(&self, effect: &Effect, projection: Projection, aspect: f32) -> Camera {
        let eye = (self.eye).unwrap_or(self.target - self.forward * self.distance);
        let forward = (self.target - eye).normalize_or(self.forward).into();
        let mut camera = match projection {
            Projection::Perspective { fov } => Camera::perspective([0.0; 3], forward, fov, aspect),
            _ => Camera::orthographic([0.0; 3], forward, 1.0, aspect),
        };
        (camera.position, camera.projection) = (eye.into(), projection);
        camera.near = camera.near.min(eye.distance(self.target) / 100.0);
        let up = if effect.y_down() { -Vec3::Y } else { Vec3::Y };
        camera.with_up(up.into())
    }
}
