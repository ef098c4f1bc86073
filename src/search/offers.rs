//! Offers a search the targets that its [probe](super::probe) has met.

use super::frontier::Pair;
use super::state::{Offer, Search};
use super::walls::{WallRows, Walls};
use crate::index::Tree;
use crate::scoring::{Occasion, Seeker};
use crate::space::{LANES, Simd, set_bits};

/// How many targets are offered before those that are left are counted, and how many there may be in all. Any more
/// suggest ties or a rule that costs do not know, and so a descent.
const FIRST_OFFERS: u32 = 6;
const MOST_OFFERS: u32 = 16;

/// Offers the lanes of these leaves for as long as any costs little enough to win. Returns false if it gives up.
#[inline(always)]
pub(super) fn offer_cheapest_first<S: Simd>(
    search: &mut Search<'_>,
    (tree, hits): (&Tree, &[Pair]),
    costs: &mut [S],
    wall_rows: &mut WallRows,
) -> bool {
    // The game's own ratings have no part in the cost, and a descent asks for them a leaf at a time.
    if search.seeker.plan.shortcuts.pair_ratings {
        return false;
    }
    let (none, mut offers) = (S::of(f32::INFINITY), 0);
    raise_costs(&search.seeker, tree, hits, costs, wall_rows);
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
        (costs[hit], offers) = (S::mask(1 << lane).select(none, costs[hit]), offers + 1);
        let row = tree.leaves()[hits[hit].number() as usize].rows[lane];
        if let Offer::Better(pick) = search.offer(row, Occasion::Acquiring) {
            search.passes.threshold = pick;
        }
    }
}

/// By the rules that are too dear for a probe, but far cheaper than an offer.
#[inline(always)]
fn raise_costs<S: Simd>(
    seeker: &Seeker<'_>,
    tree: &Tree,
    hits: &[Pair],
    costs: &mut [S],
    wall_rows: &mut WallRows,
) {
    let (none, leaves) = (S::of(f32::INFINITY), hits.iter().map(|hit| &tree.leaves()[hit.number() as usize]));
    if let Some(walls) = &mut Walls::around(seeker, wall_rows) {
        for (leaf, cost) in leaves.clone().zip(&mut *costs) {
            *cost = S::mask(walls.hide::<S>(seeker, leaf, cost.simd_lt(none).bits())).select(none, *cost);
        }
    }
    if let Some((share, seed)) = seeker.plan.linear_bound.random {
        let stream = seeker.stream();
        for (leaf, cost) in leaves.zip(costs) {
            let mut ratings = [1.0; LANES];
            for lane in set_bits(cost.simd_lt(none).bits()) {
                ratings[lane] = stream.rating(seed, seeker.scene.table.key(leaf.rows[lane]));
            }
            *cost = *cost + S::of(share) * (S::of(1.0) - S::load(&ratings.into()));
        }
    }
}
