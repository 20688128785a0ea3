//! Between the library's types and JavaScript's plain objects and arrays.

use js_sys::{Array, Object, Reflect};
use motes::{Camera, Counts, Projection, Transform, Value, ValueType};
use motes_host::{numbers_of, value_of};
use wasm_bindgen::JsValue;

use crate::failure::{Result, invalid};

macro_rules! object {
    ($($key:literal: $value:expr),* $(,)?) => {
        $crate::plain::entries(&[$(($key, wasm_bindgen::JsValue::from($value))),*])
    };
}
pub(crate) use object;

pub fn entries(entries: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    for (key, value) in entries {
        // A new object takes any key.
        _ = Reflect::set(&object, &JsValue::from_str(key), value);
    }
    object.into()
}

pub fn list(items: impl IntoIterator<Item: Into<JsValue>>) -> JsValue {
    Array::from_iter(items.into_iter().map(Into::into)).into()
}

pub fn counts(counts: Counts) -> JsValue {
    object! { "alive": counts.alive, "born": counts.born as f64, "dropped": counts.dropped as f64 }
}

pub fn from_value(value: Value) -> JsValue {
    match value {
        Value::Float(number) => number.into(),
        Value::Int(number) => number.into(),
        Value::Bool(flag) => flag.into(),
        _ => list(numbers_of(value)),
    }
}

/// The value for `name`, which has type `ty`.
pub fn to_value(name: &str, numbers: &[f64], ty: ValueType) -> Result<Value> {
    value_of(numbers, ty).ok_or_else(|| {
        invalid(format!(
            "`{name}` has type `{ty}`, and not {} numbers",
            numbers.len()
        ))
    })
}

pub fn fixed<const N: usize>(what: &str, numbers: &[f32]) -> Result<[f32; N]> {
    (numbers.try_into())
        .map_err(|_| invalid(format!("{what} has {N} numbers, and not {}", numbers.len())))
}

/// From a position, a rotation and a scale.
pub fn to_transform(numbers: &[f32]) -> Result<Transform> {
    let [x, y, z, rotation @ .., across, up, deep] = fixed::<10>("a transform", numbers)?;
    Ok(Transform::at([x, y, z])
        .with_rotation(rotation)
        .with_scale([across, up, deep]))
}

/// How many numbers [`to_camera`] takes.
pub const CAMERA_NUMBERS: usize = 17;

/// From its position, forward, up and right; its field of view, or 0; its height; its aspect, near and far.
pub fn to_camera(numbers: &[f32]) -> Result<Camera> {
    let [vectors @ .., fov, height, aspect, near, far] =
        fixed::<CAMERA_NUMBERS>("a camera", numbers)?;
    let mut camera = Camera::screen(1.0, 1.0);
    [camera.position, camera.forward, camera.up, camera.right] =
        std::array::from_fn(|it| vectors.as_chunks().0[it]);
    camera.projection = match fov {
        0.0 => Projection::Orthographic { height },
        _ => Projection::Perspective { fov },
    };
    (camera.aspect, camera.near, camera.far) = (aspect, near, far);
    motes_host::check_camera(&camera).map_err(invalid)?;
    Ok(camera)
}

pub fn from_camera(camera: Camera) -> JsValue {
    let (fov, height) = match camera.projection {
        Projection::Perspective { fov } => (Some(fov), None),
        _ => (None, Some(2.0 * camera.half_height(0.0))),
    };
    object! {
        "position": list(camera.position),
        "forward": list(camera.forward),
        "up": list(camera.up),
        "right": list(camera.right),
        "fov": fov,
        "height": height,
        "aspect": camera.aspect,
        "near": camera.near,
        "far": camera.far,
    }
}
