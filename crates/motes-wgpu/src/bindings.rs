//! What `bindings.wgsl` declares.

use bytemuck::bytes_of;
use wgpu::{BindingResource, TextureUsages};

use crate::Target;
use crate::context::{Context, TextureKind, texture_binding, uniform_binding};
use crate::error::Result;
use crate::sheet::Sheet;
use crate::style::StyleUniform;
use crate::view::ViewUniform;

/// The layouts and samplers that all of a renderer's lists share.
pub(crate) struct Layouts {
    /// Of the first group, with a scene depth of one sample and of several.
    pub views: [wgpu::BindGroupLayout; 2],
    pub sheet: wgpu::BindGroupLayout,
    /// One that clamps, and one that repeats.
    samplers: [wgpu::Sampler; 2],
    /// Stands in for a texture of the scene.
    blank: wgpu::TextureView,
}

impl Layouts {
    pub fn new(context: &Context) -> Result<Self> {
        let view = |multisampled| {
            let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
            context.group_layout(&[
                uniform_binding(false),
                uniform_binding(true),
                sampler,
                sampler,
                texture_binding(true, false),
                texture_binding(false, multisampled),
            ])
        };
        let sampler = |address_mode| wgpu::SamplerDescriptor {
            address_mode_u: address_mode,
            address_mode_v: address_mode,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        };
        let samplers = [wgpu::AddressMode::ClampToEdge, wgpu::AddressMode::Repeat].map(sampler);
        let blank = TextureKind::new(
            [1; 2],
            wgpu::TextureFormat::Rgba8Unorm,
            TextureUsages::empty(),
        );
        Ok(Self {
            views: [view(false)?, view(true)?],
            sheet: context.group_layout(&[Sheet::BINDING])?,
            samplers: context
                .guarded(|device| samplers.map(|kind| device.create_sampler(&kind)))?,
            blank: context.view(&context.texture(&blank)?)?,
        })
    }

    fn view_group(
        &self,
        context: &Context,
        buffer: &wgpu::Buffer,
        scene: &[Option<wgpu::Texture>; 2],
    ) -> Result<wgpu::BindGroup> {
        let [colors, depths] = scene.each_ref().map(|texture| match texture {
            Some(texture) => context.view(texture),
            None => Ok(self.blank.clone()),
        });
        let uniform = |size: usize| {
            BindingResource::Buffer(wgpu::BufferBinding {
                buffer,
                offset: 0,
                size: wgpu::BufferSize::new(size as u64),
            })
        };
        context.group(
            &self.views[usize::from(is_multisampled(&scene[1]))],
            [
                uniform(size_of::<[ViewUniform; 2]>()),
                uniform(size_of::<[StyleUniform; 2]>()),
                BindingResource::Sampler(&self.samplers[0]),
                BindingResource::Sampler(&self.samplers[1]),
                BindingResource::TextureView(&colors?),
                BindingResource::TextureView(&depths?),
            ],
        )
    }
}

pub(crate) fn is_multisampled(texture: &Option<wgpu::Texture>) -> bool {
    (texture.as_ref()).is_some_and(|texture| texture.sample_count() > 1)
}

/// How many sets of scene textures a list keeps groups for, since a host may take turns with them.
const SCENES_KEPT: usize = 3;

/// One list's uniforms: the view's, and then each batch's.
#[derive(Default)]
pub(crate) struct Uniforms {
    bytes: Vec<u8>,
    buffer: Option<wgpu::Buffer>,
    /// A group with no textures of the scene, so that a pass may write to those.
    without_scene: Option<wgpu::BindGroup>,
    /// The latest last.
    with_scenes: Vec<([Option<wgpu::Texture>; 2], wgpu::BindGroup)>,
}

impl Uniforms {
    pub fn start(&mut self, view: &ViewUniform) {
        self.bytes.clear();
        self.bytes.extend_from_slice(bytes_of(&[*view; 2]));
    }

    /// Gives its dynamic offset.
    pub fn add(&mut self, context: &Context, style: &StyleUniform) -> u32 {
        let alignment = context.limits.min_uniform_buffer_offset_alignment as usize;
        let offset = self.bytes.len().next_multiple_of(alignment);
        self.bytes.resize(offset, 0);
        self.bytes.extend_from_slice(bytes_of(&[*style; 2]));
        offset as u32
    }

    pub fn upload(&mut self, context: &Context, layouts: &Layouts, target: &Target) -> Result<()> {
        let needed = self.bytes.len() as u64;
        let buffer = match &self.buffer {
            Some(buffer) if buffer.size() >= needed => buffer,
            _ => {
                let buffer =
                    context.buffer(needed.next_power_of_two(), wgpu::BufferUsages::UNIFORM)?;
                self.without_scene = Some(layouts.view_group(context, &buffer, &[None, None])?);
                self.with_scenes.clear();
                self.buffer.insert(buffer)
            }
        };
        let scene = [target.scene_color.clone(), target.scene_depth.clone()];
        match self.with_scenes.iter().position(|(kept, _)| *kept == scene) {
            Some(index) => self.with_scenes[index..].rotate_left(1),
            None => {
                let group = layouts.view_group(context, buffer, &scene)?;
                // Those from before a resize will not come again.
                let sizes = |scene: &[Option<wgpu::Texture>; 2]| {
                    scene
                        .each_ref()
                        .map(|texture| texture.as_ref().map(wgpu::Texture::size))
                };
                self.with_scenes
                    .retain(|(kept, _)| sizes(kept) == sizes(&scene));
                if self.with_scenes.len() == SCENES_KEPT {
                    self.with_scenes.remove(0);
                }
                self.with_scenes.push((scene, group));
            }
        }
        context.write(buffer, &self.bytes)
    }

    /// The first group of a draw, once they are uploaded.
    pub fn group(&self, reads_scene: bool) -> Option<&wgpu::BindGroup> {
        match reads_scene {
            true => self.with_scenes.last().map(|(_, group)| group),
            false => self.without_scene.as_ref(),
        }
    }
}
