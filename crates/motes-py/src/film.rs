//! An effect as frames.

use std::sync::Arc;

use motes::{Camera, Effect, Handle, Threads, World};
use motes_host::{PREVIEW_SECONDS, preview_camera, preview_settings};
use motes_render::Renderer;
use pyo3::prelude::*;

use crate::arrays::to_array;
use crate::convert::Any;
use crate::failure::{Result, invalid};
use crate::instance::Setting;

const MOST_FRAMES: f64 = 1e6;
const MOST_BYTES: u64 = 4 << 30;

/// All that decides the frames of a run, apart from its camera.
pub struct Shot<'a> {
    pub effect: &'a Effect,
    pub seconds: Option<f64>,
    pub fps: f64,
    pub size: [u32; 2],
    pub seed: u32,
    pub settings: Vec<Setting>,
    pub transparent: bool,
}

pub fn renderer() -> Renderer {
    let mut renderer = Renderer::new();
    renderer.set_jobs(Arc::new(Threads::shared()));
    renderer
}

impl Shot<'_> {
    /// Draws the `chosen` frames, or else all.
    pub fn film(&self, chosen: Option<Vec<u32>>, camera: Option<Camera>) -> Result<Animation> {
        let (length, dt) = (self.length()?, (1.0 / self.fps) as f32);
        let chosen = chosen.unwrap_or_else(|| (0..length).collect());
        if !chosen.is_sorted_by(|a, b| a < b) || chosen.last().is_none_or(|&last| last >= length) {
            return Err(invalid(format!(
                "`frames` must rise, and be some of the run's {length}"
            )));
        }
        let mut settings = preview_settings(self.effect, self.size);
        settings.background[3] = f32::from(!self.transparent);
        settings.check()?;
        if 4 * u64::from(self.size[0] * self.size[1]) * chosen.len() as u64 > MOST_BYTES {
            return Err(invalid(
                "the frames pass the limit of 4 GiB; draw them in parts, with `frames`",
            ));
        }
        let camera = camera.map_or_else(
            || {
                self.start().and_then(|(world, handle)| {
                    preview_camera(world, handle, self.size, dt, length)
                })
            },
            Ok,
        )?;

        let ((mut world, _), mut renderer, mut bytes) = (self.start()?, renderer(), Vec::new());
        world.set_cameras(&[camera])?;
        for number in 0..=chosen[chosen.len() - 1] {
            Python::attach(|py| py.check_signals())?;
            world.update(dt)?;
            if chosen.binary_search(&number).is_ok() {
                bytes.extend(
                    renderer
                        .render(world.draw(&camera), &camera, &settings)?
                        .to_rgba8(),
                );
            }
        }
        Ok(Animation {
            bytes,
            size: self.size,
            fps: self.fps,
        })
    }

    /// In frames.
    fn length(&self) -> Result<u32> {
        let seconds = self
            .seconds
            .or(self.effect.preview().seconds.map(f64::from));
        let (seconds, fps) = (seconds.unwrap_or(PREVIEW_SECONDS), self.fps);
        if !((0.01..=1000.0).contains(&fps) && seconds > 0.0 && seconds * fps <= MOST_FRAMES) {
            return Err(invalid(format!(
                "`fps` must be from 0.01 to 1000, and `seconds` above 0 and within {MOST_FRAMES} frames"
            )));
        }
        Ok(((seconds * fps).round() as u32).max(1))
    }

    fn start(&self) -> motes::Result<(World, Handle)> {
        let mut world = World::new();
        let handle = world.spawn(self.effect, [0.0; 3])?;
        let mut instance = world.get_mut(handle)?;
        instance.set_seed(self.seed);
        self.settings
            .iter()
            .try_for_each(|it| it.apply(&mut instance))?;
        Ok((world, handle))
    }
}

/// The frames of a run. A notebook plays them.
#[pyclass(module = "motes", frozen)]
pub struct Animation {
    bytes: Vec<u8>,
    size: [u32; 2],
    /// Frames a second.
    #[pyo3(get)]
    fps: f64,
}

#[pymethods]
impl Animation {
    /// A new array of (frame, row, column, channel): sRGB bytes with straight alpha, top row first.
    #[getter]
    fn frames<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        to_array(
            py,
            &self.bytes,
            "uint8",
            &[
                self.__len__(),
                self.size[1] as usize,
                self.size[0] as usize,
                4,
            ],
        )
    }

    /// The bytes of an animated PNG file.
    pub fn apng(&self, py: Python) -> Result<Vec<u8>> {
        py.detach(|| self.encode()).map_err(invalid)
    }

    fn _repr_png_(&self, py: Python) -> Result<Vec<u8>> {
        self.apng(py)
    }

    #[staticmethod]
    fn _restore(bytes: &[u8], size: [u32; 2], fps: f64) -> Self {
        Self {
            bytes: bytes.to_vec(),
            size,
            fps,
        }
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Any<'py>, Any<'py>)> {
        let Self { bytes, size, fps } = this.get();
        Ok((
            this.getattr("_restore")?,
            (&bytes[..], *size, fps)
                .into_pyobject(this.py())?
                .into_any(),
        ))
    }

    fn __len__(&self) -> usize {
        self.bytes.len() / self.frame_bytes()
    }

    fn __repr__(&self) -> String {
        format!(
            "<motes.Animation of {} frames, {}x{}>",
            self.__len__(),
            self.size[0],
            self.size[1]
        )
    }
}

impl Animation {
    fn frame_bytes(&self) -> usize {
        4 * self.size[0] as usize * self.size[1] as usize
    }

    fn encode(&self) -> std::result::Result<Vec<u8>, png::EncodingError> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_animated(self.__len__() as u32, 0)?;
        encoder.set_frame_delay(60, (60.0 * self.fps).round() as u16)?;
        let mut writer = encoder.write_header()?;
        self.bytes
            .chunks(self.frame_bytes())
            .try_for_each(|frame| writer.write_image_data(frame))?;
        writer.finish()?;
        Ok(file)
    }
}
