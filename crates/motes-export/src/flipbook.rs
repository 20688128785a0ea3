//! Frames as one sheet, and its description in the JSON of TexturePacker.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use crate::whole::Draft;
use crate::{Cause, Error, Options, Pixels, stills};

/// The longest side of a sheet, which is that of a texture in Motes and on most GPUs.
const MAX_SIDE: u32 = 8192;

/// An animation to lay out in a grid.
pub struct Flipbook {
    /// At least one, each of four sRGB bytes for each pixel, with the top row first.
    pub frames: Vec<Vec<u8>>,
    /// Their width and height, in pixels.
    pub size: [u32; 2],
    /// Frames a second.
    pub fps: f64,
    /// Whether the first follows the last.
    pub loops: bool,
    /// Whether the colours are premultiplied. If not, alpha is straight.
    pub is_premultiplied: bool,
    /// Clear pixels on each side of a frame.
    pub padding: u32,
    /// Frames in a row. By default the sheet is nearly square.
    pub columns: Option<u32>,
    /// Where the effect's origin lies in a frame, in pixels from the top left.
    pub origin: [f32; 2],
    /// The effect's units that a pixel spans there.
    pub units_per_pixel: f32,
}

/// A sheet that has been written.
pub struct Sheet {
    /// The size of a cell of its grid, padding included, in pixels.
    pub cell: [u32; 2],
    /// Its columns and rows.
    pub grid: [u32; 2],
    /// The name of its JSON.
    pub description: PathBuf,
    /// The columns and the rows of each frame that it holds.
    crop: [Range<u32>; 2],
}

impl Sheet {
    fn size(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.cell[axis].saturating_mul(self.grid[axis]))
    }

    /// The top left pixel of a cell.
    fn corner(&self, index: u32) -> [u32; 2] {
        [
            index % self.grid[0] * self.cell[0],
            index / self.grid[0] * self.cell[1],
        ]
    }
}

impl Flipbook {
    /// Checks that a sheet can be written at `path`, and that its description would replace only another.
    pub fn check(path: &Path) -> Result<(), Error> {
        let description = description_of(path);
        Draft::check(path).and(Draft::check(&description))?;
        let is_ours = |json: &[u8]| {
            serde_json::from_slice(json).is_ok_and(|it: Value| it["meta"]["app"] == "Motes")
        };
        if description.is_file() && !std::fs::read(&description).is_ok_and(|json| is_ours(&json)) {
            let cause = "it exists, and does not describe a flipbook of ours; choose another name for the sheet";
            return Err(Cause::Unsupported(cause.into()).at(&description));
        }
        Ok(())
    }

    /// Writes the sheet as a PNG, and its description beside it. Every frame is cropped alike, so
    /// that the sheet is an even grid.
    pub fn write(&self, path: &Path) -> Result<Sheet, Error> {
        let sheet = self.lay_out(description_of(path));
        let size @ [width, height] = sheet.size();
        if width.max(height) > MAX_SIDE {
            let cause = format!(
                "the sheet would be {width} × {height} pixels, and the limit for a side is {MAX_SIDE}; \
                 make the frames smaller or fewer, or change their columns"
            );
            return Err(Cause::Unsupported(cause).at(path));
        }
        let options = Options {
            size,
            fps: self.fps,
            frames: 1,
            transparent: true,
        };
        let png = stills::encode(Pixels::Srgb(&self.pixels(&sheet)), options)
            .map_err(|cause| cause.at(path))?;
        let json = format!("{:#}\n", self.description(&sheet, path));
        // Both are written before either appears, so that a full disk does not part them.
        let files = [(path, &png[..]), (&*sheet.description, json.as_bytes())];
        let [first, second] = files.map(|(path, bytes)| {
            Draft::holding(path, bytes).map_err(|error| Cause::Io(error).at(path))
        });
        for (draft, (path, _)) in [first?, second?].into_iter().zip(files) {
            draft.publish().map_err(|error| Cause::Io(error).at(path))?;
        }
        Ok(sheet)
    }

    fn lay_out(&self, description: PathBuf) -> Sheet {
        let crop = self.crop();
        let cell = crop
            .each_ref()
            .map(|range| range.len() as u32 + 2 * self.padding);
        let count = self.frames.len() as u32;
        let square = (f64::from(count) * f64::from(cell[1]) / f64::from(cell[0])).sqrt();
        let columns = self.columns.unwrap_or(square.ceil() as u32).clamp(1, count);
        Sheet {
            cell,
            grid: [columns, count.div_ceil(columns)],
            description,
            crop,
        }
    }

