//! A material's further textures, which it reads with ordinary mip-maps.

use motes_core::Image;
use motes_render::shared::Planes;

use crate::context::{Context, TextureKind};
use crate::error::Result;

/// A group of `images`, and its size in bytes. Their values stay as they are, since they may not
/// be colours.
pub(super) fn group(
    context: &Context,
    layout: &wgpu::BindGroupLayout,
    images: &[Image],
) -> Result<(wgpu::BindGroup, usize)> {
    let views = images.iter().map(|image| upload(context, image));
    let views: Vec<_> = views.collect::<Result<_>>()?;
    let group = context.group(layout, views.iter().map(wgpu::BindingResource::TextureView))?;
    let bytes: usize = images.iter().map(|image| image.rgba().len()).sum();
    Ok((group, bytes + bytes / 3))
}

fn upload(context: &Context, image: &Image) -> Result<wgpu::TextureView> {
    let format = wgpu::TextureFormat::Rgba8Unorm;
    let mut kind = TextureKind::new(image.size(), format, wgpu::TextureUsages::COPY_DST);
    kind.levels = kind.extent.max_mips(wgpu::TextureDimension::D2);
    let texture = context.texture(&kind)?;
    context.fill(&texture, 0, 0, image.rgba())?;

    let channel = |channel: usize| image.rgba()[channel..].iter().step_by(4);
    let mut planes = Planes {
        size: image.size().map(|side| side as usize),
        values: (0..4).flat_map(channel).map(|&byte| byte.into()).collect(),
    };
    for level in 1..kind.levels {
        planes = planes.shrunk(planes.size.map(|side| (side / 2).max(1)));
        let area = planes.values.len() / 4;
        let bytes = (0..4 * area).map(|at| planes.values[at % 4 * area + at / 4].round() as u8);
        context.fill(&texture, level, 0, &Vec::from_iter(bytes))?;
    }
    context.view(&texture)
}
