//! A world, a camera and settings, which either renderer draws.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use image::RgbaImage;
use motes::{Batch, Camera, Effect, Image, View, World};
use motes_render::Settings;
use motes_wgpu::{Offscreen, Renderer};

use crate::harness::gpu;
use crate::picture::{AGREEMENT, keep, picture, similarity};

pub const SIZE: [u32; 2] = [128, 96];

/// A renderer on the tests' device, which has the texture `quilt.png`.
pub fn renderer() -> Renderer {
    let mut renderer = Renderer::new(gpu().device(), gpu().queue()).unwrap();
    renderer.add_texture("quilt.png", &quilt());
    renderer
}

/// Tests share one, since a software device is slow to compile pipelines.
pub fn offscreen() -> MutexGuard<'static, Offscreen> {
    static SHARED: LazyLock<Mutex<Offscreen>> =
        LazyLock::new(|| Offscreen::new(renderer()).unwrap().into());
    SHARED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// 48 × 24 texels in patches of 6 × 6, each of its own colour. Some are clear, and some half so.
pub fn quilt() -> Image {
    let texel = |index: u32| {
        let patch = index % 48 / 6 + index / 48 / 6 * 8;
        let alpha = [255, 255, 140, 255, 0, 255, 255][patch as usize % 7];
        [
            (patch * 97 + 60) as u8,
            (patch * 57 + 200) as u8,
            (patch * 151) as u8,
            alpha,
        ]
    };
    Image::new(48, 24, (0..48 * 24).flat_map(texel).collect()).unwrap()
}

/// A world on the tests' device, which waits for its counts.
pub fn gpu_world(read_back: bool) -> World {
    let mut settings = motes_gpu::GpuSettings::default();
    (settings.latency, settings.read_back) = (0, read_back);
    World::builder()
        .backend(gpu().backend_with(settings))
        .build()
}

pub struct Stage {
    pub world: World,
    pub camera: Camera,
    pub settings: Settings,
}

impl Stage {
    /// An effect after one step, seen from 5 units along z. At the origin, a unit is 24 pixels.
    pub fn new(source: &str) -> Self {
        Self::in_world(World::new(), source)
    }

    pub fn in_world(mut world: World, source: &str) -> Self {
        let effect = Effect::parse(source).unwrap_or_else(|error| panic!("{error}"));
        world.spawn(&effect, [0.0; 3]).unwrap();
        world.update(0.01).unwrap();
        let mut settings = Settings::new(SIZE[0], SIZE[1]);
        settings.blend_space = effect.blend_space();
        settings.background = [0.1, 0.12, 0.2, 1.0];
        let fov = 2.0 * 0.4_f32.atan();
        Self {
            world,
            camera: Camera::perspective([0.0, 0.0, 5.0], [0.0; 3], fov, 4.0 / 3.0),
            settings,
        }
    }

    pub fn batches(&mut self) -> impl Iterator<Item = Batch<'_>> {
        self.world.draw(View::new(&self.camera).without_culling())
    }

    pub fn blank(&self) -> RgbaImage {
        let mut renderer = motes_render::Renderer::new();
        let frame = renderer.render([], &self.camera, &self.settings).unwrap();
        picture(self.settings.size, frame.to_rgba8())
    }

    pub fn in_software<T>(&mut self, read: impl FnOnce(&motes_render::Frame) -> T) -> T {
        let mut renderer = motes_render::Renderer::new();
        renderer.add_texture("quilt.png", &quilt());
        let (camera, settings) = (self.camera, self.settings.clone());
        read(renderer.render(self.batches(), &camera, &settings).unwrap())
    }

    pub fn software(&mut self) -> RgbaImage {
        picture(
            self.settings.size,
            self.in_software(motes_render::Frame::to_rgba8),
        )
    }

    pub fn drawn_by(&mut self, offscreen: &mut Offscreen) -> RgbaImage {
        let (camera, settings) = (self.camera, self.settings.clone());
        let frame = offscreen.render(self.batches(), &camera, &settings);
        let frame = frame.unwrap_or_else(|error| panic!("{error}"));
        picture(settings.size, frame.to_rgba8().unwrap())
    }

    pub fn wgpu(&mut self) -> RgbaImage {
        self.drawn_by(&mut offscreen())
    }

    /// The wgpu renderer's linear light.
    pub fn linear(&mut self) -> Vec<f32> {
        let (camera, settings, mut offscreen) = (self.camera, self.settings.clone(), offscreen());
        let frame = offscreen.render(self.batches(), &camera, &settings);
        frame.unwrap().to_linear_rgba().unwrap()
    }

    /// What is wrong, unless `drawn` agrees with the software renderer's picture and `other` does not.
    pub fn fault(&mut self, name: &str, drawn: &RgbaImage, other: &RgbaImage) -> Option<String> {
        let (software, blank) = (self.software(), self.blank());
        let path = keep(name, &[&software, drawn]);
        let [own, others] = [drawn, other].map(|picture| similarity(&software, picture, &blank));
        let figures = format!("{name}: SSIM {own:.4}, and {others:.4} for a wrong picture");
        println!("{figures}");
        (own < AGREEMENT || others >= AGREEMENT)
            .then(|| format!("{figures}; see {}", path.display()))
    }
}
