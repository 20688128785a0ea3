/// The GPU, which waits for its counts and reads back what it draws; then the CPU.
pub fn backends() -> [motes::WorldBuilder; 2] {
    let mut settings = motes_gpu::GpuSettings::default();
    (settings.latency, settings.read_back) = (0, true);
    let gpu = crate::harness::gpu().backend_with(settings);
    [gpu, motes::Backend::CPU].map(|backend| motes::World::builder().backend(backend))
}
