//! The file: a memory image of HGE's structure, little-endian, with no signature.
//!
//! It is a sprite pointer, then the body. A 32-bit editor stores the frame and the blend word in
//! place of the pointer. A 64-bit one leaves a live pointer there, and pads the end.

use std::mem::discriminant;

use super::{Blend, Error, Psi, Record};

const NARROW_LENGTH: usize = 128;
const WIDE_LENGTH: usize = 136;

/// The body's length in words. All are floats but the next two.
const BODY_WORDS: usize = 31;
const EMISSION_WORD: usize = 0;
const RELATIVE_WORD: usize = 6;

/// Bits of the blend word.
const ADDS_COLOR: u16 = 1;
const ALPHA_BLEND: u16 = 2;
const DEPTH_WRITE: u16 = 4;

/// A file with this many absurd numbers is of another kind. Fewer may be somebody's "for ever".
const TOO_MANY_ABSURD: usize = 5;

/// The bits of a file that no field of [`Psi`] holds, kept to be written back.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Leftovers {
    layout: Layout,
    /// The flag, if it was neither 0 nor 1, then three bytes of padding.
    relative: [u8; 4],
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Layout {
    /// The blend word is without [`ALPHA_BLEND`].
    Narrow {
        blend_word: u16,
    },
    Wide {
        pointer: [u8; 8],
        padding: [u8; 4],
    },
}

impl Default for Leftovers {
    fn default() -> Self {
        Self {
            layout: Layout::Narrow {
                blend_word: DEPTH_WRITE,
            },
            relative: [0; 4],
        }
    }
}

impl Leftovers {
    pub(super) fn is_wide(&self) -> bool {
        matches!(self.layout, Layout::Wide { .. })
    }

    /// Whether the particle's colour is added to the texture's, and not multiplied by it.
    pub(super) fn adds_color(&self) -> bool {
        matches!(self.layout, Layout::Narrow { blend_word } if blend_word & ADDS_COLOR != 0)
    }
}

impl Psi {
    /// Reads a file of 128 bytes, of 136 from a 64-bit editor, or with PopCap's records after it.
    ///
    /// # Errors
    /// If it is cut short, is some other kind of file, or has a setting that is NaN or infinite.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        refuse_other_formats(bytes)?;
        let wide = is_wide(bytes);
        let (part, end) = if wide {
            ("a 64-bit .psi", WIDE_LENGTH)
        } else {
            ("a .psi", NARROW_LENGTH)
        };
        if bytes.len() < end {
            return Err(Error::CutShort {
                part,
                length: bytes.len(),
                needed: end as u64,
            });
        }

        let mut psi = Self::default();
        let words = bytes.as_chunks::<4>().0;
        if wide {
            let pointer = bytes.as_chunks().0[0];
            psi.leftovers.layout = Layout::Wide {
                pointer,
                padding: words[2 + BODY_WORDS],
            };
        } else {
            let word = u16::from_le_bytes([bytes[2], bytes[3]]);
            psi.frame = u16::from_le_bytes([bytes[0], bytes[1]]);
            psi.blend = if word & ALPHA_BLEND == 0 {
                Blend::Add
            } else {
                Blend::Alpha
            };
            psi.leftovers.layout = Layout::Narrow {
                blend_word: word & !ALPHA_BLEND,
            };
        }
        let body = &words[psi.body_offset() / 4..];
        let mut relative = body[RELATIVE_WORD];
        psi.emission = i32::from_le_bytes(body[EMISSION_WORD]);
        psi.relative = relative[0] != 0;
        if relative[0] == 1 {
            relative[0] = 0;
        }
        psi.leftovers.relative = relative;
        for (word, _, value) in psi.floats() {
            *value = f32::from_le_bytes(body[word]);
        }

