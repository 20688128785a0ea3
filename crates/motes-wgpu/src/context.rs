//! The host's device, and making things on it without a panic.

use motes_gpu::safety::{caught, guard};
use wgpu::ErrorFilter;

use crate::error::{Result, within_limit};

pub(crate) const LABEL: Option<&str> = Some("motes");

#[derive(Clone)]
pub(crate) struct Context {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
}

impl Context {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            limits: device.limits(),
        }
    }

    /// Gives what wgpu refuses during `work` as an error.
    pub fn guarded<T>(&self, work: impl FnOnce(&wgpu::Device) -> T) -> Result<T> {
        Ok(guard(&self.device, || work(&self.device))?)
    }

    /// Whether `other` is this device. Those of different instances can compare as equal, but only a
    /// device's own scopes catch its errors.
    pub fn is(&self, other: &wgpu::Device) -> bool {
        let invalid = wgpu::SamplerDescriptor {
            anisotropy_clamp: 0,
            ..Default::default()
        };
        let outer = other.push_error_scope(ErrorFilter::Validation);
        _ = self.guarded(|_| other.create_sampler(&invalid));
        caught(outer).is_none() && *other == self.device
    }

    /// Submits what `record` records, unless that fails.
    pub fn submit(
        &self,
        record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<()>,
    ) -> Result<()> {
        self.guarded(|device| {
            let mut encoder = device.create_command_encoder(&Default::default());
            record(&mut encoder)?;
            self.queue.submit([encoder.finish()]);
            Ok(())
        })?
    }

    /// A buffer of `size` bytes that can be written to.
    pub fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer> {
        within_limit("a buffer, in bytes,", size, self.limits.max_buffer_size)?;
        self.guarded(|device| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: LABEL,
                size,
                usage: usage | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        })
    }

    pub fn write(&self, buffer: &wgpu::Buffer, bytes: &[u8]) -> Result<()> {
        self.guarded(|_| self.queue.write_buffer(buffer, 0, bytes))
    }

    pub fn texture(&self, wanted: &TextureKind) -> Result<wgpu::Texture> {
        let side = wanted.extent.width.max(wanted.extent.height);
        let limit = self.limits.max_texture_dimension_2d;
        within_limit("the side of a texture, in texels,", side.into(), limit)?;
        self.guarded(|device| {
            device.create_texture(&wgpu::TextureDescriptor {
                label: LABEL,
                size: wanted.extent,
                mip_level_count: wanted.levels,
                sample_count: wanted.samples,
                dimension: wgpu::TextureDimension::D2,
                format: wanted.format,
                usage: wanted.usage,
                view_formats: &[],
            })
        })
    }

    /// Fills one mip level of one layer with rows that lie end to end.
    pub fn fill(
        &self,
        texture: &wgpu::Texture,
        level: u32,
        layer: u32,
        texels: &[u8],
    ) -> Result<()> {
        let size = wgpu::Extent3d {
            depth_or_array_layers: 1,
            ..texture.size().mip_level_size(level, texture.dimension())
        };
        let mut place = texture.as_image_copy();
        (place.mip_level, place.origin.z) = (level, layer);
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some((texels.len() / size.height as usize) as u32),
            ..Default::default()
        };
        self.guarded(|_| self.queue.write_texture(place, texels, layout, size))
    }

    /// A view of the first layer, and of the depth alone if there is one.
    pub fn view(&self, texture: &wgpu::Texture) -> Result<wgpu::TextureView> {
        let aspect = match texture.format().is_combined_depth_stencil_format() {
            true => wgpu::TextureAspect::DepthOnly,
            false => wgpu::TextureAspect::All,
        };
        self.guarded(|_| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                aspect,
                ..Default::default()
            })
        })
    }

    /// A layout whose bindings count from 0, for both stages.
    pub fn group_layout(&self, types: &[wgpu::BindingType]) -> Result<wgpu::BindGroupLayout> {
        let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
            ty,
            count: None,
        };
        self.guarded(|device| {
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: LABEL,
                entries: &Vec::from_iter((0..).zip(types).map(entry)),
            })
        })
    }

    /// A group whose bindings count from 0.
    pub fn group<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> Result<wgpu::BindGroup> {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries = Vec::from_iter((0..).zip(resources).map(entry));
        self.guarded(|device| {
            device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: LABEL,
                layout,
                entries: &entries,
            })
        })
    }

    pub fn shader(&self, wgsl: String) -> Result<wgpu::ShaderModule> {
        self.guarded(|device| {
            device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: LABEL,
                source: wgpu::ShaderSource::Wgsl(wgsl.into()),
            })
        })
    }

    /// The `wanted` pipeline, laid out with these `groups`.
    pub fn pipeline(
        &self,
        groups: &[&wgpu::BindGroupLayout],
        wanted: wgpu::RenderPipelineDescriptor,
    ) -> Result<wgpu::RenderPipeline> {
        self.guarded(|device| {
            let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: LABEL,
                bind_group_layouts: &Vec::from_iter(groups.iter().copied().map(Some)),
                immediate_size: 0,
            });
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                layout: Some(&layout),
                ..wanted
            })
        })
    }
}

/// What to make a texture as.
pub(crate) struct TextureKind {
    pub extent: wgpu::Extent3d,
    pub format: wgpu::TextureFormat,
    pub usage: wgpu::TextureUsages,
    pub levels: u32,
    pub samples: u32,
}

impl TextureKind {
    /// One picture that shaders read, and that has a further `usage`.
    pub fn new(size: [u32; 2], format: wgpu::TextureFormat, usage: wgpu::TextureUsages) -> Self {
        Self {
            extent: wgpu::Extent3d {
                width: size[0],
                height: size[1],
                depth_or_array_layers: 1,
            },
            format,
            usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
            levels: 1,
            samples: 1,
        }
    }
}

pub(crate) const fn uniform_binding(has_dynamic_offset: bool) -> wgpu::BindingType {
    wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset,
        min_binding_size: None,
    }
}

pub(crate) const fn texture_binding(filterable: bool, multisampled: bool) -> wgpu::BindingType {
    wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled,
    }
}
