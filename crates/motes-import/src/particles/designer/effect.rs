//! A system as the text of an effect.

use super::{Motion, Player, System, Varied};
use crate::params::{Params, UNIT};
use crate::particles::textures::Picture;
use crate::text::{number, vector};

/// The ranges of sliders.
const LENGTH: [f32; 2] = [0.0, 500.0];
const ANGLE: [f32; 2] = [-360.0, 360.0];
const ACCELERATION: [f32; 2] = [-1000.0, 1000.0];

impl System {
    /// It has one emitter, `particles`.
    pub fn text(&self, picture: &Picture, blend: &str) -> String {
        let mut params = Params::default();
        params.float(
            "max_particles",
            "The most particles alive at once. With `lifespan`, it sets the rate",
            self.max_particles,
            [0.0, 2000.0],
        );
        params.float(
            "emission_time",
            "Seconds of emission; -1 is for ever",
            self.duration,
            [-1.0, 10.0],
        );
        let life = params.varied("lifespan", "Life, in seconds", self.lifespan, [0.0, 10.0]);
        let (start, update) = self.motion_calls(&mut params);
        let looks = self.looks(&mut params);

        let life_variance = match self.lifespan.variance == 0.0 {
            true => "",
            false => ", life_variance: lifespan_variance",
        };

        let (origin, y_down, births, count, spawn) = match self.player {
            Player::Cocos => (
                "Cocos2d",
                false,
                "0\nupdate { births = cocos_births(max_particles, lifespan, emission_time, particles.count) }".into(),
                "births",
                format!("cocos_spawn(\n            life: {life}"),
            ),
            Player::Starling { y_down } => (
                "Starling",
                y_down,
                format!("vec3(0)\nupdate {{ births = starling_births(max_particles, lifespan, emission_time{life_variance}) }}"),
                "births.x",
                format!("starling_spawn(\n            births, life: lifespan{life_variance}"),
            ),
        };
        let (way, axis) = if y_down {
            ("down", "y_down: true, ")
        } else {
            ("up", "")
        };
        let ([x, y], [width, height]) = (self.place.map(number), picture.size);
        // Cocos2d draws any texture as a square.
        let square = match self.player == Player::Cocos && width != height {
            true => format!("; stretch.y = {}", number(width / height)),
            false => String::new(),
        };
        format!(
            "// From a {origin} particle system, which stood at ({x}, {y}) in its editor.
// Lengths are in pixels, angles are in degrees, and y points {way}.
// A variance is how far a value may lie to either side.
effect {{ {axis}blend_space: srgb, max_step: FOREVER }}
{view}
{params}
var births = {births}

emitter particles {{
    capacity: max_particles
    spawn each_step({count}) {{
        {spawn},
{looks}        )
        {start}
    }}
    update {{ cocos_update(); {update} }}
    draw sprite(texture: {texture}, blend: {blend}) {{ cocos_draw(){square} }}
}}
",
            view = self.view(),
            params = params.0,
            texture = picture.setting,
        )
    }

    /// A `view` item, if a preview of the usual length would end before much was born.
    fn view(&self) -> String {
        let first_birth = self.lifespan.mean / self.max_particles;
        match self.player == Player::Cocos && (2.0..60.0).contains(&first_birth) {
            true => format!(
                "view {{ seconds: {} }}\n",
                number((1.5 * first_birth).ceil())
            ),
            false => String::new(),
        }
    }

    /// The arguments for size, rotation and colour, a line each.
    fn looks(&self, params: &mut Params) -> String {
        let size = params.ends(
            "size",
            ["Size at birth", "Size at death"],
            self.size_start,
            self.size_end,
            LENGTH,
        );
        let [first, last] = self.rotations;
        let rotation = match [first.mean, first.variance, last.mean, last.variance] == [0.0; 4] {
            true => "vec2(0)".to_owned(),
            false => params.ends(
                "rotation",
                ["Rotation at birth", "Rotation at death"],
                first,
                Some(last),
                ANGLE,
            ),
        };
        let color_start = params.varied_color(
            "color_start",
            "Red, green, blue and alpha at birth",
            self.colors[0],
        );
        let color_end = params.varied_color(
            "color_end",
            "Red, green, blue and alpha at death",
            self.colors[1],
        );
        let arguments = [
            ("size", size),
            ("rotation", rotation),
            ("color_start", color_start),
            ("color_end", color_end),
        ];
        arguments
            .map(|(name, value)| format!("            {name}: {value},\n"))
            .concat()
    }

    /// The calls that start a particle, and that move it.
    fn motion_calls(&self, params: &mut Params) -> (String, String) {
        let flip = if self.is_flipped { ", flip: -1" } else { "" };
        match self.motion {
            Motion::Gravity {
                spread,
                speed,
                gravity,
                radial,
                tangential,
                is_aligned,
            } => {
                params.vector(
                    "spread",
                    "Half the width and height of the box of births",
                    spread,
                    LENGTH,
                );
                let angle =
                    params.varied("angle", "Direction, from +x towards +y", self.angle, ANGLE);
                let speed = params.varied("speed", "Speed, in px/s", speed, [0.0, 1000.0]);
                params.vector("gravity", "Acceleration, in px/s²", gravity, ACCELERATION);
                let radial = params.varied(
                    "radial",
                    "Outward acceleration, in px/s²",
                    radial,
                    ACCELERATION,
                );
                let tangential = params.varied(
                    "tangential",
                    "Acceleration around the centre, in px/s²",
                    tangential,
                    ACCELERATION,
                );
                let aligned = if is_aligned { ", aligned: true" } else { "" };
                let start = format!(
                    "cocos_launch(
            place: vary(vec2(0), spread), angle: {angle}, speed: {speed},
            radial: {radial}, tangential: {tangential},
            gravity: gravity{aligned}{flip},
        )"
                );
                (start, format!("cocos_accelerate(gravity{flip})"))
            }
            Motion::Radius {
                start,
                end,
                per_second,
            } => {
                let angle = params.varied(
                    "angle",
                    "Where on its circle a particle starts",
                    self.angle,
                    ANGLE,
                );
                let per_second = params.varied(
                    "turning",
                    "Degrees a second around the centre",
                    per_second,
                    ANGLE,
                );
                let radius = params.ends(
                    "radius",
                    ["Radius at birth", "Radius at death"],
                    start,
                    end,
                    LENGTH,
                );
                let start = format!(
                    "cocos_circle(
            angle: {angle}, per_second: {per_second},
            radius: {radius}{flip},
        )"
                );
                let follows = if self.player == Player::Cocos {
                    ""
                } else {
                    "follows: true"
                };
                (start, format!("cocos_orbit({follows})"))
            }
        }
    }
}

