//! From a particle's colour to what is blended.

use glam::{DVec3, Vec3};
use motes_core::{Blend, BlendSpace, Camera, Factor, Style};

use crate::canvas::{BRIGHTEST, Format};
use crate::splat::Mode;
use crate::view::widen;
use crate::{Settings, srgb};

/// What is opaque but thinner than this many pixels is blended, as a cut-out would flicker.
pub(crate) const LEAST_CUTOUT_PIXELS: f64 = 4.0;

/// Whether a style's factors come to its plain blend, with each texel's alpha applied a second time.
/// That is done before the texture is filtered, so that a small sprite keeps its light.
pub(crate) fn applies_alpha_twice(style: &Style) -> bool {
    matches!(
        (style.factors, style.blend),
        (Some([Factor::SourceAlpha, Factor::One]), Blend::Add)
            | (
                Some([Factor::SourceAlpha, Factor::OneMinusSourceAlpha]),
                Blend::Alpha
            )
    )
}

/// A style's factors, unless its plain blend serves for them.
#[inline(always)]
pub fn own_factors(style: &Style) -> Option<[Factor; 2]> {
    style.factors.filter(|_| !applies_alpha_twice(style))
}

/// A particle's colour in the canvas's space, and within its range.
#[inline(always)]
pub(crate) fn on_canvas(rgba: [f32; 4], style: &Style, format: &Format) -> [f32; 4] {
    let [red, green, blue, alpha] = rgba;
    // NaN gives 0.
    let limit = |value: f32, ceiling: f32| if value > 0.0 { value.min(ceiling) } else { 0.0 };
    let mut rgb = [
        limit(red, BRIGHTEST),
        limit(green, BRIGHTEST),
        limit(blue, BRIGHTEST),
    ];
    match (style.blend_space == BlendSpace::Srgb, format.srgb) {
        (true, false) => rgb = rgb.map(srgb::decode),
        (false, true) => rgb = rgb.map(srgb::encode),
        _ => {}
    }
    let [red, green, blue] = rgb.map(|value| value.min(format.ceiling));
    [red, green, blue, limit(alpha, 1.0)]
}

/// How a particle changes the canvas. `thin` says that it is too thin to cut out.
#[inline(always)]
pub(crate) fn paint(
    rgba: [f32; 4],
    style: &Style,
    thin: bool,
    format: &Format,
) -> (Mode, [f32; 4]) {
    let [rgb @ .., alpha] = on_canvas(rgba, style, format);
    let (mode, weight, cover) = match style.blend {
        Blend::Add => (Mode::Over, alpha, 0.0),
        Blend::Premultiplied => (Mode::Over, 1.0, alpha),
        Blend::Multiply => (Mode::Multiply, alpha, alpha),
        Blend::Opaque if thin => (Mode::Over, alpha.round(), alpha.round()),
        Blend::Opaque => (Mode::Cutout, 1.0, alpha),
        _ => (Mode::Over, alpha, alpha),
    };
    let [red, green, blue] = rgb.map(|value| value * weight);
    (mode, [red, green, blue, cover])
}

/// The unit vector towards the light, in the world.
pub fn light_direction(settings: &Settings, camera: &Camera) -> DVec3 {
    let [right, up, back] = widen(settings.light_direction).to_array();
    let direction =
        widen(camera.right) * right + widen(camera.up) * up - widen(camera.forward) * back;
    direction.normalize_or_zero()
}

/// What shades a lit mesh.
pub(crate) struct Light {
    /// The unit vector towards it, in the world.
    direction: DVec3,
    color: Vec3,
    ambient: Vec3,
}

impl Light {
    pub fn new(settings: &Settings, camera: &Camera) -> Self {
        Self {
            direction: light_direction(settings, camera),
            color: settings.light.into(),
            ambient: settings.ambient.into(),
        }
    }

    /// The colour of a surface with this unit normal.
    #[inline(always)]
    pub fn shade(&self, color: [f32; 4], normal: DVec3, format: &Format) -> [f32; 4] {
        let light = self.ambient + self.color * normal.dot(self.direction).max(0.0) as f32;
        let mut shaded = color;
        for (value, light) in shaded.iter_mut().zip(light.to_array()) {
            *value = match format.srgb {
                true => srgb::encode(srgb::decode(*value) * light).min(format.ceiling),
                false => (*value * light).min(format.ceiling),
            };
        }
        shaded
    }
}
