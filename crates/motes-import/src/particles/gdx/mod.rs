//! libGDX's `.p` files.

mod effect;
mod formula;
mod names;
mod sections;

use super::settings::{Settings, ignored};
use super::textures::Finder;
use super::{Error, cited};
use sections::{Heading, Section, Sections};

/// Limits that the language would enforce too, but with no line of this file.
const MOST_KEYS: usize = 1024;
const MOST_PARTICLES: f32 = (1 << 24) as f32;

/// The two ends of a range that values are drawn from.
type Range = [f32; 2];

/// Values at moments from 0 to 1. There is at least one.
type Keys<T> = Vec<(f32, T)>;

/// A value that goes from a draw in `low` towards one in `high`, as far as its `keys` say.
struct Curve {
    low: Range,
    high: Range,
    /// Whether `high` is added to `low`.
    is_relative: bool,
    keys: Keys<f32>,
    /// Whether each particle draws for itself, in a curve that runs over the emitter's cycle.
    is_independent: bool,
}

#[derive(Clone, Copy)]
enum Shape {
    Point,
    Line,
    Square,
    Ellipse,
    /// An ellipse's edge, between these angles.
    Edge(Range),
}

#[derive(Clone, Copy, PartialEq)]
enum SpriteMode {
    Single,
    Random,
    Animated,
}

/// Lengths are in pixels, times in milliseconds, and angles in degrees.
struct Emitter {
    name: String,
    delay: Option<Range>,
    duration: Range,
    count: Range,
    emission: Curve,
    life: Curve,
    life_offset: Option<Curve>,
    offsets: [Option<Range>; 2],
    shape: Shape,
    /// The shape's width and height.
    area: [Option<Curve>; 2],
    width: Curve,
    height: Option<Curve>,
    speed: Option<Curve>,
    angle: Option<Curve>,
    rotation: Option<Curve>,
    wind: Option<Curve>,
    gravity: Option<Curve>,
    tint: Keys<[f32; 3]>,
    opacity: Curve,
    is_attached: bool,
    is_continuous: bool,
    is_aligned: bool,
    is_additive: bool,
    is_premultiplied: bool,
    sprite_mode: SpriteMode,
    images: Vec<String>,
}

pub fn import(
    text: &str,
    finder: &mut Finder,
    warnings: &mut Vec<String>,
) -> Result<String, Error> {
    let (mut emitters, mut unread) = (Vec::new(), Vec::new());
    for sections in sections::split(text)? {
        let emitter = Emitter::read(&sections)?;
        unread.extend(emitter.idle_parts(&sections)?);
        emitters.push(emitter);
        if sections
            .required(Heading::Options)?
            .settings
            .flag("behind")?
            == Some(true)
        {
            let name = cited(&sections.name);
            warnings.push(format!("{name} asks to be drawn `behind`, which libGDX leaves to the game too; give its drawing a `layer`"));
        }
        unread.extend(sections.unread());
    }
    warnings.extend(ignored("libGDX", unread.iter()));
    Ok(effect::text(&emitters, finder))
}

impl Emitter {
    /// What is set in its `sections`, and yet does nothing in libGDX.
    fn idle_parts(&self, sections: &Sections) -> Result<Vec<String>, Error> {
        let has_high_end = |heading| match sections.active(heading)? {
            Some(section) if section.settings.text("highMin").is_some() => {
                Ok(section.range("high")? != [0.0; 2])
            }
            _ => Ok::<_, Error>(false),
        };
        let is_still = self.speed.is_none();
        let parts = [
            ("Wind, with no Velocity", is_still && self.wind.is_some()),
            (
                "Gravity, with no Velocity",
                is_still && self.gravity.is_some(),
            ),
            ("the high end of X Offset", has_high_end(Heading::XOffset)?),
            ("the high end of Y Offset", has_high_end(Heading::YOffset)?),
            (
                "images past the first",
                self.sprite_mode == SpriteMode::Single && self.images.len() > 1,
            ),
        ];
        Ok(parts
            .into_iter()
            .filter(|part| part.1)
            .map(|part| part.0.into())
            .collect())
    }

