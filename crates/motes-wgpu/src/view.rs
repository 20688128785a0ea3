//! What the shaders are told of a camera and a target.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec3, DVec4, Mat4, Vec3};
use motes_core::{Camera, Projection};
use motes_render::Settings;
use motes_render::shared::{View, light_direction, require};

use crate::Target;
use crate::error::Result;

/// A depth beyond this stands for no limit.
const UNLIMITED: f64 = 1e29;
/// An orthographic camera with no limit tells depths apart within this many of its heights.
const DEPTH_HEIGHTS: f64 = 256.0;

/// `ViewUniform` in `bindings.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ViewUniform {
    to_clip: [f32; 16],
    depth_over: [f32; 4],
    depth_under: [f32; 4],
    eye: [f32; 3],
    is_perspective: u32,
    right: [f32; 3],
    near: f32,
    up: [f32; 3],
    far: f32,
    forward: [f32; 3],
    winding: f32,
    light_direction: [f32; 3],
    is_srgb: u32,
    light: [f32; 3],
    empty_depth: f32,
    ambient: [f32; 3],
    clamps_depth: u32,
    size: [f32; 2],
    pixel_size: [f32; 2],
    sample_reach: f32,
    scene_samples: u32,
    has_scene_color: u32,
    has_depth_buffer: u32,
}

impl ViewUniform {
    pub fn new(view: &View, target: &Target) -> Result<Self> {
        let camera = &view.camera;
        let is_perspective = matches!(camera.projection, Projection::Perspective { .. });
        let to_clip = match &target.view_projection {
            Some(matrix) => {
                let to_eye = DMat4::from_translation(widen(camera.position));
                Mat4::from_cols_array_2d(matrix).as_dmat4() * to_eye
            }
            None => projection(view, is_perspective, target.reversed_z),
        };
        let from_clip = to_clip.inverse();
        let is_sound = to_clip.as_mat4().is_finite() && from_clip.is_finite();
        require(is_sound, "the view-projection", "finite and invertible")?;

        let [x, y] = [0, 1].map(|row| to_clip.row(row).truncate());
        let forward = widen(camera.forward);
        let light = match target.light_direction {
            Some(direction) => widen(direction).normalize_or_zero(),
            None => light_direction(&Settings::default(), camera),
        };
        let pixel_size =
            |row: DVec3, axis, pixels: f64| 2.0 / (row.dot(widen(axis)).abs() * pixels);
        let scene_depth = target.scene_depth.as_ref();
        Ok(Self {
            to_clip: to_clip.as_mat4().to_cols_array(),
            depth_over: (from_clip.transpose() * forward.extend(0.0))
                .as_vec4()
                .into(),
            depth_under: from_clip.row(3).as_vec4().into(),
            eye: camera.position,
            is_perspective: is_perspective.into(),
            right: camera.right,
            near: view.near as f32,
            up: camera.up,
            far: view.far as f32,
            forward: camera.forward,
            winding: -x.cross(y).dot(forward).signum() as f32,
            light_direction: light.as_vec3().into(),
            is_srgb: target.is_srgb().into(),
            light: target.light,
            empty_depth: (!target.reversed_z).into(),
            ambient: target.ambient,
            clamps_depth: (!is_perspective && target.view_projection.is_none()).into(),
            size: view.size.as_vec2().into(),
            pixel_size: [
                pixel_size(x, camera.right, view.size.x) as f32,
                pixel_size(y, camera.up, view.size.y) as f32,
            ],
            sample_reach: if target.sample_count > 1 { 0.75 } else { 0.0 },
            scene_samples: scene_depth.map_or(0, wgpu::Texture::sample_count),
            has_scene_color: target.scene_color.is_some().into(),
            has_depth_buffer: target.depth_format.is_some().into(),
        })
    }
}

fn widen(vector: [f32; 3]) -> DVec3 {
    Vec3::from(vector).as_dvec3()
}

/// The matrix from an offset from the eye to clip space.
fn projection(view: &View, is_perspective: bool, reversed_z: bool) -> DMat4 {
    let Camera {
        right, up, forward, ..
    } = view.camera;
    let half_height = f64::from(view.camera.half_height(1.0));
    let half_width = half_height * f64::from(view.camera.aspect);
    let forward = widen(forward);
    let (mut near, mut far) = (view.near, view.far);
    let (z, w) = if is_perspective {
        let stretch = 1.0 / (1.0 - near / far);
        (forward.extend(-near) * stretch, forward.extend(0.0))
    } else {
        let reach = 2.0 * half_height * DEPTH_HEIGHTS;
        if near < -UNLIMITED {
            near = far.min(0.0) - reach;
        }
        if far > UNLIMITED {
            far = near.max(0.0) + reach;
        }
        (forward.extend(-near) / (far - near), DVec4::W)
    };
    let [x, y] = [widen(right) / half_width, widen(up) / half_height].map(|row| row.extend(0.0));
    DMat4::from_cols(x, y, if reversed_z { w - z } else { z }, w).transpose()
}
