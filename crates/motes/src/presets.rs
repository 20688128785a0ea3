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
    "explosion": "One blast, with a fireball, a shockwave, burning fragments and smoke",
    "fire": "A camp fire, with smoke and embers",
    "fireworks": "Shells that climb on trails of sparks and burst into peonies, willows and rings",
    "fountain": "A jet of water that falls and bounces",
    "magic": "Wisps that wind up from a circle of light, and shed glitter",
    "pickup": "A burst of bouncing chips and glints for a 2D game, on whole pixels",
    "rain": "A shower, with a ripple and a splash for each drop",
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
