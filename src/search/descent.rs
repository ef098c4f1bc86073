//! The kernel for one search: it descends each tree, the most promising child first, and skips every node whose
//! [bound](crate::scoring::bounds) is too low.
//!
//! Its bounds are exact, so it copes with any crowd. It serves queries, and whatever a [batch](super::batch) finds too
//! crowded.

use wide::f32x4;

use super::crowd::Crowd;
use super::ledger::Closed;
use super::passes::Passes;
use super::state::{Offers, Search};
use crate::base::parallel::Workers;
use crate::index::layers::Layer;
use crate::index::leaf::Leaf;
use crate::index::row::NONE;
use crate::index::tree::Tree;
use crate::scoring::bounds;
use crate::scoring::filter::{Filter, TeamMasks};
use crate::scoring::rank::{Pick, Picks};
use crate::space::range::outward;
use crate::space::real::Real;
use crate::space::simd::lanes::LANES;
use crate::space::simd::{Kernel, Simd, run_widest};

/// The best candidate that beats the threshold.
pub(crate) fn best(crowd: &Crowd, search: &mut Search<'_>) -> Option<Pick> {
    run_widest(Descent { crowd, search, offers: Offers::default() }, crowd.table.rows.len());
    search.found()
}

/// Fills `best` with up to `count` candidates, the best first.
pub(crate) fn best_n(crowd: &Crowd, search: &mut Search<'_>, count: usize, best: &mut Picks) {
    best.clear();
    if count > 0 {
        let mut offers = Offers::default();
        offers.best_n = Some((best, count));
        run_widest(Descent { crowd, search, offers }, crowd.table.rows.len());
        best.sort_unstable_by(|a, b| a.best_first(b, &crowd.table));
        best.truncate(count);
    }
}

struct Descent<'a, 'b> {
    crowd: &'a Crowd,
    search: &'a mut Search<'b>,
    offers: Offers<'a>,
}

impl Kernel for Descent<'_, '_> {
    type Output = ();

    /// Runs the search's present pass and those after it.
    #[inline(always)]
    fn run<S: Simd>(mut self) {
        loop {
            self.run_pass::<S>();
            let Some(class) = self.search.passes.next_class() else { break };
            self.search.passes.class = class;
        }
    }
}

impl Descent<'_, '_> {
    #[inline(always)]
    fn run_pass<S: Simd>(&mut self) {
        let (crowd, seeker) = (self.crowd, &self.search.seeker);
        if seeker.only_attacker {
            if seeker.attacker != NONE {
                self.search.offer(seeker.attacker, &mut self.offers);
            }
            return;
        }
        let mut filter = Filter::new(TeamMasks::new(seeker.side, seeker.wanted), &seeker.plan.names);
        filter.set_tier(&seeker.plan.names, self.search.passes.class.tier());
        for layer in crowd.index.layers_of(seeker.wanted) {
            let closed = self.search.ledger.map_or(Closed::NOTHING, |ledger| ledger.closed(layer));
            let tree = crowd.index.tree_for_search(layer, &crowd.table);
            if tree.is_some() || !self.settle_by_scan::<S>(layer, &filter) {
                let tree = tree.unwrap_or_else(|| crowd.index.build(layer, &crowd.table, Workers::ALONE));
                self.descend::<S>(&(tree, closed, filter), tree.root());
            }
        }
    }

    fn descend<S: Simd>(&mut self, walk @ (tree, closed, filter): &(&Tree, &Closed, Filter), number: u32) {
        S::outlined(
            #[inline(always)]
            || {
                let node = &tree.nodes[number as usize];
                let open = node.children & filter.children_of::<S>(node) & !closed.children_of(number);
                let mut bounds = bounds::of_node::<S>(
                    &self.search.seeker,
                    (tree, number),
                    open,
                    self.search.passes.pass_range(),
                );
                while bounds.lanes != 0 {
                    if let Some(shadow) = &self.offers.shadow {
                        bounds.lanes &= !shadow.hides(&node.aabb, node.extent, node.any_status);
                    }
                    let Some(best) = self.search.take_best(&mut bounds, |child| node.tiebreak(child)) else {
                        break;
                    };
                    let child = node.first_child + best as u32;
                    if tree.is_bottom(number) {
                        self.offer_leaf::<S>(&tree.leaves()[child as usize], filter, closed.lanes_of(child));
                    } else {
                        self.descend::<S>(walk, child);
                    }
                }
            },
        );
    }

    /// Returns whether it has managed without a tree. Rows come in no order, so a costly veto is asked only of the best.
    #[inline(always)]
    fn settle_by_scan<S: Simd>(&mut self, layer: &Layer, filter: &Filter) -> bool {
        let (threshold, is_costly) =
            (self.search.passes.threshold, self.search.seeker.plan.shortcuts.costly_vetoes);
        if is_costly && self.offers.best_n.is_some() {
            return false;
        }
        self.offers.is_provisional = is_costly;
        self.scan::<S>(layer, filter);
        let best = self.search.passes.threshold;
        if std::mem::take(&mut self.offers.is_provisional) && best != threshold {
            self.search.passes.threshold = threshold;
            self.search.offer(best.row, &mut self.offers);
        }
        self.search.passes.threshold == best
    }

    /// Reads a layer that has no tree, and makes leaves of the rows that are near enough.
    #[inline(always)]
    fn scan<S: Simd>(&mut self, layer: &Layer, filter: &Filter) {
        let (table, seeker) = (&self.crowd.table, self.search.seeker);
        let reach = |passes: &Passes| {
            let limit = passes.cost_limit();
            let by_cost = limit * seeker.plan.linear_bound.distance_per_cost(passes.near_slope, limit);
            f32x4::splat(outward(by_cost.at_most(passes.pass_range()) + seeker.extent()))
        };
        let (mut near, mut count, mut most) = ([0; LANES], 0, reach(&self.search.passes));
        let origin = f32x4::from(seeker.origin.extend(0.0).to_array());
        let ground = 0b111 ^ 1 << seeker.scene.up.axis();
        for (at, row) in (0..).zip(&table.rows) {
            let gaps = (row.words()[0] - origin).abs() - f32x4::splat(outward(row.extent));
            if gaps.simd_gt(most).to_bitmask() & ground == 0 && layer.holds(row) {
                near[count] = at;
                count += 1;
                if count == LANES {
                    self.offer_leaf::<S>(&Leaf::of(table, &near), filter, 0);
                    (count, most) = (0, reach(&self.search.passes));
                }
            }
        }
        if count > 0 {
            self.offer_leaf::<S>(&Leaf::of(table, &near[..count]), filter, 0);
        }
    }

    #[inline(always)]
    fn offer_leaf<S: Simd>(&mut self, leaf: &Leaf, filter: &Filter, closed: u8) {
        let known = leaf.unused_or::<S>([self.search.seeker.row, self.search.held]);
        let lanes = !((known | filter.rules_out::<S>(leaf)).bits() | closed);
        if lanes != 0 {
            self.search.offer_lanes::<S>(leaf, lanes, &mut self.offers);
        }
    }
}
