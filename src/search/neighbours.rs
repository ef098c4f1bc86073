//! Rules out searches eight at a time, when most of a crowd searches at once and few will find anything better.
//!
//! The seekers of one leaf are neighbours, and share one square. The squares of many leaves go down each tree
//! [together](super::frontier), and then each target in their circles is tested against all eight. A search that no
//! target could win ends here. The rest go on to a [batch](super::batch) as if this had not run.

use smallvec::SmallVec;
use wide::f32x4;

use super::cost::{self, Circle, CostRule, Walk, with_common_tests};
use super::frontier::{BATCH_SIZE, Frontier, Pair, append, children_in, listed};
use super::passes::{NO_LIMIT, Passes, scan_limits};
use super::{Crowd, Request};
use crate::base::{Workers, prefetch};
use crate::index::{Layer, Leaf, NONE};
use crate::rules::{Diplomacy, Plan, Rulebook, Sides, Tests};
use crate::scoring::{Filter, Pick, TeamMasks};
use crate::space::{Kernel, LANES, Simd, higher, outward, run_widest, set_bits};

/// Fewer seekers than this are not worth a walk.
const FEWEST_LANES: u32 = 3;
/// With more leaves in their square, or more targets in their circles, the seekers are better off alone.
const MOST_LEAVES: usize = 64;
const MOST_TARGETS: usize = 128;
const LEAVES_PER_JOB: usize = 256;

/// Opens each request that some target may satisfy. There are `requests` by row, but only for targets in a tree.
pub(crate) fn rule_out(
    crowd: &Crowd,
    diplomacy: &Diplomacy,
    rulebook: &Rulebook,
    requests: &[Request],
    workers: Workers,
) {
    for (layer, tree) in crowd.index.layers().filter_map(|layer| Some((layer, layer.tree()?))) {
        workers.for_stretches(0..layer.targets.div_ceil(LANES), LEAVES_PER_JOB, |_, numbers| {
            run_widest(
                Job { crowd, diplomacy, rulebook, requests, leaves: &tree.leaves()[numbers] },
                requests.len(),
            );
        });
    }
}

struct Job<'a> {
    crowd: &'a Crowd,
    diplomacy: &'a Diplomacy,
    rulebook: &'a Rulebook,
    requests: &'a [Request],
    leaves: &'a [Leaf],
}

/// Seekers of one leaf that share a plan and a side, and of which all or none look at the whole range.
struct Neighbours<'a, S> {
    rule: CostRule<S>,
    rows: S,
    held: S,
    /// For each, around every target that could win, and a [square](Circle::square) around all of those.
    circle: Circle<S>,
    square: f32x4,
    filter: Filter,
    wanted: Sides,
    plan: &'a Plan,
    lanes: u8,
}

impl Kernel for Job<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        /// How many leaves ahead requests are fetched.
        const AHEAD: usize = 4;
        let (frontier, mut reads_facings) = (&mut const { bytemuck::zeroed() }, false);
        let mut batch = SmallVec::<[Neighbours<'_, S>; BATCH_SIZE]>::new();
        for (at, leaf) in self.leaves.iter().enumerate() {
            for row in self.leaves.get(at + AHEAD).into_iter().flat_map(|later| later.rows) {
                prefetch(self.requests, row as usize);
                if reads_facings {
                    prefetch(&self.crowd.table.facings, row as usize);
                }
            }
            let [plans, classes, scores, held] = Request::columns::<S>(self.requests, leaf.rows);
            let mut left = !plans.same_words(S::of_word(0)).bits();
            while let Some(first) = set_bits(left).next() {
                let plan = &self.rulebook.profiles[plans.words()[first] as usize - 1].plan;
                let limit = scan_limits(plan, classes, scores);
                let unlimited = limit.simd_eq(S::of(NO_LIMIT)).bits();
                let alike =
                    plans.same_words(S::of_word(plans.words()[first])) & leaf.of_side(leaf.side(first));
                let lanes =
                    left & alike.bits() & if unlimited >> first & 1 == 1 { unlimited } else { !unlimited };
                left &= !lanes;
                // With no limit on its cost, only a veto makes an angle matter.
                let bound = &plan.linear_bound;
                reads_facings =
                    bound.bounds_angle && (lanes & unlimited == 0 || bound.veto_radians.is_finite());
                // Nothing can meet a negative limit.
                let lanes = lanes & limit.simd_ge(S::of(0.0)).bits();
                if lanes.count_ones() < FEWEST_LANES {
                    self.open(&leaf.rows, lanes);
                    continue;
                }
                batch.push(self.neighbours((leaf, lanes), (plan, reads_facings), limit, held));
                if batch.len() == BATCH_SIZE {
                    self.open_undecided(&batch, frontier);
                    batch.clear();
                }
            }
        }
        self.open_undecided(&batch, frontier);
    }
}

