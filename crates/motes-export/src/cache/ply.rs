//! A binary PLY file for each frame.

use std::path::{Path, PathBuf};

use motes_render::shared::srgb;

use super::{Cloud, plain_names};
use crate::format::numbered;
use crate::whole::Draft;
use crate::{Error, write_whole};

const PROPERTIES: &str = "\
property float x
property float y
property float z
property float vx
property float vy
property float vz
property float width
property uchar red
property uchar green
property uchar blue
property uchar alpha
property float brightness
property int id
property uchar emitter
";

/// Writes frames of particles, each of which appears whole as it is pushed.
pub struct Ply {
    path: PathBuf,
    comments: String,
}

impl Ply {
    /// Checks that `path` can be written. There are at most 256 `emitters`.
    pub fn create(path: &Path, emitters: &[&str]) -> Result<Self, Error> {
        Draft::check(path)?;
        let names = plain_names(emitters).into_iter().enumerate();
        Ok(Self {
            path: path.to_owned(),
            comments: names
                .map(|(index, name)| format!("comment emitter {index} {name}\n"))
                .collect(),
        })
    }

    /// Writes a frame, with a cloud for each emitter. Unless the name takes a number, it replaces the last.
    pub fn push(&mut self, number: u32, clouds: &[Cloud]) -> Result<(), Error> {
        let (comments, count) = (
            &self.comments,
            clouds.iter().map(|cloud| cloud.ids.len()).sum::<usize>(),
        );
        let header = format!(
            "ply\nformat binary_little_endian 1.0\n{comments}element vertex {count}\n{PROPERTIES}end_header\n"
        );
        let mut bytes = header.into_bytes();
        for (emitter, cloud) in clouds.iter().enumerate() {
            for (index, id) in cloud.ids.iter().enumerate() {
                let motion = cloud.positions[index]
                    .into_iter()
                    .chain(cloud.velocities[index]);
                bytes.extend(
                    motion
                        .chain([cloud.widths[index]])
                        .flat_map(f32::to_le_bytes),
                );
                // Every reader takes bytes as sRGB, so light past white goes into a factor.
                let brightness = cloud.colors[index].into_iter().fold(1.0, f32::max);
                let color = cloud.colors[index].map(|light| srgb::encode(light / brightness));
                bytes.extend(
                    color
                        .into_iter()
                        .chain([cloud.opacities[index]])
                        .map(|value| (value * 255.0).round() as u8),
                );
                bytes.extend(brightness.to_le_bytes().into_iter().chain(id.to_le_bytes()));
                bytes.push(emitter as u8);
            }
        }
        write_whole(
            numbered(&self.path, number).as_ref().unwrap_or(&self.path),
            &bytes,
        )
    }
}
