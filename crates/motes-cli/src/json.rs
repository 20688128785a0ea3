//! Results as JSON.

use anyhow::Result;
use motes::Value;
use serde::ser::{Error, Serialize, Serializer};

use crate::console;

/// Prints `report` on one line of standard output.
pub fn print(report: &impl Serialize) -> Result<()> {
    console::results(|out| {
        serde_json::to_writer(&mut *out, report)?;
        writeln!(out)
    })
}

/// A float that reads back to the same bits. JSON has no number for NaN or the infinities, so
/// they are the strings that JavaScript's `Number` and Python's `float` read.
#[derive(Clone, Copy)]
pub struct Float(pub f32);

impl Serialize for Float {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            f32::INFINITY => serializer.serialize_str("Infinity"),
            f32::NEG_INFINITY => serializer.serialize_str("-Infinity"),
            value if value.is_nan() => serializer.serialize_str("NaN"),
            value => {
                // Most readers round to a double first, which can tip the shortest digits over to
                // the next float. Then all the digits are written.
                let short = format!("{value:e}").parse::<f64>().ok();
                let safe = short.filter(|&short| short as f32 == value);
                serializer.serialize_f64(safe.unwrap_or(value.into()))
            }
        }
    }
}

/// A number, a boolean or an array of [`Float`]s.
pub struct Attribute(pub Value);

impl Serialize for Attribute {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Float(value) => Float(value).serialize(serializer),
            Value::Int(value) => value.serialize(serializer),
            Value::Bool(value) => value.serialize(serializer),
            Value::Vec2(values) => values.map(Float).serialize(serializer),
            Value::Vec3(values) => values.map(Float).serialize(serializer),
            Value::Vec4(values) => values.map(Float).serialize(serializer),
            other => Err(Error::custom(format!("a `{}` has no JSON", other.ty()))),
        }
    }
}
