//! One search under way.
//!
//! Whatever a kernel cannot rule out is offered to the judge, best first, so that costly vetoes are asked of few.

use super::Ledger;
use super::passes::Passes;
use crate::index::{NONE, Tiebreak};
use crate::scoring::{Candidate, Occasion, Pick, ScoreBounds, Seeker, judge};
use crate::space::{LANES, Real, Simd, outward, set_bits};

#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    pub seeker: Seeker<'a>,
    pub(super) passes: Passes,
    /// The target that set the first threshold, which is not searched for.
    pub held: u32,
    /// A target that is likely to be nearly the best, or [`NONE`]. A batch judges it first.
    pub guess: u32,
    /// Excludes those that it finds saturated.
    pub ledger: Option<&'a Ledger>,
    pub excluded: Option<&'a dyn Fn(u32) -> bool>,
}

/// What the judge makes of a target that a kernel offers.
pub(super) enum Offer {
    Better(Pick),
    /// It would be no candidate of this pass for any seeker of this plan and side.
    Unfit,
    Refused,
}

impl<'a> Search<'a> {
    /// For whatever beats `threshold`, other than `held`.
    #[inline(always)]
    pub fn new(seeker: Seeker<'a>, threshold: Pick, held: u32) -> Self {
        let mut passes = Passes::new(seeker.plan, seeker.band.max, seeker.weapon_range, threshold);
        if seeker.plan.range_per_height > 0.0 {
            passes.widen_for_height(&seeker);
        }
        Self { passes, seeker, held, guess: NONE, ledger: None, excluded: None }
    }

    /// The best candidate so far that beats the first threshold.
    #[inline(always)]
    pub fn found(&self) -> Option<Pick> {
        Some(self.passes.threshold).filter(|best| best.is_some() && best.row != self.held)
    }

    /// How far from the origin the edge of a target that could win this pass may be.
    #[inline(always)]
    pub(super) fn reach(&self) -> f32 {
        let (passes, limit) = (&self.passes, self.passes.cost_limit());
        let by_cost = limit * self.seeker.plan.linear_bound.distance_per_cost(passes.near_slope, limit);
        outward(by_cost.at_most(passes.pass_range()) + self.seeker.extent())
    }

    #[inline(always)]
    pub(super) fn is_saturated(&self, row: u32) -> bool {
        let Seeker { scene, plan, .. } = self.seeker;
        self.ledger
            .zip(plan.claims)
            .is_some_and(|(ledger, claims)| ledger.is_saturated(scene.table, row, claims.amount))
    }

    #[inline(always)]
    fn excludes(&self, row: u32) -> bool {
        row == self.held || self.excluded.is_some_and(|excludes| excludes(row))
    }

    /// The row's rank if it beats the threshold, whatever the pass.
    #[inline(never)]
    pub(super) fn judge_in_any_pass(&self, row: u32) -> Option<Pick> {
        if row == NONE || self.excludes(row) || self.is_saturated(row) {
            return None;
        }
        judge::judge(&self.seeker, row, Occasion::Acquiring, &self.passes.threshold).ok()
    }

    /// Judges the row as a candidate of this pass.
    #[inline(never)]
    pub(super) fn offer(&self, row: u32, occasion: Occasion) -> Offer {
        let (seeker, Passes { class, threshold, .. }) = (&self.seeker, &self.passes);
        let candidate = Candidate::new(seeker, row);
        match judge::admit(seeker, &candidate, Occasion::Acquiring) {
            Err(rejection) if rejection.is_of_target() => Offer::Unfit,
            Ok(own) if own.tier() != class.tier() || self.is_saturated(row) => Offer::Unfit,
            Ok(own) if own == *class && !self.excludes(row) => {
                judge::rank(seeker, &candidate, own, occasion, threshold)
                    .map_or(Offer::Refused, Offer::Better)
            }
            _ => Offer::Refused,
        }
    }

    /// Removes the most promising lane from `bounds`, unless even that cannot win.
    #[inline(always)]
    pub(super) fn take_best<S: Simd>(
        &self,
        bounds: &mut ScoreBounds<S>,
        tiebreak: impl Fn(usize) -> Tiebreak,
    ) -> Option<usize> {
        bounds.lanes &= bounds.score.simd_ge(S::of(self.passes.threshold_score())).bits();
        let mut tied = bounds.lanes;
        for order in [-bounds.score, bounds.distance] {
            if tied & tied.wrapping_sub(1) != 0 {
                tied &=
                    order.simd_eq(S::of(S::mask(tied).select(order, S::of(f32::INFINITY)).lowest())).bits();
            }
        }
        let best = set_bits(tied)
            .reduce(|best, lane| if tiebreak(lane) < tiebreak(best) { lane } else { best })?
            % LANES;
        bounds.lanes &= !(1 << best);
        let (score, distance) = (bounds.score.numbers()[best], bounds.distance.numbers()[best]);
        let bound = Pick { class: self.passes.class, score, distance, ..Pick::NONE };
        let wins_tie = || tiebreak(best) < self.seeker.scene.table.tiebreak(self.passes.threshold.row);
        bound.beats_by(&self.passes.threshold, wins_tie).then_some(best)
    }
}
