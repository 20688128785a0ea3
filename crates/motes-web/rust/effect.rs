//! Compiling, and what an effect declares.

use std::io;

use js_sys::Uint8Array;
use motes::{Assets, Data, Effect, Image, Mesh, Param, World};
use motes_host::{PREVIEW_SECONDS, Word, preview_camera, preview_settings};
use wasm_bindgen::prelude::*;

use crate::data::RawData;
use crate::failure::{Result, diagnostics};
use crate::plain::{from_camera, from_value, list, object};

/// The steps a second of the trial run that frames an effect.
const TRIAL_RATE: f32 = 30.0;

#[wasm_bindgen]
extern "C" {
    /// The `Files` of `files.ts`.
    pub type Files;

    /// The bytes of a file, or the reason why there are none.
    #[wasm_bindgen(method)]
    fn bytes(this: &Files, name: &str) -> JsValue;

    #[wasm_bindgen(method)]
    fn data(this: &Files, name: &str, is_image: bool) -> Option<RawData>;
}

impl Assets for Files {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let answer = self.bytes(name);
        let bytes = answer.dyn_ref().map(Uint8Array::to_vec);
        bytes.ok_or_else(|| io::Error::other(answer.as_string().unwrap_or_default()))
    }

    fn image(&self, name: &str) -> Option<Image> {
        let Data::Texture(image) = self.data(name, true)?.0 else {
            return None;
        };
        Some(image)
    }

    fn mesh(&self, name: &str) -> Option<Mesh> {
        let Data::Mesh(mesh) = self.data(name, false)?.0 else {
            return None;
        };
        Some(mesh)
    }
}

#[wasm_bindgen]
pub struct RawEffect(pub(crate) Effect);

#[wasm_bindgen]
impl RawEffect {
    /// Compiles `source`, or else the file `name`.
    #[wasm_bindgen(constructor)]
    pub fn new(
        name: &str,
        source: Option<String>,
        files: &Files,
        keep: Vec<String>,
        interpolate: bool,
    ) -> Result<Self> {
        let builder = Effect::builder().name(name).assets(files).keep(keep);
        let builder = builder.interpolate(interpolate).decode_textures(true);
        Ok(Self(source.map_or_else(
            || builder.load(),
            |source| builder.parse(&source),
        )?))
    }

    pub fn outline(&self) -> JsValue {
        let (effect, settings) = (&self.0, preview_settings(&self.0, [1, 1]));
        let data = effect.data_params().iter();
        let emitters = effect.emitters().iter().map(|emitter| {
            let attributes = emitter.attributes().iter();
            object! {
                "name": emitter.name(),
                "attributes": list(attributes.map(|it| object! { "name": it.name(), "type": it.ty().to_string() })),
            }
        });
        let events = effect.events().iter();
        object! {
            "name": effect.name(),
            "source": effect.source(),
            "params": params(effect.params()),
            "dataParams": list(data.map(|it| object! { "name": it.name(), "doc": it.doc(), "type": it.ty().to_string() })),
            "emitters": list(emitters),
            "events": list(events.map(|it| object! { "name": it.name(), "doc": it.doc(), "fields": params(it.fields()) })),
            "warnings": diagnostics(effect.warnings()),
            "yDown": effect.y_down(),
            "look": object! {
                "blendSpace": settings.blend_space.word(),
                "background": list(settings.background),
                "bloom": settings.bloom,
            },
        }
    }

    pub fn camera(&self, width: u32, height: u32) -> Result<JsValue> {
        let mut world = World::new();
        let handle = world.spawn(&self.0, [0.0; 3])?;
        let seconds = self.0.preview().seconds.unwrap_or(PREVIEW_SECONDS as f32);
        let (size, frames) = (
            [width.max(1), height.max(1)],
            (seconds * TRIAL_RATE).ceil() as u32,
        );
        Ok(from_camera(preview_camera(
            world,
            handle,
            size,
            1.0 / TRIAL_RATE,
            frames,
        )?))
    }
}

fn params(params: &[Param]) -> JsValue {
    list(params.iter().map(|param| {
        object! {
            "name": param.name(),
            "doc": param.doc(),
            "type": param.ty().to_string(),
            "default": from_value(param.default()),
            "range": param.range().map(|range| list([*range.start(), *range.end()])),
        }
    }))
}
