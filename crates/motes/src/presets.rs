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
    "balls": "Balls of many sizes that pour into a box, pile up and come to rest",
    "beam": "A ray of energy that crackles, and throws sparks where it strikes",
    "boids": "A flock of starlings that wheels, folds and parts",
    "chimney": "Thick smoke that the scene's light shades, with the wgpu renderer",
    "cinders": "Sheets of paper that burn away at glowing edges, with the wgpu renderer",
    "cloud": "A sunlit cumulus, whose billows carry their puffs as flyweights",
    "color_copy": "Small particles that take the colour of the closest big one in their cell of a grid",
    "confetti": "One shot of coloured paper and streamers, which tumble down and settle",
    "dam_break": "A column of water that collapses in a tank, splashes and settles",
    "dissolve": "A sprite of your choice, which burns away into embers",
    "dust": "Puffs and grit from a landing in a 2D game, on whole pixels",
    "explosion": "One blast, with a fireball, a shockwave, burning fragments and smoke",
    "fireworks": "Shells that climb on trails of sparks and burst into peonies, willows and rings",
    "flag": "A cloth on a pole, which flutters in the wind",
    "flame": "A camp fire, driven by heat, with smoke and embers",
    "fountain": "A jet of water that falls and bounces",
    "galaxy": "A turning spiral of stars and gas",
    "heat_haze": "Hot air that ripples what is behind it, with the wgpu renderer",
    "lightning": "Forked bolts that flicker and light their cloud",
    "magic": "Wisps that wind up from a circle of light, and shed glitter",
    "muzzle_flash": "One shot from a rifle, with sparks and a wisp of smoke",
    "pickup": "A burst of bouncing chips and glints for a 2D game, on whole pixels",
    "plexus": "Drifting points, with a line between each two that are near",
    "portal": "An oval gate, with a whirl inside a rim that sheds sparks",
    "rain": "A shower, with a ripple and a splash for each drop",
    "shockwave": "A bright front that races along the ground, with dust and rubble behind it",
    "smoke": "A column that rises, billows and spreads on the wind",
    "snow": "Flakes that drift in the wind, break in two and settle",
    "sparks": "A jet from a grinder, whose sparks cool, skip and burst",
    "sword_trail": "The arc that a blade leaves, on a sword of its own or on yours",
    "waterfall": "A fall into a pool, with spray and one ripple for each drop",
    "wildfire": "A forest in which fire spreads from tree to tree",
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
