//! The key to the colours of each grid, at the bottom left of the frame.

use glam::DVec2;

use super::canvas::{Canvas, Color};
use super::load::Scale;

/// Each digit has five rows of three dots, and each row is an octal digit.
const DIGITS: [u16; 10] = [
    0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717,
];
const PLUS: u16 = 0o02720;
const TEXT: Color = Color::rgb(0xffffff);
const PANEL: Color = Color::rgb(0x181818);

/// Lengths, in dots.
const TEXT_HEIGHT: usize = 5;
const GAP: usize = 2;
const ROW_HEIGHT: usize = TEXT_HEIGHT + 2 * GAP;
const RAMP_WIDTH: usize = 24;
const SWATCH_WIDTH: usize = 6;
/// The frame's height holds at least this many dots.
const DOTS_IN_FRAME: usize = 180;

/// Draws a row for each grid, such as `1 ▒▒▒▒ 4  █ 5+`. It takes at most a quarter of the frame's
/// height, so a tiny frame has none.
pub fn draw(canvas: &mut Canvas, scales: impl ExactSizeIterator<Item = Scale>) {
    let [_, height] = canvas.size();
    let dot = (height / DOTS_IN_FRAME).max(1);
    let rows = scales.len().min(height / 4 / (ROW_HEIGHT * dot));
    for (row, scale) in scales.take(rows).enumerate() {
        let top = height - (rows - row) * ROW_HEIGHT * dot;
        let pen = Pen {
            canvas,
            dot,
            top,
            x: GAP,
        };
        pen.key(scale);
    }
}

/// Writes one row from left to right.
struct Pen<'a> {
    canvas: &'a mut Canvas,
    /// In pixels.
    dot: usize,
    top: usize,
    /// In dots.
    x: usize,
}

impl Pen<'_> {
    fn key(mut self, scale: Scale) {
        if scale.full > 0 {
            self.text("1");
            self.strip(RAMP_WIDTH, |x| {
                scale.load(x * scale.full / RAMP_WIDTH + 1).color()
            });
            self.text(&scale.full.to_string());
        }
        if scale.is_capped {
            self.x += GAP;
            self.strip(SWATCH_WIDTH, |_| scale.load(usize::MAX).color());
            self.text(&format!("{}+", scale.full + 1));
        }
        self.rectangle([0, 0], [self.x, ROW_HEIGHT], PANEL);
    }

    /// `text` has only digits and plus signs.
    fn text(&mut self, text: &str) {
        for sign in text.chars() {
            let dots = (sign.to_digit(10)).map_or(PLUS, |digit| DIGITS[digit as usize]);
            for dot in (0..15).filter(|dot| dots >> (14 - dot) & 1 == 1) {
                self.rectangle([self.x + dot % 3, GAP + dot / 3], [1, 1], TEXT);
            }
            self.x += 4;
        }
        self.x += GAP - 1;
    }

    fn strip(&mut self, width: usize, color_at: impl Fn(usize) -> Color) {
        for x in 0..width {
            self.rectangle([self.x + x, GAP], [1, TEXT_HEIGHT], color_at(x));
        }
        self.x += width + GAP;
    }

    fn rectangle(&mut self, [x, y]: [usize; 2], size: [usize; 2], color: Color) {
        let low = DVec2::new((x * self.dot) as f64, (self.top + y * self.dot) as f64);
        let size = DVec2::from(size.map(|dots| (dots * self.dot) as f64));
        self.canvas.fill_rectangle([low, low + size], color);
    }
}
