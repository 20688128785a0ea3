use crate::{Effect, Error, Result};

/// An effect that is built into the library, to use as it is or to start from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Preset {
    name: &'static str,
    description: &'static str,
    source: &'static str,
}

macro_rules! presets {
    ($($name:literal: $description:literal,)*) => {
        &[$(Preset {
            name: $name,
            description: $description,
            source: include_str!(concat!("../presets/", $name, ".motes")),
        }),*]
    };
}

static PRESETS: &[Preset] = presets! {
    "fireworks": "Rockets that climb on trails of sparks and burst into coloured stars",
    "fountain": "A jet of water that falls and bounces",
    "snow": "Flakes that drift in the wind, break in two and settle",
};

impl Preset {
    /// Every preset, by name.
    pub fn all() -> &'static [Self] {
        PRESETS
    }

    /// The preset called `name`.
    pub fn named(name: &str) -> Result<Self> {
        let found = PRESETS.iter().find(|preset| preset.name == name);
        let known = PRESETS.iter().map(Self::name);
        (found.copied()).ok_or_else(|| Error::unknown("Motes", "preset", name, known))
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it shows, in one line.
    pub fn description(&self) -> &'static str {
        self.description
    }

    /// Its text.
    pub fn source(&self) -> &'static str {
        self.source
    }

    /// Compiles it, afresh at each call.
    pub fn compile(&self) -> Result<Effect> {
        let name = format!("{}.motes", self.name);
        Effect::builder().name(name).parse(self.source)
    }
}
