//! Materials: WGSL that decides the colour of each pixel of a particle.

mod interface;
mod textures;
mod values;

use std::collections::HashMap;
use std::sync::Arc;

use motes_render::shared::Images;
use wgpu::ColorWrites;

use crate::RenderError;
use crate::cache::Cache;
use crate::context::{Context, texture_binding};
use crate::error::Result;
use crate::pipelines::Pipelines;
use interface::Interface;
use values::Value;
pub(crate) use values::ValueSlots;

const BUILT_IN: [(&str, &str); 3] = [
    ("lit_smoke", include_str!("lit_smoke.wgsl")),
    (
        "dissolve",
        concat!(include_str!("dissolve.wgsl"), include_str!("noise.wgsl")),
    ),
    (
        "heat_haze",
        concat!(include_str!("heat_haze.wgsl"), include_str!("noise.wgsl")),
    ),
];

/// The host's materials, and the built-in ones that have been asked for.
#[derive(Default)]
pub(crate) struct Materials(HashMap<Arc<str>, Material>);

impl Materials {
    pub fn add(&mut self, context: &Context, name: &str, wgsl: &str) -> Result<()> {
        let material = Material::new(context, name.into(), wgsl)?;
        self.0.insert(material.name.clone(), material);
        Ok(())
    }

    pub fn find(&mut self, context: &Context, name: &str) -> Result<Option<&mut Material>> {
        if !self.0.contains_key(name)
            && let Some((_, wgsl)) = BUILT_IN.iter().find(|(built_in, _)| *built_in == name)
        {
            self.add(context, name, wgsl)?;
        }
        Ok(self.0.get_mut(name))
    }

    pub fn trim(&mut self) {
        (self.0.values_mut()).for_each(|material| material.texture_groups.trim());
    }
}

pub(crate) struct Material {
    name: Arc<str>,
    values: Vec<Value>,
    texture_count: usize,
    /// By the ids of their images.
    texture_groups: Cache<Vec<u64>, wgpu::BindGroup>,
    pub reads_scene_color: bool,
    pub pipelines: Pipelines,
}

impl Material {
    fn new(context: &Context, name: Arc<str>, wgsl: &str) -> Result<Self> {
        let interface = Interface::of(wgsl).map_err(|message| fault(&name, message))?;
        let bindings = vec![texture_binding(true, false); interface.texture_count];
        let textures = (!bindings.is_empty()).then(|| context.group_layout(&bindings));
        // What only moves the scene's colours about covers no more of the background.
        let color_writes = match interface.reads_scene_color {
            true => ColorWrites::COLOR,
            false => ColorWrites::ALL,
        };
        let mut pipelines = Pipelines::new(interface.wgsl, textures.transpose()?, color_writes);
        // The device may lack something that it uses.
        let compiled = pipelines.module(context, false);
        compiled.map_err(|error| fault(&name, error.to_string()))?;
        Ok(Self {
            name,
            values: interface.values,
            texture_count: interface.texture_count,
            texture_groups: Cache::default(),
            reads_scene_color: interface.reads_scene_color,
            pipelines,
        })
    }

    pub fn value_slots(&self, given: &motes_core::Material) -> Result<ValueSlots> {
        ValueSlots::find(&self.values, given).map_err(|message| fault(&self.name, message))
    }

    /// The group of its textures, if it has any.
    pub fn textures(
        &mut self,
        context: &Context,
        images: &mut Images,
        given: &motes_core::Material,
    ) -> Result<Option<Arc<wgpu::BindGroup>>> {
        let Some(layout) = &self.pipelines.textures else {
            return Ok(None);
        };
        let (count, listed) = (self.texture_count, given.textures.len());
        let textures = given.textures.get(..count).ok_or_else(|| {
            let message = format!("it reads {count} `textures`, and the effect lists {listed}");
            fault(&self.name, message)
        })?;
        let found = (textures.iter()).map(|texture| Ok(images.find(texture)?.clone()));
        let found: Vec<_> = found.collect::<Result<_>>()?;
        let ids = found.iter().map(motes_core::Image::id).collect();
        let make = || textures::group(context, layout, &found);
        self.texture_groups.get(ids, make).map(Some)
    }
}

fn fault(name: &Arc<str>, message: String) -> RenderError {
    RenderError::Material {
        name: name.clone(),
        message,
    }
}

#[cfg(test)]
mod tests {
    use naga::back::glsl;
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    use super::*;
    use crate::pipelines::{PLAIN, library};

    #[test]
    fn every_shader_can_be_written_for_webgl2() {
        let materials = BUILT_IN.map(|(_, wgsl)| Interface::of(wgsl).unwrap().wgsl);
        let particles = materials.into_iter().chain([PLAIN.into()]);
        let particles = particles.map(|wgsl| wgsl + &library(false));
        let mut written = 0;
        for wgsl in particles.chain([crate::post::WGSL.into()]) {
            let module = naga::front::wgsl::parse_str(&wgsl).unwrap();
            let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
            let info = validator.validate(&module).unwrap();
            let options = glsl::Options {
                version: glsl::Version::Embedded {
                    version: 300,
                    is_webgl: true,
                },
                ..Default::default()
            };
            for entry in &module.entry_points {
                let stage = glsl::PipelineOptions {
                    shader_stage: entry.stage,
                    entry_point: entry.name.clone(),
                    multiview: None,
                };
                let (text, checks) = (&mut String::new(), Default::default());
                let writer =
                    glsl::Writer::new(&mut *text, &module, &info, &options, &stage, checks);
                writer.unwrap().write().unwrap();
                written += usize::from(text.starts_with("#version 300 es"));
            }
        }
        assert_eq!(written, 5 * 6);
    }
}
