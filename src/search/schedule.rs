//! Which [probe](super::probe) a search of a batch sends next.
//!
//! A pass is complete once every cost up to its threshold's limit has been looked at. With a held target that takes one
//! probe. With none, the limit may take in a whole crowd, so the search looks nearby first, and then farther.
//! Passes that differ only in their tier, and that look at the whole range, share one probe.

use bytemuck::Zeroable;

use super::passes::{NO_LIMIT, Passes};
use super::probe::Probe;
use crate::index::{Index, Layer};
use crate::space::Real;

/// How many times deeper each probe looks than the last.
const GROWTH: f32 = 3.0;

#[derive(Clone, Copy, Zeroable)]
pub(super) struct Schedule {
    pub passes: Passes,
    /// Whether the last probe served the lower tiers of this range too, and whether such a probe has been crowded.
    pub spans_tiers: bool,
    span_was_crowded: bool,
    /// Whether each pass looks nearby first.
    starts_nearby: bool,
    /// Every target of this pass that costs this much or less has been looked at.
    covered: f32,
    /// That of the last probe, and the lowest that took in too many leaves.
    limit: f32,
    crowded: f32,
    /// The least that any wanted target costs, and how much more the next probe looks at.
    least_cost: f32,
    depth: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    Probe,
    /// Unless this probe is crowded, the search ends with it.
    LastProbe,
    /// The rest is for the [descent](super::descent).
    Descend,
    Done,
}

impl Schedule {
    #[inline(always)]
    fn new(passes: Passes, starts_nearby: bool, span_was_crowded: bool) -> Self {
        Self {
            passes,
            starts_nearby,
            span_was_crowded,
            covered: -1.0,
            crowded: f32::INFINITY,
            depth: NO_LIMIT,
            ..Self::zeroed()
        }
    }

    #[inline(always)]
    pub fn start(&mut self, passes: Passes, expects_target: bool, has_guess: bool) {
        // A class above that of a valid target is most likely empty.
        let starts_nearby = expects_target & !has_guess & (passes.threshold.class.0 == 0);
        *self = Self::new(passes, starts_nearby, false);
    }

    /// Moves on to a pass that is not complete, if there is one, and aims the probe.
    #[inline(always)]
    pub fn next(&mut self, probe: &mut Probe<'_>, index: &Index) -> Step {
        let mut needed = self.passes.cost_limit();
        while needed <= self.covered {
            let Some(class) = self.passes.next_class() else { return Step::Done };
            *self = Self::new(self.passes, self.starts_nearby, self.span_was_crowded);
            self.passes.class = class;
            needed = self.passes.cost_limit();
        }
        self.limit = if self.starts_nearby { self.nearby_limit(needed, probe, index) } else { needed };
        if self.limit >= self.crowded {
            return Step::Descend;
        }
        let (mut passes, names) = (self.passes, &probe.plan.names);
        if !names.tiers.is_empty() {
            let (tier, lowest) = (passes.class.tier(), passes.class.with_tier(0));
            let may_span = tier > 0 && lowest > passes.threshold.class && !self.span_was_crowded;
            self.spans_tiers = may_span && self.covered < 0.0 && self.limit == needed;
            probe.filter.set_tier(names, tier);
            if self.spans_tiers {
                probe.filter.add_lower_tiers();
                passes.class = lowest;
            }
        }
        probe.aim(&passes, [self.covered, self.limit]);
        if self.limit == needed && passes.next_class().is_none() { Step::LastProbe } else { Step::Probe }
    }

    /// The limit for the present depth, unless that would save little against the range or the one that is `needed`.
    #[inline(never)]
    fn nearby_limit(&mut self, needed: f32, probe: &Probe<'_>, index: &Index) -> f32 {
        let (bound, slope) = (&probe.plan.linear_bound, self.passes.near_slope);
        if self.covered < 0.0 {
            let (mut least_cost, mut leaf_size) = (NO_LIMIT, f32::INFINITY);
            for tree in
                index.layers().filter(|layer| probe.filter.may_want(layer.sides)).filter_map(Layer::tree)
            {
                let cost = bound.health.least_cost(tree.health)
                    + bound.value.least_cost(tree.values[bound.value_index]);
                (least_cost, leaf_size) = (least_cost.at_most(cost), leaf_size.at_most(tree.leaf_size));
            }
            self.least_cost = least_cost;
            self.depth = leaf_size * slope * if bound.is_by_distance { 0.7 } else { 1.5 };
        }
        let full_depth =
            (self.passes.pass_range() * slope).at_most(bound.near_share).at_most(needed - self.least_cost);
        let limit = self.least_cost + self.depth;
        if self.depth > 1e-20 && self.depth * 1.4 < full_depth && limit > self.covered {
            limit
        } else {
            needed
        }
    }

    /// After a probe that was not crowded.
    #[inline(always)]
    pub fn note_covered(&mut self) {
        (self.covered, self.depth) = (self.limit, self.depth * GROWTH);
        if self.spans_tiers {
            self.passes.class = self.passes.class.with_tier(0);
        }
    }

    /// After a probe that took in too many leaves.
    pub fn note_crowded(&mut self) {
        if self.spans_tiers {
            self.span_was_crowded = true;
        } else {
            (self.crowded, self.starts_nearby) = (self.limit, true);
        }
    }
}
