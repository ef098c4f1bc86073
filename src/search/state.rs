//! One search under way.
//!
//! Whatever a kernel cannot rule out is offered to the judge, best first, so that costly vetoes are asked of few.

use super::ledger::Ledger;
use super::passes::Passes;
use super::shadow::Shadow;
use crate::index::leaf::Leaf;
use crate::index::table::Tiebreak;
use crate::scoring::bounds::{self, ScoreBounds};
use crate::scoring::candidate::Candidate;
use crate::scoring::judge::{self, Occasion, Rejection};
use crate::scoring::rank::{Pick, Picks};
use crate::scoring::seeker::Seeker;
use crate::space::simd::Simd;
use crate::space::simd::lanes::set_bits;

pub(crate) struct Search<'a> {
    pub seeker: Seeker<'a>,
    pub(super) passes: Passes,
    /// The target that set the first threshold, which is not searched for.
    pub held: u32,
    /// Excludes those that it finds saturated.
    pub ledger: Option<&'a Ledger>,
    pub excluded: Option<&'a dyn Fn(u32) -> bool>,
}

/// What a kernel keeps while it offers targets to one search.
#[derive(Default)]
pub(super) struct Offers<'a> {
    /// For a search for several: the best so far, unordered until there are enough, and how many are wanted.
    pub best_n: Option<(&'a mut Picks, usize)>,
    /// Whether to leave out the costly vetoes, so that the threshold only shows who could be the best.
    pub is_provisional: bool,
    /// How many candidates have been out of sight, and what the last wall found among them hides.
    unseen: u32,
    pub shadow: Option<Shadow>,
}

impl<'a> Search<'a> {
    /// For whatever beats `threshold`, other than `held`.
    #[inline(always)]
    pub fn new(seeker: Seeker<'a>, threshold: Pick, held: u32) -> Self {
        Self {
            passes: Passes::new(seeker.plan, seeker.band.max, seeker.weapon_range, threshold),
            seeker,
            held,
            ledger: None,
            excluded: None,
        }
    }

    /// The best candidate so far that beats the first threshold.
    #[inline(always)]
    pub fn found(&self) -> Option<Pick> {
        Some(self.passes.threshold).filter(|best| best.is_some() && best.row != self.held)
    }

    #[inline(always)]
    pub(super) fn excludes(&self, row: u32) -> bool {
        let Seeker { scene, plan, .. } = self.seeker;
        let is_saturated = |ledger: &Ledger| {
            plan.claims.is_some_and(|claims| ledger.is_saturated(scene.table, row, claims.amount))
        };
        row == self.held
            || self.ledger.is_some_and(is_saturated)
            || self.excluded.is_some_and(|excludes| excludes(row))
    }

    /// Offers those of a leaf's `lanes` that could win, the best first.
    pub(super) fn offer_lanes<S: Simd>(&mut self, leaf: &Leaf, lanes: u8, offers: &mut Offers<'_>) {
        S::outlined(
            #[inline(always)]
            || {
                let mut bounds = bounds::of_leaf::<S>(&self.seeker, leaf, lanes, self.passes.pass_range());
                while bounds.lanes != 0 {
                    if let Some(shadow) = &offers.shadow {
                        bounds.lanes &=
                            !shadow.hides(&leaf.position.map(|axis| [axis; 2]), leaf.extent, leaf.status);
                    }
                    let Some(lane) = self.take_best(&mut bounds, |_| Tiebreak::FIRST) else { break };
                    self.offer(leaf.rows[lane], offers);
                }
            },
        );
    }

    /// Removes the most promising lane from `bounds`, unless even that cannot win.
    #[inline(always)]
    pub(super) fn take_best<S: Simd>(
        &self,
        bounds: &mut ScoreBounds<S>,
        tiebreak: impl Fn(usize) -> Tiebreak,
    ) -> Option<usize> {
        bounds.lanes &= bounds.score.simd_ge(S::of(self.passes.threshold_score())).bits();
        let (scores, distances) = (bounds.score.numbers(), bounds.distance.numbers());
        let bound = |lane: usize| Pick {
            class: self.passes.class,
            score: scores[lane],
            distance: distances[lane],
            ..Pick::NONE
        };
        let is_better = |a: usize, b: usize| bound(a).beats_by(&bound(b), || tiebreak(a) < tiebreak(b));
        let best =
            set_bits(bounds.lanes).reduce(|best, lane| if is_better(lane, best) { lane } else { best })?;
        bounds.lanes &= !(1 << best);
        let wins_tie = || tiebreak(best) < self.seeker.scene.table.tiebreak(self.passes.threshold.row);
        bound(best).beats_by(&self.passes.threshold, wins_tie).then_some(best)
    }

    /// Makes the row the threshold if it is a candidate of this pass that beats it.
    #[inline(never)]
    pub(super) fn offer(&mut self, row: u32, offers: &mut Offers<'_>) {
        let seeker = &self.seeker;
        let candidate = Candidate::new(seeker, row);
        if judge::admit(seeker, &candidate, Occasion::Acquiring) != Ok(self.passes.class)
            || self.excludes(row)
        {
            return;
        }
        let occasion = if offers.is_provisional { Occasion::Coasting } else { Occasion::Acquiring };
        match (
            judge::rank(seeker, &candidate, self.passes.class, occasion, &self.passes.threshold),
            &mut offers.best_n,
        ) {
            (Ok(pick), None) => self.passes.threshold = pick,
            (Ok(pick), Some((best, count))) => {
                best.push(pick);
                // Trimming now and then, not each time, keeps a long list linear.
                if best.len() >= count.saturating_add(*count / 4) {
                    self.passes.threshold = *best
                        .select_nth_unstable_by(*count - 1, |a, b| a.best_first(b, seeker.scene.table))
                        .1;
                    best.truncate(*count);
                }
            }
            (Err(Rejection::Veto(term)), _) if Some(term) == seeker.plan.shortcuts.sight_veto => {
                offers.unseen += 1;
                // Finding a wall costs as much as a sight test, so it is tried ever less often.
                if offers.unseen >= 2 && offers.unseen.is_power_of_two() {
                    offers.shadow = Shadow::toward(seeker, candidate.unit.row.position).or(offers.shadow);
                }
            }
            (Err(_), _) => {}
        }
    }
}
