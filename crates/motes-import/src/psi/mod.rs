//! The `.psi` files of HGE's particle system.
//!
//! [`Psi`] reads and writes them, and [`Psi::to_effect`] makes an effect that matches HGE 1.81
//! particle for particle. Lengths are in pixels, y points down, and angles turn clockwise.

mod bytes;
mod effect;
mod error;
mod options;
mod params;
mod record;
mod warnings;

pub use crate::Imported;
pub use error::Error;
pub use options::{Options, Picture, Sprite};
pub use record::Record;

/// The settings of one HGE particle system.
///
/// A pair is the two ends of a range that each particle draws from, in either order. A variation,
/// 0 to 1, is how far towards its end a value may start. The default is all zeros, and additive.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Psi {
    /// The cell of the editor's 4 × 4 atlas, modulo 16. A 136-byte file does not store it.
    pub frame: u16,
    /// How the editor blended it. A 136-byte file does not store it.
    pub blend: Blend,
    /// Particles a second.
    pub emission: i32,
    /// The seconds for which it emits. Exactly -1 is for ever.
    pub emission_time: f32,
    /// A particle's life, in seconds.
    pub life: [f32; 2],
    /// In radians, clockwise from up.
    pub direction: f32,
    /// The full width of the fan, in radians.
    pub spread: f32,
    /// Whether `direction` is measured from the way back along the emitter's path.
    pub relative: bool,
    /// In pixels a second.
    pub speed: [f32; 2],
    /// Acceleration down the screen, in pixels a second squared.
    pub gravity: [f32; 2],
    /// Acceleration away from the emitter, in pixels a second squared.
    pub radial: [f32; 2],
    /// Acceleration clockwise around the emitter, in pixels a second squared.
    pub tangential: [f32; 2],
    /// The size at birth, as a multiple of the sprite's.
    pub size_start: f32,
    /// The size at death.
    pub size_end: f32,
    /// The variation of the size.
    pub size_variation: f32,
    /// The spin at birth, in radians a second. A particle is turned by its spin times its age.
    pub spin_start: f32,
    /// The spin at death.
    pub spin_end: f32,
    /// The variation of the spin.
    pub spin_variation: f32,
    /// Red, green, blue and alpha at birth, 0 to 1. A negative red asks for [`Sprite::tint`].
    pub color_start: [f32; 4],
    /// Red, green, blue and alpha at death.
    pub color_end: [f32; 4],
    /// The variation of red, green and blue.
    pub color_variation: f32,
    /// The variation of alpha.
    pub alpha_variation: f32,
    /// What follows the settings in the file.
    pub records: Vec<Record>,
    leftovers: bytes::Leftovers,
}

/// How particles are laid over what is behind them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blend {
    /// Their light is added.
    #[default]
    Add,
    /// They cover it, as far as their alpha says.
    Alpha,
}

impl Psi {
    /// Guesses whether the file was made for HGE 1.61 or older, whose speeds are in pixels a step.
    /// Nothing in a file says so: the sign is small speeds that later editors' sliders cannot give.
    pub fn looks_per_step(&self) -> bool {
        const SLIDER_STEP: f32 = 600.0 / 126.0;
        let off_slider = |speed: &f32| {
            let notches = speed / SLIDER_STEP;
            (notches - notches.round()).abs() > 1e-3
        };
        let accelerations = [self.gravity, self.radial, self.tangential];
        self.speed.iter().all(|speed| speed.abs() <= 10.0)
            && accelerations.as_flattened().iter().all(|a| a.abs() <= 30.0)
            && self.speed.iter().any(off_slider)
    }

    /// Converts speeds and accelerations from pixels a step, for a game that took `rate` steps a
    /// second. The old editor took 50.
    ///
    /// # Errors
    /// If `rate` is not a positive, finite number.
    pub fn convert_per_step(&mut self, rate: f32) -> Result<(), Error> {
        if !(rate > 0.0 && rate.is_finite()) {
            return Err(Error::option(
                "per-step rate",
                "a positive, finite number",
                rate,
            ));
        }
        for pair in [
            &mut self.speed,
            &mut self.gravity,
            &mut self.radial,
            &mut self.tangential,
        ] {
            *pair = pair.map(|value| value * rate);
        }
        Ok(())
    }
}
