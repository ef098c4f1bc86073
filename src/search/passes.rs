//! What a search has still to beat.
//!
//! Its *threshold* is the rank to beat: at first what the held target sets, then the best found. Classes outrank scores,
//! so each class gets a *pass* of its own, the highest first.

use bytemuck::Zeroable;

use crate::rules::Plan;
use crate::scoring::{Class, Pick, Seeker};
use crate::space::{Real, Simd, outward};

/// Above every [cost](crate::rules::linear_bound).
pub(super) const NO_LIMIT: f32 = 2.0;
/// Keeps a limit above any cost that has vanished in rounding.
const TINY: f32 = 1e-30;

#[derive(Clone, Copy, Zeroable)]
pub(super) struct Passes {
    pub threshold: Pick,
    /// That of this pass, and of the first.
    pub class: Class,
    best_class: Class,
    is_by_distance: bool,
    best_score: f32,
    /// The farthest that any candidate is, and one that can be hit.
    pub range: f32,
    hittable_range: f32,
    /// What each unit of distance costs.
    pub near_slope: f32,
}

impl Passes {
    #[inline(always)]
    pub fn new(
        plan @ Plan { linear_bound, shortcuts, .. }: &Plan,
        radius: f32,
        weapon_range: f32,
        threshold: Pick,
    ) -> Self {
        let (class, range) = (Class::best_of(plan), radius.at_most(shortcuts.veto_distance));
        Self {
            threshold,
            class,
            best_class: class,
            is_by_distance: linear_bound.is_by_distance,
            best_score: linear_bound.best_score,
            range,
            hittable_range: range.at_most(weapon_range),
            near_slope: linear_bound.near_slope(radius),
        }
    }

    /// Widens the ranges for a plan whose reach depends on height.
    #[inline(always)]
    pub fn widen_for_height(&mut self, seeker: &Seeker<'_>) {
        let [radius, weapon_range] = seeker.farthest_ranges(seeker.band.max);
        self.range = radius.at_most(seeker.plan.shortcuts.veto_distance);
        self.hittable_range = self.range.at_most(weapon_range);
        // Equal ranges would leave out the passes for what cannot be hit, and higher targets may be such.
        if weapon_range.is_finite() {
            self.range = self.range.max(self.hittable_range.next_up());
        }
    }

    /// The farthest that a candidate of this pass is.
    #[inline(always)]
    pub fn pass_range(&self) -> f32 {
        if self.class.has(Class::HITTABLE) { self.hittable_range } else { self.range }
    }

    /// The class of the next pass, if one could still beat the threshold.
    #[inline(always)]
    pub fn next_class(&self) -> Option<Class> {
        let is_lowest = (self.class.tier() == 0) & (self.pass_range() == self.range);
        if is_lowest || self.class <= self.threshold.class {
            None
        } else if self.class.tier() > 0 {
            Some(Class(self.class.0 - 1))
        } else {
            Some(self.best_class.with(Class::HITTABLE, false))
        }
    }

    /// The farthest that a candidate of a higher class than the threshold's is.
    #[inline(always)]
    pub fn range_of_higher_classes(&self) -> f32 {
        match self.threshold.class {
            class if class < self.best_class.with(Class::HITTABLE, false) => self.range,
            class if class < self.best_class => self.hittable_range,
            _ => 0.0,
        }
    }

    /// The score to match in this pass.
    #[inline(always)]
    pub fn threshold_score(&self) -> f32 {
        if self.class > self.threshold.class { -1.0 } else { self.threshold.score }
    }

    /// The most that a target of this pass may cost and still beat the threshold. Negative if none can.
    #[inline(always)]
    pub fn cost_limit(&self) -> f32 {
        let threshold = &self.threshold;
        if threshold.is_some() && self.is_by_distance && self.class <= threshold.class {
            (outward(threshold.distance) * self.near_slope + TINY).at_most(NO_LIMIT)
        } else if !threshold.is_some() && self.threshold_score() >= 1.0 {
            -1.0
        } else {
            (self.best_score - self.threshold_score()).at_most(NO_LIMIT)
        }
    }
}

/// At least [`Passes::cost_limit`], for the first pass of scans whose held targets have these ranks.
#[inline(always)]
pub(super) fn scan_limits<S: Simd>(plan: &Plan, class: S, score: S) -> S {
    let score = score + S::of(plan.switch_margin);
    let limit = score.simd_lt(S::of(1.0)).select(S::of(plan.linear_bound.best_score) - score, S::of(-1.0));
    class.same_words(S::of_word(Class::best_of(plan).0.into())).select(limit, S::of(NO_LIMIT))
}
