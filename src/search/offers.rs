//! Offers a search the targets that its [probe](super::probe) has met.

use smallvec::SmallVec;

use super::frontier::Pair;
use super::state::{Offer, Search};
use super::walls::{WallRows, Walls};
use crate::index::Tree;
use crate::scoring::{Filter, Group, Occasion, Seeker};
use crate::space::{LANES, Simd, set_bits};

/// The most leaves that one probe may touch.
pub(super) const MOST_LEAVES: usize = 64;
/// How many targets are offered before those that are left are counted, and how many there may be in all. Any more
/// suggest ties or a rule that costs do not know, and so a descent.
const FIRST_OFFERS: u32 = 6;
const MOST_OFFERS: u32 = 16;

/// Makes the costs in a mask infinite. A `select` would compile to a masked store, which is slow on some CPUs.
#[inline(always)]
fn ruled_out<S: Simd>(costs: S, mask: S) -> S {
    costs + (mask & S::of(f32::INFINITY))
}

/// Offers the lanes of this pass. Given the filter of a probe that `spans` lower tiers, offers each tier in turn.
/// Returns false if it gives up.
#[inline(always)]
pub(super) fn offer_by_tier<S: Simd>(
    search: &mut Search<'_>,
    spans: Option<&Filter>,
    met @ (tree, hits): (&Tree, &[Pair]),
    costs: &mut [S],
) -> bool {
    let Some(&(mut filter)) = spans else { return offer_cheapest_first(search, met, costs) };
    let (first, mut is_settled) = (search.passes.class, true);
    for tier in (0..=first.tier()).rev() {
        search.passes.class = first.with_tier(tier);
        if !is_settled || search.passes.class < search.passes.threshold.class {
            break;
        }
        filter.set_tier(&search.seeker.plan.names, tier);
        let mut of_tier = SmallVec::<[S; MOST_LEAVES]>::new();
        for (hit, cost) in hits.iter().zip(&*costs) {
            of_tier.push(ruled_out(*cost, filter.rules_out(&tree.leaves()[hit.number() as usize])));
        }
        is_settled = offer_cheapest_first(search, met, &mut of_tier);
    }
    // The next layer, or a descent, starts from the first again.
    search.passes.class = first;
    is_settled
}

/// Offers the lanes of these leaves for as long as any costs little enough to win.
#[inline(always)]
fn offer_cheapest_first<S: Simd>(
    search: &mut Search<'_>,
    (tree, hits): (&Tree, &[Pair]),
    costs: &mut [S],
) -> bool {
    let (none, mut offers) = (S::of(f32::INFINITY), 0);
    // This is too dear for a probe, but far cheaper than an offer.
    if let Some((share, seed)) = search.seeker.plan.linear_bound.random {
        let stream = search.seeker.stream();
        for (hit, cost) in hits.iter().zip(&mut *costs) {
            let mut ratings = [1.0; LANES];
            for lane in set_bits(cost.simd_lt(none).bits()) {
                let row = tree.leaves()[hit.number() as usize].rows[lane];
                ratings[lane] = stream.rating(seed, search.seeker.scene.table.key(row));
            }
            *cost = *cost + S::of(share) * (S::of(1.0) - S::load(&ratings.into()));
        }
    }
    loop {
        let (mut lowest, mut hit_of_lane) = (none, S::of_word(0));
        for (hit, cost) in costs.iter().enumerate() {
            hit_of_lane = cost.simd_lt(lowest).select(S::of_word(hit as u32), hit_of_lane);
            lowest = cost.at_most(lowest);
        }
        let (cheapest, limit) = (lowest.lowest(), search.passes.cost_limit());
        if cheapest > limit {
            return true;
        }
        // The game's own ratings have no part in the cost, and a descent asks for them a leaf at a time.
        if search.seeker.plan.shortcuts.pair_ratings {
            return false;
        }
        if offers == FIRST_OFFERS {
            let mut left = 0;
            for cost in &*costs {
                left += cost.simd_le(S::of(limit)).bits().count_ones();
            }
            if left + offers > MOST_OFFERS {
                return false;
            }
        }
        let lane = lowest.simd_eq(S::of(cheapest)).bits().trailing_zeros() as usize % LANES;
        let hit = hit_of_lane.words()[lane] as usize;
        (costs[hit], offers) = (ruled_out(costs[hit], S::mask(1 << lane)), offers + 1);
        let row = tree.leaves()[hits[hit].number() as usize].rows[lane];
        if let Offer::Better(pick) = search.offer(row, Occasion::Acquiring) {
            search.passes.threshold = pick;
        }
    }
}

/// It uses the judge's formula, so it needs no slack.
#[inline(always)]
pub(super) fn rule_out_beyond_arc<S: Simd>(
    seeker: &Seeker<'_>,
    (tree, hits): (&Tree, &[Pair]),
    costs: &mut [S],
) {
    let Some((axis, widest)) = seeker.arc() else { return };
    for (hit, cost) in hits.iter().zip(costs) {
        let centres = Group::Targets(&tree.leaves()[hit.number() as usize], None).boxes::<S>();
        let degrees = axis.splat().bearing(centres.offset_from(seeker.origin).min).degrees();
        *cost = ruled_out(*cost, degrees.simd_gt(S::of(widest)));
    }
}

/// Returns how many leaves have no lane left. With `cost_of`, the costs are yet to be found.
#[inline(always)]
pub(super) fn rule_out_hidden<S: Simd>(
    seeker: &Seeker<'_>,
    (tree, hits): (&Tree, &[Pair]),
    costs: &mut [S],
    wall_rows: &mut WallRows,
    cost_of: Option<impl Fn(u32) -> S>,
) -> usize {
    let (none, mut walls, mut hidden) = (S::of(f32::INFINITY), Walls::around(seeker, wall_rows), 0);
    if cost_of.is_some() || walls.is_some() {
        for (hit, cost) in hits.iter().zip(costs) {
            let mut lanes = if cost_of.is_some() { u8::MAX } else { cost.simd_lt(none).bits() };
            if let Some(walls) = &mut walls {
                lanes &= !walls.hide::<S>(seeker, &tree.leaves()[hit.number() as usize], lanes);
            }
            if let Some(cost_of) = cost_of.as_ref().filter(|_| lanes != 0) {
                *cost = cost_of(hit.number());
            }
            *cost = ruled_out(*cost, S::mask(!lanes));
            hidden += usize::from(lanes == 0);
        }
    }
    hidden
}
