//! A cheap and optimistic form of a plan's score, with which the search passes over most targets.

use std::f32::consts::FRAC_PI_2;

use super::term::{Curve, Measure, Pointer, Term, Veto};
use crate::space::angle::widest_within;
use crate::space::real::Real;

/// Covers the rounding in a sum of up to 64 terms.
const SLACK: f32 = 2e-5;

/// No score is above `base + near_share * (1 - distance / near_max) + angle_share * (1 - angle / max_radians) +
/// health_slope * health`, with each bracket clamped at 0. Policies that have no part in it count in `base`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sketch {
    pub base: f32,
    pub near_share: f32,
    pub inverse_near_share: f32,
    /// The seeker's radius if `None`.
    pub near_max: Option<f32>,
    pub angle_share: f32,
    pub inverse_max_radians: f32,
    /// Everything at a wider angle is vetoed.
    pub veto_radians: f32,
    pub health_slope: f32,
    /// What a right angle costs, as a share of `near_max`.
    right_angle: f32,
}

impl Sketch {
    pub fn of(terms: &[Term], total_weight: f32) -> Self {
        let mut sketch = Self {
            base: SLACK,
            near_share: if total_weight == 0.0 { 1.0 } else { 0.0 },
            inverse_near_share: 0.0,
            near_max: None,
            angle_share: 0.0,
            inverse_max_radians: 0.0,
            veto_radians: f32::INFINITY,
            health_slope: 0.0,
            right_angle: 0.0,
        };
        for term in terms {
            if let Measure::Angle { pointer: Pointer::Facing, curve: Curve::Linear { max_degrees } } =
                term.measure
                && term.veto != Veto::Never
            {
                sketch.veto_radians = sketch.veto_radians.min(widest_within(max_degrees).to_radians());
            }
            if term.weight > 0.0 {
                // Weights so small that their products lose precision bound nothing.
                sketch.add(term, if total_weight > 1e-20 { term.weight / total_weight } else { 2.0 });
            }
        }
        let right_angle = sketch.angle_share * (FRAC_PI_2 * sketch.inverse_max_radians).at_most(1.0);
        Self {
            inverse_near_share: 1.0 / sketch.near_share,
            right_angle: right_angle / sketch.near_share,
            ..sketch
        }
    }

    /// The heaviest distance and the heaviest angle get their brackets, and any others count as 1.
    fn add(&mut self, term: &Term, share: f32) {
        match term.measure {
            _ if share > 1.5 => self.base += share,
            Measure::Distance { max, far: false } if share > self.near_share => {
                self.base += std::mem::replace(&mut self.near_share, share);
                self.near_max = max;
            }
            Measure::Angle { pointer: Pointer::Facing, curve: Curve::Linear { max_degrees } }
                if share > self.angle_share =>
            {
                self.base += std::mem::replace(&mut self.angle_share, share);
                self.inverse_max_radians = 1.0 / max_degrees.to_radians();
            }
            Measure::Health { high: true, .. } => self.health_slope += share,
            Measure::Health { high: false, .. } => {
                (self.base, self.health_slope) = (self.base + share, self.health_slope - share)
            }
            _ => self.base += share,
        }
    }

    /// Nothing farther than this scores as much as `score`, in a crowd whose health lies between these fractions.
    #[inline(always)]
    pub fn reach<R: Real>(&self, score: R, radius: R, health: [f32; 2]) -> R {
        let health = self.best_for_health(health);
        let nearness =
            (score - R::of(self.base + self.angle_share + health)) * R::of(self.inverse_near_share);
        let reach = (R::of(1.0) - nearness) * self.near_max_or(radius);
        // Beyond a `max` of its own a distance costs no more. Beyond the radius there are no candidates to mind.
        let least = R::of(if self.near_max.is_some() { 0.0 } else { f32::MIN });
        R::of(1.0).if_less(nearness, R::of(-1.0), least.if_less(nearness, reach, R::of(f32::INFINITY)))
    }

    /// How far below the best possible a score is, as the distance that would cost as much.
    #[inline(always)]
    pub fn depth<R: Real>(&self, score: R, radius: R, health: [f32; 2]) -> R {
        let shortfall = R::of(self.best(health)) - score.at_least(R::of(0.0));
        (shortfall * R::of(self.inverse_near_share) * self.near_max_or(radius)).at_least(R::of(0.0))
    }

    /// The score at that [`depth`](Self::depth), or -1 if that is no more than 0.
    #[inline(always)]
    pub fn score_at<R: Real>(&self, depth: R, radius: R, health: [f32; 2]) -> R {
        let score = R::of(self.best(health)) - depth * R::of(self.near_share) / self.near_max_or(radius);
        R::of(0.0).if_less(score, score, R::of(-1.0))
    }

    #[inline(always)]
    fn best(&self, health: [f32; 2]) -> f32 {
        self.base + self.near_share + self.angle_share + self.best_for_health(health)
    }

    #[inline(always)]
    fn best_for_health(&self, [least, most]: [f32; 2]) -> f32 {
        self.health_slope * if self.health_slope < 0.0 { least } else { most }
    }

    /// Whatever scores enough for this `reach` lies in a ball that is `lead` ahead of the seeker, and as much smaller.
    ///
    /// A target at distance `d` and angle `t` is in that ball if `2 * lead * (1 - cos t) <= reach - d`. Up to a right
    /// angle the left is no more than what `t` costs in distance. Beyond it, `d <= reach - 2 * lead`, which is inside.
    #[inline(always)]
    pub fn lead<R: Real>(&self, reach: R, radius: R) -> R {
        (R::of(self.right_angle) * self.near_max_or(radius)).at_most(reach) * R::of(0.5)
    }

    #[inline(always)]
    pub fn near_max_or<R: Real>(&self, radius: R) -> R {
        if let Some(max) = self.near_max { R::of(max) } else { radius }
    }
}
