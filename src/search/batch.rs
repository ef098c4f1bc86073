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

use bytemuck::Zeroable;
use wide::{f32x4, f32x8};

use super::cost::{Walk, with_common_tests};
use super::descent;
use super::frontier::{BATCH_SIZE, Frontier, Pair};
use super::ledger::{Closed, Ledger};
use super::occlusion::RecentBarriers;
use super::offers::{MOST_LEAVES, offer_by_tier, rule_out_beyond_arc, rule_out_hidden};
use super::probe::Probe;
use super::schedule::{Schedule, Step};
use super::walls::WallRows;
use super::{BruteForce, Crowd, Search};
use crate::base::prefetch;
use crate::index::{Index, Layer, NONE};
use crate::rules::{Plan, Side, Sides, Teams, Tests};
use crate::scoring::{Pick, TeamMasks};
use crate::space::{Kernel, LANES, Simd, first_bits, higher, run_widest, set_bits};

/// A probe that starts from a guess may touch more leaves, since that leaves it few targets in them.
const MOST_LEAVES_AFTER_GUESS: usize = 256;
/// How many runs send no probes, for each in a row in which nearly all were in vain; and the most.
const RUNS_WITHOUT_PROBES: u32 = 6;
const MOST_RUNS_WITHOUT_PROBES: u32 = 24;

/// One thread's working memory.
pub(crate) struct Batch<'a> {
    crowd: &'a Crowd,
    brute_force: Option<&'a BruteForce<'a>>,
    probes: [Probe<'a>; BATCH_SIZE],
    schedules: [Schedule; BATCH_SIZE],
    /// For each search, which layers it wants, and the same for each filter of teams and each side once it is known.
    wants: [Wants; BATCH_SIZE],
    known_wants: [[Option<(Wants, TeamMasks)>; Side::COUNT]; Teams::COUNT],
    len: usize,
    /// The searches that no probe can serve.
    alone: u32,
    /// Those that have an attacker or a guess to judge first.
    with_first: u32,
    /// How many have descended after a probe in this run, and how many more runs are to descend at once.
    descents: u32,
    runs_without_probes: u32,
    /// How many runs in a row have sent nearly all their probes in vain.
    failed_runs: u32,
    barriers: RecentBarriers,
    tests: Tests,
    frontier: Frontier,
    /// The last search sets it for all, since one with a guess runs alone.
    most_leaves: usize,
    wall_rows: WallRows,
    /// Whether walls hid over a third of the leaves last offered. They are then tested first, and costs after.
    walls_first: bool,
    /// The searches that have beaten their thresholds.
    found: u32,
}

impl<'a> Batch<'a> {
    /// `any_plan` only fills its memory.
    #[inline(always)]
    pub fn new(crowd: &'a Crowd, brute_force: Option<&'a BruteForce<'a>>, any_plan: &'a Plan) -> Self {
        // The large fields are made in place, since a local for each would double the stack that is used.
        Self {
            crowd,
            brute_force,
            probes: [Probe::unused(any_plan); _],
            schedules: Zeroable::zeroed(),
            wants: [Wants(0); _],
            known_wants: [[None; _]; _],
            len: 0,
            alone: 0,
            with_first: 0,
            descents: 0,
            runs_without_probes: 0,
            failed_runs: 0,
            barriers: RecentBarriers::default(),
            tests: Tests::NONE,
            frontier: const { bytemuck::zeroed() },
            most_leaves: MOST_LEAVES,
            wall_rows: const { bytemuck::zeroed() },
            walls_first: false,
            found: 0,
        }
    }

    /// Runs a search for each item. `search` makes it, and `found` is told each that beats its threshold. `add` may be
    /// skipped, and must only [`push`](Self::push) it. All three are given the item's index. They pass over whatever
    /// the ledger finds saturated.
    #[inline(always)]
    pub fn search_each(
        &mut self,
        (items, ledger): (usize, Option<&Ledger>),
        mut add: impl FnMut(&mut Self, usize),
        search: impl Fn(usize) -> Search<'a>,
        mut found: impl FnMut(usize, Pick),
    ) {
        let search = |at| {
            let mut search = search(at);
            search.ledger = ledger;
            search
        };
        for first in (0..items).step_by(BATCH_SIZE) {
            let numbers = first..items.min(first + BATCH_SIZE);
            if self.brute_force.is_some() || self.runs_without_probes > 0 {
                self.runs_without_probes = self.runs_without_probes.saturating_sub(1);
                for at in numbers {
                    self.run_alone(&mut search(at)).into_iter().for_each(|pick| found(at, pick));
                }
                continue;
            }
            numbers.for_each(|at| add(self, at));
            self.run(ledger, &|at| search(first + at));
            set_bits(self.found).for_each(|at| found(first + at, self.schedules[at].passes.threshold));
        }
    }

