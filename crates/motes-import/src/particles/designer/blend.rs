//! From OpenGL's blend factors to a `blend` setting.

use super::Player;
use crate::particles::Error;
use crate::particles::settings::Settings;
use crate::particles::textures::Picture;

const ONE: u16 = 1;
const SOURCE_ALPHA: u16 = 770;
const ONE_MINUS_SOURCE_ALPHA: u16 = 771;

/// Each factor's number, its word in FFParticleSystem's files, and what it comes to in the language.
/// A player's screen is opaque, so the destination's alpha is 1.
const FACTORS: [(u16, &str, &str); 11] = [
    (0, "ZERO", "zero"),
    (ONE, "ONE", "one"),
    (768, "SOURCE_COLOR", "source_color"),
    (769, "ONE_MINUS_SOURCE_COLOR", "one_minus_source_color"),
    (SOURCE_ALPHA, "SOURCE_ALPHA", "source_alpha"),
    (
        ONE_MINUS_SOURCE_ALPHA,
        "ONE_MINUS_SOURCE_ALPHA",
        "one_minus_source_alpha",
    ),
    (772, "DESTINATION_ALPHA", "one"),
    (773, "ONE_MINUS_DESTINATION_ALPHA", "zero"),
    (774, "DESTINATION_COLOR", "destination_color"),
    (
        775,
        "ONE_MINUS_DESTINATION_COLOR",
        "one_minus_destination_color",
    ),
    (776, "SOURCE_ALPHA_SATURATE", "zero"),
];

pub fn setting(
    settings: &Settings,
    player: Player,
    picture: &Picture,
    warnings: &mut Vec<String>,
) -> Result<String, Error> {
    let pair = match [
        factor(settings, "blendFuncSource")?,
        factor(settings, "blendFuncDestination")?,
    ] {
        // Files from before these keys were not meant to be black squares, as two zeros would draw.
        [None, None] if settings.flag("blendAdditive")? == Some(true) => [SOURCE_ALPHA, ONE],
        [None, None] => [ONE, ONE_MINUS_SOURCE_ALPHA],
        pair => pair.map(|factor| factor.unwrap_or(0)),
    };
    // The players treat this pair apart, so that it suits any texture.
    if pair == [ONE, ONE_MINUS_SOURCE_ALPHA] {
        return Ok("alpha".into());
    }
    // They premultiply their textures, and so `source_alpha` applies a texel's alpha a second time.
    let is_straight = player == Player::Cocos && picture.is_grey_png;
    let is_once = is_straight || !picture.is_translucent;
    let word = |number| {
        FACTORS
            .iter()
            .find(|factor| factor.0 == number)
            .map_or("zero", |factor| factor.2)
    };
    Ok(match pair.map(word) {
        ["source_alpha", "one"] if is_once => "add".into(),
        ["source_alpha", "one_minus_source_alpha"] if is_once => "alpha".into(),
        [source, destination] => {
            if is_straight {
                warnings.push("its grey texture is premultiplied, which Cocos2d does not do, so its edges are darker".into());
            }
            match [source, destination] {
                ["one", "one_minus_source_alpha"] => "premultiplied".into(),
                _ => format!("factors({source}, {destination})"),
            }
        }
    })
}

fn factor(settings: &Settings, name: &str) -> Result<Option<u16>, Error> {
    settings.parse(name, |text| {
        let is_it = |factor: &&(u16, &str, &str)| {
            text.parse() == Ok(f32::from(factor.0)) || text.eq_ignore_ascii_case(factor.1)
        };
        match FACTORS.iter().find(is_it) {
            Some(factor) => Ok(factor.0),
            None if text.contains(',') => Err("has a decimal comma; write a point".into()),
            None => Err("is not a blend factor: those are 0, 1, and 768 to 776".into()),
        }
    })
}
