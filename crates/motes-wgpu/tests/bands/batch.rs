//! Strips to give a device, and their triangles by the CPU's rules.

use bytemuck::bytes_of;
use motes_core::{Camera, Filter, SpriteShape, StripPoint, Strips, Style};
use motes_ir::Joining;

use crate::strip_vertex::StripVertex;

/// The frame's, in pixels.
pub const HEIGHT: u32 = 1000;

/// Strips before they are joined. Each point's first material value is its index.
#[derive(Clone)]
pub struct Batch {
    pub style: Style,
    pub joining: Joining,
    pub scale: f32,
    pub points: Vec<StripPoint>,
    pub shapes: Vec<SpriteShape>,
    pub lengths: Vec<u32>,
    pub values: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    pub point: usize,
    pub data: StripVertex,
}

pub type Triangle = [Vertex; 3];

impl Batch {
    pub fn ribbons(strips: impl IntoIterator<Item = Vec<StripPoint>>) -> Self {
        let strips = Vec::from_iter(strips);
        Self {
            style: Style::default(),
            joining: Joining {
                is_trail: false,
                tile: None,
            },
            scale: 1.0,
            points: strips.concat(),
            shapes: Vec::new(),
            lengths: strips.iter().map(|strip| strip.len() as u32).collect(),
            values: 1,
        }
    }

    pub fn shape_words(&self) -> usize {
        usize::from(!self.shapes.is_empty()) * size_of::<SpriteShape>() / 4
    }

    pub fn record_words(&self) -> usize {
        size_of::<StripPoint>() / 4 + self.shape_words() + self.values + 3
    }

    pub fn records(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let places =
            (self.lengths.iter()).flat_map(|&length| (0..length).map(move |at| [at, length]));
        for (index, place) in places.enumerate() {
            bytes.extend(bytes_of(&self.points[index]));
            bytes.extend(self.shapes.get(index).map_or(&[][..], bytes_of));
            bytes.extend(
                (index..index + self.values).flat_map(|value| (value as f32).to_le_bytes()),
            );
            bytes.extend(bytes_of(&place));
            bytes.extend(bytes_of(&self.scale));
        }
        bytes
    }

    /// Its triangles by the rules that the software renderer follows.
    pub fn on_cpu(&self, camera: &Camera) -> Vec<Triangle> {
        let (mut triangles, mut start) = (Vec::new(), 0);
        for &length in &self.lengths {
            let mut points = self.points[start..start + length as usize].to_vec();
            let drawn = self.joining.join(&mut points, self.scale);
            self.add_strip(
                &mut points[drawn.clone()],
                start + drawn.start,
                camera,
                &mut triangles,
            );
            start += length as usize;
        }
        triangles
    }

    fn add_strip(
        &self,
        points: &mut [StripPoint],
        first: usize,
        camera: &Camera,
        triangles: &mut Vec<Triangle>,
    ) {
        let (mut shapes, mut true_widths) = (Vec::new(), Vec::new());
        for (index, point) in (first..).zip(&mut *points) {
            let mut shape = *self.shapes.get(index).unwrap_or(&SpriteShape::PLAIN);
            let width = (point.width * shape.stretch[0]).abs();
            let depth = camera.depth(point.position).max(camera.near);
            let pixel = 2.0 * camera.half_height(depth) / HEIGHT as f32;
            let stays_sharp = self.style.filter == Filter::Nearest && width > 0.999 * pixel;
            let is_thin = width < 2.0 * pixel && !stays_sharp;
            (point.width, shape.stretch[0]) = (if is_thin { 2.0 * pixel } else { width }, 1.0);
            shapes.push(shape);
            true_widths.push(width);
        }
        let lengths = [points.len() as u32];
        Strips::new(points, &shapes, &lengths).triangles(&self.style, camera, |triangle| {
            triangles.push(triangle.map(|vertex| Vertex {
                point: first + vertex.point,
                data: StripVertex {
                    position: vertex.position,
                    opacity: vertex.opacity,
                    uv: vertex.uv,
                    width: vertex.width,
                    true_width: true_widths[vertex.point],
                    color: points[vertex.point].color,
                    frame: points[vertex.point].frame,
                },
            }));
        });
    }
}