    /// Adds one of up to [`BATCH_SIZE`] searches. `expects_target` says that one is likely to be near, which affects
    /// speed alone.
    #[inline(always)]
    pub fn push(&mut self, Search { seeker, passes, held, guess, .. }: &Search<'a>, expects_target: bool) {
        let (at, index) = (self.len % BATCH_SIZE, &self.crowd.index);
        let known = &mut self.known_wants[seeker.plan.teams as usize][seeker.side.index()];
        let (wants, masks) = *known.get_or_insert_with(|| {
            Wants::with_masks(
                seeker.side,
                seeker.scene.diplomacy.wanted(seeker.side, seeker.plan.teams),
                index,
            )
        });
        self.probes[at].start(seeker, masks, *held, index.up);
        self.schedules[at].start(*passes, expects_target, *guess != NONE);
        (self.wants[at], self.tests, self.len) = (wants, self.tests | seeker.plan.tests, at + 1);
        if seeker.only_attackers || seeker.overrides.is_some() && !seeker.origin.is_finite() {
            self.alone |= 1 << at;
        }
        self.most_leaves = if *guess == NONE { MOST_LEAVES } else { MOST_LEAVES_AFTER_GUESS };
        self.with_first |= u32::from((seeker.attacker != NONE) | (*guess != NONE)) << at;
    }

    /// Runs the searches that were added. `search` makes the one with a number again.
    fn run<'b>(&mut self, ledger: Option<&Ledger>, search: &dyn Fn(usize) -> Search<'b>) {
        let (crowd, len) = (self.crowd, std::mem::take(&mut self.len));
        let all = first_bits(len) as u32;
        let mut alone = std::mem::take(&mut self.alone);
        for layer in crowd.index.layers().filter(|layer| layer.tree().is_none()) {
            let wanting = self.wanting(Wants::any_of(layer)) & all;
            if wanting != 0 && !crowd.index.builds_for(layer, wanting.count_ones() as usize, &crowd.table) {
                alone |= wanting;
            }
        }
        let tests = std::mem::replace(&mut self.tests, Tests::NONE)
            | Tests::CLOSED.only_if(ledger.is_some())
            | Tests::FILTER.only_if(!crowd.table.seen_by.is_empty());
        self.found = 0;
        set_bits(alone).for_each(|at| self.finish_alone(at, search));
        for at in set_bits(std::mem::take(&mut self.with_first) & !alone) {
            self.resume(at, search, |search, _| {
                for row in [search.seeker.attacker, search.guess] {
                    search.passes.threshold =
                        search.judge_in_any_pass(row).unwrap_or(search.passes.threshold);
                }
            });
        }
        let rounds =
            Rounds { batch: self, search, ledger, tests, active: all & !alone, crowded: 0, unsettled: 0 };
        run_widest(rounds, crowd.table.rows.len());
        if std::mem::take(&mut self.descents) as usize * 4 >= len * 3 {
            self.failed_runs += 1;
            self.runs_without_probes = MOST_RUNS_WITHOUT_PROBES.min(RUNS_WITHOUT_PROBES * self.failed_runs);
        } else if alone != all {
            self.failed_runs = 0;
        }
    }

    /// The searches that have any of these wants.
    #[inline(always)]
    fn wanting(&self, wants: Wants) -> u32 {
        let eights = self.wants.as_chunks::<LANES>().0.iter().rev();
        eights.fold(0, |all, eight| {
            all << LANES | u32::from(!f32x8::of_words(eight.map(|own| own.0)).lacks(wants.0).bits())
        })
    }

    /// Lets `work` go on with a search from where it stands.
    #[inline(always)]
    fn resume<'b>(
        &mut self,
        at: usize,
        search: &dyn Fn(usize) -> Search<'b>,
        work: impl FnOnce(&mut Search<'b>, &mut Self),
    ) {
        let mut search = search(at);
        search.passes = self.schedules[at].passes;
        work(&mut search, self);
        self.schedules[at].passes = search.passes;
        self.found |= u32::from(search.found().is_some()) << at;
    }

    #[inline(never)]
    fn finish_alone<'b>(&mut self, at: usize, search: &dyn Fn(usize) -> Search<'b>) {
        self.resume(at, search, |search, batch| _ = batch.run_alone(search));
    }

    fn run_alone(&mut self, search: &mut Search<'_>) -> Option<Pick> {
        let Some(brute_force) = self.brute_force else {
            return descent::best(self.crowd, search, &mut self.barriers);
        };
        brute_force.run(search);
        search.found()
    }
}

