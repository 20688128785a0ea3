//! Emitters as the text of an effect.

use super::formula::{Draw, Quantity, random, timeline};
use super::names::identifiers;
use super::{Curve, Emitter, Range, Shape, SpriteMode};
use crate::params::{Params, UNIT};
use crate::particles::textures::{Finder, Picture};
use crate::text::{number, vector};

const HEADING: &str = "\
// From a libGDX particle effect. Lengths are in pixels, times in milliseconds and angles in degrees,
// and y points up. A parameter is the high end of a value, which a curve may scale.
effect { blend_space: srgb, max_step: FOREVER }
";

const fn quantity(word: &'static str, doc: &'static str, slider: Range) -> Quantity<'static> {
    Quantity {
        word,
        doc,
        slider,
        is_whole: false,
    }
}

const fn whole(word: &'static str, doc: &'static str, slider: Range) -> Quantity<'static> {
    Quantity {
        is_whole: true,
        ..quantity(word, doc, slider)
    }
}

const LENGTH: Range = [0.0, 500.0];
const SPEED: Range = [-1000.0, 1000.0];
const TURN: Range = [-360.0, 360.0];
const EMISSION: Quantity = whole("emission", "Particles a second", [0.0, 1000.0]);
const LIFE: Quantity = whole("lifespan", "Life", [0.0, 5000.0]);
const LIFE_OFFSET: Quantity = whole("skip", "Age at birth", [0.0, 5000.0]);
const AREA: [Quantity; 2] = [
    quantity("across", "Width of the shape of births", LENGTH),
    quantity("upward", "Height of the shape of births", LENGTH),
];
const WIDTH: Quantity = quantity("width", "Width of a particle", LENGTH);
const HEIGHT: Quantity = quantity("height", "Height of a particle", LENGTH);
const VELOCITY: Quantity = quantity("speed", "Speed, in px/s", SPEED);
const ANGLE: Quantity = quantity("angle", "Direction, anticlockwise from +x", TURN);
const ROTATION: Quantity = quantity("spin", "Rotation, anticlockwise", TURN);
const WIND: Quantity = quantity("wind", "Drift to the right, in px/s", SPEED);
const GRAVITY: Quantity = quantity("gravity", "Drift upwards, in px/s", SPEED);
const OPACITY: Quantity = quantity("opacity", "Opacity", UNIT);

pub fn text(emitters: &[Emitter], finder: &mut Finder) -> String {
    let names = identifiers(emitters.iter().map(|emitter| &*emitter.name));
    let (mut text, mut timing, mut endings) = (HEADING.to_owned(), String::new(), Vec::new());
    for (emitter, name) in emitters.iter().zip(&names) {
        let prefix = if names.len() == 1 {
            String::new()
        } else {
            format!("{name}_")
        };
        let mut writer = Writer {
            emitter,
            name,
            clock: format!("{prefix}clock"),
            births: format!("{prefix}births"),
            prefix,
            params: Params::default(),
            functions: String::new(),
        };
        timing += &writer.timing();
        let item = writer.item(finder);
        let Writer {
            clock,
            births,
            params,
            functions,
            ..
        } = writer;
        text += &format!(
            "\n{}var {clock} = vec4(0)\nvar {births} = 0\n\n{functions}{item}",
            params.0
        );
        endings.push(format!("gdx_is_over({clock}, {births})"));
    }
    if !emitters.iter().any(|emitter| emitter.is_continuous) {
        timing += &format!("    if {} {{ stop() }}\n", endings.join(" &&\n        "));
    }
    format!("{text}\nupdate {{\n{timing}}}\n")
}

/// Writes one emitter's part of the text.
struct Writer<'a> {
    emitter: &'a Emitter,
    name: &'a str,
    /// What the names of its items start with.
    prefix: String,
    /// The names of its two variables.
    clock: String,
    births: String,
    params: Params,
    functions: String,
}

