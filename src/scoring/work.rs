//! Counts the work of an update.

use std::cell::Cell;
use std::ops::Add;

/// Work done, to be summed over threads.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    pub searches: u64,
    pub pairs_scored: u64,
    pub sight_tests: u64,
}

impl Add for Work {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            searches: self.searches + other.searches,
            pairs_scored: self.pairs_scored + other.pairs_scored,
            sight_tests: self.sight_tests + other.sight_tests,
        }
    }
}

/// What one thread's seekers add to through shared references.
#[derive(Debug, Default)]
pub(crate) struct WorkCounter {
    pairs_scored: Cell<u64>,
    sight_tests: Cell<u64>,
}

impl WorkCounter {
    #[inline(always)]
    pub fn count_pairs(&self, pairs: u32) {
        self.pairs_scored.update(|count| count + u64::from(pairs));
    }

    #[inline(always)]
    pub fn count_sight_test(&self) {
        self.sight_tests.update(|count| count + 1);
    }

    pub fn total(&self) -> Work {
        Work { searches: 0, pairs_scored: self.pairs_scored.get(), sight_tests: self.sight_tests.get() }
    }
}
