//! What any host has: textures to draw into, passes, and a way to see the result.

use image::RgbaImage;
use wgpu::{LoadOp, Operations, StoreOp, TextureFormat, TextureUsages};

/// A texture that can be drawn into and read.
pub fn texture(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    format: TextureFormat,
    sample_count: u32,
) -> wgpu::Texture {
    let mut usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
    usage.set(
        TextureUsages::COPY_SRC,
        format.has_color_aspect() && sample_count == 1,
    );
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    })
}

/// What a pass draws into.
pub struct Attachments {
    /// With one sample in a pixel.
    pub color: wgpu::Texture,
    multisampled: Option<wgpu::Texture>,
    pub depth: Option<wgpu::Texture>,
}

impl Attachments {
    pub fn new(
        device: &wgpu::Device,
        size: [u32; 2],
        format: TextureFormat,
        depth_format: Option<TextureFormat>,
        samples: u32,
    ) -> Self {
        Self {
            color: texture(device, size, format, 1),
            multisampled: (samples > 1).then(|| texture(device, size, format, samples)),
            depth: depth_format.map(|format| texture(device, size, format, samples)),
        }
    }

    /// A pass that clears to a colour and a depth. Without those it goes on from the last, and the
    /// depth is read-only.
    pub fn pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        clear: Option<([f32; 4], f32)>,
    ) -> wgpu::RenderPass<'a> {
        let view = |texture: &wgpu::Texture| texture.create_view(&Default::default());
        let (color, multisampled) = (view(&self.color), self.multisampled.as_ref().map(view));
        let depth = self.depth.as_ref().map(view);
        let load = clear.map_or(LoadOp::Load, |(rgba, _)| {
            let [r, g, b, a] = rgba.map(f64::from);
            LoadOp::Clear(wgpu::Color { r, g, b, a })
        });
        let store = StoreOp::Store;
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: multisampled.as_ref().unwrap_or(&color),
                depth_slice: None,
                resolve_target: multisampled.as_ref().and(Some(&color)),
                ops: Operations { load, store },
            })],
            depth_stencil_attachment: depth.as_ref().map(|view| {
                wgpu::RenderPassDepthStencilAttachment {
                    view,
                    depth_ops: clear.map(|(_, depth)| Operations {
                        load: LoadOp::Clear(depth),
                        store,
                    }),
                    stencil_ops: None,
                }
            }),
            ..Default::default()
        })
    }

    /// Waits for the device, and gives the bytes of a colour format that has four to a pixel.
    pub fn read(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> RgbaImage {
        let (width, height) = (self.color.width(), self.color.height());
        let row = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (row * height).into(),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(row),
            ..Default::default()
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        let into = wgpu::TexelCopyBufferInfo { buffer, layout };
        encoder.copy_texture_to_buffer(self.color.as_image_copy(), into, self.color.size());
        queue.submit([encoder.finish()]);

        let (sender, receiver) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |_| _ = sender.send(()));
        _ = device.poll(wgpu::PollType::wait_indefinitely());
        _ = receiver.recv();
        let bytes = buffer.get_mapped_range(..).expect("the device is lost");
        RgbaImage::from_fn(width, height, |x, y| {
            image::Rgba([0, 1, 2, 3].map(|channel| bytes[(y * row + 4 * x + channel) as usize]))
        })
    }
}