    fn read(sections: &Sections) -> Result<Self, Error> {
        use Heading::*;
        let curve = |heading| sections.required(heading)?.curve();
        let optional = |heading| sections.active(heading)?.map(Section::curve).transpose();
        let low = |heading| {
            sections
                .active(heading)?
                .map(Section::low_alone)
                .transpose()
        };
        let options = &sections.required(Options)?.settings;
        let option = |name| Ok::<_, Error>(options.flag(name)?.unwrap_or(false));
        let modes = [
            ("single", SpriteMode::Single),
            ("random", SpriteMode::Random),
            ("animated", SpriteMode::Animated),
        ];
        let count = sections.required(Count)?;
        let (least, most) = (
            count.settings.number("min")?.unwrap_or(0.0),
            count.number("max")?,
        );
        if most > MOST_PARTICLES {
            return Err(Error::at(
                count.line,
                format!("`max` is past the limit of {MOST_PARTICLES}"),
            ));
        }
        Ok(Self {
            name: sections.name.clone(),
            delay: low(Delay)?,
            duration: sections.required(Duration)?.range("low")?,
            count: [least, most].map(|count| count.trunc().max(0.0)),
            emission: curve(Emission)?,
            life: curve(Life)?,
            life_offset: optional(LifeOffset)?,
            offsets: [low(XOffset)?, low(YOffset)?],
            shape: sections
                .active(SpawnShape)?
                .map_or(Ok(Shape::Point), |it| shape(&it.settings))?,
            area: [optional(SpawnWidth)?, optional(SpawnHeight)?],
            width: curve(XScale)?,
            height: optional(YScale)?,
            speed: optional(Velocity)?,
            angle: optional(Angle)?,
            rotation: optional(Rotation)?,
            wind: optional(Wind)?,
            gravity: optional(Gravity)?,
            tint: sections.required(Tint)?.keys("colors")?,
            opacity: Curve {
                is_relative: false,
                ..curve(Transparency)?
            },
            is_attached: option("attached")?,
            is_continuous: option("continuous")?,
            is_aligned: option("aligned")?,
            is_additive: option("additive")?,
            is_premultiplied: option("premultipliedAlpha")?,
            sprite_mode: options
                .word("spriteMode", &modes)?
                .unwrap_or(SpriteMode::Single),
            images: sections.images.clone(),
        })
    }
}

fn shape(settings: &Settings) -> Result<Shape, Error> {
    let sides = [
        ("both", [0.0, 360.0]),
        ("top", [-179.0, 0.0]),
        ("bottom", [0.0, 179.0]),
    ];
    let arc = settings.word("side", &sides)?.unwrap_or(sides[0].1);
    let ellipse = if settings.flag("edges")? == Some(true) {
        Shape::Edge(arc)
    } else {
        Shape::Ellipse
    };
    let shapes = [
        ("point", Shape::Point),
        ("line", Shape::Line),
        ("square", Shape::Square),
        ("ellipse", ellipse),
    ];
    Ok(settings.word("shape", &shapes)?.unwrap_or(Shape::Point))
}

impl Section {
    fn number(&self, name: &str) -> Result<f32, Error> {
        let missing = || Error::at(self.line, format!("{} has no `{name}`", cited(&self.title)));
        self.settings.number(name)?.ok_or_else(missing)
    }

    fn range(&self, name: &str) -> Result<Range, Error> {
        Ok([
            self.number(&format!("{name}Min"))?,
            self.number(&format!("{name}Max"))?,
        ])
    }

    /// Offsets are stored as curves, of which only the low range counts.
    fn low_alone(&self) -> Result<Range, Error> {
        match self.settings.text("highMin") {
            Some(_) => Ok(self.curve()?.low),
            None => self.range("low"),
        }
    }

    fn curve(&self) -> Result<Curve, Error> {
        let keys = self.keys("scaling")?.into_iter();
        Ok(Curve {
            low: self.range("low")?,
            high: self.range("high")?,
            is_relative: self.settings.flag("relative")?.unwrap_or(false),
            keys: keys.map(|(moment, [value])| (moment, value)).collect(),
            is_independent: self.settings.flag("independent")?.unwrap_or(false),
        })
    }

    /// The timeline, with `N` numbers of the list `name` for each moment.
    fn keys<const N: usize>(&self, name: &str) -> Result<Keys<[f32; N]>, Error> {
        let (moments, values) = (
            self.list("timeline", MOST_KEYS)?,
            self.list(name, N * MOST_KEYS)?,
        );
        if values.len() < N * moments.len() {
            let cause = format!(
                "{} has too few `{name}` for its timeline",
                cited(&self.title)
            );
            return Err(Error::at(self.line, cause));
        }
        Ok(moments
            .into_iter()
            .zip(values.as_chunks().0.iter().copied())
            .collect())
    }

    fn list(&self, name: &str, most: usize) -> Result<Vec<f32>, Error> {
        let count = self.number(&format!("{name}Count"))? as usize;
        if !(1..=most).contains(&count) {
            let cause = format!(
                "the `{name}Count` of {} must be from 1 to the limit of {most}",
                cited(&self.title)
            );
            return Err(Error::at(self.line, cause));
        }
        (0..count)
            .map(|index| self.number(&format!("{name}{index}")))
            .collect()
    }
}
