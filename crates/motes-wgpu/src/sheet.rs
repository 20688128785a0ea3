//! The frames that a style cuts from a texture, on the device.
//!
//! Each frame has a cell, at the same place in four layers. The first has the frame itself. The
//! second has it at a half of its width, a quarter and so on, side by side; the third does the same
//! for its height; and the fourth for both. So a thin streak keeps its shape along its length, and
//! frames never bleed into each other.

use half::f16;
use motes_core::{Image, Style, Wrap};
use motes_render::shared::{self, Layout, Planes};

use crate::context::{Context, TextureKind};
use crate::error::Result;

pub(crate) struct Sheet {
    pub group: wgpu::BindGroup,
    pub image_size: [u32; 2],
    /// The width and height of a frame, and of its cell.
    pub texels: [u32; 2],
    pub cell: [u32; 2],
    /// Whether it has alpha alone. If not, its colours are premultiplied.
    pub is_white: bool,
}

/// Where the levels lie along one axis of a cell. `sheet_taps` in `sheet.wgsl` finds them.
#[derive(Clone, Copy)]
struct Axis {
    texels: usize,
    /// The texels on each side of a level, which repeat its other side.
    border: usize,
}

impl Axis {
    fn cell(self) -> usize {
        self.texels + 2 * self.border * self.texels.ilog2().max(1) as usize
    }

    /// Each texel of a cell that a level fills, and the level's texel that goes there.
    fn places(self, level: u32) -> impl Iterator<Item = (usize, usize)> {
        let Self { texels, border } = self;
        let count = texels >> level;
        let start = match level.checked_sub(1) {
            Some(before) => texels - (texels >> before) + 2 * border * before as usize,
            None => 0,
        };
        (0..count + 2 * border).map(move |at| (start + at, (at + count - border) % count))
    }
}

/// The four layers, as half floats.
struct Layers {
    axes: [Axis; 2],
    columns: usize,
    channels: usize,
    texels: [Vec<u16>; 4],
}

impl Layers {
    fn add(&mut self, levels: [u32; 2], planes: &Planes) {
        let [across, down] = self.axes;
        let layer = &mut self.texels[usize::from(levels[0] > 0) + 2 * usize::from(levels[1] > 0)];
        let [width, height] = planes.size;
        let [cell_width, cell_height] = self.axes.map(Axis::cell);
        for (index, plane) in planes.values.chunks_exact(width * height).enumerate() {
            // A frame's planes start with alpha.
            let (frame, channel) = (index / self.channels, (index + 3) % self.channels);
            let left = frame % self.columns * cell_width;
            let top = frame / self.columns * cell_height;
            for (y, row) in down.places(levels[1]) {
                let start = (top + y) * self.columns * cell_width + left;
                for (x, column) in across.places(levels[0]) {
                    let value = f16::from_f32(plane[row * width + column]);
                    layer[(start + x) * self.channels + channel] = value.to_bits();
                }
            }
        }
    }

    /// Adds `planes`, and each narrower level of them.
    fn add_row(&mut self, levels: [u32; 2], planes: &Planes) {
        self.add(levels, planes);
        if let [width @ (2..), height] = planes.size {
            self.add_row(
                [levels[0] + 1, levels[1]],
                &planes.shrunk([width / 2, height]),
            );
        }
    }

    /// Adds `planes`, and each smaller level of them.
    fn add_all(&mut self, level: u32, planes: &Planes) {
        self.add_row([0, level], planes);
        if let [width, height @ (2..)] = planes.size {
            self.add_all(level + 1, &planes.shrunk([width, height / 2]));
        }
    }
}

impl Sheet {
    pub const BINDING: wgpu::BindingType = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2Array,
        multisampled: false,
    };

    /// Gives its size in bytes too. `layout` is that of `style` and `image`.
    pub fn new(
        context: &Context,
        group_layout: &wgpu::BindGroupLayout,
        (style, image, layout): (&Style, &Image, Layout),
    ) -> Result<(Self, usize)> {
        let frames = shared::Sheet::new(image, layout);
        let border = usize::from(style.wrap == Wrap::Repeat);
        let axes = frames.texels.map(|texels| Axis { texels, border });
        let cell = axes.map(|axis| axis.cell() as u32);
        let size = [0, 1].map(|axis| cell[axis] * style.frames[axis]);
        let (format, channels) = match frames.white {
            true => (wgpu::TextureFormat::R16Float, 1),
            false => (wgpu::TextureFormat::Rgba16Float, 4),
        };
        let mut kind = TextureKind::new(size, format, wgpu::TextureUsages::COPY_DST);
        kind.extent.depth_or_array_layers = 4;
        let texture = context.texture(&kind)?;

        let length = size[0] as usize * size[1] as usize * channels;
        let mut layers = Layers {
            axes,
            columns: style.frames[0] as usize,
            channels,
            texels: [(); 4].map(|()| vec![0; length]),
        };
        layers.add_all(0, &frames.original);
        for (layer, texels) in (0..).zip(&layers.texels) {
            context.fill(&texture, 0, layer, bytemuck::cast_slice(texels))?;
        }
        let view = context.guarded(|_| texture.create_view(&Default::default()))?;
        let sheet = Self {
            group: context.group(group_layout, [wgpu::BindingResource::TextureView(&view)])?,
            image_size: image.size(),
            texels: frames.texels.map(|side| side as u32),
            cell,
            is_white: frames.white,
        };
        Ok((sheet, 4 * length * size_of::<f16>()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halved_levels_fit_their_cell_and_do_not_overlap() {
        for (texels, border) in (1..300).flat_map(|texels| [(texels, 0), (texels, 1)]) {
            let axis = Axis { texels, border };
            assert!(axis.places(0).all(|(at, _)| at < axis.cell()));
            let halved = (1..=texels.ilog2()).flat_map(|level| axis.places(level));
            let places = Vec::from_iter(halved.map(|(at, _)| at).chain([axis.cell()]));
            assert!(places.is_sorted_by(|a, b| a < b), "{texels} {border}");
        }
    }
}
