//! Writes each format, and reads it back.

mod files;
mod gifs;
mod pictures;
mod videos;

use std::path::Path;

use motes_export::{Error, Options, Pixels, Writer};

type Frame = Vec<[u8; 4]>;

fn options(size: [u32; 2], frames: u32) -> Options {
    Options {
        size,
        fps: 50.0,
        frames,
        transparent: false,
    }
}

/// A frame in which every pixel and channel differs from its neighbours.
fn pattern([width, height]: [u32; 2], frame: u32) -> Frame {
    (0..width * height)
        .map(|i| [i * 7, i * 13 + frame * 40, 250 + i * 251, i * 37].map(|x| x as u8))
        .collect()
}

fn write(path: &Path, options: Options, frame: impl Fn(u32) -> Frame) -> Result<(), Error> {
    let mut writer = Writer::create(path, options)?;
    for number in 0..options.frames {
        writer.push(number, Pixels::Srgb(&frame(number)))?;
    }
    writer.finish()
}

/// Everything in a folder, hidden or not, in order.
fn names(folder: impl AsRef<Path>) -> Vec<String> {
    let entries = std::fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}
