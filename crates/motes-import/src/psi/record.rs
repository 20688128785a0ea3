//! The records that PopCap's framework appends: each is a tag byte, then its payload.

use super::Error;

/// Something that follows the settings in a file from PopCap's framework or TuxCap.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Record {
    /// Non-zero for additive blending, else alpha. It overrides [`Psi::blend`](super::Psi::blend).
    Additive(u8),
    /// Where the system starts, in pixels.
    Position([f32; 2]),
    /// The name of its texture, in the game's own encoding.
    Texture(Vec<u8>),
    /// The corners of a polygon that clips it, as they are stored.
    ClipPolygon(Vec<[u8; 8]>),
    /// The points of a path that it follows, as they are stored.
    WayPoints(Vec<[u8; 8]>),
    /// How it follows that path.
    Playback {
        /// How long the path takes.
        seconds: f32,
        /// -1 is stopped, 0 once, 1 a loop, and 2 back and forth.
        mode: i32,
    },
    /// The rest of the file, from a tag that is not known.
    Unknown(Vec<u8>),
}

impl Record {
    /// The records of `file` from `start` on.
    pub(super) fn read_all(file: &[u8], start: usize) -> Result<Vec<Self>, Error> {
        let mut reader = Reader { file, at: start };
        let mut records = Vec::new();
        while reader.at < file.len() {
            records.push(reader.record()?);
        }
        Ok(records)
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        let mut put = |tag: u8, first: &[u8], second: &[u8]| {
            out.push(tag);
            out.extend(first.iter().chain(second));
        };
        let count = |items: usize| (items as u32).to_le_bytes();
        match self {
            Self::Additive(flag) => put(0, &[*flag], &[]),
            Self::Position([x, y]) => put(1, &x.to_le_bytes(), &y.to_le_bytes()),
            Self::Texture(name) => put(2, &count(name.len()), name),
            Self::ClipPolygon(points) => put(3, &count(points.len()), points.as_flattened()),
            Self::WayPoints(points) => put(4, &count(points.len()), points.as_flattened()),
            Self::Playback { seconds, mode } => put(5, &seconds.to_le_bytes(), &mode.to_le_bytes()),
            Self::Unknown(bytes) => out.extend(bytes),
        }
    }
}

struct Reader<'a> {
    file: &'a [u8],
    at: usize,
}

impl<'a> Reader<'a> {
    fn record(&mut self) -> Result<Record, Error> {
        let rest = &self.file[self.at..];
        Ok(match self.take(1)?[0] {
            0 => Record::Additive(self.take(1)?[0]),
            1 => Record::Position([self.word()?, self.word()?].map(f32::from_le_bytes)),
            2 => Record::Texture(self.counted(1)?.to_vec()),
            3 => Record::ClipPolygon(self.counted(8)?.as_chunks().0.to_vec()),
            4 => Record::WayPoints(self.counted(8)?.as_chunks().0.to_vec()),
            5 => Record::Playback {
                seconds: f32::from_le_bytes(self.word()?),
                mode: i32::from_le_bytes(self.word()?),
            },
            _ => {
                self.at = self.file.len();
                Record::Unknown(rest.to_vec())
            }
        })
    }

    /// A count, then that many items of `size` bytes.
    fn counted(&mut self, size: u64) -> Result<&'a [u8], Error> {
        let count = u32::from_le_bytes(self.word()?);
        self.take(u64::from(count) * size)
    }

    fn word(&mut self) -> Result<[u8; 4], Error> {
        Ok(self.take(4)?.as_chunks().0[0])
    }

    fn take(&mut self, count: u64) -> Result<&'a [u8], Error> {
        let (start, length) = (self.at, self.file.len());
        let needed = start as u64 + count;
        if needed > length as u64 {
            let part = "a .psi with this PopCap record";
            return Err(Error::CutShort {
                part,
                length,
                needed,
            });
        }
        self.at = needed as usize;
        Ok(&self.file[start..self.at])
    }
}
