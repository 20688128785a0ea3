//! A `.psi` as the text of an effect. The rules that it calls are the standard `hge_*` modules.

use std::collections::HashSet;
use std::f32::consts::TAU;
use std::fmt::Display;
use std::mem::discriminant;

use super::{Blend, Error, Imported, Options, Picture, Psi, Record, Sprite};
use crate::text::{number, quoted, vector};

const HEADING: &str = "\
// From an HGE particle system. Lengths are in pixels, and y points down.
// A variation is how far towards its end a value may start.
effect { y_down: true, blend_space: srgb, max_step: FOREVER }
";

const RULES: &str = "\
    spawn each_step(births, space: world) {
        hge_spawn(
            life: vec2(life_min, life_max),
            direction: direction, spread: spread, relative: relative,
            speed: vec2(speed_min, speed_max),
            gravity: vec2(gravity_min, gravity_max),
            radial: vec2(radial_min, radial_max),
            tangential: vec2(tangential_min, tangential_max),
            size: vec3(size_start, size_end, size_variation),
            spin: vec3(spin_start, spin_end, spin_variation),
            color_start: color_start, color_end: color_end,
            color_variation: vec2(color_variation, alpha_variation),
        )
    }
    update { hge_update() }";

/// The ranges of the editor's sliders.
const UNIT: [f32; 2] = [0.0, 1.0];
const ANGLE: [f32; 2] = [0.0, TAU];
const SIZE: [f32; 2] = [1.0 / 32.0, 100.0 / 32.0];
const SPIN: [f32; 2] = [-50.0, 50.0];
const ACCELERATION: [f32; 2] = [-900.0, 900.0];

impl Psi {
    /// An effect with one emitter, `particles`, and a parameter for each setting. An instance's
    /// seed is the state of HGE's random generator.
    ///
    /// # Errors
    /// If a setting is NaN or infinite, or an option cannot be used.
    pub fn to_effect(&self, options: &Options) -> Result<Imported, Error> {
        let mut psi = self.clone();
        if let Some(rate) = options.per_step_rate {
            psi.convert_per_step(rate)?;
        }
        psi.check_finite()?;
        if i32::try_from(options.capacity).is_err() {
            return Err(Error::option("capacity", "below 2^31", options.capacity));
        }
        let mut params = psi.params();
        let draw = psi.draw_block(&options.picture, &mut params)?;
        let text = format!(
            "{HEADING}
{params}
var births = 0
update {{ births = hge_births(emission, emission_time) }}

emitter particles {{
    capacity: {capacity}
    {RULES}
{draw}
}}
",
            params = params.0,
            capacity = options.capacity,
        );
        Ok(Imported {
            text,
            warnings: self.warnings(options),
        })
    }

    fn params(&self) -> Params {
        let mut p = Params::default();
        p.float(
            "emission",
            "Particles a second",
            self.emission as f32,
            [0.0, 1000.0],
        );
        p.float(
            "emission_time",
            "Seconds of emission; -1 is for ever",
            self.emission_time,
            [-1.0, 10.0],
        );
        p.pair("life", "life, in seconds", self.life, [0.0, 5.0]);
        p.float(
            "direction",
            "Radians clockwise from up",
            self.direction,
            ANGLE,
        );
        p.float(
            "spread",
            "Full width of the fan, in radians",
            self.spread,
            ANGLE,
        );
        p.add(
            "relative",
            "Whether direction starts from the way back along the path",
            self.relative,
        );
        p.pair("speed", "speed, in px/s", self.speed, [-300.0, 300.0]);
        p.pair(
            "gravity",
            "downward acceleration, in px/s²",
            self.gravity,
            ACCELERATION,
        );
        p.pair(
            "radial",
            "outward acceleration, in px/s²",
            self.radial,
            ACCELERATION,
        );
        p.pair(
            "tangential",
            "clockwise acceleration, in px/s²",
            self.tangential,
            ACCELERATION,
        );
        p.float(
            "size_start",
            "Size at birth, as a multiple of the sprite's",
            self.size_start,
            SIZE,
        );
        p.float("size_end", "Size at death", self.size_end, SIZE);
        p.float(
            "size_variation",
            "Variation of size",
            self.size_variation,
            UNIT,
        );
        p.float(
            "spin_start",
            "Spin at birth, in radians a second",
            self.spin_start,
            SPIN,
        );
        p.float("spin_end", "Spin at death", self.spin_end, SPIN);
        p.float(
            "spin_variation",
            "Variation of spin",
            self.spin_variation,
            UNIT,
        );
        p.color(
            "color_start",
            "Red, green, blue and alpha at birth",
            self.color_start,
        );
        p.color(
            "color_end",
            "Red, green, blue and alpha at death",
            self.color_end,
        );
        p.float(
            "color_variation",
            "Variation of red, green and blue",
            self.color_variation,
            UNIT,
        );
        p.float(
            "alpha_variation",
            "Variation of alpha",
            self.alpha_variation,
            UNIT,
        );
        p
    }

