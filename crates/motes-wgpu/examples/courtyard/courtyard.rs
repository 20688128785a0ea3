//! Where the host and Motes meet.

use std::error::Error;

use glam::Vec3;
use glam::camera::rh::{proj::directx::perspective_infinite_reverse, view::look_at_mat4};
use image::RgbaImage;
use motes::{Camera, Collider, ColliderShape, Effect, World};
use motes_render::Settings;
use motes_wgpu::{DrawList, Gpu, PostProcess, Renderer, Target};

use super::blocks::{self, BLOCKS, Blocks, COLOR_FORMAT, DEPTH_FORMAT, SAMPLES};
use super::screen::Attachments;

const EYE: [f32; 3] = [2.2, 2.6, 6.5];
const LOOKS_AT: [f32; 3] = [0.1, 1.1, 0.0];
const FOV: f32 = 0.65;
/// Its alpha is 0, so that all additive light in front of it glows.
const SKY: [f32; 4] = [0.01, 0.014, 0.03, 0.0];

pub struct Courtyard {
    pub world: World,
    pub camera: Camera,
    /// The pass that the particles are drawn in.
    pub target: Target,
    gpu: Gpu,
    blocks: Blocks,
    scene: Attachments,
    screen: Attachments,
    renderer: Renderer,
    particles: DrawList,
    post: PostProcess,
}

impl Courtyard {
    pub fn new(gpu: &Gpu, mut world: World, size: [u32; 2]) -> Result<Self, Box<dyn Error>> {
        for block in BLOCKS {
            let shape = ColliderShape::cuboid(block.size)?;
            world.add_collider(Collider::new(shape, block.center))?;
        }
        world.spawn(&Effect::parse(include_str!("effects.motes"))?, [0.0; 3])?;

        let camera = Camera::perspective(EYE, LOOKS_AT, FOV, size[0] as f32 / size[1] as f32);
        let view = look_at_mat4(EYE.into(), LOOKS_AT.into(), Vec3::Y);
        let projection = perspective_infinite_reverse(FOV, camera.aspect, camera.near);
        let view_projection = (projection * view).to_cols_array_2d();
        let (device, queue) = (gpu.device(), gpu.queue());
        let scene = Attachments::new(device, size, COLOR_FORMAT, Some(DEPTH_FORMAT), SAMPLES);

        let mut target = Target::new(COLOR_FORMAT, size);
        target.sample_count = SAMPLES;
        target.depth_format = Some(DEPTH_FORMAT);
        target.reversed_z = true;
        target.view_projection = Some(view_projection);
        // The pass tests against the same depth that soft particles read.
        target.scene_depth = scene.depth.clone();
        target.depth_is_read_only = true;
        target.light_direction = Some(blocks::LIGHT_DIRECTION);
        (target.light, target.ambient) = (blocks::LIGHT, blocks::AMBIENT);
        Ok(Self {
            world,
            camera,
            target,
            gpu: gpu.clone(),
            blocks: Blocks::new(device, view_projection),
            scene,
            screen: Attachments::new(device, size, wgpu::TextureFormat::Rgba8UnormSrgb, None, 1),
            renderer: Renderer::new(device, queue)?,
            particles: DrawList::new(),
            post: PostProcess::new(device, queue)?,
        })
    }

    pub fn draw(&mut self) -> Result<RgbaImage, Box<dyn Error>> {
        let (device, queue) = (self.gpu.device(), self.gpu.queue());
        let batches = self.world.draw(&self.camera);
        (self.renderer).prepare(&mut self.particles, batches, &self.camera, &self.target)?;

        let mut encoder = device.create_command_encoder(&Default::default());
        (self.blocks).draw(&mut self.scene.pass(&mut encoder, Some((SKY, 0.0))));
        (self.particles).draw(&mut self.scene.pass(&mut encoder, None));

        let size @ [width, height] = self.target.size;
        let mut look = Settings::new(width, height);
        look.background = [SKY[0], SKY[1], SKY[2], 1.0];
        look.bloom = 0.5;
        let screen = Target::new(self.screen.color.format(), size);
        (self.post).prepare(&mut encoder, &self.scene.color, &look, &screen)?;
        (self.post).draw(&mut self.screen.pass(&mut encoder, None));
        queue.submit([encoder.finish()]);
        Ok(self.screen.read(device, queue))
    }
}
