//! A `.psi`'s settings as `param` items.

use std::f32::consts::TAU;

use super::Psi;
use crate::params::{Params, UNIT};

/// The ranges of the editor's sliders.
const ANGLE: [f32; 2] = [0.0, TAU];
const SIZE: [f32; 2] = [1.0 / 32.0, 100.0 / 32.0];
const SPIN: [f32; 2] = [-50.0, 50.0];
const ACCELERATION: [f32; 2] = [-900.0, 900.0];

impl Psi {
    pub(super) fn params(&self) -> Params {
        let mut p = Params::default();
        p.float(
            "emission",
            "Particles a second",
            self.emission as f32,
            [0.0, 1000.0],
        );
        p.float(
            "emission_time",
            "Seconds of emission; -1 is for ever",
            self.emission_time,
            [-1.0, 10.0],
        );
        p.pair("life", "life, in seconds", self.life, [0.0, 5.0]);
        p.float(
            "direction",
            "Radians clockwise from up",
            self.direction,
            ANGLE,
        );
        p.float(
            "spread",
            "Full width of the fan, in radians",
            self.spread,
            ANGLE,
        );
        p.add(
            "relative",
            "Whether direction starts from the way back along the path",
            self.relative,
        );
        p.pair("speed", "speed, in px/s", self.speed, [-300.0, 300.0]);
        p.pair(
            "gravity",
            "downward acceleration, in px/s²",
            self.gravity,
            ACCELERATION,
        );
        p.pair(
            "radial",
            "outward acceleration, in px/s²",
            self.radial,
            ACCELERATION,
        );
        p.pair(
            "tangential",
            "clockwise acceleration, in px/s²",
            self.tangential,
            ACCELERATION,
        );
        p.float(
            "size_start",
            "Size at birth, as a multiple of the sprite's",
            self.size_start,
            SIZE,
        );
        p.float("size_end", "Size at death", self.size_end, SIZE);
        p.float(
            "size_variation",
            "Variation of size",
            self.size_variation,
            UNIT,
        );
        p.float(
            "spin_start",
            "Spin at birth, in radians a second",
            self.spin_start,
            SPIN,
        );
        p.float("spin_end", "Spin at death", self.spin_end, SPIN);
        p.float(
            "spin_variation",
            "Variation of spin",
            self.spin_variation,
            UNIT,
        );
        p.color(
            "color_start",
            "Red, green, blue and alpha at birth",
            self.color_start,
        );
        p.color(
            "color_end",
            "Red, green, blue and alpha at death",
            self.color_end,
        );
        p.float(
            "color_variation",
            "Variation of red, green and blue",
            self.color_variation,
            UNIT,
        );
        p.float(
            "alpha_variation",
            "Variation of alpha",
            self.alpha_variation,
            UNIT,
        );
        p
    }
}

impl Params {
    fn pair(&mut self, name: &str, doc: &str, [min, max]: [f32; 2], slider: [f32; 2]) {
        self.float(&format!("{name}_min"), &format!("Least {doc}"), min, slider);
        self.float(
            &format!("{name}_max"),
            &format!("Greatest {doc}"),
            max,
            slider,
        );
    }

    pub(super) fn color<const N: usize>(&mut self, name: &str, doc: &str, value: [f32; N]) {
        self.vector(name, doc, value, UNIT);
    }
}
