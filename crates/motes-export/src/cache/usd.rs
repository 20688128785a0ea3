//! USD's text form, with a `Points` for each emitter.

use std::fmt::{self, Display, Formatter};
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::{Cloud, plain_names};
use crate::whole::Draft;
use crate::{Cause, Error};

/// The type and the name of each attribute, and whether it must be told that it varies by point.
const ATTRIBUTES: [(&str, bool); 7] = [
    ("float3[] extent", false),
    ("int64[] ids", false),
    ("point3f[] points", false),
    ("vector3f[] velocities", false),
    ("float[] widths", true),
    ("color3f[] primvars:displayColor", true),
    ("float[] primvars:displayOpacity", true),
];

/// Streams frames of particles into one file.
///
/// The file goes attribute by attribute, and frames come one by one. So their text waits in a spool.
pub struct Usd {
    path: PathBuf,
    draft: Draft,
    names: Vec<String>,
    fps: f64,
    y_down: bool,
    spool: File,
    spooled: u64,
    /// For each frame, its number; and for each emitter and attribute, where its sample is spooled.
    frames: Vec<(u32, Vec<Range<u64>>)>,
}

impl Usd {
    /// Gets ready to write the `emitters` of an effect. One that is `y_down` is stood upright.
    pub fn create(path: &Path, emitters: &[&str], fps: f64, y_down: bool) -> Result<Self, Error> {
        let create = || {
            let draft = Draft::create(path)?;
            Ok(Self {
                path: path.to_owned(),
                // The folder for temporary files may be small.
                spool: tempfile::tempfile_in(draft.path().parent().unwrap_or(path))?,
                draft,
                names: plain_names(emitters),
                fps,
                y_down,
                spooled: 0,
                frames: Vec::new(),
            })
        };
        create().map_err(|error| Cause::Io(error).at(path))
    }

    /// Adds a frame, with a cloud for each emitter. Its number is its time code.
    pub fn push(&mut self, number: u32, clouds: &[Cloud]) -> Result<(), Error> {
        let mut places = Vec::new();
        for sample in clouds.iter().flat_map(samples) {
            (self.spool.write_all(sample.as_bytes()))
                .map_err(|error| Cause::Io(error).at(&self.path))?;
            places.push(self.spooled..self.spooled + sample.len() as u64);
            self.spooled += sample.len() as u64;
        }
        self.frames.push((number, places));
        Ok(())
    }

    /// Completes the file, and puts it in its place.
    pub fn finish(self) -> Result<(), Error> {
        (self.write().and_then(|()| self.draft.publish()))
            .map_err(|error| Cause::Io(error).at(&self.path))
    }

    fn write(&self) -> io::Result<()> {
        let mut out = BufWriter::new(self.draft.file()?);
        let [start, end] =
            [self.frames.first(), self.frames.last()].map(|frame| frame.map_or(0, |it| it.0));
        let fps = self.fps;
        writeln!(
            out,
            "#usda 1.0
(
    defaultPrim = \"effect\"
    upAxis = \"Y\"
    metersPerUnit = 1
    timeCodesPerSecond = {fps}
    framesPerSecond = {fps}
    startTimeCode = {start}
    endTimeCode = {end}
)

def Xform \"effect\"
{{"
        )?;
        if self.y_down {
            writeln!(out, "    float xformOp:rotateX = 180")?;
            writeln!(
                out,
                "    uniform token[] xformOpOrder = [\"xformOp:rotateX\"]"
            )?;
        }
        for (emitter, name) in self.names.iter().enumerate() {
            writeln!(out, "    def Points \"{name}\"\n    {{")?;
            for (index, (attribute, is_told)) in ATTRIBUTES.into_iter().enumerate() {
                if is_told {
                    writeln!(out, "        {attribute} (interpolation = \"vertex\")")?;
                }
                writeln!(out, "        {attribute}.timeSamples = {{")?;
                for (number, places) in &self.frames {
                    let (place, mut spool) =
                        (&places[emitter * ATTRIBUTES.len() + index], &self.spool);
                    write!(out, "            {number}: [")?;
                    spool.seek(SeekFrom::Start(place.start))?;
                    io::copy(&mut spool.take(place.end - place.start), &mut out)?;
                    writeln!(out, "],")?;
                }
                writeln!(out, "        }}")?;
            }
            writeln!(out, "    }}")?;
        }
        writeln!(out, "}}")?;
        out.flush()
    }
}

/// The items of each of the [`ATTRIBUTES`].
fn samples(cloud: &Cloud) -> [String; ATTRIBUTES.len()] {
    let triples = |values: &[[f32; 3]]| list(values.iter().copied().map(Triple));
    let floats = |values: &[f32]| list(values.iter().copied().map(Float));
    [
        triples(&extent(cloud)),
        list(cloud.ids.iter().map(|id| id.cast_unsigned())),
        triples(&cloud.positions),
        triples(&cloud.velocities),
        floats(&cloud.widths),
        triples(&cloud.colors),
        floats(&cloud.opacities),
    ]
}

/// The corners of a box around the points, with their widths.
fn extent(cloud: &Cloud) -> [[f32; 3]; 2] {
    [(-0.5, f32::min as fn(f32, f32) -> f32), (0.5, f32::max)].map(|(side, outermost)| {
        [0, 1, 2].map(|axis| {
            let edges = (cloud.positions.iter().zip(&cloud.widths))
                .map(|(at, width)| at[axis] + side * width.abs());
            edges
                .filter(|edge| edge.is_finite())
                .reduce(outermost)
                .unwrap_or(0.0)
        })
    })
}

fn list(items: impl Iterator<Item: Display>) -> String {
    use fmt::Write;
    let mut text = String::new();
    for item in items {
        let comma = if text.is_empty() { "" } else { ", " };
        write!(text, "{comma}{item}").expect("a string takes any text");
    }
    text
}

/// In the fewest digits that read back to the same bits.
struct Float(f32);

impl Display for Float {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.0.is_nan() {
            true => f.write_str("nan"),
            false => write!(f, "{:?}", self.0),
        }
    }
}

struct Triple([f32; 3]);

impl Display for Triple {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let [x, y, z] = self.0.map(Float);
        write!(f, "({x}, {y}, {z})")
    }
}
