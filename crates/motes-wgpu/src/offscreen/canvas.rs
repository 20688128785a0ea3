//! The textures of one frame, and the passes that draw a list into them.

use wgpu::{LoadOp, TextureFormat, TextureUsages};

use crate::DrawList;
use crate::context::{Context, LABEL, TextureKind};
use crate::draw_list::Draw;
use crate::error::Result;

/// With reversed z, floats are about as precise at any distance.
pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

/// A texture that is drawn into.
pub(super) struct Surface {
    pub texture: wgpu::Texture,
    pub view: wgpu::TextureView,
}

impl Surface {
    pub fn new(context: &Context, kind: &TextureKind) -> Result<Self> {
        let texture = context.texture(kind)?;
        let view = context.view(&texture)?;
        Ok(Self { texture, view })
    }
}

/// What a frame's textures depend on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Needs {
    pub size: [u32; 2],
    pub format: TextureFormat,
    pub samples: u32,
    /// Whether soft particles fade into opaque meshes.
    pub fades_into_solids: bool,
    pub has_materials: bool,
}

pub(super) struct Canvas {
    pub needs: Needs,
    /// The particles, with one sample in a pixel.
    pub resolved: Surface,
    multisampled: Option<Surface>,
    depth: Surface,
    /// The depth of the opaque meshes. Not every device can read a depth buffer while it is in use.
    pub solids: Option<Surface>,
    /// A copy of what has been drawn so far.
    pub behind: Option<wgpu::Texture>,
    pub finished: Surface,
}

impl Canvas {
    pub fn new(context: &Context, needs: Needs) -> Result<Self> {
        let drawn = TextureUsages::RENDER_ATTACHMENT;
        let picture = |format| {
            let kind = TextureKind::new(needs.size, format, drawn | TextureUsages::COPY_SRC);
            Surface::new(context, &kind)
        };
        let attachment = |format, usage| {
            let mut kind = TextureKind::new(needs.size, format, drawn);
            (kind.samples, kind.usage) = (needs.samples, usage);
            Surface::new(context, &kind)
        };
        let solids = || attachment(DEPTH_FORMAT, drawn | TextureUsages::TEXTURE_BINDING);
        let behind = TextureKind::new(needs.size, needs.format, TextureUsages::COPY_DST);
        Ok(Self {
            needs,
            resolved: picture(needs.format)?,
            multisampled: ((needs.samples > 1).then(|| attachment(needs.format, drawn)))
                .transpose()?,
            depth: attachment(DEPTH_FORMAT, drawn)?,
            solids: needs.fades_into_solids.then(solids).transpose()?,
            behind: (needs.has_materials.then(|| context.texture(&behind))).transpose()?,
            finished: picture(TextureFormat::Rgba8Unorm)?,
        })
    }

    /// Draws `list` into `resolved`, over the premultiplied colour of a background.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        list: &DrawList,
        background: [f32; 4],
    ) {
        let [r, g, b, _] = background.map(f64::from);
        let clear = Some(wgpu::Color { r, g, b, a: 0.0 });
        let mut draw_all = |draws: &mut dyn Iterator<Item = &Draw>, depth, clear, copies| {
            let mut pass = self.pass(encoder, depth, clear);
            draws.for_each(|draw| list.draw_one(&mut pass, draw));
            drop(pass);
            if let Some(behind) = self.behind.as_ref().filter(|_| copies) {
                let so_far = self.resolved.texture.as_image_copy();
                encoder.copy_texture_to_texture(so_far, behind.as_image_copy(), behind.size());
            }
        };
        if let Some(solids) = &self.solids {
            let is_solid = |draw: &&Draw| draw.writes_depth && !draw.reads_scene();
            draw_all(
                &mut list.draws.iter().filter(is_solid),
                solids,
                clear,
                false,
            );
        }
        // A run of batches that show what is behind them starts a pass, after a copy of that.
        let reads = |index: usize| list.draws[index].reads_scene_color;
        let count = list.draws.len();
        let starts = (0..count).filter(|&index| reads(index) && (index == 0 || !reads(index - 1)));
        let (mut start, mut clear) = (0, clear);
        for end in starts.chain([count]) {
            let draws = &mut list.draws[start..end].iter();
            draw_all(draws, &self.depth, clear.take(), end < count);
            start = end;
        }
    }

    /// A pass that starts afresh if it has a colour to `clear` to.
    fn pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        depth: &Surface,
        clear: Option<wgpu::Color>,
    ) -> wgpu::RenderPass<'a> {
        let store = wgpu::StoreOp::Store;
        let multisampled = self.multisampled.as_ref();
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: LABEL,
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &multisampled.unwrap_or(&self.resolved).view,
                depth_slice: None,
                resolve_target: multisampled.map(|_| &self.resolved.view),
                ops: wgpu::Operations {
                    load: clear.map_or(LoadOp::Load, LoadOp::Clear),
                    store,
                },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth.view,
                depth_ops: Some(wgpu::Operations {
                    load: clear.map_or(LoadOp::Load, |_| LoadOp::Clear(0.0)),
                    store,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
