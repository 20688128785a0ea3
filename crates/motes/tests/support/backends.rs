/// The default back end at its best SIMD level, on threads; then the reference.
pub fn backends() -> [motes::WorldBuilder; 2] {
    let fast = motes::World::builder();
    #[cfg(feature = "threads")]
    let fast = fast.jobs(motes::Threads::new(3));
    [fast, motes::World::builder().reference_backend()]
}
