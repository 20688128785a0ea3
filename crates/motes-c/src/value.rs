//! The values of parameters, fields and attributes.

use motes::{Value, ValueType};
use motes_host::{numbers_of, value_of};

use crate::status::{Result, invalid};

/// A number or a vector. It is taken as whichever type is wanted, if it fits that: an `int` must be whole, and
/// a `bool` 0 or 1. So `{1, {2.5}}` is a `float`, and `{3, {0, 1, 0}}` a `vec3`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct MotesValue {
    /// How many `numbers` it has, from 1 to 4.
    pub count: u32,
    pub numbers: [f64; 4],
}

impl MotesValue {
    pub(crate) fn as_type(&self, ty: ValueType) -> Result<Value> {
        let value = self
            .numbers
            .get(..self.count as usize)
            .and_then(|it| value_of(it, ty));
        value.ok_or_else(|| {
            invalid(format!(
                "a value has 1 to 4 numbers, and not {}",
                self.count
            ))
        })
    }
}

impl From<Value> for MotesValue {
    fn from(value: Value) -> Self {
        let mut numbers = [0.0; 4];
        numbers
            .iter_mut()
            .zip(numbers_of(value))
            .for_each(|(to, number)| *to = number);
        Self {
            count: value.ty().components() as u32,
            numbers,
        }
    }
}