    /// Adds the parameters that the block reads.
    fn draw_block(&self, picture: &Picture, params: &mut Params) -> Result<String, Error> {
        let sprite = picture.sprite();
        let blend = match sprite
            .and_then(|sprite| sprite.blend)
            .unwrap_or(self.file_blend())
        {
            Blend::Add => "add",
            Blend::Alpha => "alpha",
        };
        let texture = match picture {
            Picture::Builtin => "hge".to_owned(),
            Picture::Atlas(name) | Picture::Sprite(Sprite { texture: name, .. }) => quoted(name)
                .ok_or_else(|| {
                    Error::option("texture", "a name with no control characters", name)
                })?,
        };
        let (settings, mut body) = if let Some(sprite) = sprite {
            let width = number(sprite.rectangle[2]);
            (
                sprite.settings()?,
                format!("hge_draw(size_end, spin_end, color_end, width: {width})"),
            )
        } else {
            params.add(
                "sprite_frame: int",
                "Cell of the atlas",
                format!("{} in 0..15", self.frame % 16),
            );
            let body = "hge_draw(size_end, spin_end, color_end)\n        frame = sprite_frame";
            ("frames: vec2(4, 4)".to_owned(), body.to_owned())
        };
        if self.takes_tint() {
            let tint = sprite.map_or([1.0; 3], |sprite| sprite.tint);
            params.color(
                "tint",
                "Red, green and blue, while color_start's red is negative",
                tint,
            );
            body += "\n        if color_start.r < 0 { color.rgb = tint }";
        }
        Ok(format!(
            "    draw sprite(texture: {texture}, {settings}, blend: {blend}) {{\n        {body}\n    }}"
        ))
    }

    fn takes_tint(&self) -> bool {
        self.color_start[0] < 0.0
    }

    fn file_blend(&self) -> Blend {
        self.records
            .iter()
            .fold(self.blend, |blend, record| match record {
                Record::Additive(0) => Blend::Alpha,
                Record::Additive(_) => Blend::Add,
                _ => blend,
            })
    }

