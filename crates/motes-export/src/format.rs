use std::path::{Path, PathBuf};

use crate::{Cause, Error};

/// What an output's name asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub(crate) kind: Kind,
    numbered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Png,
    Exr,
    Gif,
    Apng,
    Mp4,
    Webm,
}

impl Format {
    /// The format that a name's extension picks, in any letter case.
    ///
    /// A `.png` or `.exr` whose file name holds `%d` or `%0Nd` is a file for each frame.
    pub fn of(path: &Path) -> Result<Self, Error> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let kind = match extension.to_str() {
            Some("png") => Kind::Png,
            Some("exr") => Kind::Exr,
            Some("gif") => Kind::Gif,
            Some("apng") => Kind::Apng,
            Some("mp4") => Kind::Mp4,
            Some("webm") => Kind::Webm,
            _ => return Err(Cause::UnknownFormat.at(path)),
        };
        Ok(Self {
            kind,
            numbered: is_numbered(path),
        })
    }

    /// The frames a second to use unless the user says otherwise.
    pub fn default_fps(self) -> f64 {
        match self.kind {
            Kind::Gif => crate::gif::MAX_FPS,
            _ => 60.0,
        }
    }

    /// Whether all frames are kept. If not, only the last need be drawn.
    pub fn wants_every_frame(self) -> bool {
        self.numbered || !matches!(self.kind, Kind::Png | Kind::Exr)
    }

    /// Whether each frame is a file of its own.
    pub fn is_sequence(self) -> bool {
        self.numbered && matches!(self.kind, Kind::Png | Kind::Exr)
    }

    /// Whether frames are [`Pixels::Linear`](crate::Pixels::Linear) rather than sRGB.
    pub fn wants_linear(self) -> bool {
        self.kind == Kind::Exr
    }

    /// Whether the output can be transparent.
    pub fn supports_alpha(self) -> bool {
        self.kind != Kind::Mp4
    }
}

/// `path` with `frame` in place of the first `%d` or `%0Nd` in its file name, if there is one.
pub(crate) fn numbered(path: &Path, frame: u32) -> Option<PathBuf> {
    let (before, width, after) = parts(path.file_name()?.to_str()?)?;
    Some(path.with_file_name(format!("{before}{frame:0width$}{after}")))
}

/// Whether its name takes a frame's number.
pub fn is_numbered(path: &Path) -> bool {
    numbered(path, 0).is_some()
}

/// Whether the file `name` is the output of that name, or one of its frames.
pub fn is_among(name: &str, output: &str) -> bool {
    let Some((before, width, after)) = parts(output) else {
        return name == output;
    };
    let digits = name
        .strip_prefix(before)
        .and_then(|it| it.strip_suffix(after));
    digits.is_some_and(|digits| {
        digits
            .parse()
            .is_ok_and(|frame: u32| format!("{frame:0width$}") == digits)
    })
}

/// The text before a sequence's number, its least digits, and the text after it.
fn parts(name: &str) -> Option<(&str, usize, &str)> {
    name.match_indices('%').find_map(|(at, _)| {
        let (width, after) = name[at + 1..].split_once('d')?;
        let width = match width {
            "" => 0,
            _ if width.starts_with('0') => usize::from(width.parse::<u8>().ok()?),
            _ => return None,
        };
        Some((&name[..at], width, after))
    })
}
