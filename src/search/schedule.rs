//! Which [probe](super::probe) a search of a batch sends next.
//!
//! A pass is complete once every cost up to its floor's limit has been looked at. With a held target that takes one
//! probe. With none, the limit may take in a whole crowd, so the search looks nearby first, and then farther.

use super::probe::{self, NO_LIMIT, Probe};
use super::state::Search;
use crate::index::layers::{Index, Layer};
use crate::space::real::Real;

/// How many times deeper each probe looks than the last.
const GROWTH: f32 = 3.0;

#[derive(Clone, Copy)]
pub(super) struct Schedule {
    /// Whether the next probe only asks if any candidate is in range, which spares an idle unit all its passes.
    pub is_screening: bool,
    expects_target: bool,
    /// Every target of this pass that costs this much or less has been looked at.
    covered: f32,
    depth: Depth,
    /// That of the last probe.
    limit: f32,
    /// The lowest limit that took in too many leaves.
    crowded: f32,
}

pub(super) enum Step<'a> {
    Probe(Probe<'a>),
    /// The rest is for the [descent](super::descent).
    Descend,
    Done,
}

impl Schedule {
    pub const UNUSED: Self = Self {
        is_screening: false,
        expects_target: false,
        covered: 0.0,
        depth: Depth::FULL,
        limit: 0.0,
        crowded: 0.0,
    };

    #[inline(always)]
    pub fn new(search: &Search<'_>, expects_target: bool, index: &Index) -> Self {
        let is_screening = !expects_target && search.next_class().is_some();
        Self { is_screening, ..Self::of_pass(search, expects_target, index) }
    }

    #[inline(always)]
    fn of_pass(search: &Search<'_>, expects_target: bool, index: &Index) -> Self {
        // A class above that of a valid target is most likely empty.
        let starts_nearby = expects_target && search.floor.class.0 == 0;
        let depth = if starts_nearby { nearby(search, index) } else { Depth::FULL };
        Self { is_screening: false, expects_target, covered: -1.0, depth, limit: 0.0, crowded: f32::INFINITY }
    }

    /// Moves the search on to a pass that is not complete, if there is one.
    #[inline(always)]
    pub fn next<'a>(&mut self, search: &mut Search<'a>, index: &Index) -> Step<'a> {
        let mut needed = probe::cost_limit(search);
        while needed <= self.covered {
            let Some(class) = search.next_class() else { return Step::Done };
            search.class = class;
            *self = Self::of_pass(search, self.expects_target, index);
            needed = probe::cost_limit(search);
        }
        self.limit = self.depth.limit(search, needed);
        if self.limit >= self.crowded {
            return Step::Descend;
        }
        let (tier, range) = if self.is_screening {
            (None, search.range())
        } else {
            (Some(search.class.tier()), search.pass_range())
        };
        Step::Probe(Probe::new(search, tier, range, [self.covered, self.limit]))
    }

    /// After a probe whose targets have all been offered. Returns whether the search may go on.
    #[inline(always)]
    pub fn note_covered(&mut self, search: &Search<'_>, met_targets: bool) -> bool {
        if std::mem::take(&mut self.is_screening) {
            return met_targets;
        }
        (self.covered, self.depth.by_distance) = (self.limit, self.depth.by_distance * GROWTH);
        search.next_class().is_some() || probe::cost_limit(search) > self.covered
    }

    /// After a probe that took in too many leaves.
    pub fn note_crowded(&mut self, search: &Search<'_>, index: &Index) {
        if !std::mem::take(&mut self.is_screening) {
            if self.covered < 0.0 {
                self.depth = nearby(search, index);
            }
            self.crowded = self.limit;
        }
    }
}

/// The least that any wanted target's health and value cost, and what standing about a leaf's width away adds.
#[inline(never)]
fn nearby(search: &Search<'_>, index: &Index) -> Depth {
    let (bound, mut least, mut size) = (&search.seeker.plan.linear_bound, NO_LIMIT, f32::INFINITY);
    for tree in index.layers_of(search.seeker.wanted).filter_map(Layer::tree) {
        let value = if bound.value.share > 0.0 {
            bound.value.least_cost(tree.values[bound.value_index])
        } else {
            0.0
        };
        (least, size) =
            (least.at_most(bound.health.least_cost(tree.health) + value), size.at_most(tree.leaf_size));
    }
    let widths = if bound.is_by_distance { 0.7 } else { 1.5 };
    Depth { least, by_distance: widths * size * bound.near_slope(search.seeker.band.max) }
}

/// How deep a probe looks.
#[derive(Clone, Copy)]
struct Depth {
    least: f32,
    by_distance: f32,
}

impl Depth {
    const FULL: Self = Self { least: 0.0, by_distance: NO_LIMIT };

    /// Its limit, unless that would save little against the pass's range or the limit that is `needed`.
    #[inline(always)]
    fn limit(self, search: &Search<'_>, needed: f32) -> f32 {
        let saves_much = || {
            let bound = &search.seeker.plan.linear_bound;
            let at_range =
                (search.pass_range() * bound.near_slope(search.seeker.band.max)).at_most(bound.near_share);
            self.by_distance > 1e-20 && self.by_distance * 1.4 < at_range.at_most(needed - self.least)
        };
        if self.by_distance < NO_LIMIT && saves_much() { self.least + self.by_distance } else { needed }
    }
}
