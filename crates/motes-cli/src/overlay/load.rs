//! The colour of a cell's load.

use super::canvas::Color;

/// From nearly empty to full.
const RAMP: [Color; 4] = [
    Color::rgb(0x2850ff),
    Color::rgb(0x00c0e0),
    Color::rgb(0x50e050),
    Color::rgb(0xffe020),
];
const OVER_CAP: Color = Color::rgb(0xff2020);

/// A grid with no cap counts as full at no fewer, so that a lone particle never looks busy.
const LEAST_FULL: usize = 4;

/// What the colours of one grid mean.
#[derive(Clone, Copy)]
pub struct Scale {
    /// The count at the top of the ramp.
    pub full: usize,
    pub is_capped: bool,
}

impl Scale {
    pub fn new(cap: Option<usize>, busiest: usize) -> Self {
        Self {
            full: cap.unwrap_or(busiest.max(LEAST_FULL)),
            is_capped: cap.is_some(),
        }
    }

    /// The load of a cell that holds `count`, which is at least 1.
    pub fn load(self, count: usize) -> Load {
        Load(count as f32 / self.full as f32)
    }
}

/// A cell's count, as a share of a full one's.
#[derive(Clone, Copy)]
pub struct Load(pub f32);

impl Load {
    pub fn is_over_cap(self) -> bool {
        self.0 > 1.0
    }

    pub fn color(self) -> Color {
        if self.is_over_cap() {
            return OVER_CAP;
        }
        let place = self.0 * (RAMP.len() - 1) as f32;
        let below = (place as usize).min(RAMP.len() - 2);
        RAMP[below].mix(RAMP[below + 1], place - below as f32)
    }

    /// From 0 to 1: how much it should stand out.
    pub fn weight(self) -> f32 {
        self.0.min(1.0)
    }
}
