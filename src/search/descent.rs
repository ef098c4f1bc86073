//! The kernel for one search: it descends each tree, the most promising child first, and skips every node whose
//! [bound](crate::scoring::bounds) is too low.

use super::Crowd;
use super::friend_shadows::FriendShadows;
use super::ledger::Closed;
use super::occlusion::{Occlusion, RecentBarriers};
use super::state::{Offer, Search};
use super::target_cache::TargetCache;
use crate::index::{Layer, Leaf, Tiebreak, Tree, words_of};
use crate::scoring::{Filter, Group, Hints, Limits, Occasion, Pick, Picks, TeamMasks, bounds};
use crate::space::{Kernel, LANES, Simd, outward, run_widest, set_bits};

/// A search that has met so many unfit targets, or leaves with no open lane, opens a [`TargetCache`].
const MOST_UNFIT: u32 = 8;

/// The best candidate that beats the threshold.
pub(crate) fn best(crowd: &Crowd, search: &mut Search<'_>, barriers: &mut RecentBarriers) -> Option<Pick> {
    run_widest(&mut Descent::new(crowd, search, barriers), crowd.table.rows.len());
    search.found()
}

/// Fills `best` with up to `count` candidates, the best first.
pub(crate) fn best_n(crowd: &Crowd, search: &mut Search<'_>, count: usize, best: &mut Picks) {
    best.clear();
    if count > 0 {
        let barriers = &mut RecentBarriers::default();
        let mut descent = Descent::new(crowd, search, barriers);
        descent.best_n = Some((best, count));
        run_widest(&mut descent, crowd.table.rows.len());
        drop(descent);
        best.sort_unstable_by(|a, b| a.best_first(b, &crowd.table));
        best.truncate(count);
    }
}

struct Descent<'a, 'b> {
    crowd: &'a Crowd,
    search: &'a mut Search<'b>,
    /// For a search for several: the best so far, unordered until there are enough, and how many are wanted.
    best_n: Option<(&'a mut Picks, usize)>,
    /// It leaves out the costly vetoes while it only looks for who could be the best.
    occasion: Occasion,
    /// That of this pass.
    filter: Filter,
    limits: Limits,
    occlusion: Occlusion<'a>,
    friends: FriendShadows,
    /// That of the layer being searched.
    cache: Option<TargetCache<'a>>,
    unfit: u32,
}

/// One layer's part in a search.
#[derive(Clone, Copy)]
struct LayerWalk<'a> {
    layer: &'a Layer,
    tree: &'a Tree,
    closed: &'a Closed,
}

impl Kernel for &mut Descent<'_, '_> {
    type Output = ();

    /// Runs the search's present pass and those after it.
    #[inline(always)]
    fn run<S: Simd>(self) {
        let seeker = self.search.seeker;
        seeker.for_each_attacker(|row| {
            if let Some(attacker) = self.search.judge_in_any_pass(row) {
                self.accept(attacker);
            }
        });
        if seeker.only_attackers {
            return;
        }
        loop {
            self.run_pass::<S>();
            let Some(class) = self.search.passes.next_class() else { break };
            self.search.passes.class = class;
        }
    }
}

impl<'a, 'b> Descent<'a, 'b> {
    #[inline(always)]
    fn new(crowd: &'a Crowd, search: &'a mut Search<'b>, barriers: &'a mut RecentBarriers) -> Self {
        let seeker = &search.seeker;
        Self {
            filter: Filter::new(TeamMasks::new(seeker.viewer, seeker.wanted), &seeker.plan.names),
            limits: Limits::of(seeker),
            crowd,
            search,
            best_n: None,
            occasion: Occasion::Acquiring,
            occlusion: Occlusion::new(barriers),
            friends: FriendShadows::default(),
            cache: None,
            unfit: 0,
        }
    }

    #[inline(always)]
    fn run_pass<S: Simd>(&mut self) {
        let (crowd, plan) = (self.crowd, self.search.seeker.plan);
        self.filter.set_tier(&plan.names, self.search.passes.class.tier());
        self.limits.set_pass(&self.search.seeker, self.search.passes.class);
        for layer in crowd.index.layers_of(self.search.seeker.wanted) {
            let tree = crowd.index.tree_for_search(layer, &crowd.table);
            if tree.is_some() || !self.settle_by_scan::<S>(layer) {
                let tree = tree.unwrap_or_else(|| crowd.index.build(layer, &crowd.table));
                let closed = self.search.ledger.map_or(Closed::NOTHING, |ledger| ledger.closed(layer));
                self.cache = match crowd.target_caches.get(self.search, layer, tree) {
                    None if plan.shortcuts.needs_target_cache => {
                        Some(crowd.target_caches.open(self.search, layer, tree))
                    }
                    cache => cache,
                };
                self.visit_node::<S>(&LayerWalk { layer, tree, closed }, tree.root());
            }
        }
    }

