//! An imported file's settings as `param` items.

use std::fmt::Display;

use crate::text::{number, vector};

pub const UNIT: [f32; 2] = [0.0, 1.0];

/// The lines of `param` items. The range of each one's slider is widened to hold its value.
#[derive(Default)]
pub struct Params(pub String);

impl Params {
    pub fn add(&mut self, name: &str, doc: &str, value: impl Display) {
        self.0 += &format!("/// {doc}.\nparam {name} = {value}\n");
    }

    pub fn float(&mut self, name: &str, doc: &str, value: f32, slider: [f32; 2]) {
        self.0 += &format!("/// {doc}.\n");
        self.undocumented(name, number(value), &[value], slider);
    }

    pub fn vector<const N: usize>(
        &mut self,
        name: &str,
        doc: &str,
        value: [f32; N],
        slider: [f32; 2],
    ) {
        self.0 += &format!("/// {doc}.\n");
        self.undocumented(name, vector(value), &value, slider);
    }

    /// `value` is how its `components` are written.
    pub fn undocumented(
        &mut self,
        name: &str,
        value: String,
        components: &[f32],
        [low, high]: [f32; 2],
    ) {
        let low = number(components.iter().copied().fold(low, f32::min));
        let high = number(components.iter().copied().fold(high, f32::max));
        self.0 += &format!("param {name} = {value} in {low}..{high}\n");
    }
}
