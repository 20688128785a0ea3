//! What the benchmarks measure with.

/// The median nanoseconds for each particle, over `steps` calls. Each returns the number alive.
pub fn time(steps: usize, mut step: impl FnMut() -> usize) -> f64 {
    median((0..steps).map(|_| {
        let start = std::time::Instant::now();
        let alive = step();
        start.elapsed().as_nanos() as f64 / alive as f64
    }))
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