/// Each of these adds parameters, and gives the expression for a draw from them.
impl Params {
    fn varied(&mut self, name: &str, doc: &str, value: Varied, slider: [f32; 2]) -> String {
        self.float(name, doc, value.mean, slider);
        self.variance(name, number(value.variance), &[value.variance], slider[1])
    }

    fn varied_color(&mut self, name: &str, doc: &str, value: Varied<[f32; 4]>) -> String {
        self.vector(name, doc, value.mean, UNIT);
        self.variance(name, vector(value.variance), &value.variance, UNIT[1])
    }

    /// A variance of 0 gets no parameter.
    fn variance(&mut self, name: &str, value: String, components: &[f32], most: f32) -> String {
        if components.iter().all(|&component| component == 0.0) {
            return name.to_owned();
        }
        self.undocumented(&format!("{name}_variance"), value, components, [0.0, most]);
        format!("vary({name}, {name}_variance)")
    }

    /// A `vec2` of the values at birth and at death.
    fn ends(
        &mut self,
        name: &str,
        docs: [&str; 2],
        start: Varied,
        end: Option<Varied>,
        slider: [f32; 2],
    ) -> String {
        let start = self.varied(&format!("{name}_start"), docs[0], start, slider);
        match end {
            Some(end) => format!(
                "vec2({start}, {})",
                self.varied(&format!("{name}_end"), docs[1], end, slider)
            ),
            None => format!("vec2({start})"),
        }
    }
}
