//! The kernel for many searches: their [probes](super::probe) go down each tree together, a level at a time.
//!
//! One descent is bound by branches that no CPU can predict, and by waits for each node. Here each level is one loop
//! over pairs of a probe and a node, with neither. The searches may differ in every way; they only share the loops.
//!
//! 1. Each search that is not complete sends a probe, by its [schedule](super::schedule).
//! 2. Each pair lists the children that its probe touches, down to the leaves: the [frontier](super::frontier).
//! 3. The targets that a probe does not rule out are offered to its search, the cheapest first.
//!
//! Most probes meet nobody, so a whole [`Search`] is made only for step 3. A probe that touches too much is dropped,
//! and its search looks less far or [descends](super::descent) alone. Sets of searches are the bits of a `u32`.

use wide::f32x4;

use super::crowd::Crowd;
use super::descent;
use super::frontier::{BATCH_SIZE, Frontier, Pair};
use super::ledger::{Closed, Ledger};
use super::probe::{Probe, Tests, Walk};
use super::reference::BruteForce;
use super::schedule::{Schedule, Step};
use super::state::{Offers, Search};
use crate::index::layers::Layer;
use crate::index::tree::Tree;
use crate::rules::plan::Plan;
use crate::rules::relation::Sides;
use crate::scoring::rank::Pick;
use crate::space::simd::lanes::{LANES, higher, set_bits};
use crate::space::simd::{Kernel, Simd, run_widest};

/// The most leaves that one probe may touch.
const MOST_LEAVES: usize = 64;
/// How many targets are offered by cost alone. Any more suggest ties or a wall, which need the exact bounds.
const MOST_BY_COST: usize = 3;

/// One thread's working memory.
pub(crate) struct Batch<'a> {
    crowd: &'a Crowd,
    ledger: Option<&'a Ledger>,
    brute_force: Option<&'a BruteForce<'a>>,
    probes: [Probe<'a>; BATCH_SIZE],
    schedules: [Schedule; BATCH_SIZE],
    /// For each layer, the searches that want any of it, and those that want only some.
    wanting: [[u32; 2]; crate::index::layers::MOST_LAYERS],
    frontier: Frontier,
    /// The searches that have beaten their floors.
    found: u32,
}

impl<'a> Batch<'a> {
    /// Its searches pass over whatever the ledger finds saturated. `any_plan` only fills its memory.
    #[inline(always)]
    pub fn new(
        crowd: &'a Crowd,
        ledger: Option<&'a Ledger>,
        brute_force: Option<&'a BruteForce<'a>>,
        any_plan: &'a Plan,
    ) -> Self {
        let (probes, schedules) = ([Probe::unused(any_plan); _], [Schedule::UNUSED; _]);
        Self {
            crowd,
            ledger,
            brute_force,
            probes,
            schedules,
            wanting: [[0; 2]; _],
            frontier: Frontier::new(),
            found: 0,
        }
    }

