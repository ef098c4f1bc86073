//! The kernel for many searches: their [probes](super::probe) go down each tree together, a level at a time.
//!
//! One descent is bound by branches that no CPU can predict, and by waits for each node. Here each level is one loop
//! over pairs of a probe and a node, with neither. The searches may differ in every way; they only share the loops.
//!
//! 1. Each search that is not complete sends a probe, by its [schedule](super::schedule).
//! 2. Each pair lists the children that its probe touches, down to the leaves.
//! 3. The targets that a probe does not rule out are offered to its search, the cheapest first.
//!
//! A probe that touches too much is dropped, and its search looks less far or [descends](super::descent) alone.

use smallvec::SmallVec;

use super::crowd::Crowd;
use super::descent;
use super::ledger::{Closed, Ledger};
use super::probe::{self, Probe, Tests};
use super::reference::BruteForce;
use super::schedule::{Schedule, Step};
use super::state::{Offers, Search};
use crate::index::layers::Layer;
use crate::index::tree::Tree;
use crate::rules::relation::Sides;
use crate::scoring::rank::Pick;
use crate::space::simd::lanes::{LANE_NUMBERS, LANES, set_bits};
use crate::space::simd::{Kernel, Simd, run_widest};
use crate::space::up::Up;

/// The most searches that go together.
pub(crate) const BATCH_SIZE: usize = u32::BITS as usize;
/// The most nodes of one level, and the most leaves, that one probe may touch.
const MOST_NODES: usize = 12;
const MOST_LEAVES: usize = 40;
/// How many targets are offered by cost alone. Any more suggest ties or a wall, which need the exact bounds.
const MOST_BY_COST: usize = 3;

/// A probe's number above that of a node or a leaf.
#[derive(Clone, Copy)]
struct Pair(u32);

impl Pair {
    const SHIFT: u32 = u32::BITS - BATCH_SIZE.ilog2();

    #[inline(always)]
    fn new(probe: usize, number: u32) -> Self {
        Self((probe as u32) << Self::SHIFT | number)
    }

    #[inline(always)]
    fn probe(self) -> usize {
        (self.0 >> Self::SHIFT) as usize
    }

    #[inline(always)]
    fn number(self) -> u32 {
        self.0 % (1 << Self::SHIFT)
    }
}

/// The pairs of one level, by probe.
type Level = [u32; BATCH_SIZE * MOST_NODES * LANES + LANES];

/// One thread's searches, and its working memory.
pub(crate) struct Batch<'a> {
    crowd: &'a Crowd,
    ledger: Option<&'a Ledger>,
    brute_force: Option<&'a BruteForce<'a>>,
    searches: SmallVec<[Search<'a>; BATCH_SIZE]>,
    /// The searches that are likely to find a target nearby.
    expect_targets: u32,
    probes: [Probe<'a>; BATCH_SIZE],
    levels: [Level; 2],
}

impl<'a> Batch<'a> {
    /// Its searches pass over whatever the ledger finds saturated.
    #[inline(always)]
    pub fn new(
        crowd: &'a Crowd,
        ledger: Option<&'a Ledger>,
        brute_force: Option<&'a BruteForce<'a>>,
    ) -> Self {
        Self {
            crowd,
            ledger,
            brute_force,
            searches: SmallVec::new(),
            expect_targets: 0,
            probes: [Probe::UNUSED; _],
            levels: [[0; _]; 2],
        }
    }

    /// Adds one of up to [`BATCH_SIZE`] searches. `expects_target` affects speed alone.
    #[inline(always)]
    pub fn push(&mut self, search: Search<'a>, expects_target: bool) {
        self.expect_targets |= u32::from(expects_target) << self.searches.len();
        self.searches.push(Search { ledger: self.ledger, ..search });
    }

    /// Runs the searches that were added, and tells `found` the number and the result of each that beat its floor.
    #[inline(always)]
    pub fn run(&mut self, mut found: impl FnMut(usize, Pick)) {
        match self.brute_force {
            Some(brute_force) => self.searches.iter_mut().for_each(|search| brute_force.run(search)),
            None => {
                let rows = self.crowd.table.rows.len();
                run_widest(&mut *self, rows);
            }
        }
        let results = self.searches.iter().enumerate();
        let beaten = results.fold(0u32, |all, (at, search)| all | u32::from(search.found().is_some()) << at);
        set_bits(beaten).for_each(|at| found(at, self.searches[at].floor));
        self.searches.clear();
        self.expect_targets = 0;
    }
}

impl Kernel for &mut Batch<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        let Batch { crowd, ledger, searches, expect_targets, probes, levels, .. } = self;
        let (searches, index) = (&mut searches[..], &crowd.index);
        let unsorted = index.layers_of(Sides::ALL).filter(|layer| layer.tree().is_none());
        let unsorted = unsorted.fold(Sides::NONE, |all, layer| all.union(layer.sides));
        let mut schedules = [Schedule::UNUSED; BATCH_SIZE];
        let mut active = 0u32;
        for (at, search) in searches.iter_mut().enumerate() {
            let seeker = &search.seeker;
            if seeker.only_attacker || seeker.wanted.meets(unsorted) || !seeker.origin.is_finite() {
                descent::best(crowd, search);
            } else {
                schedules[at] = Schedule::new(search, *expect_targets >> at & 1 == 1, index);
                active |= 1 << at;
            }
        }
        let mut round = Round::new(searches, probes, crowd);
        while active != 0 {
            (round.tests, round.screening, round.crowded, round.met_targets) = (Tests::default(), 0, 0, 0);
            for at in set_bits(active) {
                let search = &mut round.searches[at];
                match schedules[at].next(search, index) {
                    Step::Probe(probe) => {
                        (round.probes[at], round.tests) = (probe, round.tests | Tests::of(&search.seeker));
                        round.screening |= u32::from(schedules[at].is_screening) << at;
                        continue;
                    }
                    Step::Descend => _ = descent::best(crowd, search),
                    Step::Done => {}
                }
                active ^= 1 << at;
            }
            for layer in index.layers_of(Sides::ALL) {
                let closed = ledger.map_or(Closed::NOTHING, |ledger| ledger.closed(layer));
                round.probe_layer::<S>(layer, closed, active, levels);
            }
            for at in set_bits(active) {
                if round.crowded >> at & 1 == 1 {
                    schedules[at].note_crowded(&round.searches[at], index);
                } else {
                    let goes_on =
                        schedules[at].note_covered(&round.searches[at], round.met_targets >> at & 1 == 1);
                    active ^= u32::from(!goes_on) << at;
                }
            }
        }
    }
}