    fn warnings(&self, options: &Options) -> Vec<String> {
        let sprite = options.picture.sprite();
        let unconverted = options.per_step_rate.is_none();
        let from_popcap = self
            .records
            .iter()
            .any(|record| !matches!(record, Record::Unknown(_)));
        let general = [
            (
                unconverted && (self.looks_per_step() || from_popcap),
                "its speeds look like pixels per step, as in HGE up to 1.61 and in PopCap's games; if it \
                 barely moves, give a per-step rate: the game's frame rate, or 50 for the old editor",
            ),
            (
                self.leftovers.is_wide() && sprite.is_none(),
                "a 136-byte file stores no frame or blend mode, so frame 0 and additive blending stand in",
            ),
            (
                self.leftovers.adds_color() && sprite.is_none_or(|sprite| sprite.blend.is_none()),
                "adding the colour to the texture's is not carried over: they are multiplied",
            ),
            (
                !self.takes_tint() && sprite.is_some_and(|sprite| sprite.tint != [1.0; 3]),
                "the sprite's tint is not used: HGE takes it only if the start colour's red is negative",
            ),
        ];
        let mut warnings: Vec<_> = general
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, text)| text.to_owned())
            .collect();

        let mut kinds = HashSet::new();
        let records = self
            .records
            .iter()
            .filter(|&record| kinds.insert(discriminant(record)));
        let lost = records.filter_map(|record| {
            Some(match record {
                Record::Additive(_) => return None,
                Record::Texture(_) if options.picture != Picture::Builtin => return None,
                Record::Texture(name) => {
                    format!("PopCap's texture {:?}", String::from_utf8_lossy(name))
                }
                Record::Position([x, y]) => format!("PopCap's position ({x}, {y})"),
                Record::ClipPolygon(_) => "PopCap's clip polygon".to_owned(),
                Record::WayPoints(_) => "PopCap's path of way points".to_owned(),
                Record::Playback { .. } => "PopCap's playback of the path".to_owned(),
                Record::Unknown(bytes) => format!("an unknown ending of {} bytes", bytes.len()),
            })
        });
        warnings.extend(lost.map(|what| format!("{what} is not carried over")));
        warnings
    }
}

impl Picture {
    fn sprite(&self) -> Option<&Sprite> {
        match self {
            Self::Sprite(sprite) => Some(sprite),
            _ => None,
        }
    }
}

impl Sprite {
    /// Its `region` and `pivot`, once all its numbers are checked.
    fn settings(&self) -> Result<String, Error> {
        let finite = |values: &[f32]| values.iter().all(|value| value.is_finite());
        let [x, y, width, height] = self.rectangle;
        if !(finite(&self.rectangle) && x.min(y) >= 0.0 && width.min(height) > 0.0) {
            let expected = "finite, with a positive size and no negative corner";
            return Err(Error::option(
                "sprite's rectangle",
                expected,
                self.rectangle,
            ));
        }
        let pivot = [self.pivot[0] / width, self.pivot[1] / height];
        if !finite(&pivot) {
            return Err(Error::option("sprite's pivot", "finite", self.pivot));
        }
        if !finite(&self.tint) {
            return Err(Error::option("sprite's tint", "finite", self.tint));
        }
        Ok(format!(
            "region: {}, pivot: {}",
            vector(self.rectangle),
            vector(pivot)
        ))
    }
}

/// The lines of `param` items. Each range is widened to hold its value.
#[derive(Default)]
struct Params(String);

impl Params {
    fn add(&mut self, name: &str, doc: &str, value: impl Display) {
        self.0 += &format!("/// {doc}.\nparam {name} = {value}\n");
    }

    fn float(&mut self, name: &str, doc: &str, value: f32, slider: [f32; 2]) {
        self.add(
            name,
            doc,
            format!("{} in {}", number(value), range(slider, &[value])),
        );
    }

    fn pair(&mut self, name: &str, doc: &str, [min, max]: [f32; 2], slider: [f32; 2]) {
        self.float(&format!("{name}_min"), &format!("Least {doc}"), min, slider);
        self.float(
            &format!("{name}_max"),
            &format!("Greatest {doc}"),
            max,
            slider,
        );
    }

    fn color<const N: usize>(&mut self, name: &str, doc: &str, value: [f32; N]) {
        self.add(
            name,
            doc,
            format!("{} in {}", vector(value), range(UNIT, &value)),
        );
    }
}

fn range([low, high]: [f32; 2], values: &[f32]) -> String {
    let low = values.iter().copied().fold(low, f32::min);
    let high = values.iter().copied().fold(high, f32::max);
    format!("{}..{}", number(low), number(high))
}