    /// Returns the children that its filter and its ledger leave open.
    fn visit_node<S: Simd>(
        &mut self,
        walk @ &LayerWalk { tree, closed, .. }: &LayerWalk<'a>,
        number: u32,
    ) -> u8 {
        S::outlined(
            #[inline(always)]
            || {
                let node = &tree.nodes[number as usize];
                let open = node.children & self.filter.children_of::<S>(node) & !closed.children_of(number);
                let mut cached = None;
                if let Some(cache) = self.cache {
                    cached = Some(cache.of_node(number));
                }
                self.visit_best_first::<S>(
                    Group::Children(tree, number),
                    (open, cached),
                    |child| node.tiebreak(child),
                    #[inline(always)]
                    |this, child| this.visit_child::<S>(walk, number, child),
                );
                open
            },
        )
    }

    #[inline(always)]
    fn visit_child<S: Simd>(
        &mut self,
        walk @ &LayerWalk { layer, tree, closed }: &LayerWalk<'a>,
        node: u32,
        child: usize,
    ) {
        let number = tree.nodes[node as usize].first_child + child as u32;
        if !tree.is_bottom(node) {
            let open = self.visit_node::<S>(walk, number);
            if let Some(cache) = self.cache {
                cache.update::<S>(node, child, cache.of_node(number), open);
            }
            return;
        }
        if self.cache.is_none() && self.unfit >= MOST_UNFIT {
            (self.cache, self.unfit) = (Some(self.crowd.target_caches.open(self.search, layer, tree)), 0);
        }
        let mut cached = None;
        if let Some(cache) = self.cache {
            let sums = S::load(&cache.of_leaf(self.search, number));
            cache.update(node, child, sums, u8::MAX);
            cached = Some(sums);
        }
        self.offer_leaf::<S>(
            &tree.leaves()[number as usize],
            Some((tree, number)),
            !closed.lanes_of(number),
            cached,
        );
    }

    fn offer_leaf<S: Simd>(&mut self, leaf: &Leaf, place: Option<(&Tree, u32)>, open: u8, cached: Option<S>) {
        S::outlined(
            #[inline(always)]
            || {
                let Search { seeker, held, .. } = &*self.search;
                let known =
                    leaf.unused_or::<S>([seeker.row, *held]) | leaf.unused_or::<S>([seeker.attacker; 2]);
                let mut open = open & !(known | self.filter.rules_out::<S>(leaf)).bits();
                self.unfit += u32::from(open == 0);
                // The bounds ask the game about these lanes, and it must not hear of a despawned entity.
                if let Some(excludes) = self.search.excluded.filter(|_| seeker.plan.shortcuts.custom_ratings)
                {
                    set_bits(open).for_each(|lane| open &= !(u8::from(excludes(leaf.rows[lane])) << lane));
                }
                let offer = |this: &mut Self, lane: usize| this.offer(leaf.rows[lane]);
                self.visit_best_first::<S>(
                    Group::Targets(leaf, place),
                    (open, cached),
                    |_| Tiebreak::FIRST,
                    offer,
                );
            },
        );
    }

    /// Visits the `open` lanes for as long as any could win. `target_sum` is what a [`TargetCache`] has for them.
    #[inline(always)]
    fn visit_best_first<S: Simd>(
        &mut self,
        group: Group<'_>,
        (mut open, target_sum): (u8, Option<S>),
        tiebreak: impl Fn(usize) -> Tiebreak,
        mut visit: impl FnMut(&mut Self, usize),
    ) {
        self.search.seeker.counter.count_node(self.search.seeker.plan);
        if let Some(sums) = target_sum {
            open &= sums.simd_ge(S::of(0.0)).bits();
        }
        let mut lanes = self.limits.admit::<S>(&self.crowd.table, group, open);
        while lanes != 0 {
            let (seeker, shadows) = (&self.search.seeker, self.shadows_found());
            let [hidden, refused] = self.occlusion.hidden_and_refused::<S>(seeker, group);
            let behind_friends = self.friends.hide::<S>(seeker, group);
            let refused = refused | (behind_friends * u8::from(self.friends.is_gated));
            let hints =
                Hints { max_distance: self.search.passes.pass_range(), hidden, behind_friends, target_sum };
            let mut bounds = bounds::of(seeker, group, lanes & !refused, hints);
            // A new shadow may lower the bounds.
            while self.shadows_found() == shadows {
                let Some(best) = self.search.take_best(&mut bounds, &tiebreak) else { return };
                visit(self, best);
            }
            lanes = bounds.lanes;
        }
    }