/// One probe of each active search. Sets of searches are bits.
struct Round<'a, 'b> {
    searches: &'b mut [Search<'a>],
    probes: &'b mut [Probe<'a>; BATCH_SIZE],
    up: Up,
    has_fog: bool,
    tests: Tests,
    screening: u32,
    crowded: u32,
    met_targets: u32,
}

/// What a round's loops read of one layer.
#[derive(Clone, Copy)]
struct Walk<'a> {
    tree: &'a Tree,
    closed: &'a Closed,
    up: Up,
    tests: Tests,
}

impl<'a, 'b> Round<'a, 'b> {
    #[inline(always)]
    fn new(searches: &'b mut [Search<'a>], probes: &'b mut [Probe<'a>; BATCH_SIZE], crowd: &Crowd) -> Self {
        let (up, has_fog, tests) = (crowd.index.up, !crowd.table.seen_by.is_empty(), Tests::default());
        Self { searches, probes, up, has_fog, tests, screening: 0, crowded: 0, met_targets: 0 }
    }

    #[inline(always)]
    fn probe_layer<S: Simd>(&mut self, layer: &Layer, closed: &Closed, active: u32, levels: &mut [Level; 2]) {
        let Some(tree) = layer.tree() else { return };
        let [mut pairs, mut next] = levels.each_mut();
        let (mut count, mut is_mixed) = (0, false);
        for at in set_bits(active & !self.crowded) {
            let wanted = self.searches[at].seeker.wanted;
            pairs[count] = Pair::new(at, tree.root()).0;
            count += usize::from(wanted.meets(layer.sides));
            is_mixed |= wanted.meets(layer.sides) & (wanted.union(layer.sides) != wanted);
        }
        let walk = Walk {
            tree,
            closed,
            up: self.up,
            tests: self.tests | Tests::FILTER.only_if(is_mixed | self.has_fog),
        };
        let mut is_bottom = false;
        while count > 0 && !is_bottom {
            is_bottom = tree.is_bottom(Pair(pairs[0]).number());
            count = S::outlined(
                #[inline(always)]
                || self.list_children::<S>(walk, &pairs[..count], next),
            );
            std::mem::swap(&mut pairs, &mut next);
        }
        if count > 0 {
            S::outlined(
                #[inline(always)]
                || self.test_leaves::<S>(walk, &pairs[..count]),
            );
        }
    }

    /// If the probe of the pair `at` has more than `most` pairs, drops it and returns where its pairs end.
    #[inline(always)]
    fn drop_if_crowded(&mut self, pairs: &[u32], at: usize, most: usize) -> Option<usize> {
        let probe = Pair(pairs[at]).probe();
        if pairs.get(at + most).is_none_or(|later| Pair(*later).probe() != probe) {
            return None;
        }
        self.crowded |= 1 << probe;
        Some(at + pairs[at..].partition_point(|pair| Pair(*pair).probe() == probe))
    }

    /// Returns how many pairs the next level has.
    #[inline(always)]
    fn list_children<S: Simd>(&mut self, walk: Walk<'_>, pairs: &[u32], next: &mut Level) -> usize {
        let (mut at, mut count) = (0, 0);
        while at < pairs.len() {
            if let Some(end) = self.drop_if_crowded(pairs, at, MOST_NODES) {
                at = end;
                continue;
            }
            let (probe, number) = (Pair(pairs[at]).probe(), Pair(pairs[at]).number());
            let children = self.probes[probe].children_of::<S>(walk.tree, number, walk.up, walk.tests)
                & !walk.closed.children_of(number);
            let first = Pair::new(probe, walk.tree.nodes[number as usize].first_child);
            let listed = S::of_word(first.0).plus_words(S::of_words(LANE_NUMBERS[usize::from(children)]));
            next[count..count + LANES].copy_from_slice(&listed.words());
            (at, count) = (at + 1, count + children.count_ones() as usize);
        }
        count
    }

    #[inline(always)]
    fn test_leaves<S: Simd>(&mut self, walk: Walk<'_>, mut pairs: &[u32]) {
        const ROOM: usize = 64;
        const { assert!(ROOM > MOST_LEAVES) };
        let (mut costs, mut hits) = ([S::of(0.0); ROOM], [0; ROOM]);
        while !pairs.is_empty() {
            // No probe's leaves are split between two turns, unless they are too many anyway.
            let cut = pairs.get(ROOM).map(|beyond| Pair(*beyond).probe());
            let end = cut
                .map_or(pairs.len(), |cut| pairs[..ROOM].partition_point(|pair| Pair(*pair).probe() < cut));
            let (mut at, mut count) = (0, 0);
            while at < end.max(1) {
                if let Some(end) = self.drop_if_crowded(pairs, at, MOST_LEAVES) {
                    at = end;
                    continue;
                }
                let (probe, number) = (Pair(pairs[at]).probe(), Pair(pairs[at]).number());
                let (cost, lanes) = self.probes[probe].lanes_of::<S>(walk.tree, number, walk.up, walk.tests);
                let lanes = lanes & !walk.closed.lanes_of(number);
                (costs[count % ROOM], hits[count % ROOM]) =
                    (S::mask(lanes).select(cost, S::of(f32::INFINITY)), pairs[at]);
                (at, count) = (at + 1, count + usize::from(lanes != 0));
            }
            let mut costs = &mut costs[..count];
            for hits in hits[..count].chunk_by(|a, b| Pair(*a).probe() == Pair(*b).probe()) {
                let (probe, costs) =
                    (Pair(hits[0]).probe(), costs.split_off_mut(..hits.len()).unwrap_or_default());
                self.met_targets |= 1 << probe;
                if self.screening >> probe & 1 == 0 {
                    offer_cheapest_first(&mut self.searches[probe], walk.tree, hits, costs);
                }
            }
            pairs = &pairs[at..];
        }
    }
}

