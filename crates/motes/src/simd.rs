use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

/// A level of SIMD that this CPU has. Every level gives the same results.
///
/// It parses from `auto`, `off` or its [`name`](Self::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Simd(pub(crate) motes_simd::Simd);

impl Simd {
    /// One particle at a time.
    pub const OFF: Self = Self(motes_simd::Simd::SCALAR);

    /// The fastest level, which is the default.
    pub fn best() -> Self {
        Self(motes_simd::Simd::best())
    }

    /// Each level that this CPU has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        motes_simd::Simd::available().map(Self)
    }

    /// `scalar`, `sse`, `avx2`, `neon` or `wasm`.
    pub fn name(self) -> &'static str {
        self.0.name()
    }
}

impl Default for Simd {
    fn default() -> Self {
        Self::best()
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Simd {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "auto" => Ok(Self::best()),
            "off" => Ok(Self::OFF),
            _ => motes_simd::Simd::from_name(name).map(Self).ok_or_else(|| {
                let levels = Self::available().map(Self::name);
                let known = ["auto", "off"].into_iter().chain(levels);
                Error::unknown("this CPU", "SIMD level", name, known)
            }),
        }
    }
}
