//! How much work a run does.

/// How much work a run does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Enough turns to publish.
    Full,
    /// The same loads, for fewer turns.
    Quick,
    /// Small loads for one turn, to check that they run and agree.
    Smoke,
}

impl Effort {
    /// How many turns to take, where a full run takes `full`.
    pub fn turns(self, full: usize) -> usize {
        match self {
            Self::Full => full,
            Self::Quick => (full / 5) | 1,
            Self::Smoke => 1,
        }
    }

    /// How many particles or instances to have, where a full run has `full`.
    pub fn size(self, full: usize) -> usize {
        match self {
            Self::Full | Self::Quick => full,
            Self::Smoke => full.min(4 * full.isqrt()),
        }
    }
}
