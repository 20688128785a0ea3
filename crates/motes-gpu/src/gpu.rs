//! A device that runs effects.

use std::fmt;
use std::sync::Arc;

use motes::Backend;

use crate::machine::{Layouts, TILE};
use crate::pool::GpuPool;
use crate::safety::guard;
use crate::tools::Tools;
use crate::{GpuError, GpuSettings, Result};

/// A device that runs effects. Clones share it, and the shaders compiled for it.
#[derive(Clone)]
pub struct Gpu(Arc<Shared>);

struct Shared {
    device: wgpu::Device,
    queue: wgpu::Queue,
    name: String,
    layouts: Layouts,
    tools: Tools,
}

impl Gpu {
    /// Opens the system's fastest GPU, with all its limits. `WGPU_BACKEND` narrows the search, as it
    /// does for wgpu.
    ///
    /// # Errors
    /// If there is none that can run effects.
    pub fn find() -> Result<Self> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|_| {
            GpuError::NoAdapter("no driver offers Vulkan, Metal, Direct3D 12 or OpenGL".into())
        })?;
        let (device, queue) =
            pollster::block_on(adapter.request_device(&Self::device_descriptor(&adapter)))
                .map_err(|error| GpuError::NoAdapter(error.to_string()))?;
        Self::new(&device, &queue)
    }

    /// What to ask of `adapter` for a device that runs effects as well as it can.
    pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            ..Default::default()
        }
    }

    /// Runs effects on the host's own device. WebGPU's default limits are enough.
    ///
    /// # Errors
    /// If it has no compute shaders, as with WebGL2.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        let limits = device.limits();
        let layouts = (limits.max_compute_invocations_per_workgroup >= TILE)
            .then(|| Layouts::new(device))
            .flatten()
            .ok_or_else(|| GpuError::Unsupported("it has no compute shaders".into()))?;
        Ok(Self(Arc::new(Shared {
            device: device.clone(),
            queue: queue.clone(),
            name: device.adapter_info().name,
            layouts,
            tools: Tools::default(),
        })))
    }

    /// Its device.
    pub fn device(&self) -> &wgpu::Device {
        &self.0.device
    }

    /// Its queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.0.queue
    }

    /// Its name, as its driver gives it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// A back end for a [`World`](motes::World), with the default settings.
    ///
    /// Keep it and clone it: instances share dispatches only if their back ends are equal.
    pub fn backend(&self) -> Backend {
        self.backend_with(GpuSettings::default())
    }

    /// The [back end](Self::backend) of the host's own device, or the CPU if that cannot run effects.
    /// A renderer on that device can draw the particles of either.
    pub fn backend_or_cpu(device: &wgpu::Device, queue: &wgpu::Queue) -> Backend {
        Self::new(device, queue).map_or(Backend::CPU, |gpu| gpu.backend())
    }

    /// A back end with these settings.
    pub fn backend_with(&self, settings: GpuSettings) -> Backend {
        let gpu = self.clone();
        Backend::of_pools(move |program| Box::new(GpuPool::new(&gpu, &settings, program)))
    }

    pub(crate) fn layouts(&self) -> &Layouts {
        &self.0.layouts
    }

    pub(crate) fn tools(&self) -> &Tools {
        &self.0.tools
    }

    pub(crate) fn guard<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        guard(self.device(), work)
    }
}

impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Gpu").field(&self.name()).finish()
    }
}
