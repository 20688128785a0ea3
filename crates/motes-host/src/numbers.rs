//! Values as plain numbers, for languages that do not tell an `int` from a `float`.

use motes::{Value, ValueType};

/// The value that `numbers` stand for where one of type `ty` is wanted, unless there are not 1 to 4.
///
/// If they do not fit the type, it has its own, which the library then refuses by name.
pub fn value_of(numbers: &[f64], ty: ValueType) -> Option<Value> {
    Some(match *numbers {
        [x] if ty == ValueType::Int && f64::from(x as i32) == x => Value::Int(x as i32),
        [x @ (0.0 | 1.0)] if ty == ValueType::Bool => Value::Bool(x == 1.0),
        [x] => Value::Float(x as f32),
        [x, y] => Value::Vec2([x, y].map(|it| it as f32)),
        [x, y, z] => Value::Vec3([x, y, z].map(|it| it as f32)),
        [x, y, z, w] => Value::Vec4([x, y, z, w].map(|it| it as f32)),
        _ => return None,
    })
}

/// A value's components. A `bool` is 0 or 1.
pub fn numbers_of(value: Value) -> impl Iterator<Item = f64> {
    let numbers = match value {
        Value::Int(whole) => [whole.into(), 0.0, 0.0, 0.0],
        Value::Bool(flag) => [flag.into(), 0.0, 0.0, 0.0],
        Value::Float(x) => [x.into(), 0.0, 0.0, 0.0],
        Value::Vec2([x, y]) => [x, y, 0.0, 0.0].map(f64::from),
        Value::Vec3([x, y, z]) => [x, y, z, 0.0].map(f64::from),
        Value::Vec4(all) => all.map(f64::from),
        _ => [0.0; 4],
    };
    numbers.into_iter().take(value.ty().components())
}