/// Two bits for each layer: whether a search wants any of its sides, and whether it wants only some.
#[derive(Clone, Copy)]
struct Wants(u32);

impl Wants {
    fn any_of(layer: &Layer) -> Self {
        Self(1 << (2 * layer.number))
    }

    fn only_some_of(layer: &Layer) -> Self {
        Self(2 << (2 * layer.number))
    }

    #[cold]
    fn with_masks(side: Side, wanted: Sides, index: &Index) -> (Self, TeamMasks) {
        let of_layer = |layer: &Layer| {
            Self::any_of(layer).0 | if wanted.covers(layer.sides) { 0 } else { Self::only_some_of(layer).0 }
        };
        (Self(index.layers_of(wanted).map(of_layer).sum()), TeamMasks::new(side, wanted))
    }
}

/// Sends one probe for each active search, until none is.
struct Rounds<'a, 'b, 'c> {
    batch: &'b mut Batch<'a>,
    search: &'b dyn Fn(usize) -> Search<'c>,
    ledger: Option<&'b Ledger>,
    tests: Tests,
    active: u32,
    /// Of this round: the probes that were dropped, and those that met too many targets.
    crowded: u32,
    unsettled: u32,
}

impl Kernel for Rounds<'_, '_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(mut self) {
        while self.active != 0 {
            let (square, last) = self.aim_probes();
            for layer in self.batch.crowd.index.layers() {
                self.probe_layer::<S>(layer, square);
            }
            set_bits(std::mem::take(&mut self.unsettled)).for_each(|at| self.descend(at));
            self.active &= self.crowded | !last;
            for at in set_bits(self.active) {
                let schedule = &mut self.batch.schedules[at];
                if self.crowded >> at & 1 == 1 { schedule.note_crowded() } else { schedule.note_covered() }
            }
        }
    }
}

