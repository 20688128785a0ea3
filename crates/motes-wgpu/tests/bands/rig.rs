//! Makes the triangles of a batch on a device, and by the CPU's rules.

use bytemuck::{bytes_of, cast_slice, pod_read_unaligned};
use motes_core::{Camera, Filter, SpriteShape, StripPoint, Strips, Style};
use motes_gpu::{Error, Gpu, Part};
use motes_ir::Joining;
use wgpu::BufferUsages;
use wgpu::util::DeviceExt;

use crate::bands::{Band, Bands, Request};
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

    fn shape_words(&self) -> usize {
        usize::from(!self.shapes.is_empty()) * size_of::<SpriteShape>() / 4
    }

    fn record_words(&self) -> usize {
        size_of::<StripPoint>() / 4 + self.shape_words() + self.values + 3
    }

    fn write_records(&self, bytes: &mut Vec<u8>) {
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

pub struct Rig {
    gpu: Gpu,
    bands: Bands,
    /// How many records past its count each part has room for. They hold rubbish.
    pub spare: u32,
}

impl Rig {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            bands: Bands::default(),
            spare: 5,
        }
    }

    /// Puts the batches in one buffer, each as one part, and makes their bands.
    pub fn stitch(&mut self, batches: &[Batch], camera: &Camera) -> Result<Vec<Vec<Band>>, Error> {
        let (device, queue) = (self.gpu.device(), self.gpu.queue());
        let (mut records, mut arguments, mut offsets) = (vec![0x41; 12], Vec::new(), Vec::new());
        for batch in batches {
            offsets.push(records.len() as u64);
            batch.write_records(&mut records);
            records.resize(
                records.len() + self.spare as usize * batch.record_words() * 4,
                0x41,
            );
            arguments.extend([0, batch.points.len() as u32, 0, 0, 0]);
        }
        let [records, arguments] = [&records, cast_slice(&arguments)].map(|contents| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents,
                usage: BufferUsages::STORAGE,
            })
        });
        let parts = Vec::from_iter(batches.iter().enumerate().map(|(index, batch)| Part {
            records: records.clone(),
            offset: offsets[index],
            bound: batch.points.len() as u32 + self.spare,
            arguments: arguments.clone(),
            arguments_offset: index as u64 * 20,
        }));
        let requests =
            Vec::from_iter(
                batches
                    .iter()
                    .zip(parts.chunks(1))
                    .map(|(batch, parts)| Request {
                        parts,
                        style: &batch.style,
                        joining: batch.joining,
                        shape_words: batch.shape_words(),
                        record_words: batch.record_words(),
                    }),
            );
        let mut encoder = device.create_command_encoder(&Default::default());
        let bands =
            (self.bands).stitch((device, queue), &mut encoder, camera, HEIGHT, &requests)?;
        queue.submit([encoder.finish()]);
        Ok(bands)
    }

    pub fn triangles(&mut self, batch: &Batch, camera: &Camera) -> Vec<Triangle> {
        let bands = self.stitch(std::slice::from_ref(batch), camera).unwrap();
        self.read(batch, &bands[0])
    }

    pub fn read(&self, batch: &Batch, bands: &[Band]) -> Vec<Triangle> {
        let stride = size_of::<StripVertex>() / 4 + batch.values;
        let mut triangles = Vec::new();
        for band in bands {
            let arguments = self.words(&band.arguments, band.arguments_offset, 5);
            assert_eq!(arguments[1..], [1, 0, 0, 0]);
            let indices = self.words(&band.indices, band.indices_offset, arguments[0] as usize);
            let count = indices.iter().max().map_or(0, |&last| last as usize + 1);
            let vertices = self.words(&band.vertices, band.vertices_offset, count * stride);
            let vertex = |index: u32| {
                let words = &vertices[index as usize * stride..][..stride];
                let (data, values) = words.split_at(stride - batch.values);
                let point = f32::from_bits(values[0]) as usize;
                assert!(
                    (point..)
                        .zip(values)
                        .all(|(due, value)| (due as f32).to_bits() == *value)
                );
                let data = pod_read_unaligned(cast_slice(data));
                Vertex { point, data }
            };
            triangles.extend(
                indices
                    .as_chunks()
                    .0
                    .iter()
                    .map(|corners| corners.map(vertex)),
            );
        }
        triangles
    }

    fn words(&self, buffer: &wgpu::Buffer, offset: u64, count: usize) -> Vec<u32> {
        if count == 0 {
            return Vec::new();
        }
        let device = self.gpu.device();
        let copy = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: count as u64 * 4,
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(buffer, offset, &copy, 0, copy.size());
        self.gpu.queue().submit([encoder.finish()]);
        let (sender, receiver) = std::sync::mpsc::channel();
        copy.map_async(wgpu::MapMode::Read, .., move |result| {
            sender.send(result).unwrap()
        });
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        receiver.recv().unwrap().unwrap();
        cast_slice(&copy.get_mapped_range(..).unwrap()).to_vec()
    }
}
