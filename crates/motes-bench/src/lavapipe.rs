//! The wgpu renderer on lavapipe, Mesa's Vulkan driver that runs on the CPU.

use anyhow::{Result, ensure};
use motes_wgpu::{Gpu, Offscreen, Renderer, wgpu};

/// The variable of the environment that says on how many threads lavapipe rasterises.
pub const THREADS: &str = "LP_NUM_THREADS";

pub struct Lavapipe {
    /// Its name and version.
    pub name: String,
    pub offscreen: Offscreen,
}

impl Lavapipe {
    /// Starts it, or says why it is skipped.
    pub fn start() -> Option<Self> {
        let complain =
            |error: &_| eprintln!("Skipping lavapipe: {error:#}. See scripts/install-peers.");
        Self::open().inspect_err(complain).ok()
    }

    fn open() -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends: wgpu::Backends::VULKAN,
            // Validation would slow it.
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let on_the_cpu = wgpu::RequestAdapterOptions {
            force_fallback_adapter: true,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&on_the_cpu))?;
        let info = adapter.get_info();
        ensure!(info.driver == "llvmpipe", "Vulkan offers {}", info.name);
        let wanted = Gpu::device_descriptor(&adapter);
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted))?;
        Ok(Self {
            name: format!("lavapipe from {}", info.driver_info),
            offscreen: Offscreen::new(Renderer::new(&device, &queue)?)?,
        })
    }
}