/// Offers the lanes of these leaves for as long as any costs little enough to win.
#[inline(always)]
fn offer_cheapest_first<S: Simd>(search: &mut Search<'_>, tree: &Tree, hits: &[u32], costs: &mut [S]) {
    let (mut offers, none) = (Offers::default(), S::of(f32::INFINITY));
    // The game's own ratings have no part in the cost, and are asked for a leaf at a time.
    let by_cost = if search.seeker.plan.shortcuts.custom_ratings { 0 } else { MOST_BY_COST };
    for turn in 0.. {
        let (mut lowest, mut hit_of_lane) = (none, S::of_word(0));
        for (hit, cost) in costs.iter().enumerate() {
            hit_of_lane = cost.simd_lt(lowest).select(S::of_word(hit as u32), hit_of_lane);
            lowest = cost.at_most(lowest);
        }
        let (cheapest, limit) = (lowest.lowest(), probe::cost_limit(search));
        if cheapest > limit {
            return;
        }
        let lane = lowest.simd_eq(S::of(cheapest)).bits().trailing_zeros() as usize % LANES;
        let hit = hit_of_lane.words()[lane] as usize;
        let (leaf, cost) = (&tree.leaves()[Pair(hits[hit]).number() as usize], &mut costs[hit]);
        if turn < by_cost {
            *cost = S::mask(1 << lane).select(none, *cost);
            search.offer(leaf.rows[lane], &mut offers);
        } else {
            let lanes = std::mem::replace(cost, none).simd_le(S::of(limit)).bits();
            S::outlined(
                #[inline(always)]
                || search.offer_lanes::<S>(leaf, lanes, &mut offers),
            );
        }
    }
}