impl Job<'_> {
    #[inline(always)]
    fn open(&self, rows: &[u32; LANES], lanes: u8) {
        set_bits(lanes).for_each(|lane| self.requests[rows[lane] as usize].open());
    }

    #[inline(always)]
    fn neighbours<'b, S: Simd>(
        &self,
        (leaf, lanes): (&'b Leaf, u8),
        (plan, reads_facings): (&'b Plan, bool),
        limit: S,
        held: S,
    ) -> Neighbours<'b, S> {
        let (bound, axes) = (&plan.linear_bound, self.crowd.index.up.axes());
        let passes = Passes::new(plan, plan.band.max, f32::INFINITY, Pick::NONE);
        let mut rule = CostRule::new(plan, plan.band.min);
        (rule.near_slope, rule.max_range) = (passes.near_slope, outward(passes.range));
        for (origin, axis) in rule.origin.iter_mut().zip(axes) {
            *origin = S::load(&leaf.position[axis]);
        }
        rule.own_extent = S::load(&leaf.extent) & S::of_word(rule.extent_mask);
        rule.heading = [S::of(f32::NAN); 3];
        if reads_facings {
            let (facings, mut own) = (&self.crowd.table.facings, [f32x4::ZERO; LANES]);
            for (own, row) in own.iter_mut().zip(leaf.rows) {
                *own = facings.get(row as usize).copied().unwrap_or_default().extend(0.0).to_array().into();
            }
            let facing = S::transposed(own);
            rule.heading = cost::heading([facing[0], facing[axes[1]], facing[axes[2]]], plan);
        }
        let (mut circle, mut square) = (rule.circle(bound, limit, S::of(passes.range)), [0.0; 4]);
        for (highest, sides) in square.iter_mut().zip(circle.square()) {
            *highest = -S::mask(lanes).select(-sides, S::of(f32::MAX)).lowest();
        }
        // The circles of the other lanes hold nothing.
        circle.centre[0] = S::mask(lanes).select(circle.centre[0], S::of(f32::NAN));
        let side = leaf.side(lanes.trailing_zeros() as usize % LANES);
        let wanted = self.diplomacy.wanted(side, plan.teams);
        let (square, filter) = (square.into(), Filter::new(TeamMasks::new(side, wanted), &plan.names));
        Neighbours { rule, rows: S::of_words(leaf.rows), held, circle, square, filter, wanted, plan, lanes }
    }

    /// Opens the lanes in which some target may win.
    fn open_undecided<S: Simd>(&self, batch: &[Neighbours<'_, S>], frontier: &mut Frontier) {
        S::outlined(
            #[inline(always)]
            || {
                let mut open = [0; BATCH_SIZE];
                for layer in self.crowd.index.layers() {
                    set_bits(self.test_layer(layer, batch, frontier, &mut open))
                        .for_each(|at| open[at] = u8::MAX);
                }
                for (seekers, open) in batch.iter().zip(open) {
                    self.open(&seekers.rows.words(), seekers.lanes & open);
                }
            },
        );
    }

    /// Adds the lanes that have a challenger in a layer to `open`. Returns the neighbours that it could not test.
    #[inline(always)]
    fn test_layer<S: Simd>(
        &self,
        layer: &Layer,
        batch: &[Neighbours<'_, S>],
        frontier: &mut Frontier,
        open: &mut [u8; BATCH_SIZE],
    ) -> u32 {
        let (mut wanting, mut square) = (0, f32x4::splat(f32::MIN));
        let mut tests = Tests::FILTER.only_if(!self.crowd.table.seen_by.is_empty());
        for (at, seekers) in batch.iter().enumerate().filter(|(_, seekers)| seekers.wanted.meets(layer.sides))
        {
            (wanting, square) = (wanting | 1 << at, higher(square, seekers.square));
            tests = tests | seekers.plan.tests | Tests::FILTER.only_if(!seekers.wanted.covers(layer.sides));
        }
        let Some(tree) = layer.tree().filter(|_| wanting != 0) else { return wanting };
        let walk = Walk::new(tree, self.crowd.index.up, tests);
        let mut crowded = frontier.list_leaves::<S>(
            walk,
            (wanting, square),
            #[inline(always)]
            |at, node, _| {
                node.children
                    & children_in::<S>(
                        batch[at].square,
                        [&node.aabb[0], &node.aabb[walk.axes[0]]],
                        &node.extent,
                    )
            },
        );
        let (mut first, mut targets) = (0, [Pair::default(); (MOST_LEAVES + 1) * LANES]);
        while let Some((pairs, is_crowded)) = frontier.whole_probes(first, MOST_LEAVES) {
            first += pairs.len();
            if is_crowded {
                crowded |= 1 << pairs[0].probe();
                continue;
            }
            with_common_tests!(walk => test_leaves(walk, batch, pairs, &mut targets, open));
        }
        crowded
    }
}

/// Lists the `targets` that each pair's leaf has in its circles, by `leaf * 8 + lane`, and then tests them.
#[inline(always)]
fn test_leaves<S: Simd>(
    walk: Walk<'_>,
    batch: &[Neighbours<'_, S>],
    pairs: &[Pair],
    targets: &mut [Pair],
    open: &mut [u8; BATCH_SIZE],
) {
    let mut len = 0;
    for pair in pairs {
        let lanes = batch[pair.probe()].targets_in(walk, pair.number());
        append(targets, len, listed::<S>(pair.with_number(pair.number() * LANES as u32), lanes));
        len += lanes.count_ones() as usize;
    }
    for targets in targets[..len].chunk_by(|a, b| a.probe() == b.probe()) {
        let (seekers, open) = (&batch[targets[0].probe()], &mut open[targets[0].probe()]);
        let mut unchallenged = if targets.len() > MOST_TARGETS { 0 } else { seekers.lanes & !*open };
        for eight in targets.chunks(LANES) {
            if unchallenged == 0 {
                break;
            }
            for target in eight {
                unchallenged &= !seekers.challenged_by(walk, target.number());
            }
        }
        *open = !unchallenged;
    }
}

impl<S: Simd> Neighbours<'_, S> {
    /// The lanes of a leaf that may win for any of them.
    #[inline(always)]
    fn targets_in(&self, walk @ Walk { tree, axes, tests }: Walk<'_>, number: u32) -> u8 {
        let leaf = &tree.leaves()[number as usize];
        let [u, v] = [S::load(&leaf.position[0]), S::load(&leaf.position[axes[0]])];
        let (rows, extent) =
            (S::of_words(leaf.rows), S::load(&leaf.extent) & S::of_word(self.rule.extent_mask));
        let (own_cost, mut in_any) = (walk.own_cost(&self.plan.linear_bound, number, S::load), S::of(0.0));
        for lane in 0..LANES {
            let circle: Circle<S> = self.circle.map(
                #[inline(always)]
                |numbers| splat_lane(numbers, lane),
            );
            let holds = circle.holds(tests, [u - circle.centre[0], v - circle.centre[1]], extent, own_cost);
            in_any = in_any | holds & !rows.same_words(splat_lane(&self.held, lane));
        }
        let mut lanes = (in_any & !rows.same_words(S::of_word(NONE))).bits();
        if tests.has(Tests::FILTER) {
            lanes &= !self.filter.rules_out::<S>(leaf).bits();
        }
        lanes
    }

    /// The lanes for which the target at a `leaf * 8 + lane` costs little enough.
    #[inline(always)]
    fn challenged_by(&self, walk: Walk<'_>, target: u32) -> u8 {
        let (number, lane) = (target / LANES as u32, target as usize % LANES);
        let row = S::of_word(walk.tree.leaves()[number as usize].rows[lane]);
        let (cost, is_out, _) = self.rule.cost(
            &self.plan.linear_bound,
            walk,
            number,
            #[inline(always)]
            |column| splat_lane(column, lane),
        );
        (cost.simd_le(self.circle.limit) & !(is_out | row.same_words(self.rows) | row.same_words(self.held)))
            .bits()
    }
}

#[inline(always)]
fn splat_lane<S: Simd>(numbers: &impl Simd, lane: usize) -> S {
    S::of(bytemuck::cast_ref::<_, [f32; LANES]>(numbers)[lane])
}
