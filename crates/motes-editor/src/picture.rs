//! Draws the effect.

use motes::Effect;
use motes_render::Settings;
use motes_wgpu::{Offscreen, Renderer, wgpu};

use crate::{Result, Shot, Viewer};

/// Draws a [`Viewer`]'s effect into a texture, as its `view` item asks.
pub(crate) struct Picture {
    offscreen: Offscreen,
    /// The effect whose textures the renderer has.
    textured: Option<Effect>,
}

impl Picture {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        let offscreen = Renderer::new(device, queue).and_then(Offscreen::new);
        Ok(Self {
            offscreen: offscreen.map_err(|error| format!("this GPU cannot draw: {error}"))?,
            textured: None,
        })
    }

    /// The texture holds sRGB bytes.
    pub fn paint(&mut self, viewer: &mut Viewer, shot: Shot) -> Result<wgpu::Texture> {
        let (scene, camera) = (viewer.player.scene().clone(), viewer.rig.camera());
        if self.textured.as_ref() != Some(scene.effect()) {
            for (name, image) in scene.textures() {
                self.offscreen.renderer_mut().add_texture(name, image);
            }
            self.textured = Some(scene.effect().clone());
        }
        let batches = viewer.player.world_mut().draw(&camera);
        match (self.offscreen).render(batches, &camera, &settings(scene.effect(), shot)) {
            Ok(frame) => Ok(frame.texture().clone()),
            Err(error) => Err(format!("cannot draw the effect: {error}")),
        }
    }
}

fn settings(effect: &Effect, shot: Shot) -> Settings {
    let size = shot.size.map(|side| side.min(Settings::MAX_SIDE));
    let mut settings = motes_host::preview_settings(effect, size);
    if !shot.blooms {
        settings.bloom = 0.0;
    }
    settings
}
