//! A finished picture on the device, and reading it back.

use std::fmt;
use std::sync::mpsc;

use half::f16;
use wgpu::{TextureFormat, TextureUsages};

use super::canvas::Surface;
use crate::context::{Context, TextureKind};
use crate::error::Result;
use crate::post::{OVERWRITE, color_pass};
use crate::{PostProcess, Target};

/// The most bytes that are read back at a time.
const BAND_BYTES: u64 = 32 << 20;

/// What an [`Offscreen`](crate::Offscreen) drew.
pub struct Frame<'a> {
    pub(super) context: &'a Context,
    pub(super) post: &'a mut PostProcess,
    pub(super) texture: &'a wgpu::Texture,
}

impl Frame<'_> {
    /// The picture for display, as `Rgba8Unorm` with sRGB values and straight alpha. It can be
    /// bound and copied. The next frame may be drawn into the same texture, or into another.
    pub fn texture(&self) -> &wgpu::Texture {
        self.texture
    }

    /// As [`motes_render::Frame::to_rgba8`]. It waits for the device, which a browser cannot.
    ///
    /// # Errors
    /// If the device is out of memory or lost.
    pub fn to_rgba8(&self) -> Result<Vec<u8>> {
        read(self.context, self.texture, 4)
    }

    /// As [`motes_render::Frame::to_linear_rgba`], with the precision of half floats. It waits for
    /// the device too.
    ///
    /// # Errors
    /// If the device is out of memory or lost.
    pub fn to_linear_rgba(&mut self) -> Result<Vec<f32>> {
        let context = self.context;
        let size = [self.texture.width(), self.texture.height()];
        let target = Target::new(TextureFormat::Rgba16Float, size);
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let linear = Surface::new(context, &TextureKind::new(size, target.format, usage))?;
        context.submit(|encoder| {
            let mut pass = color_pass(encoder, &linear.view, OVERWRITE);
            self.post.draw_linear(&mut pass, target.attachments())
        })?;
        let bytes = read(context, &linear.texture, 8)?;
        let (halves, _) = bytes.as_chunks();
        Ok(Vec::from_iter(
            halves.iter().map(|&half| f16::from_le_bytes(half).to_f32()),
        ))
    }
}

impl fmt::Debug for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frame")
            .field("texture", self.texture)
            .finish_non_exhaustive()
    }
}

/// The rows of a texture, end to end.
fn read(context: &Context, texture: &wgpu::Texture, texel_bytes: u32) -> Result<Vec<u8>> {
    let (row_bytes, height) = (texture.width() * texel_bytes, texture.height());
    let padded = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let most_bytes = BAND_BYTES.min(context.limits.max_buffer_size) as u32;
    let band_rows = (most_bytes / padded).clamp(1, height);
    let buffer = context.buffer((band_rows * padded).into(), wgpu::BufferUsages::MAP_READ)?;

    let mut bytes = Vec::with_capacity(row_bytes as usize * height as usize);
    for top in (0..height).step_by(band_rows as usize) {
        let (mut band, mut size) = (texture.as_image_copy(), texture.size());
        (band.origin.y, size.height) = (top, band_rows.min(height - top));
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(padded),
            ..Default::default()
        };
        let into = wgpu::TexelCopyBufferInfo {
            buffer: &buffer,
            layout,
        };
        context.submit(|encoder| {
            encoder.copy_texture_to_buffer(band, into, size);
            Ok(())
        })?;
        let mapped = map(context, &buffer).ok_or(motes_gpu::GpuError::Lost)?;
        for row in mapped.chunks(padded as usize).take(size.height as usize) {
            bytes.extend_from_slice(&row[..row_bytes as usize]);
        }
        drop(mapped);
        context.guarded(|_| buffer.unmap())?;
    }
    Ok(bytes)
}

/// Waits for the device, and gives the bytes of `buffer` unless it is lost.
fn map(context: &Context, buffer: &wgpu::Buffer) -> Option<wgpu::BufferView> {
    let (sender, is_mapped) = mpsc::channel();
    let note = move |done: std::result::Result<(), _>| _ = sender.send(done.is_ok());
    (context.guarded(|_| buffer.map_async(wgpu::MapMode::Read, .., note))).ok()?;
    motes_gpu::safety::wait_until_mapped(&context.device, None, &is_mapped).ok()?;
    buffer.get_mapped_range(..).ok()
}
