use std::array;

use motes_ir::{FALSE, TRUE};

use crate::{Error, ErrorKind, Result, ValueType};

/// The value of a parameter or an attribute.
///
/// It converts from `f32`, `i32`, `bool` and arrays of two to four `f32`, and back with `try_into`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// `float`
    Float(f32),
    /// `int`
    Int(i32),
    /// `bool`
    Bool(bool),
    /// `vec2`
    Vec2([f32; 2]),
    /// `vec3`
    Vec3([f32; 3]),
    /// `vec4`, which also holds colours and quaternions.
    Vec4([f32; 4]),
}

impl Value {
    /// Its type.
    pub fn ty(&self) -> ValueType {
        match self {
            Self::Float(_) => ValueType::Float,
            Self::Int(_) => ValueType::Int,
            Self::Bool(_) => ValueType::Bool,
            Self::Vec2(_) => ValueType::Vec2,
            Self::Vec3(_) => ValueType::Vec3,
            Self::Vec4(_) => ValueType::Vec4,
        }
    }

    /// Its components, if they are floats.
    pub(crate) fn floats(&self) -> &[f32] {
        match self {
            Self::Float(value) => array::from_ref(value),
            Self::Vec2(values) => values,
            Self::Vec3(values) => values,
            Self::Vec4(values) => values,
            Self::Int(_) | Self::Bool(_) => &[],
        }
    }

    /// The value of type `ty` at the start of `words`.
    pub(crate) fn read(ty: ValueType, words: &[u32]) -> Self {
        let float = |index: usize| f32::from_bits(words[index]);
        match ty {
            ValueType::Float => Self::Float(float(0)),
            ValueType::Int => Self::Int(words[0].cast_signed()),
            ValueType::Bool => Self::Bool(words[0] != FALSE),
            ValueType::Vec2 => Self::Vec2(array::from_fn(float)),
            ValueType::Vec3 => Self::Vec3(array::from_fn(float)),
            ValueType::Vec4 => Self::Vec4(array::from_fn(float)),
            _ => unreachable!("each type has a kind of value"),
        }
    }

    /// Writes it to the start of `words`.
    pub(crate) fn write(self, words: &mut [u32]) {
        match self {
            Self::Int(value) => words[0] = value.cast_unsigned(),
            Self::Bool(value) => words[0] = flag(value),
            _ => {
                let floats = self.floats();
                words[..floats.len()].copy_from_slice(bytemuck::cast_slice(floats));
            }
        }
    }
}

/// A `bool` as kernels hold it.
pub(crate) fn flag(value: bool) -> u32 {
    if value { TRUE } else { FALSE }
}

macro_rules! conversions {
    ($($variant:ident($plain:ty)),*) => {$(
        impl From<$plain> for Value {
            fn from(value: $plain) -> Self {
                Self::$variant(value)
            }
        }

        impl TryFrom<Value> for $plain {
            type Error = Error;

            fn try_from(value: Value) -> Result<Self> {
                let Value::$variant(plain) = value else {
                    let (found, wanted) = (value.ty(), ValueType::$variant);
                    let message = format!("the value has type `{found}`, not `{wanted}`");
                    return Err(Error::new(ErrorKind::WrongType, message));
                };
                Ok(plain)
            }
        }
    )*};
}

conversions!(
    Float(f32),
    Int(i32),
    Bool(bool),
    Vec2([f32; 2]),
    Vec3([f32; 3]),
    Vec4([f32; 4])
);
