//! A `.psi` as the text of an effect. The rules that it calls are the standard `hge_*` modules.

use super::{Blend, Error, Imported, Options, Picture, Psi, Record, Sprite};
use crate::params::Params;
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

    pub(super) fn takes_tint(&self) -> bool {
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
}

impl Picture {
    pub(super) fn sprite(&self) -> Option<&Sprite> {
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
