//! Decides which pixels are worth painting again.

use super::Rgb;

/// How many frames a colour lasts before the pixel counts as having come to rest.
const FRAMES_TO_REST: u8 = 8;

#[derive(Default)]
pub(super) struct Changes {
    pixels: Vec<History>,
}

struct History {
    /// What the viewer shows.
    shown: Rgb,
    /// The colour that the pixel was last painted to match.
    aim: Rgb,
    /// Its colour in the frame before.
    latest: Rgb,
    /// For how many frames it has had that colour; `None` if it never had another.
    age: Option<u8>,
}

impl Changes {
    /// Notes a pixel's colour in the next frame. Each frame gives all its pixels, in order.
    ///
    /// An error too small to see is let go while the colour keeps changing, but put right once it
    /// rests, so that nothing leaves a ghost on the background.
    pub fn needs_paint(&mut self, index: usize, color: Rgb) -> bool {
        let Some(pixel) = self.pixels.get_mut(index) else {
            self.pixels.push(History {
                shown: color,
                aim: color,
                latest: color,
                age: None,
            });
            return true;
        };
        if color != pixel.latest {
            (pixel.latest, pixel.age) = (color, Some(0));
            return visibly_differ(color, pixel.aim);
        }
        pixel.age.as_mut().is_some_and(|age| {
            *age = age.saturating_add(1);
            age.is_multiple_of(FRAMES_TO_REST) && color != pixel.shown
        })
    }

    /// Notes what a pixel that needed paint was given.
    pub fn painted(&mut self, index: usize, shown: Rgb) {
        let pixel = &mut self.pixels[index];
        (pixel.aim, pixel.shown) = (pixel.latest, shown);
    }
}

/// The eye forgives more in bright colours than in dark ones.
fn visibly_differ(a: Rgb, b: Rgb) -> bool {
    let tolerance = 1 + a[0].max(a[1]).max(a[2]) / 48;
    (0..3).any(|channel| a[channel].abs_diff(b[channel]) > tolerance)
}
