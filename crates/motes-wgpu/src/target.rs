use motes_core::BlendSpace;
use motes_render::Settings;
use motes_render::shared::require;
use wgpu::TextureFormat;

use crate::error::Result;

/// The host's render pass, and the scene that is in it. Start from [`Target::new`], and set the
/// fields that differ.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Target {
    /// The format of the pass's one colour attachment. It must allow blending.
    pub format: TextureFormat,
    /// The width and height of the viewport, in pixels.
    pub size: [u32; 2],
    /// What the attachment's values are, and so the space that particles blend in. By default sRGB
    /// for `Rgba8Unorm`, `Bgra8Unorm` and `Rgb10a2Unorm`, and linear light for any other format.
    pub blend_space: BlendSpace,
    /// The samples in a pixel; by default 1. Sprites have smooth edges at any count.
    pub sample_count: u32,
    /// The format of the pass's depth attachment; by default none.
    pub depth_format: Option<TextureFormat>,
    /// Whether that attachment is read-only, as it must be while it is also the
    /// [`scene_depth`](Self::scene_depth). By default it is not, and opaque meshes write to it.
    pub depth_is_read_only: bool,
    /// Whether depth runs from 1 at the near plane to 0 at the far one; by default it does not.
    pub reversed_z: bool,
    /// The columns of the host's matrix from the world to clip space, in which z runs from 0 to 1.
    /// By default it is made from the camera. The camera must describe the same view.
    pub view_projection: Option<[[f32; 4]; 4]>,
    /// The scene's depth buffer, which [`soft`](motes_core::Style::soft) particles fade into. It
    /// may be multisampled, or a copy in the red channel of a colour format.
    pub scene_depth: Option<wgpu::Texture>,
    /// A copy of the scene's colours, for materials that show what is behind them.
    pub scene_color: Option<wgpu::Texture>,
    /// The way towards the light on lit meshes and materials, in the world, of any length. By
    /// default it is over the viewer's left shoulder.
    pub light_direction: Option<[f32; 3]>,
    /// The linear red, green and blue that this light gives a face turned to it; by default 0.8.
    pub light: [f32; 3],
    /// The linear red, green and blue that every lit face gets besides; by default 0.2.
    pub ambient: [f32; 3],
}

impl Target {
    /// A pass with one sample and no depth, whose viewport has this `size` in pixels.
    pub fn new(format: TextureFormat, size: [u32; 2]) -> Self {
        use TextureFormat::{Bgra8Unorm, Rgb10a2Unorm, Rgba8Unorm};
        let Settings { light, ambient, .. } = Settings::default();
        Self {
            format,
            size,
            blend_space: match format {
                Rgba8Unorm | Bgra8Unorm | Rgb10a2Unorm => BlendSpace::Srgb,
                _ => BlendSpace::Linear,
            },
            sample_count: 1,
            depth_format: None,
            depth_is_read_only: false,
            reversed_z: false,
            view_projection: None,
            scene_depth: None,
            scene_color: None,
            light_direction: None,
            light,
            ambient,
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        require(!self.size.contains(&0), "the target's size", "above 0")?;
        let mut lights = Settings::default();
        (lights.light, lights.ambient) = (self.light, self.ambient);
        lights.light_direction = self.light_direction.unwrap_or(lights.light_direction);
        Ok(lights.check()?)
    }

    pub(crate) fn is_srgb(&self) -> bool {
        self.blend_space == BlendSpace::Srgb
    }

    pub(crate) fn attachments(&self) -> Attachments {
        Attachments {
            color: self.format,
            depth: self.depth_format,
            samples: self.sample_count,
        }
    }
}

/// What a pipeline must agree with its pass on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Attachments {
    pub color: TextureFormat,
    pub depth: Option<TextureFormat>,
    pub samples: u32,
}

impl Attachments {
    pub fn depth_state(
        &self,
        compare: wgpu::CompareFunction,
        writes: bool,
    ) -> Option<wgpu::DepthStencilState> {
        self.depth.map(|format| wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(writes),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias: Default::default(),
        })
    }

    pub fn multisample_state(&self) -> wgpu::MultisampleState {
        wgpu::MultisampleState {
            count: self.samples,
            ..Default::default()
        }
    }
}