    /// Runs up to [`BATCH_SIZE`] searches. `search` makes the one with a number, as often as it is asked, and says if
    /// that is likely to find a target nearby, which affects speed alone.
    #[inline(always)]
    pub fn run(&mut self, count: usize, search: impl Fn(usize) -> (Search<'a>, bool)) {
        let (index, ledger) = (&self.crowd.index, self.ledger);
        let (mut alone, mut tests, mut last_plan) = (0u32, Tests::NONE, None::<&Plan>);
        let mut wanted = [Sides::NONE; BATCH_SIZE];
        for at in 0..count.min(BATCH_SIZE) {
            let (Search { seeker, passes, held, .. }, expects_target) = search(at);
            self.probes[at].start(&seeker, held, index.up);
            self.schedules[at].start(passes, expects_target);
            wanted[at] = seeker.wanted;
            if seeker.only_attacker || seeker.overrides.is_some() && !seeker.origin.is_finite() {
                alone |= 1 << at;
            }
            if last_plan.is_none_or(|last| !std::ptr::eq(last, seeker.plan)) {
                (tests, last_plan) = (tests | Tests::of(seeker.plan), Some(seeker.plan));
            }
        }
        for layer in index.layers() {
            self.wanting[layer.number] = who_wants(layer.sides, &wanted);
            alone |= if layer.tree().is_none() { self.wanting[layer.number][0] } else { 0 };
        }
        let all = ((1u64 << count) - 1) as u32;
        let alone = if self.brute_force.is_some() { all } else { alone };
        let tests = tests
            | Tests::CLOSED.only_if(ledger.is_some())
            | Tests::FILTER.only_if(!self.crowd.table.seen_by.is_empty());
        let (search, rows) = (&|at| Search { ledger, ..search(at).0 }, self.crowd.table.rows.len());
        self.found = 0;
        set_bits(alone).for_each(|at| self.finish_alone(at, search));
        run_widest(
            Rounds { batch: self, search, tests, active: all & !alone, screening: 0, crowded: 0, met: 0 },
            rows,
        );
    }

    /// The number and the result of each search of the last run that beat its floor.
    #[inline(always)]
    pub fn found(&self) -> impl Iterator<Item = (usize, Pick)> {
        set_bits(self.found).map(|at| (at, self.schedules[at].passes.floor))
    }

    /// Lets `work` go on with a search from where it stands.
    #[inline(always)]
    fn resume(
        &mut self,
        at: usize,
        search: &dyn Fn(usize) -> Search<'a>,
        work: impl FnOnce(&mut Search<'a>),
    ) {
        let mut search = search(at);
        search.passes = self.schedules[at].passes;
        work(&mut search);
        self.schedules[at].passes = search.passes;
        self.found |= u32::from(search.found().is_some()) << at;
    }

    #[inline(never)]
    fn finish_alone(&mut self, at: usize, search: &dyn Fn(usize) -> Search<'a>) {
        let (crowd, brute_force) = (self.crowd, self.brute_force);
        self.resume(at, search, |search| match brute_force {
            Some(brute_force) => brute_force.run(search),
            None => _ = descent::best(crowd, search),
        });
    }
}

/// The searches that want any of `sides`, and those of them that do not want all.
#[inline(always)]
fn who_wants(sides: Sides, wanted: &[Sides; BATCH_SIZE]) -> [u32; 2] {
    let (mut any, mut only_some) = (0, 0);
    for wanted in wanted.iter().rev() {
        any = any << 1 | u32::from(wanted.meets(sides));
        only_some = only_some << 1 | u32::from(wanted.union(sides) != *wanted);
    }
    [any, any & only_some]
}

/// Sends one probe for each active search, until none is.
struct Rounds<'a, 'b> {
    batch: &'b mut Batch<'a>,
    search: &'b dyn Fn(usize) -> Search<'a>,
    tests: Tests,
    active: u32,
    /// Of this round: the probes that only screen, that were dropped, and that met a target.
    screening: u32,
    crowded: u32,
    met: u32,
}

impl Kernel for Rounds<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(mut self) {
        while self.active != 0 {
            let (square, last) = self.aim_probes();
            for layer in self.batch.crowd.index.layers() {
                self.probe_layer::<S>(layer, square);
            }
            self.active &= self.crowded | !(last | self.screening & !self.met);
            for at in set_bits(self.active) {
                let schedule = &mut self.batch.schedules[at];
                if self.crowded >> at & 1 == 1 { schedule.note_crowded() } else { schedule.note_covered() }
            }
        }
    }
}

impl Rounds<'_, '_> {
    /// Returns a square around all probes, and those that are the last of their searches.
    #[inline(always)]
    fn aim_probes(&mut self) -> (f32x4, u32) {
        let (mut square, mut last, mut screening) = (f32x4::splat(f32::MIN), 0, 0);
        for at in set_bits(self.active) {
            let Batch { probes, schedules, crowd, .. } = &mut *self.batch;
            match schedules[at].next(&mut probes[at], &crowd.index) {
                Step::Probe => {}
                Step::LastProbe => last |= 1 << at,
                Step::ScreeningProbe => screening |= 1 << at,
                step @ (Step::Descend | Step::Done) => {
                    if step == Step::Descend {
                        self.batch.finish_alone(at, self.search);
                    }
                    self.active ^= 1 << at;
                    continue;
                }
            }
            square = higher(square, self.batch.probes[at].square());
        }
        (self.screening, self.crowded, self.met) = (screening, 0, 0);
        (square, last)
    }