impl Writer<'_> {
    /// A newborn's value that runs over the cycle. Its draws are the cycle's numbers from `first` on.
    fn over_cycle(&mut self, curve: &Curve, quantity: &Quantity, first: usize) -> String {
        self.at_share(
            &format!("gdx_cycle({})", self.clock),
            curve,
            quantity,
            first,
        )
    }

    /// As [`over_cycle`](Self::over_cycle), when `share` of the cycle has passed.
    fn at_share(
        &mut self,
        share: &str,
        curve: &Curve,
        quantity: &Quantity,
        first: usize,
    ) -> String {
        let draw = match curve.is_independent {
            true => Draw::InPlace,
            false => Draw::EachCycle(&self.clock, first),
        };
        curve.formula(quantity, share, draw, &self.prefix, &mut self.params)
    }

    /// A value that runs over a particle's life.
    fn over_life(&mut self, curve: &Curve, quantity: &Quantity, draw: Draw) -> String {
        curve.formula(
            quantity,
            "gdx_progress()",
            draw,
            &self.prefix,
            &mut self.params,
        )
    }

    /// Adds a function with no arguments, and gives the call of it.
    fn function(&mut self, word: &str, result: &str, body: &str) -> String {
        let call = format!("{}{word}()", self.prefix);
        self.functions += &format!("fn {call}{result} {{\n{body}}}\n\n");
        call
    }

    /// Its lines of the instance's `update`.
    fn timing(&mut self) -> String {
        let (emitter, name) = (self.emitter, self.name);
        let rate = self.at_share(
            &format!("{}.x", self.clock),
            &emitter.emission,
            &EMISSION,
            0,
        );
        let delay = emitter
            .delay
            .map_or(String::new(), |delay| format!(", delay: {}", vector(delay)));
        let continuous = if emitter.is_continuous {
            ", continuous: true"
        } else {
            ""
        };
        let (least, duration) = (number(emitter.count[0]), vector(emitter.duration));
        let most = format!("{}max_particles", self.prefix);
        self.params.float(
            &most,
            "The most particles alive at once",
            emitter.count[1],
            [0.0, 2000.0],
        );
        let Self { clock, births, .. } = self;
        format!(
            "    {clock} = gdx_clock(duration: {duration}{delay}{continuous})
    {births} = gdx_births({clock}, rate: {rate}, least: {least}, most: {most}, alive: {name}.count)\n"
        )
    }

    /// Its `emitter` item.
    fn item(&mut self, finder: &mut Finder) -> String {
        let emitter = self.emitter;
        let mut members = Vec::new();
        if emitter.is_attached {
            members.push("space: local".to_owned());
        }
        let mut spawn = vec![format!(
            "gdx_spawn(life: {})",
            self.over_cycle(&emitter.life, &LIFE, 2)
        )];
        let direction = self.direction(&mut members);
        self.place(&mut spawn);
        let motion = self.motion(&direction);

        if let Some(offset) = &emitter.life_offset {
            let skip = format!("gdx_skip({})", self.over_cycle(offset, &LIFE_OFFSET, 4));
            match &motion {
                Some(motion) => spawn.extend([
                    format!("let skipped = {skip}"),
                    format!("position += {motion} * skipped"),
                ]),
                None => spawn.push(skip),
            }
        }
        let mut update = format!("gdx_advance({})", self.clock);
        spawn.push(update.clone());
        if let Some(motion) = motion {
            spawn.push(format!("gdx_launch({motion})"));
            update += &match emitter.is_attached {
                true => format!("; velocity = {motion}"),
                false => format!("; gdx_move({motion})"),
            };
        }
        members.push(block(&format!("spawn each_step({})", self.births), &spawn));
        members.push(format!("update {{ {update} }}"));
        self.drawings(&direction, finder, &mut members);
        format!(
            "emitter {} {{\n    {}\n}}\n",
            self.name,
            members.join("\n    ")
        )
    }

    fn has_direction(&self) -> bool {
        self.emitter.speed.is_some() || self.aligns()
    }

    /// Whether a birth on the shape's edge heads outwards, whatever its angle.
    fn heads_outwards(&self) -> bool {
        let turns = self
            .emitter
            .angle
            .as_ref()
            .is_some_and(Curve::has_several_keys);
        matches!(self.emitter.shape, Shape::Edge(_)) && !turns && self.has_direction()
    }

    /// The expression for the angle of travel. It may add an attribute to the emitter's `members`.
    fn direction(&mut self, members: &mut Vec<String>) -> String {
        let emitter = self.emitter;
        if !self.has_direction() {
            return "0".into();
        }
        let mut body = String::new();
        let draw = if self.heads_outwards() {
            Draw::InPlace
        } else {
            Draw::Kept(&mut body)
        };
        let mut angle = emitter
            .angle
            .as_ref()
            .map_or("0".into(), |angle| self.over_life(angle, &ANGLE, draw));
        if self.heads_outwards() {
            members.push(format!("attr heading = {angle}"));
            (body, angle) = ("    attr heading = 0.0\n".into(), "heading".into());
        }
        match body.is_empty() {
            true => angle,
            false => self.function("direction", " -> float", &format!("{body}    {angle}\n")),
        }
    }

    /// Adds the statements that set `position`, and `heading` if the emitter has that.
    fn place(&mut self, spawn: &mut Vec<String>) {
        let emitter = self.emitter;
        let mut terms = Vec::new();
        if emitter
            .offsets
            .iter()
            .flatten()
            .any(|offset| *offset != [0.0; 2])
        {
            let [x, y] = emitter
                .offsets
                .map(|offset| random(offset.unwrap_or_default()));
            terms.push(format!("vec3({x}, {y}, 0)"));
        }
        if !matches!(emitter.shape, Shape::Point) {
            let [width, height] = [0, 1].map(|axis| {
                let side = emitter.area[axis].as_ref();
                side.map_or("0".into(), |side| {
                    self.over_cycle(side, &AREA[axis], 6 + 2 * axis)
                })
            });
            spawn.push(format!("let area = vec2({width}, {height})"));
        }
        match emitter.shape {
            Shape::Point => {}
            Shape::Line => terms.push("vec3(area * random(), 0)".into()),
            Shape::Square => terms.push("in_box(vec3(area, 0))".into()),
            Shape::Ellipse => terms.push("gdx_in_ellipse(area)".into()),
            Shape::Edge(arc) => {
                spawn.push(format!("let edge = {}", random(arc)));
                if self.heads_outwards() {
                    spawn.push("if area.x != 0 && area.y != 0 { heading = edge }".into());
                }
                terms.push("gdx_on_ellipse(area, edge)".into());
            }
        }
        if !terms.is_empty() {
            spawn.push(format!("position = {}", terms.join(" + ")));
        }
    }

    /// The call that gives a particle's velocity, unless it never moves. Wind and gravity need a speed.
    fn motion(&mut self, direction: &str) -> Option<String> {
        let (emitter, mut body) = (self.emitter, String::new());
        let speed = self.over_life(emitter.speed.as_ref()?, &VELOCITY, Draw::Kept(&mut body));
        let [wind, gravity] =
            [(&emitter.wind, &WIND), (&emitter.gravity, &GRAVITY)].map(|(curve, quantity)| {
                (curve.as_ref()).map_or("0".into(), |curve| {
                    self.over_life(curve, quantity, Draw::Kept(&mut body))
                })
            });
        body += &format!("    gdx_heading({speed}, {direction})");
        if wind != "0" || gravity != "0" {
            body += &format!(" +\n        vec3({wind}, {gravity}, 0)");
        }
        Some(self.function("motion", " -> vec3", &(body + "\n")))
    }

    /// Whether `aligned` adds the direction to the rotation. libGDX skips that where it sees no change.
    fn aligns(&self) -> bool {
        let Emitter {
            angle,
            rotation,
            speed,
            ..
        } = self.emitter;
        let [turns, spins] =
            [angle, rotation].map(|curve| curve.as_ref().is_some_and(Curve::has_several_keys));
        self.emitter.is_aligned
            && match speed {
                Some(_) => !turns || spins,
                None => !turns && !spins && rotation.is_some(),
            }
    }

    /// The statements that set a particle's size, rotation and colour, for a square picture. With
    /// `declarations`, its draws are kept in attributes.
    fn looks(&mut self, direction: &str, mut declarations: Option<&mut String>) -> Vec<String> {
        let emitter = self.emitter;
        let mut value = |this: &mut Self, curve, quantity| {
            let draw = declarations
                .as_deref_mut()
                .map_or(Draw::InPlace, Draw::Kept);
            this.over_life(curve, quantity, draw)
        };
        let width = value(self, &emitter.width, &WIDTH);
        let mut looks = match &emitter.height {
            None => vec![format!("size *= {width}")],
            Some(height) => vec![
                format!(
                    "let sides = vec2({width}, {})",
                    value(self, height, &HEIGHT)
                ),
                "size *= sides.x".into(),
                "stretch.y = sides.y / sides.x".into(),
            ],
        };
        let rotation = (emitter.rotation.as_ref()).map(|curve| value(self, curve, &ROTATION));
        let turns = rotation
            .into_iter()
            .chain(self.aligns().then(|| direction.to_owned()));
        let turns = Vec::from_iter(turns.filter(|turn| turn != "0"));
        if !turns.is_empty() {
            looks.push(format!("rotation += radians({})", turns.join(" + ")));
        }
        let tint = if let [(_, tint)] = emitter.tint[..] {
            let name = format!("{}tint", self.prefix);
            self.params.vector(&name, "Red, green and blue", tint, UNIT);
            name
        } else {
            timeline(&emitter.tint, "gdx_progress()", vector)
        };
        looks.push(format!("color.rgb *= {tint}"));
        looks.push(format!(
            "color.a *= saturate({})",
            value(self, &emitter.opacity, &OPACITY)
        ));
        looks
    }

    /// Adds a `draw` block for each image to the emitter's `members`.
    fn drawings(&mut self, direction: &str, finder: &mut Finder, members: &mut Vec<String>) {
        let emitter = self.emitter;
        let used = if emitter.sprite_mode == SpriteMode::Single {
            1
        } else {
            usize::MAX
        };
        let paths = emitter.images.iter().take(used);
        let mut pictures =
            Vec::from_iter(paths.map(|path| finder.named(path, emitter.is_premultiplied)));
        if pictures.is_empty() {
            pictures.push(finder.stand_in(&[]));
        }
        let count = pictures.len();
        let looks = if count == 1 {
            self.looks(direction, None)
        } else {
            // Each block has its own random draws, and a particle must keep its look in them all.
            let mut body = String::new();
            let statements = self.looks(direction, Some(&mut body)).join("\n    ");
            vec![self.function("look", "", &format!("{body}    {statements}\n"))]
        };
        if count > 1 && emitter.sprite_mode == SpriteMode::Random {
            members.insert(0, format!("attr image = floor(random(0, {count}))"));
        }
        let blend = if emitter.is_additive { "add" } else { "alpha" };
        for (index, picture) in pictures.iter().enumerate() {
            let choice = match emitter.sprite_mode {
                _ if count == 1 => String::new(),
                SpriteMode::Random => format!(", where: image == {index}"),
                _ => format!(", where: floor(gdx_progress() * {count}) == {index}"),
            };
            let statements = [looks.clone(), self.fitting(picture, &pictures[0])].concat();
            let head = format!(
                "draw sprite(texture: {}, blend: {blend}{choice})",
                picture.setting
            );
            members.push(block(&head, &statements));
        }
    }

    /// The statements that suit the looks to a picture's size. An animation is scaled by its `first`.
    fn fitting(&self, picture: &Picture, first: &Picture) -> Vec<String> {
        let basis = if self.emitter.sprite_mode == SpriteMode::Animated {
            first
        } else {
            picture
        };
        let [width, height] = basis.size;
        let is_known = ![picture, basis].iter().any(|it| it.size == [1.0; 2]);
        let scale = if is_known {
            picture.size[0] / width
        } else {
            1.0
        };
        let stretch = if self.emitter.height.is_some() {
            width / height
        } else {
            1.0
        };
        let factors = [("size", scale), ("stretch.y", stretch)].into_iter();
        let needed = factors.filter(|&(_, factor)| factor != 1.0);
        needed
            .map(|(name, factor)| format!("{name} *= {}", number(factor)))
            .collect()
    }
}

/// A member of an emitter, with its statements.
fn block(head: &str, statements: &[String]) -> String {
    match statements {
        [only] => format!("{head} {{ {only} }}"),
        _ => format!(
            "{head} {{\n        {}\n    }}",
            statements.join("\n        ")
        ),
    }
}
