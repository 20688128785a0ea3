//! Numbers as they are written on the command line. None of them may be NaN or infinite.

use std::ops::{Range, RangeInclusive};

use motes_render::Settings;

/// clap adds the option's name and the text to the message.
type Parsed<T> = Result<T, String>;

pub fn float(text: &str) -> Parsed<f32> {
    let text = text.trim();
    match text.parse::<f32>() {
        Ok(value) if value.is_finite() => Ok(value),
        Ok(_) => Err(format!("`{text}` is not a finite 32-bit number")),
        Err(_) if text.contains(',') => Err(format!("`{text}` is not a number; use a point")),
        Err(_) => Err(format!("`{text}` is not a number")),
    }
}

/// `0.25` or `1/4`, and at least 0.
pub fn fraction(text: &str) -> Parsed<f64> {
    let precise = |part: &str| {
        float(part)?;
        part.trim().parse::<f64>().map_err(|e| e.to_string())
    };
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    let value = precise(above)? / precise(below)?;
    if !(value as f32).is_finite() {
        return Err(format!("`{text}` is not a finite 32-bit number"));
    }
    if value < 0.0 {
        return Err("it must not be negative".into());
    }
    Ok(value)
}

/// A [`fraction`] above 0.
pub fn positive(text: &str) -> Parsed<f64> {
    Some(fraction(text)?)
        .filter(|&value| value > 0.0)
        .ok_or_else(|| "it must be above 0".into())
}

/// A parser of [`fraction`]s within `limits`.
pub fn within(limits: RangeInclusive<f64>) -> impl Fn(&str) -> Parsed<f64> + Clone {
    move |text| {
        Some(fraction(text)?)
            .filter(|value| limits.contains(value))
            .ok_or_else(|| format!("it must be from {} to {}", limits.start(), limits.end()))
    }
}

/// Numbers between commas.
pub fn floats(text: &str) -> Parsed<Vec<f32>> {
    text.split(',').map(float).collect()
}

pub fn vector<const N: usize>(text: &str) -> Parsed<[f32; N]> {
    (floats(text)?.try_into()).map_err(|_| format!("it must be {N} numbers between commas"))
}

/// `X,Y` or `X,Y,Z`.
pub fn position(text: &str) -> Parsed<[f32; 3]> {
    point(&floats(text)?).ok_or_else(|| "it must be 2 or 3 numbers between commas".into())
}

/// A place in space, whose z may be left out.
pub fn point(coordinates: &[f32]) -> Option<[f32; 3]> {
    match *coordinates {
        [x, y] => Some([x, y, 0.0]),
        [x, y, z] => Some([x, y, z]),
        _ => None,
    }
}

/// Any 32 bits. An effect reads its seed as an `int`, so a negative one is taken too.
pub fn seed(text: &str) -> Parsed<u32> {
    (text
        .parse()
        .or_else(|_| text.parse().map(i32::cast_unsigned)))
    .map_err(|_| {
        format!(
            "it must be a whole number from {} to {}",
            i32::MIN,
            u32::MAX
        )
    })
}

/// `WxH`, in pixels.
pub fn size(text: &str) -> Parsed<[u32; 2]> {
    let limit = Settings::MAX_SIDE;
    let side = |text: &str| (text.trim().parse().ok()).filter(|side| (1..=limit).contains(side));
    (text.split_once(['x', 'X', '×']))
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or_else(|| format!("it must be like 640x360, each side from 1 to the limit of {limit}"))
}

/// A range of frames whose end may be left open.
#[derive(Clone, Copy, Default)]
pub struct Frames {
    pub start: u32,
    pub end: Option<u32>,
}

impl Frames {
    pub fn ending_by_default_at(self, end: u32) -> Range<u32> {
        self.start..self.end.unwrap_or(end)
    }
}

/// `A..B`, `A..` or `..B`.
pub fn frames(text: &str) -> Parsed<Frames> {
    const FORM: &str = "it must be like 30..60: from frame 30 up to, but not including, frame 60";
    let bound = |text: &str| match text.trim() {
        "" => Ok(None),
        number => number.parse().map(Some).map_err(|_| FORM),
    };
    let (start, end) = text.split_once("..").ok_or(FORM)?;
    let (start, end) = (bound(start)?.unwrap_or(0), bound(end)?);
    if end.is_some_and(|end| end <= start) {
        return Err("it holds no frame: its end is excluded, so must be past its start".into());
    }
    Ok(Frames { start, end })
}
