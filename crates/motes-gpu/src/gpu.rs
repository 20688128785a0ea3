//! A device that runs effects.

use crate::Error;

/// A device that runs effects. Clones share it, and the shaders compiled for it.
#[derive(Clone, Debug)]
pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    adapter: wgpu::AdapterInfo,
}

impl Gpu {
    /// Opens the system's fastest GPU, with all its limits.
    pub fn find() -> Result<Self, Error> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))
            .map_err(|error| Error::NoAdapter(error.to_string()))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Self::wants(&adapter)))
            .map_err(|error| Error::NoAdapter(error.to_string()))?;
        Self::new(&device, &queue)
    }

    /// What to ask of `adapter` for a device that runs effects as well as it can.
    pub fn wants(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            ..Default::default()
        }
    }

    /// Runs effects on the host's own device.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, Error> {
        Ok(Self {
            device: device.clone(),
            queue: queue.clone(),
            adapter: device.adapter_info(),
        })
    }

    /// Its device.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// Its queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.adapter.name
    }
}
