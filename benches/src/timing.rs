//! Timing ticks on a noisy machine: contenders take turns, and medians are compared.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// How long `work` takes, in milliseconds.
pub fn time(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

/// Work that is installed in it uses this many threads.
pub fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can be started")
}

/// The nanoseconds that a word takes to go from one core to another and back. `None` with only one core.
///
/// A host may move virtual cores onto caches of their own, and what a second thread gains depends on that.
pub fn round_trip() -> Option<f64> {
    const TRIPS: usize = 2000;
    std::thread::available_parallelism().ok().filter(|cores| cores.get() > 1)?;
    let turn = AtomicUsize::new(0);
    let play = |own: usize| {
        for _ in 0..TRIPS {
            while turn.load(Ordering::Acquire) != own {
                std::hint::spin_loop();
            }
            turn.store(1 - own, Ordering::Release);
        }
    };
    // The first of these also waits for the other thread to start.
    let times = pool(2).broadcast(|thread| [(); 3].map(|()| time(|| play(thread.index()))));
    times[0].into_iter().reduce(f64::min).map(|milliseconds| milliseconds * 1e6 / TRIPS as f64)
}

/// The times of one contender, in milliseconds.
#[derive(Clone, Debug, Default)]
pub struct Samples(Vec<f64>);

impl Samples {
    pub fn push(&mut self, milliseconds: f64) {
        self.0.insert(self.0.partition_point(|other| *other < milliseconds), milliseconds);
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The least time that this share of the samples does not exceed.
    pub fn quantile(&self, share: f64) -> f64 {
        self.0[((share * self.0.len() as f64).ceil() as usize).saturating_sub(1)]
    }

    pub fn median(&self) -> f64 {
        self.quantile(0.5)
    }
}

/// How long to measure for.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    ticks: usize,
    /// A slow measure stops early, once this has passed.
    patience: Duration,
}

impl Effort {
    /// Exactly so many ticks.
    pub fn ticks(ticks: usize) -> Self {
        Self { ticks, patience: Duration::MAX }
    }

    /// So many ticks, or as many as start within the seconds.
    pub fn at_most(ticks: usize, seconds: u64) -> Self {
        Self { ticks, patience: Duration::from_secs(seconds) }
    }

    /// The numbers of the ticks to run; there is at least one.
    pub fn rounds(self) -> impl Iterator<Item = usize> {
        let start = Instant::now();
        (0..self.ticks.max(1)).take_while(move |tick| *tick == 0 || start.elapsed() < self.patience)
    }
}

/// The order of one round. It rotates, so that nobody always finds the caches warm.
pub fn turns(contenders: usize, round: usize) -> impl Iterator<Item = usize> {
    (0..contenders).map(move |turn| (turn + round) % contenders)
}

pub fn geometric_mean(ratios: impl IntoIterator<Item = f64>) -> f64 {
    let logarithms: Vec<_> = ratios.into_iter().map(f64::log2).collect();
    (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp2()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_go_by_nearest_rank() {
        let mut samples = Samples::default();
        (1..=200).rev().for_each(|time| samples.push(time.into()));
        assert_eq!([0.0, 0.5, 0.99, 1.0].map(|share| samples.quantile(share)), [1.0, 100.0, 198.0, 200.0]);
    }

    #[test]
    fn a_slow_measure_is_cut_to_one_tick() {
        assert_eq!(Effort::at_most(9, 0).rounds().count(), 1);
        assert_eq!(Effort::ticks(9).rounds().count(), 9);
    }

    #[test]
    fn the_mean_of_ratios_is_geometric() {
        assert_eq!(geometric_mean([2.0, 8.0]), 4.0);
    }
}