impl Rounds<'_, '_, '_> {
    #[inline(always)]
    fn descend(&mut self, at: usize) {
        self.batch.finish_alone(at, self.search);
        (self.active, self.batch.descents) = (self.active ^ 1 << at, self.batch.descents + 1);
    }

    /// Returns a square around all probes, and those that are the last of their searches.
    #[inline(always)]
    fn aim_probes(&mut self) -> (f32x4, u32) {
        let (mut square, mut last) = (f32x4::splat(f32::MIN), 0);
        for at in set_bits(self.active) {
            let Batch { probes, schedules, crowd, .. } = &mut *self.batch;
            match schedules[at].next(&mut probes[at], &crowd.index) {
                Step::Probe => {}
                Step::LastProbe => last |= 1 << at,
                Step::Descend => {
                    self.descend(at);
                    continue;
                }
                Step::Done => {
                    self.active ^= 1 << at;
                    continue;
                }
            }
            square = higher(square, self.batch.probes[at].circle.square().into());
        }
        self.crowded = 0;
        (square, last)
    }

    #[inline(always)]
    fn probe_layer<S: Simd>(&mut self, layer: &Layer, square: f32x4) {
        let [any, only_some] = [Wants::any_of(layer), Wants::only_some_of(layer)]
            .map(|wants| self.batch.wanting(wants) & self.active & !(self.crowded | self.unsettled));
        let Some(tree) = layer.tree().filter(|_| any != 0) else { return };
        let closed = self.ledger.map_or(Closed::NOTHING, |ledger| ledger.closed(layer));
        let walk =
            Walk::new(tree, self.batch.crowd.index.up, self.tests | Tests::FILTER.only_if(only_some != 0));
        with_common_tests!(walk => self.walk::<S>(walk, closed, any, square));
    }

    #[inline(always)]
    fn walk<S: Simd>(&mut self, walk: Walk<'_>, closed: &Closed, probing: u32, square: f32x4) {
        let Batch { frontier, probes, .. } = &mut *self.batch;
        self.crowded |= frontier.list_leaves::<S>(
            walk,
            (probing, square),
            #[inline(always)]
            |at, node, number| probes[at].children_of::<S>((walk, closed), node, number),
        );
        let (mut costs, mut hits, mut first) = ([S::of(0.0); MOST_LEAVES], [Pair::default(); MOST_LEAVES], 0);
        while let Some((pairs, is_crowded)) = self.batch.frontier.whole_probes(first, self.batch.most_leaves)
        {
            first += pairs.len();
            if is_crowded {
                self.crowded |= 1 << pairs[0].probe();
                continue;
            }
            if self.batch.walls_first && pairs.len() <= MOST_LEAVES {
                let hits = &mut hits[..pairs.len()];
                hits.copy_from_slice(pairs);
                self.offer_hits::<S, true>((walk, closed), hits, &mut costs);
                continue;
            }
            let (mut count, mut first_lanes) = (0, [0; MOST_LEAVES]);
            for &pair in pairs {
                let cost = self.batch.probes[pair.probe()].costs_of::<S>((walk, closed), pair.number());
                (costs[count % MOST_LEAVES], hits[count % MOST_LEAVES]) = (cost, pair);
                let lanes = cost.simd_lt(S::of(f32::INFINITY)).bits();
                (first_lanes[count % MOST_LEAVES], count) =
                    (lanes.trailing_zeros() as u8, count + usize::from(lanes != 0));
            }
            // The lists have wrapped round, or a miss may have.
            if count >= MOST_LEAVES && pairs.len() > MOST_LEAVES {
                pairs.iter().for_each(|pair| self.crowded |= 1 << pair.probe());
                continue;
            }
            for (hit, lane) in hits[..count].iter().zip(first_lanes) {
                let row = walk.tree.leaves()[hit.number() as usize].rows[usize::from(lane) % LANES];
                prefetch(&self.batch.crowd.table.rows, row as usize);
            }
            if count > 0 {
                self.offer_hits::<S, false>((walk, closed), &hits[..count], &mut costs);
            }
        }
    }

    fn offer_hits<S: Simd, const WALLS_FIRST: bool>(
        &mut self,
        walk @ (Walk { tree, .. }, _): (Walk<'_>, &Closed),
        hits: &[Pair],
        mut costs: &mut [S],
    ) {
        S::outlined(
            #[inline(always)]
            || {
                let mut hidden = 0;
                for hits in hits.chunk_by(|a, b| a.probe() == b.probe()) {
                    let (probe, costs) =
                        (hits[0].probe(), costs.split_off_mut(..hits.len()).unwrap_or_default());
                    self.batch.resume(
                        probe,
                        self.search,
                        #[inline(always)]
                        |search, batch| {
                            let cost_of = WALLS_FIRST.then_some(
                                #[inline(always)]
                                |leaf| batch.probes[probe].costs_of(walk, leaf),
                            );
                            let emptied = rule_out_hidden(
                                &search.seeker,
                                (tree, hits),
                                costs,
                                &mut batch.wall_rows,
                                cost_of,
                            );
                            hidden += emptied;
                            rule_out_beyond_arc(&search.seeker, (tree, hits), costs);
                            let span =
                                batch.schedules[probe].spans_tiers.then_some(&batch.probes[probe].filter);
                            let is_settled =
                                emptied == hits.len() || offer_by_tier(search, span, (tree, hits), costs);
                            self.unsettled |= u32::from(!is_settled) << probe;
                        },
                    );
                }
                self.batch.walls_first = 3 * hidden > hits.len();
            },
        );
    }
}