    /// The least box that holds what any frame shows, and at least a pixel.
    fn crop(&self) -> [Range<u32>; 2] {
        let (mut low, mut high) = (self.size.map(|side| side - 1), [0; 2]);
        for frame in &self.frames {
            for (pixel, index) in frame.as_chunks::<4>().0.iter().zip(0..) {
                if *pixel != [0; 4] {
                    let place = [index % self.size[0], index / self.size[0]];
                    low = [0, 1].map(|axis| low[axis].min(place[axis]));
                    high = [0, 1].map(|axis| high[axis].max(place[axis]));
                }
            }
        }
        [0, 1].map(|axis| low[axis].min(high[axis])..high[axis] + 1)
    }

    fn pixels(&self, sheet: &Sheet) -> Vec<[u8; 4]> {
        let [width, height] = sheet.size().map(|side| side as usize);
        let (mut pixels, [columns, rows]) = (vec![[0; 4]; width * height], &sheet.crop);
        for (frame, index) in self.frames.iter().zip(0..) {
            let [left, top] = sheet
                .corner(index)
                .map(|place| (place + self.padding) as usize);
            for (row, y) in rows.clone().zip(top..) {
                let from = &frame.as_chunks().0[(row * self.size[0] + columns.start) as usize..];
                pixels[y * width + left..][..columns.len()].copy_from_slice(&from[..columns.len()]);
            }
        }
        if !self.is_premultiplied {
            bleed(&mut pixels, width);
        }
        pixels
    }

    fn description(&self, sheet: &Sheet, path: &Path) -> Value {
        let [image, name] = [path.file_name(), path.file_stem()]
            .map(|part| part.unwrap_or_default().to_string_lossy());
        let ([columns, rows], [width, height]) = (&sheet.crop, self.size);
        let anchor =
            json!({"x": self.origin[0] / width as f32, "y": self.origin[1] / height as f32});
        // With numbers of one width, the keys sort into their order.
        let digits = self.frames.len().ilog10().max(3) as usize + 1;
        let frames = Map::from_iter((0..self.frames.len() as u32).map(|index| {
            let [x, y] = sheet.corner(index).map(|place| place + self.padding);
            let frame = json!({
                "frame": {"x": x, "y": y, "w": columns.len(), "h": rows.len()},
                "rotated": false,
                "trimmed": self.size != [columns.len() as u32, rows.len() as u32],
                "spriteSourceSize": {"x": columns.start, "y": rows.start, "w": columns.len(), "h": rows.len()},
                "sourceSize": {"w": width, "h": height},
                "anchor": anchor,
                "pivot": anchor,
                "duration": (1000.0 / self.fps).round() as u32,
            });
            (format!("{name}_{index:0digits$}"), frame)
        }));
        let in_cell = |axis: usize| {
            (self.origin[axis] - sheet.crop[axis].start as f32 + self.padding as f32)
                / sheet.cell[axis] as f32
        };
        json!({
            "animations": {&*name: Vec::from_iter(frames.keys())},
            "frames": frames,
            "meta": {
                "app": "Motes",
                "image": image,
                "format": "RGBA8888",
                "size": {"w": sheet.size()[0], "h": sheet.size()[1]},
                "scale": "1",
                "frameTags": [{"name": name, "from": 0, "to": self.frames.len() - 1, "direction": "forward"}],
                "motes": {
                    "frames": sheet.grid,
                    "count": self.frames.len(),
                    "fps": self.fps,
                    "loop": self.loops,
                    "premultiplied": self.is_premultiplied,
                    "pivot": [in_cell(0), 1.0 - in_cell(1)],
                    "size": sheet.cell[0] as f32 * self.units_per_pixel,
                },
            },
        })
    }
}

fn description_of(path: &Path) -> PathBuf {
    path.with_extension("json")
}

/// Gives each clear pixel the colour of its most opaque neighbour. An engine that filters straight
/// alpha would otherwise draw a dark fringe.
fn bleed(pixels: &mut [[u8; 4]], width: usize) {
    let height = pixels.len() / width;
    let around = |place: usize, side: usize| place.saturating_sub(1)..side.min(place + 2);
    for index in 0..pixels.len() {
        if pixels[index][3] == 0 {
            let near = around(index / width, height)
                .flat_map(|y| around(index % width, width).map(move |x| y * width + x));
            let shown = near.map(|at| pixels[at]).filter(|pixel| pixel[3] > 0);
            if let Some([red, green, blue, _]) = shown.max_by_key(|pixel| pixel[3]) {
                pixels[index] = [red, green, blue, 0];
            }
        }
    }
}