        if psi
            .floats()
            .filter(|(_, _, value)| is_absurd(**value))
            .count()
            >= TOO_MANY_ABSURD
        {
            return Err(Error::NotPsi {
                reason: "its numbers make no sense as particle settings",
            });
        }
        psi.check_finite()?;
        psi.records = Record::read_all(bytes, end)?;
        Ok(psi)
    }

    /// The file. What was read comes back byte for byte, but for the fields that were changed.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut body = [[0; 4]; BODY_WORDS];
        let mut relative = self.leftovers.relative;
        relative[0] = if self.relative { relative[0].max(1) } else { 0 };
        body[EMISSION_WORD] = self.emission.to_le_bytes();
        body[RELATIVE_WORD] = relative;
        for (word, _, value) in self.clone().floats() {
            body[word] = value.to_le_bytes();
        }

        let body = body.as_flattened();
        let mut bytes = match self.leftovers.layout {
            Layout::Wide { pointer, padding } => [&pointer, body, &padding].concat(),
            Layout::Narrow { blend_word } => {
                let alpha = if self.blend == Blend::Alpha {
                    ALPHA_BLEND
                } else {
                    0
                };
                [
                    &self.frame.to_le_bytes(),
                    &(blend_word | alpha).to_le_bytes(),
                    body,
                ]
                .concat()
            }
        };
        self.records
            .iter()
            .for_each(|record| record.write(&mut bytes));
        bytes
    }

    pub(super) fn check_finite(&mut self) -> Result<(), Error> {
        let start = self.body_offset();
        match self.floats().find(|(_, _, value)| !value.is_finite()) {
            Some((word, field, _)) => Err(Error::NotFinite {
                field,
                offset: start + 4 * word,
            }),
            None => Ok(()),
        }
    }

    fn body_offset(&self) -> usize {
        if self.leftovers.is_wide() { 8 } else { 4 }
    }

    /// Each float, with its word in the body and the name of its field.
    fn floats(&mut self) -> impl Iterator<Item = (usize, &'static str, &mut f32)> {
        use std::slice::from_mut as one;
        let fields: [(_, &mut [f32]); _] = [
            ("emission_time", one(&mut self.emission_time)),
            ("life", &mut self.life),
            ("direction", one(&mut self.direction)),
            ("spread", one(&mut self.spread)),
            ("speed", &mut self.speed),
            ("gravity", &mut self.gravity),
            ("radial", &mut self.radial),
            ("tangential", &mut self.tangential),
            ("size_start", one(&mut self.size_start)),
            ("size_end", one(&mut self.size_end)),
            ("size_variation", one(&mut self.size_variation)),
            ("spin_start", one(&mut self.spin_start)),
            ("spin_end", one(&mut self.spin_end)),
            ("spin_variation", one(&mut self.spin_variation)),
            ("color_start", &mut self.color_start),
            ("color_end", &mut self.color_end),
            ("color_variation", one(&mut self.color_variation)),
            ("alpha_variation", one(&mut self.alpha_variation)),
        ];
        let words = (0..BODY_WORDS).filter(|word| ![EMISSION_WORD, RELATIVE_WORD].contains(word));
        let floats = fields
            .into_iter()
            .flat_map(|(name, field)| field.iter_mut().map(move |value| (name, value)));
        words
            .zip(floats)
            .map(|(word, (name, value))| (word, name, value))
    }
}

fn refuse_other_formats(bytes: &[u8]) -> Result<(), Error> {
    let is_textual = |byte: &u8| !byte.is_ascii_control() || byte.is_ascii_whitespace();
    // Any real file has a zero in its first eight bytes, as the top of its emission or its pointer.
    let reason = if bytes.len() >= 8 && bytes.iter().take(NARROW_LENGTH).all(is_textual) {
        "it is text"
    } else if bytes.starts_with(b"\x89PNG") {
        "it is a PNG image"
    } else {
        return Ok(());
    };
    Err(Error::NotPsi { reason })
}

fn is_wide(bytes: &[u8]) -> bool {
    if bytes.len() == WIDE_LENGTH {
        // PopCap's records can fill eight bytes too. Zeros would read as one record four times.
        return !Record::read_all(bytes, NARROW_LENGTH).is_ok_and(|records| {
            let is_known = |record| !matches!(record, &Record::Unknown(_));
            records.iter().all(is_known)
                && records
                    .windows(2)
                    .all(|pair| discriminant(&pair[0]) != discriminant(&pair[1]))
        });
    }
    // Where a narrow file has its emission time, a wide one has a small int: a subnormal float.
    let third_word = bytes.as_chunks().0.get(2);
    third_word.is_some_and(|&word| f32::from_le_bytes(word).is_subnormal())
}

fn is_absurd(value: f32) -> bool {
    value != 0.0 && !(1e-12..1e9).contains(&value.abs())
}
