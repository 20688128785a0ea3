//! Timing in turns, so that a busy machine slows every side of a comparison alike.

use std::time::Instant;

use anyhow::Result;

/// One side of a comparison. A call is a turn, and gives its time, or NaN if the side is skipped.
pub type Side<'a> = &'a mut dyn FnMut() -> Result<f64>;

/// The times of one side, turn by turn.
#[derive(Default)]
pub struct Times(Vec<f64>);

impl Times {
    pub fn push(&mut self, time: f64) {
        self.0.push(time);
    }

    pub fn median(&self) -> f64 {
        median(self.0.iter().copied())
    }

    /// The median, over the turns, of this side's time over the other's.
    pub fn over(&self, other: &Self) -> f64 {
        median(self.0.iter().zip(&other.0).map(|(own, other)| own / other))
    }
}

/// Gives each side `turns` turns. Their order changes in each round, since one may slow the next: a
/// peer does, by a third.
pub fn take_turns<const N: usize>(turns: usize, sides: [Side; N]) -> Result<[Times; N]> {
    let mut times: [Times; N] = std::array::from_fn(|_| Times::default());
    let (mut order, mut rng) = (Vec::from_iter(0..N), fastrand::Rng::with_seed(1));
    for _ in 0..turns {
        rng.shuffle(&mut order);
        for &side in &order {
            times[side].0.push(sides[side]()?);
        }
    }
    Ok(times)
}

/// What `work` gives, and the nanoseconds that it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = work();
    (result, start.elapsed().as_nanos() as f64)
}

/// The median nanoseconds a particle over `steps` calls, each of which gives how many it stepped.
pub fn per_particle(steps: usize, mut step: impl FnMut() -> Result<usize>) -> Result<f64> {
    let times = (0..steps).map(|_| {
        let (particles, nanoseconds) = timed(&mut step);
        Ok(nanoseconds / particles? as f64)
    });
    Ok(median(times.collect::<Result<Vec<_>>>()?))
}

/// The steps in a turn. The first ones find the cache full of another side's data, so there are
/// enough for the median to be a later one.
pub fn steps_for(particles: usize) -> usize {
    (500_000 / particles.max(1)).clamp(5, 31)
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    percentile(values, 50)
}

/// The value that `percent` in a hundred of the values are below. It is NaN if there are none.
pub fn percentile(values: impl IntoIterator<Item = f64>, percent: usize) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    let rank = values.len() * percent / 100;
    values.get(rank).copied().unwrap_or(f64::NAN)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_slowing_machine_leaves_the_ratio_alone() {
        let calls = Cell::new(0);
        let slowness = || 2f64.powi(calls.replace(calls.get() + 1) / 2);
        let (mut first, mut second) = (|| Ok(3.0 * slowness()), || Ok(slowness()));
        let [first, second] = take_turns(5, [&mut first, &mut second]).unwrap();
        assert_eq!((first.median(), second.median()), (12.0, 4.0));
        assert_eq!(first.over(&second), 3.0);
    }

    #[test]
    fn percentiles_count_from_the_least() {
        let values = || (0..200).rev().map(f64::from);
        assert_eq!((median(values()), percentile(values(), 99)), (100.0, 198.0));
        assert!(median([]).is_nan());
    }
}