    #[inline(always)]
    fn shadows_found(&self) -> usize {
        self.occlusion.found + self.friends.found
    }

    fn offer(&mut self, row: u32) {
        let counter = self.search.seeker.counter;
        let blocked_rays = counter.blocked_rays();
        counter.blocker.set(None);
        match self.search.offer(row, self.occasion) {
            Offer::Better(pick) => self.accept(pick),
            Offer::Unfit => self.unfit += 1,
            Offer::Refused => {}
        }
        if counter.blocked_rays() != blocked_rays {
            self.occlusion.note_blocked(&self.search.seeker, row);
        }
        if let Some(blocker) = counter.blocker.get() {
            self.friends.note_blocked(self.crowd, &self.search.seeker, row, blocker);
        }
    }

    fn accept(&mut self, pick: Pick) {
        let threshold = &mut self.search.passes.threshold;
        let Some((best, count)) = &mut self.best_n else { return *threshold = pick };
        best.push(pick);
        // Trimming now and then, not each time, keeps a long list linear.
        if best.len() >= count.saturating_add(*count / 4) {
            *threshold =
                *best.select_nth_unstable_by(*count - 1, |a, b| a.best_first(b, &self.crowd.table)).1;
            best.truncate(*count);
        }
    }

    /// Returns whether it has managed without a tree. Rows come in no order, so a costly veto is asked only of the best.
    #[inline(always)]
    fn settle_by_scan<S: Simd>(&mut self, layer: &Layer) -> bool {
        let threshold = self.search.passes.threshold;
        if self.search.seeker.plan.shortcuts.costly_vetoes {
            if self.best_n.is_some() {
                return false;
            }
            self.occasion = Occasion::Coasting;
        }
        self.scan::<S>(layer);
        let best = self.search.passes.threshold;
        if std::mem::replace(&mut self.occasion, Occasion::Acquiring) == Occasion::Coasting
            && best != threshold
        {
            self.search.passes.threshold = threshold;
            self.offer(best.row);
        }
        self.search.passes.threshold == best
    }

    /// Reads a layer that has no tree, and makes leaves of the rows that are near enough.
    #[inline(always)]
    fn scan<S: Simd>(&mut self, layer: &Layer) {
        let (table, seeker) = (&self.crowd.table, self.search.seeker);
        let (mut near, mut count, mut reach) = ([0; LANES], 0, self.search.reach());
        let [across, along, _] = seeker.scene.up.axes();
        for (first, rows) in (0..).step_by(LANES).zip(table.rows.chunks(LANES)) {
            let mut lanes = u8::MAX >> (LANES - rows.len());
            if let Some(rows) = rows.first_chunk::<LANES>() {
                let [points, rest] = words_of(|lane| &rows[lane]);
                let (points, extent) = (S::transposed(points), S::transposed(rest)[0]);
                let across = (points[0] - S::of(seeker.origin[across])).magnitude();
                let along = (if along == 1 { points[1] } else { points[2] } - S::of(seeker.origin[along]))
                    .magnitude();
                lanes = !(across.at_least(along) - outward(extent)).simd_gt(S::of(reach)).bits();
            }
            for lane in set_bits(lanes).filter(|lane| layer.holds(&rows[*lane])) {
                (near[count], count) = (first + lane as u32, count + 1);
                if count == LANES {
                    self.offer_leaf::<S>(&Leaf::of(table, &near), None, u8::MAX, None);
                    (count, reach) = (0, self.search.reach());
                }
            }
        }
        if count > 0 {
            self.offer_leaf::<S>(&Leaf::of(table, &near[..count]), None, u8::MAX, None);
        }
    }
}
