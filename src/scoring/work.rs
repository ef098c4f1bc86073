//! Counts the work of an update, by profile.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::rules::Plan;

/// One profile's work in one update.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct ProfileCounters {
    /// Its part of [`Counters::pairs_scored`](crate::Counters::pairs_scored).
    pub pairs_scored: u64,
    /// Its part of [`Counters::sight_tests`](crate::Counters::sight_tests).
    pub sight_tests: u64,
    /// Steps through the index by the searches that a rule or a tie made too hard to run together. Each costs about as
    /// much as a sight test. It may vary as `pairs_scored` does.
    pub nodes_descended: u64,
}

/// The place of each count in an array of them.
const PAIRS: usize = 0;
const SIGHT_TESTS: usize = 1;
const NODES: usize = 2;

/// The work of all threads, by the number of the profile.
#[derive(Debug, Default)]
pub(crate) struct WorkTotals(Vec<[AtomicU64; 3]>);

impl WorkTotals {
    pub fn resize(&mut self, profiles: usize) {
        self.0.resize_with(profiles, Default::default);
    }

    pub fn clear(&self) {
        self.0.as_flattened().iter().for_each(|count| count.store(0, Relaxed));
    }

    pub fn by_profile(&self) -> impl Iterator<Item = ProfileCounters> {
        self.0.iter().map(|counts| ProfileCounters {
            pairs_scored: counts[PAIRS].load(Relaxed),
            sight_tests: counts[SIGHT_TESTS].load(Relaxed),
            nodes_descended: counts[NODES].load(Relaxed),
        })
    }
}

#[derive(Debug, Default)]
struct Tally {
    profile: Cell<u32>,
    counts: [Cell<u64>; 3],
}

/// What one thread's seekers add to through shared references. It adds that to the totals, if any, when it is dropped.
#[derive(Debug, Default)]
pub(crate) struct WorkCounter<'a> {
    totals: Option<&'a WorkTotals>,
    /// Profiles whose numbers are this far apart take turns in one.
    tallies: [Tally; 32],
    blocked_rays: Cell<u32>,
    /// The row of the friend that the last blocked line of fire has met, for a search to learn from.
    pub blocker: Cell<Option<u32>>,
}

impl<'a> WorkCounter<'a> {
    pub fn new(totals: Option<&'a WorkTotals>) -> Self {
        Self { totals, tallies: Default::default(), blocked_rays: Cell::new(0), blocker: Cell::new(None) }
    }

    #[inline(always)]
    pub fn count_pairs(&self, plan: &Plan, pairs: u32) {
        self.counts_of(plan)[PAIRS].update(|count| count + u64::from(pairs));
    }

    #[inline(always)]
    pub fn count_sight_test(&self, plan: &Plan, is_blocked: bool) {
        self.counts_of(plan)[SIGHT_TESTS].update(|count| count + 1);
        self.blocked_rays.update(|count| count.wrapping_add(is_blocked.into()));
    }

    #[inline(always)]
    pub fn count_node(&self, plan: &Plan) {
        self.counts_of(plan)[NODES].update(|count| count + 1);
    }

    /// It wraps round, and serves only to tell whether a ray has been blocked since it was last read.
    #[inline(always)]
    pub fn blocked_rays(&self) -> u32 {
        self.blocked_rays.get()
    }

    #[inline(always)]
    fn counts_of(&self, plan: &Plan) -> &[Cell<u64>; 3] {
        let tally = &self.tallies[plan.profile as usize % self.tallies.len()];
        if tally.profile.get() != plan.profile {
            self.flush(tally);
            tally.profile.set(plan.profile);
        }
        &tally.counts
    }

    #[inline(never)]
    fn flush(&self, Tally { profile, counts }: &Tally) {
        let Some(totals) = self.totals.and_then(|totals| totals.0.get(profile.get() as usize)) else {
            return;
        };
        for (total, count) in totals.iter().zip(counts).filter(|(_, count)| count.get() > 0) {
            total.fetch_add(count.take(), Relaxed);
        }
    }
}

impl Drop for WorkCounter<'_> {
    fn drop(&mut self) {
        if self.totals.is_some() {
            self.tallies.iter().for_each(|tally| self.flush(tally));
        }
    }
}
