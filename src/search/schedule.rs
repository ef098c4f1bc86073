//! Which [probe](super::probe) a search of a batch sends next.
//!
//! A pass is complete once every cost up to its floor's limit has been looked at. With a held target that takes one
//! probe. With none, the limit may take in a whole crowd, so the search looks nearby first, and then farther.

use super::probe::{self, NO_LIMIT, Probe};
use super::state::Search;
use crate::index::layers::Index;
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
    /// The most that the next probe looks at, and then what the last one did.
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
    pub const UNUSED: Self =
        Self { is_screening: false, expects_target: false, covered: 0.0, limit: 0.0, crowded: 0.0 };

    #[inline(always)]
    pub fn new(search: &Search<'_>, expects_target: bool, index: &Index) -> Self {
        let is_screening = !expects_target && search.next_class().is_some();
        Self { is_screening, ..Self::of_pass(search, expects_target, index) }
    }

    #[inline(always)]
    fn of_pass(search: &Search<'_>, expects_target: bool, index: &Index) -> Self {
        // A class above that of a valid target is most likely empty.
        let starts_nearby = expects_target && search.floor.class.0 == 0;
        let limit = if starts_nearby { nearby_limit(search, index) } else { NO_LIMIT };
        Self { is_screening: false, expects_target, covered: -1.0, limit, crowded: f32::INFINITY }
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
        // A probe that would leave only a little is not worth another.
        self.limit = if self.limit * 1.5 < needed { self.limit } else { needed };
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
        (self.covered, self.limit) = (self.limit, widened(self.limit * GROWTH, search));
        search.next_class().is_some() || probe::cost_limit(search) > self.covered
    }

    /// After a probe that took in too many leaves.
    pub fn note_crowded(&mut self, search: &Search<'_>, index: &Index) {
        if !std::mem::take(&mut self.is_screening) {
            let is_first = self.covered < 0.0 && self.crowded == f32::INFINITY;
            self.crowded = self.limit;
            self.limit = if is_first { nearby_limit(search, index) } else { self.limit };
        }
    }
}

/// The cost of standing about a leaf's width away.
fn nearby_limit(search: &Search<'_>, index: &Index) -> f32 {
    let bound = &search.seeker.plan.linear_bound;
    let sizes = index.layers_of(search.seeker.wanted).filter_map(|layer| Some(layer.tree()?.leaf_size));
    let distance = sizes.fold(f32::INFINITY, f32::at_most) * if bound.is_by_distance { 0.7 } else { 1.5 };
    let limit = distance * bound.near_slope(search.seeker.band.max);
    if limit > 1e-20 { widened(limit, search) } else { NO_LIMIT }
}

/// No limit, if this one would not shorten the pass's range.
#[inline(always)]
fn widened(limit: f32, search: &Search<'_>) -> f32 {
    let bound = &search.seeker.plan.linear_bound;
    let at_range = (search.pass_range() * bound.near_slope(search.seeker.band.max)).at_most(bound.near_share);
    if limit * 1.3 < at_range { limit } else { NO_LIMIT }
}
