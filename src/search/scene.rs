//! All that a search may read, and the questions that it passes to whoever owns the entities.

use std::ops::Add;

use glam::Vec3;

use super::index::Index;
use super::reference::BruteForce;
use super::splash::SplashCache;
use super::table::Table;
use crate::base::name::Name;
use crate::base::parallel::Workers;
use crate::rules::claims::ClaimKind;
use crate::rules::gate::Verdict;
use crate::rules::plan::Plan;
use crate::rules::relation::Diplomacy;
use crate::space::sight::SightGrid;
use crate::space::sight_end::SightEnd;
use crate::space::up::Up;

/// What only some plans make a crowd carry.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Needs {
    /// Health in its own units, and not only as a fraction.
    pub health: bool,
    /// Facings in the index, for the squads.
    pub facings: bool,
    pub splash: bool,
}

impl Needs {
    pub fn of<'a>(plans: impl IntoIterator<Item = &'a Plan>) -> Self {
        plans.into_iter().fold(Self::default(), |needs, plan| Self {
            health: needs.health || plan.claims.is_some_and(|claims| claims.kind != ClaimKind::Slots),
            facings: needs.facings || plan.shortcuts.plain && plan.shortcuts.angles,
            splash: needs.splash || plan.shortcuts.splash,
        })
    }
}

/// A table and what is derived from it.
#[derive(Debug, Default)]
pub(crate) struct Crowd {
    pub table: Table,
    pub index: Index,
    pub(super) splash: SplashCache,
}

impl Crowd {
    /// Call after changing who is whose enemy.
    pub fn forget_splash(&mut self) {
        self.splash.reset(0);
    }

    /// Call after changing the table.
    pub fn reindex(&mut self, up: Up, needs: Needs, workers: Workers) {
        self.index.rebuild(&self.table, up, needs.facings, workers);
        self.splash.reset(if needs.splash { self.table.rows.len() } else { 0 });
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub up: Up,
    pub crowd: &'a Crowd,
    pub diplomacy: &'a Diplomacy,
    pub grid: Option<&'a SightGrid>,
    pub host: &'a dyn Host,
    /// Set for the reference, which must not lean on the index.
    pub brute_force: Option<&'a BruteForce>,
}

/// Who asks: a row, or [`NONE`](super::table::NONE) in a query, and where it measures from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Asker {
    pub row: u32,
    pub origin: Vec3,
}

/// The game's side of a search. The defaults are those of a game with no rules of its own.
pub(crate) trait Host: Sync {
    fn is_blocked(&self, asker: Asker, target: u32, from: &SightEnd, to: &SightEnd, channel: u32) -> bool;

    fn custom_rating(&self, _policy: Name, _asker: Asker, _target: u32, _distance: f32) -> f32 {
        1.0
    }

    /// At most eight targets.
    fn custom_ratings(
        &self,
        _policy: Name,
        _asker: Asker,
        _targets: &[u32],
        _distances: &[f32],
        ratings: &mut [f32],
    ) {
        ratings.fill(1.0);
    }

    fn custom_veto(&self, _policy: Name, _asker: Asker, _target: u32, _distance: f32) -> bool {
        false
    }

    fn custom_gate(&self, _gate: Name, _asker: Asker, _target: u32) -> Verdict {
        Verdict::Allow
    }
}

/// Work done, to be summed over threads.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub searches: u64,
    pub pairs_scored: u64,
    pub sight_tests: u64,
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            searches: self.searches + other.searches,
            pairs_scored: self.pairs_scored + other.pairs_scored,
            sight_tests: self.sight_tests + other.sight_tests,
        }
    }
}

/// A [`Tally`] that one thread adds to through shared references.
#[derive(Debug, Default)]
pub(crate) struct Meter {
    searches: std::cell::Cell<u64>,
    pairs_scored: std::cell::Cell<u64>,
    sight_tests: std::cell::Cell<u64>,
}

impl Meter {
    #[inline(always)]
    pub fn count_searches(&self, searches: u32) {
        self.searches.update(|count| count + u64::from(searches));
    }

    #[inline(always)]
    pub fn count_pairs(&self, pairs: usize) {
        self.pairs_scored.update(|count| count + pairs as u64);
    }

    #[inline(always)]
    pub fn count_sight_test(&self) {
        self.sight_tests.update(|count| count + 1);
    }

    pub fn tally(&self) -> Tally {
        let (searches, pairs_scored) = (self.searches.get(), self.pairs_scored.get());
        Tally { searches, pairs_scored, sight_tests: self.sight_tests.get() }
    }
}
