//! `.plist` and `.pex` files, which both hold the settings of Particle Designer.

mod blend;
mod effect;
mod pex;
mod plist;
mod xml;

use super::settings::{Settings, ignored};
use super::textures::Finder;
use super::{Error, Format, Request};

/// The most particles that Starling takes, and the most that an instance does by default.
const MOST_IN_STARLING: f32 = 16_383.0;
const MOST_PARTICLES: f32 = (1 << 24) as f32;

/// Whose rules a system follows.
#[derive(Clone, Copy, PartialEq)]
enum Player {
    Cocos,
    Starling { y_down: bool },
}

/// A mean, and how far a draw may lie to either side of it.
#[derive(Clone, Copy)]
struct Varied<T = f32> {
    mean: T,
    variance: T,
}

/// Lengths are in pixels, times in seconds, and angles in degrees.
struct System {
    player: Player,
    max_particles: f32,
    duration: f32,
    lifespan: Varied,
    /// Where it stood in its editor.
    place: [f32; 2],
    angle: Varied,
    size_start: Varied,
    /// `None` keeps that at the start.
    size_end: Option<Varied>,
    rotations: [Varied; 2],
    colors: [Varied<[f32; 4]>; 2],
    motion: Motion,
    is_flipped: bool,
}

enum Motion {
    Gravity {
        spread: [f32; 2],
        speed: Varied,
        gravity: [f32; 2],
        radial: Varied,
        tangential: Varied,
        is_aligned: bool,
    },
    Radius {
        start: Varied,
        /// `None` keeps that at the start.
        end: Option<Varied>,
        per_second: Varied,
    },
}

pub fn import(
    request: Request,
    finder: &mut Finder,
    warnings: &mut Vec<String>,
) -> Result<String, Error> {
    let (settings, player, [name, data]) = if request.format == Format::Plist {
        let keys = ["textureFileName", "textureImageData"];
        (plist::read(request.bytes)?, Player::Cocos, keys)
    } else {
        let settings = pex::read(request.bytes)?;
        let is_up = settings.number("yCoordFlipped")? == Some(1.0);
        let y_down = request.pex_y_down.unwrap_or(!is_up);
        (
            settings,
            Player::Starling { y_down },
            ["texture name", "texture data"],
        )
    };
    let system = System::read(&settings, player)?;
    let picture = finder.named_or_embedded(settings.text(name), settings.value(data));
    let blend = blend::setting(&settings, player, &picture, warnings)?;
    if player != Player::Cocos && settings.number("maxParticles")? > Some(MOST_IN_STARLING) {
        warnings.push(format!("`maxParticles` is cut to {MOST_IN_STARLING}, as in Starling; `max_particles` can be raised"));
    }
    if player == Player::Cocos
        && settings
            .number("yCoordFlipped")?
            .is_some_and(|it| it.abs() != 1.0)
    {
        warnings.push("`yCoordFlipped` is neither 1 nor -1, and is taken as 1".into());
    }
    let player = if player == Player::Cocos {
        "Cocos2d"
    } else {
        "Starling"
    };
    warnings.extend(ignored(player, settings.unread()));
    Ok(system.text(&picture, &blend))
}

impl System {
    fn read(settings: &Settings, player: Player) -> Result<Self, Error> {
        let keys = Keys {
            settings,
            is_cocos: player == Player::Cocos,
        };
        let Some(max_particles) = settings.number("maxParticles")? else {
            return Err(Error::other_kind("it has no `maxParticles`"));
        };
        if keys.is_cocos && max_particles > MOST_PARTICLES {
            return Err(Error::new(format!(
                "`maxParticles` is past the limit of {MOST_PARTICLES}"
            )));
        }
        let most = if keys.is_cocos {
            MOST_PARTICLES
        } else {
            MOST_IN_STARLING
        };
        let endless = if keys.is_cocos { 0.0 } else { -1.0 };
        Ok(Self {
            player,
            max_particles: max_particles.trunc().clamp(0.0, most),
            duration: settings.number("duration")?.unwrap_or(endless),
            lifespan: keys.varied("particleLifespan")?,
            place: keys.vector("sourcePosition", ["x", "y"])?,
            angle: keys.varied("angle")?,
            size_start: keys.varied("startParticleSize")?,
            size_end: keys.unless_kept(keys.varied("finishParticleSize")?),
            rotations: [keys.varied("rotationStart")?, keys.varied("rotationEnd")?],
            colors: [keys.color("startColor")?, keys.color("finishColor")?],
            motion: keys.motion()?,
            is_flipped: keys.is_cocos && settings.number("yCoordFlipped")? == Some(-1.0),
        })
    }
}

/// Reads settings, of which a missing one is 0.
struct Keys<'a> {
    settings: &'a Settings,
    is_cocos: bool,
}

impl Keys<'_> {
    fn number(&self, name: &str) -> Result<f32, Error> {
        Ok(self.settings.number(name)?.unwrap_or(0.0))
    }

    fn varied(&self, name: &str) -> Result<Varied, Error> {
        let variance = name.replace("Acceleration", "Accel") + "Variance";
        Ok(Varied {
            mean: self.number(name)?,
            variance: self.number(&variance)?,
        })
    }

    fn vector<const N: usize>(&self, name: &str, parts: [&str; N]) -> Result<[f32; N], Error> {
        let mut vector = [0.0; N];
        for (component, part) in vector.iter_mut().zip(parts) {
            *component = self.number(&format!("{name}{part}"))?;
        }
        Ok(vector)
    }

    fn color(&self, name: &str) -> Result<Varied<[f32; 4]>, Error> {
        let channels = ["Red", "Green", "Blue", "Alpha"];
        Ok(Varied {
            mean: self.vector(name, channels)?,
            variance: self.vector(&format!("{name}Variance"), channels)?,
        })
    }

    /// To Cocos2d, an end of -1 means no change.
    fn unless_kept(&self, end: Varied) -> Option<Varied> {
        (!self.is_cocos || end.mean != -1.0).then_some(end)
    }

    /// Files hold the keys of both modes, so both are read.
    fn motion(&self) -> Result<Motion, Error> {
        let gravity = Motion::Gravity {
            spread: self.vector("sourcePositionVariance", ["x", "y"])?,
            speed: self.varied("speed")?,
            gravity: self.vector("gravity", ["x", "y"])?,
            radial: self.varied("radialAcceleration")?,
            tangential: self.varied("tangentialAcceleration")?,
            is_aligned: self.is_cocos && self.settings.flag("rotationIsDir")? == Some(true),
        };
        let truncates = self.is_cocos && self.settings.text("configName").is_some();
        let whole = |name| {
            let Varied { mean, variance } = self.varied(name)?;
            let mean = if truncates { mean.trunc() } else { mean };
            Ok::<_, Error>(Varied { mean, variance })
        };
        let radius = Motion::Radius {
            start: whole("maxRadius")?,
            end: self.unless_kept(whole("minRadius")?),
            per_second: whole("rotatePerSecond")?,
        };
        let is_radius = self
            .settings
            .parse("emitterType", |text| match text.parse::<f32>() {
                Ok(mode @ (0.0 | 1.0)) => Ok(mode == 1.0),
                _ if text.contains(',') => Err("has a decimal comma; write a point".into()),
                _ => Err("is neither 0, for gravity mode, nor 1, for radius mode".into()),
            })?;
        Ok(if is_radius == Some(true) {
            radius
        } else {
            gravity
        })
    }
}
