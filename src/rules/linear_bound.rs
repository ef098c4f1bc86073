//! A cheap bound on a plan's score, with which a search passes over most targets.
//!
//! A target's *cost* is the sum of what it is sure to lose for its distance, angle, health and value. No score is above
//! the plan's best less the cost. Policies that have no part in the cost are taken to rate 1.

use super::{Curve, Measure, Pointer, Term, Veto};
use crate::space::{RADIANS_PER_DEGREE, Real, widest_within};

/// 1, and enough to cover the rounding in a sum of up to 64 terms.
pub(crate) const SUM_SLACK: f32 = 1.0 + 2e-5;

/// The prefilter works out angles from below, and a right angle as a little more than this.
const LEAST_RIGHT_ANGLE: f32 = 1.52;

/// A share of the score that is lost in proportion to a number.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ramp {
    pub share: f32,
    slope: f32,
    at_zero: f32,
    pub prefers_high: bool,
}

impl Ramp {
    /// For a rating that goes from 1 to 0 as the number goes from 0 to `max`, or from 0 to 1 if it `rises`.
    fn new(share: f32, max: f32, rises: bool) -> Self {
        let slope = share / max;
        match (slope.is_normal(), rises) {
            (false, _) => Self::default(),
            (true, true) => Self { share, slope: -slope, at_zero: share, prefers_high: true },
            (true, false) => Self { share, slope, at_zero: 0.0, prefers_high: false },
        }
    }

    /// For numbers between these two.
    #[inline(always)]
    pub fn least_cost<R: Real>(&self, [low, high]: [R; 2]) -> R {
        self.cost(if self.prefers_high { high } else { low })
    }

    #[inline(always)]
    pub fn cost<R: Real>(&self, number: R) -> R {
        (R::of(self.at_zero) + R::of(self.slope) * number).at_least(R::of(0.0)).at_most(R::of(self.share))
    }
}

/// The heaviest policy of each kind has a part in the cost.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LinearBound {
    /// That of any target but the seeker's attacker, which is judged apart.
    pub best_score: f32,
    pub near_share: f32,
    /// The distance at which all of that share is lost; the seeker's radius if `None`.
    pub near_max: Option<f32>,
    /// Whether a candidate may lie beyond that distance, and so cost no more than a nearer one.
    pub has_far_candidates: bool,
    /// By the radians from the [main pointer](Pointer::main_of).
    pub angle: Ramp,
    /// Everything at a wider angle is vetoed.
    pub veto_radians: f32,
    pub health: Ramp,
    pub value: Ramp,
    pub value_index: usize,
    /// The share and the seed of a `random` policy, which only [offers](crate::search::offers) count.
    pub random: Option<(f32, u32)>,
    /// Whether nothing but nearness has weight, so that a farther target never wins.
    pub is_by_distance: bool,
    /// Whether that angle costs or vetoes.
    pub bounds_angle: bool,
    /// No more than the prefilter charges for a right angle.
    pub right_angle_cost: f32,
}

impl LinearBound {
    pub fn of(terms: &[Term], total_weight: f32, reaches_beyond_radius: bool) -> Self {
        let main = Pointer::main_of(terms);
        let weighted = || terms.iter().filter(|term| term.weight > 0.0);
        let mut bound = Self {
            best_score: SUM_SLACK,
            near_share: if total_weight == 0.0 { 1.0 } else { 0.0 },
            veto_radians: terms
                .iter()
                .filter_map(|term| veto_radians(term, main))
                .fold(f32::INFINITY, f32::min),
            is_by_distance: weighted()
                .all(|term| matches!(term.measure, Measure::Distance { far: false, .. })),
            ..Self::default()
        };
        // Weights so small that their products lose precision bound nothing.
        if total_weight > 1e-20 {
            weighted().for_each(|term| bound.add(&term.measure, main, term.weight / total_weight));
        }
        bound.bounds_angle = bound.angle.share > 0.0 || bound.veto_radians < f32::INFINITY;
        bound.has_far_candidates = reaches_beyond_radius || bound.near_max.is_some();
        bound.right_angle_cost = bound.angle.cost(LEAST_RIGHT_ANGLE);
        bound
    }

    fn add(&mut self, measure: &Measure, main: Pointer, share: f32) {
        match *measure {
            Measure::Distance { max, far: false } if share > self.near_share => {
                (self.near_share, self.near_max) = (share, max);
            }
            Measure::Angle { pointer, curve: Curve::Linear { max_degrees } }
                if pointer == main && share > self.angle.share =>
            {
                self.angle = Ramp::new(share, max_degrees * RADIANS_PER_DEGREE, false);
            }
            Measure::Health { high, .. } if share > self.health.share => {
                self.health = Ramp::new(share, 1.0, high)
            }
            Measure::Value { index, max, low } if share > self.value.share && max >= f32::MIN_POSITIVE => {
                (self.value, self.value_index) = (Ramp::new(share, max, !low), index);
            }
            Measure::Custom { column: Some(column), .. } if share > self.value.share => {
                (self.value, self.value_index) = (Ramp::new(share, 1.0, true), column);
            }
            Measure::Random { seed } => self.random = Some((share, seed)),
            Measure::LastAttacker => self.best_score -= share,
            _ => {}
        }
    }

    /// How far each unit of a `limit` on the cost reaches. Infinite if that allows all that distance can cost.
    #[inline(always)]
    pub fn distance_per_cost<R: Real>(&self, near_slope: f32, limit: R) -> R {
        let (per_cost, unlimited) = (R::of(1.0 / near_slope), R::of(f32::INFINITY));
        if self.has_far_candidates {
            limit.if_less(R::of(self.near_share), per_cost, unlimited)
        } else {
            per_cost
        }
    }

    /// What each unit of distance costs a seeker with this radius.
    #[inline(always)]
    pub fn near_slope(&self, radius: f32) -> f32 {
        self.near_share / self.near_max.unwrap_or(radius).at_least(1e-30)
    }
}

fn veto_radians(term: &Term, main: Pointer) -> Option<f32> {
    match term.measure {
        Measure::Angle { pointer, curve: Curve::Linear { max_degrees } }
            if pointer == main && term.veto != Veto::Never =>
        {
            Some(widest_within(max_degrees) * RADIANS_PER_DEGREE)
        }
        _ => None,
    }
}
