//! Starts a game, and times its ticks on a pool of its own.

use std::hash::Hasher;

use rayon::ThreadPool;
use swarmlock::Checksum;

use super::frontline::Frontline;
use super::picking::Picking;
use super::scenes::{Game, Rules};
use super::session::{Session, Side};
use crate::timing::{Samples, pool, time, turns};

/// Ticks between two scans of a weapon.
pub const SCAN_PERIOD: u32 = 8;
/// Timed ticks, by default: twice to and fro.
pub const TICKS: usize = 120;
/// Enough for every weapon to have acquired a target and, in a game that fires, to be out of step with the rest.
const WARM_UP_TICKS: usize = 30;
/// Ticks that one contender plays in a row, so that it mostly finds its own data in the caches, as a game does.
const STINT: usize = 10;

impl Game {
    /// A fresh copy, in which each weapon scans every `period` ticks.
    pub fn start(&self, side: Side, period: u32) -> Box<dyn Session + '_> {
        match self.rules {
            Rules::Picking => Box::new(Picking::new(self, side, period)),
            Rules::Frontline => Box::new(Frontline::new(self, side, period)),
        }
    }
}

pub struct Runner<'a> {
    session: Box<dyn Session + 'a>,
    pool: ThreadPool,
}

impl<'a> Runner<'a> {
    /// Starts the game, and plays its first ticks.
    pub fn warm(game: &'a Game, side: Side, threads: usize) -> Self {
        Self::warm_session(game.start(side, SCAN_PERIOD), threads)
    }

    /// The same for a game that is already started.
    pub fn warm_session(session: Box<dyn Session + 'a>, threads: usize) -> Self {
        let mut runner = Self { session, pool: pool(threads) };
        runner.play(WARM_UP_TICKS, |_| ());
        runner
    }

    /// Plays some ticks, and gives `record` the milliseconds of each.
    pub fn play(&mut self, ticks: usize, mut record: impl FnMut(f64) + Send) {
        let Self { session, pool } = self;
        pool.install(|| {
            for _ in 0..ticks {
                session.advance();
                record(time(|| session.tick()));
            }
        });
    }

    /// Of the picks as they stand.
    pub fn checksum(&self) -> u64 {
        let mut checksum = Checksum::new();
        self.session.hash_into(&mut checksum);
        checksum.finish()
    }
}

/// Has each play `ticks` by turns, and gives its median microseconds and its checksum.
pub fn play_by_turns<const N: usize>(runners: [Runner<'_>; N], ticks: usize) -> [(f64, u64); N] {
    let mut runs = runners.map(|runner| (runner, Samples::default()));
    for (round, stint) in stints(ticks).enumerate() {
        for turn in turns(N, round) {
            let (runner, samples) = &mut runs[turn];
            runner.play(stint, |time| samples.push(time));
        }
    }
    runs.map(|(runner, samples)| (samples.median() * 1e3, runner.checksum()))
}

/// Splits `ticks` into the stints that contenders play by turns.
pub fn stints(ticks: usize) -> impl Iterator<Item = usize> {
    (0..ticks).step_by(STINT).map(move |first| STINT.min(ticks - first))
}
