//! The library's enums as the strings of JavaScript and Python.

use std::fmt::Debug;

use motes::{Axes, BatchData, Blend, BlendSpace, ErrorKind, Facing, Factor, Filter, State, Wrap};

/// An enum whose variants hold nothing.
pub trait Word: Debug {
    /// The variant's name as the effect language would spell it: `one_minus_source_alpha`.
    fn word(&self) -> String {
        let mut word = String::new();
        for letter in format!("{self:?}").chars() {
            if letter.is_uppercase() && !word.is_empty() {
                word.push('_');
            }
            word.push(letter.to_ascii_lowercase());
        }
        word
    }
}

impl Word for Axes {}
impl Word for Blend {}
impl Word for BlendSpace {}
impl Word for ErrorKind {}
impl Word for Facing {}
impl Word for Factor {}
impl Word for Filter {}
impl Word for State {}
impl Word for Wrap {}

/// The axes that have this [word](Word::word), or a message that lists them all.
pub fn axes_named(name: &str) -> Result<Axes, String> {
    use Axes::*;
    let all = [YUp, YDown, ZUp, YUpLeftHanded, ZUpLeftHanded];
    all.into_iter()
        .find(|axes| axes.word() == name)
        .ok_or_else(|| {
            let known = all.map(|axes| format!("`{}`", axes.word())).join(", ");
            format!("there are no axes `{name}`; there are {known}")
        })
}

/// The word for what a batch holds.
pub fn kind_of(data: &BatchData) -> &'static str {
    match data {
        BatchData::Sprites(_) => "sprites",
        BatchData::Points(_) => "points",
        BatchData::Strips(_) => "strips",
        BatchData::Meshes(_) => "meshes",
        _ => "device",
    }
}