    #[inline(always)]
    fn probe_layer<S: Simd>(&mut self, layer: &Layer, square: f32x4) {
        let [any, only_some] =
            self.batch.wanting[layer.number].map(|wanting| wanting & self.active & !self.crowded);
        let Some(tree) = layer.tree().filter(|_| any != 0) else { return };
        let closed = self.batch.ledger.map_or(Closed::NOTHING, |ledger| ledger.closed(layer));
        let walk =
            Walk::new(tree, self.batch.crowd.index.up, self.tests | Tests::FILTER.only_if(only_some != 0));
        // The commonest sets of tests get loops of their own, with no branch on the rest.
        macro_rules! with_tests {
            ($tests:expr) => {
                S::outlined(
                    #[inline(always)]
                    || self.walk::<S>(Walk { tests: $tests, ..walk }, closed, any, square),
                )
            };
        }
        match walk.tests {
            Tests::NONE => with_tests!(Tests::NONE),
            Tests::ANGLE_AND_HEALTH => with_tests!(Tests::ANGLE_AND_HEALTH),
            _ => with_tests!(walk.tests),
        }
    }

    #[inline(always)]
    fn walk<S: Simd>(&mut self, walk: Walk<'_>, closed: &Closed, probing: u32, square: f32x4) {
        let Batch { frontier, probes, .. } = &mut *self.batch;
        self.crowded |= frontier.list_leaves::<S>(walk, closed, probes, probing, square);
        let (mut costs, mut hits, mut first) = ([S::of(0.0); MOST_LEAVES], [Pair::default(); MOST_LEAVES], 0);
        while let Some((pairs, is_crowded)) = self.batch.frontier.whole_probes(first, MOST_LEAVES) {
            first += pairs.len();
            if is_crowded {
                self.crowded |= 1 << pairs[0].probe();
                continue;
            }
            let (leaves, mut count) = (walk.tree.leaves(), 0);
            for &pair in pairs {
                let mut cost = self.batch.probes[pair.probe()].costs_of::<S>(
                    walk,
                    &leaves[pair.number() as usize],
                    pair.number(),
                );
                if walk.tests.has(Tests::CLOSED) {
                    cost = S::mask(closed.lanes_of(pair.number())).select(S::of(f32::INFINITY), cost);
                }
                (costs[count % MOST_LEAVES], hits[count % MOST_LEAVES]) = (cost, pair);
                count += usize::from(cost.simd_lt(S::of(f32::INFINITY)).bits() != 0);
            }
            if count > 0 {
                self.offer_hits(walk.tree, &hits[..count], &mut costs[..count]);
            }
        }
    }

    fn offer_hits<S: Simd>(&mut self, tree: &Tree, hits: &[Pair], mut costs: &mut [S]) {
        S::outlined(
            #[inline(always)]
            || {
                for hits in hits.chunk_by(|a, b| a.probe() == b.probe()) {
                    let (probe, costs) =
                        (hits[0].probe(), costs.split_off_mut(..hits.len()).unwrap_or_default());
                    self.met |= 1 << probe;
                    if self.screening >> probe & 1 == 0 {
                        self.batch.resume(
                            probe,
                            self.search,
                            #[inline(always)]
                            |search| offer_cheapest_first(search, tree, hits, costs),
                        );
                    }
                }
            },
        );
    }
}

/// Offers the lanes of these leaves for as long as any costs little enough to win.
#[inline(always)]
fn offer_cheapest_first<S: Simd>(search: &mut Search<'_>, tree: &Tree, hits: &[Pair], costs: &mut [S]) {
    let (mut offers, none) = (Offers::default(), S::of(f32::INFINITY));
    // The game's own ratings have no part in the cost, and are asked for a leaf at a time.
    let by_cost = if search.seeker.plan.shortcuts.custom_ratings { 0 } else { MOST_BY_COST };
    for turn in 0.. {
        let (mut lowest, mut hit_of_lane) = (none, S::of_word(0));
        for (hit, cost) in costs.iter().enumerate() {
            hit_of_lane = cost.simd_lt(lowest).select(S::of_word(hit as u32), hit_of_lane);
            lowest = cost.at_most(lowest);
        }
        let (cheapest, limit) = (lowest.lowest(), search.passes.cost_limit());
        if cheapest > limit {
            return;
        }
        let lane = lowest.simd_eq(S::of(cheapest)).bits().trailing_zeros() as usize % LANES;
        let hit = hit_of_lane.words()[lane] as usize;
        let (leaf, cost) = (&tree.leaves()[hits[hit].number() as usize], &mut costs[hit]);
        if turn < by_cost {
            *cost = S::mask(1 << lane).select(none, *cost);
            search.offer(leaf.rows[lane], &mut offers);
        } else {
            let lanes = std::mem::replace(cost, none).simd_le(S::of(limit)).bits();
            search.offer_lanes::<S>(leaf, lanes, &mut offers);
        }
    }
}
