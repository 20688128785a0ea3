//! Has a device make the triangles of batches, and reads them back.

use bytemuck::{cast_slice, pod_read_unaligned};
use motes_core::Camera;
use motes_gpu::{Gpu, GpuError, Part};
use wgpu::BufferUsages;
use wgpu::util::DeviceExt;

use crate::bands::{Band, Bands, Request};
use crate::batch::{Batch, HEIGHT, Triangle, Vertex};
use crate::strip_vertex::StripVertex;

/// Four of these make a plausible float, and a great count.
const RUBBISH: u8 = 0x41;

pub struct Rig {
    gpu: Gpu,
    bands: Bands,
    /// How many records past its count each part has room for. They hold rubbish.
    pub spare: u32,
    /// The most records in a part.
    pub part_points: usize,
}

impl Rig {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            bands: Bands::default(),
            spare: 5,
            part_points: 1 << 21,
        }
    }

    /// Puts all the batches in one buffer.
    fn upload(&self, batches: &[Batch]) -> Vec<Vec<Part>> {
        let (mut records, mut arguments, mut places) = (vec![RUBBISH; 12], Vec::new(), Vec::new());
        for (index, batch) in batches.iter().enumerate() {
            let (bytes, stride) = (batch.records(), batch.record_words() * 4);
            let parts = bytes.chunks(self.part_points * stride);
            for part in parts.chain(bytes.is_empty().then_some(&[][..])) {
                let count = (part.len() / stride) as u32;
                places.push((index, records.len(), count, arguments.len() * 4));
                records.extend(part);
                records.resize(records.len() + self.spare as usize * stride, RUBBISH);
                arguments.extend([0, count, 0, 0, 0]);
            }
        }
        let [records, arguments] = [&records, cast_slice(&arguments)].map(|contents| {
            (self.gpu.device()).create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents,
                usage: BufferUsages::STORAGE,
            })
        });
        let mut parts = vec![Vec::new(); batches.len()];
        for (batch, offset, count, arguments_offset) in places {
            parts[batch].push(Part {
                records: records.clone(),
                offset: offset as u64,
                bound: count + self.spare,
                arguments: arguments.clone(),
                arguments_offset: arguments_offset as u64,
            });
        }
        parts
    }

    pub fn stitch(
        &mut self,
        batches: &[Batch],
        camera: &Camera,
    ) -> Result<Vec<Vec<Band>>, GpuError> {
        let (device, queue) = (self.gpu.device(), self.gpu.queue());
        let parts = self.upload(batches);
        let requests = Vec::from_iter(batches.iter().zip(&parts).map(|(batch, parts)| Request {
            parts,
            style: &batch.style,
            joining: batch.joining,
            shape_words: batch.shape_words(),
            record_words: batch.record_words(),
        }));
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
            let [count, 1, first, 0, 0] = arguments[..] else {
                panic!("not a draw of one instance: {arguments:?}");
            };
            let indices = self.words(&band.indices, 4 * u64::from(first), count as usize);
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
