//! Rules out searches eight at a time, when most of a crowd searches at once and few will find anything better.
//!
//! The seekers of one leaf are neighbours. They share one box and one walk down each tree, and then each target in
//! that box is tested against all eight. A search that no target could win ends here. The rest go on to a
//! [batch](super::batch) as if this had not run.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::Vec3;
use wide::{f32x4, f32x8};

use super::cost::{self, CostRule, Walk};
use super::frontier::{children_in, listed};
use super::passes::{Passes, scan_limits};
use super::{Crowd, Volume};
use crate::base::{Workers, prefetch};
use crate::index::{Leaf, NONE, Tree};
use crate::rules::{Diplomacy, Plan, Side, Sides, Tests};
use crate::scoring::{Class, Filter, Pick, TeamMasks};
use crate::space::{Kernel, LANES, Metric, Simd, outward, run_widest, set_bits};

/// Fewer seekers of one plan and side in a leaf are not worth a walk.
const FEWEST_LANES: u32 = 3;
/// With more nodes of one level, or more targets, in their box, the seekers are better off alone.
const MOST_SHARED_NODES: usize = 56;
const MOST_TARGETS: usize = 248;
/// With more in the box of seekers that hold no target, those most likely find one, and only widen it for the rest.
const MOST_NODES_WHEN_IDLE: usize = 10;
const LEAVES_PER_JOB: usize = 256;

/// The scan of one row, by a plan and with no overrides, for a target that beats its held one by the margin. It is
/// written through a shared reference, as rows lie in storage order and are taken in cell order.
#[derive(Debug, Default)]
pub(crate) struct Request {
    /// 0 for no request. Otherwise 1 more than the plan's number, above two flags and the held target's class.
    head: AtomicU32,
    held: AtomicU32,
    score: AtomicU32,
    distance: AtomicU32,
}

const CLASS: u32 = 0xff;
/// Set once the search must go on.
const OPEN: u32 = 1 << 8;
const DEFERRED: u32 = 1 << 9;
const PLAN_SHIFT: u32 = 10;

impl Request {
    pub fn clear(&self) {
        self.head.store(0, Relaxed);
    }

    #[inline(always)]
    pub fn set(&self, plan: u32, held: Pick, is_deferred: bool) {
        let flags = u32::from(is_deferred) * DEFERRED;
        self.head.store((plan + 1) << PLAN_SHIFT | flags | u32::from(held.class.0), Relaxed);
        self.held.store(held.row, Relaxed);
        self.score.store(held.score.to_bits(), Relaxed);
        self.distance.store(held.distance.to_bits(), Relaxed);
    }

    /// The number of its plan, and its held target. It must be set.
    pub fn get(&self) -> (u32, Pick) {
        let [head, row, score, distance] =
            [&self.head, &self.held, &self.score, &self.distance].map(|word| word.load(Relaxed));
        let [score, distance] = [score, distance].map(f32::from_bits);
        ((head >> PLAN_SHIFT) - 1, Pick { row, class: Class(head as u8), aim: 0, score, distance })
    }

    /// This and the next have meaning once [`rule_out`] has run.
    #[inline(always)]
    pub fn is_ruled_out(&self) -> bool {
        let head = self.head.load(Relaxed);
        (head != 0) & (head & OPEN == 0)
    }

    #[inline(always)]
    pub fn is_deferred_and_open(&self) -> bool {
        !self.head.load(Relaxed) & (DEFERRED | OPEN) == 0
    }
}

/// Opens each request that some target may satisfy. There are `requests` by row, but only for targets that are in a
/// tree, and only by the `asking` plans.
pub(crate) fn rule_out<'a>(
    crowd: &Crowd,
    diplomacy: &Diplomacy,
    (plans, asking): (&(dyn Fn(u32) -> &'a Plan + Sync), impl Iterator<Item = &'a Plan> + Clone),
    requests: &[Request],
    workers: Workers,
) {
    let radius = asking.clone().map(|plan| plan.band.max).fold(0.0, f32::max);
    for (layer, tree) in crowd.index.layers().filter_map(|layer| Some((layer, layer.tree()?))) {
        let wanted = |plan: &'a Plan| layer.sides.iter().map(|side| diplomacy.wanted(side, plan.teams));
        let sides = asking.clone().flat_map(wanted).fold(Sides::NONE, Sides::union);
        workers.for_stretches(0..layer.targets.div_ceil(LANES), LEAVES_PER_JOB, |_, leaves| {
            run_widest(
                Job { crowd, diplomacy, plans, requests, tree, leaves, radius, sides },
                requests.len(),
            );
        });
    }
}

struct Job<'a, 'b> {
    crowd: &'b Crowd,
    diplomacy: &'b Diplomacy,
    plans: &'b (dyn Fn(u32) -> &'a Plan + Sync),
    requests: &'b [Request],
    tree: &'b Tree,
    leaves: Range<usize>,
    /// The most that any of their requests has, and all that any wants.
    radius: f32,
    sides: Sides,
}

/// Seekers of one leaf that share a plan and a side.
#[derive(Clone, Copy)]
struct Neighbours<'a, S> {
    leaf: &'a Leaf,
    lanes: u8,
    plan: &'a Plan,
    limit: S,
    held: S,
    most_nodes: usize,
}

impl Kernel for Job<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        /// How many leaves ahead requests are fetched.
        const AHEAD: usize = 4;
        let (none, mut lists, mut bounds_angle) = (Request::default(), [[0; MOST_TARGETS + LANES]; 2], false);
        let (mut numbers, mut was_idle) = (self.leaves.clone(), true);
        while let Some(at) = numbers.next() {
            if was_idle && at % LANES == 0 && self.is_out_of_reach(at / LANES) {
                numbers.start = at + LANES;
                continue;
            }
            let leaf = &self.tree.leaves()[at];
            for row in self.tree.leaves().get(at + AHEAD).into_iter().flat_map(|later| later.rows) {
                prefetch(self.requests, row as usize);
                if bounds_angle {
                    prefetch(&self.crowd.table.facings, row as usize);
                }
            }
            let (mut heads, mut scores, mut held) = ([0; LANES], [0; LANES], [0; LANES]);
            for (lane, row) in leaf.rows.into_iter().enumerate() {
                let request = self.requests.get(row as usize).unwrap_or(&none);
                (heads[lane], scores[lane], held[lane]) =
                    (request.head.load(Relaxed), request.score.load(Relaxed), request.held.load(Relaxed));
            }
            let (plans, held) = (S::of_words(heads) & S::of_word(u32::MAX << PLAN_SHIFT), S::of_words(held));
            let mut left = !plans.same_words(S::of_word(0)).bits();
            was_idle = left & !held.same_words(S::of_word(NONE)).bits() == 0;
            while let Some(first) = set_bits(left).next() {
                let same_plan = plans.same_words(S::of_word(plans.words()[first]));
                let mut lanes = left & (same_plan & leaf.of_side::<S>(leaf.side(first))).bits();
                let plan = (self.plans)((heads[first] >> PLAN_SHIFT) - 1);
                let limit = scan_limits(plan, S::of_words(heads) & S::of_word(CLASS), S::of_words(scores));
                let idle = lanes & held.same_words(S::of_word(NONE)).bits();
                let most_nodes = if idle == 0 { MOST_SHARED_NODES } else { MOST_NODES_WHEN_IDLE };
                let open = self
                    .undecided_lanes(Neighbours { leaf, lanes, plan, limit, held, most_nodes }, &mut lists);
                if open.is_none() && idle != 0 {
                    lanes = idle;
                }
                for lane in set_bits(open.unwrap_or(lanes)) {
                    self.requests[leaf.rows[lane] as usize].head.store(heads[lane] | OPEN, Relaxed);
                }
                (left, bounds_angle) = (left & !lanes, plan.linear_bound.bounds_angle);
            }
        }
    }
}

type List = [u32; MOST_TARGETS + LANES];

impl Job<'_, '_> {
    /// Whether nobody is in range of any seeker below a node, as in most of an idle army.
    #[inline(never)]
    fn is_out_of_reach(&self, node: usize) -> bool {
        let (corners, extent) = self.tree.box_of(node);
        let ground = Metric { flat: Some(self.crowd.index.up), edge_to_edge: true };
        let [low, high] = corners.map(|corner| ground.box_around(corner, self.radius + extent));
        let volume =
            Volume { corners: [low[0], high[1]], outline: None, sides: self.sides, viewer: Side::TEAMLESS };
        !self.crowd.any_in(&volume, |_| true)
    }

    /// The lanes in which some target may win, or `None` if their box holds too much or a layer has no tree.
    #[inline(always)]
    fn undecided_lanes<S: Simd>(&self, mut seekers: Neighbours<'_, S>, lists: &mut [List; 2]) -> Option<u8> {
        let (Neighbours { leaf, plan, limit, .. }, up) = (seekers, self.crowd.index.up);
        // Nothing can meet a negative limit.
        seekers.lanes &= limit.simd_ge(S::of(0.0)).bits();
        if seekers.lanes.count_ones() < FEWEST_LANES {
            return Some(seekers.lanes);
        }
        let axes = up.axes();
        let mut facing = [f32x8::ZERO; 3];
        for lane in set_bits(seekers.lanes * u8::from(plan.linear_bound.bounds_angle)) {
            let own: Vec3 = self.crowd.table.facings[leaf.rows[lane] as usize];
            (0..3).for_each(|axis| facing[axis].as_mut_array()[lane] = own[axes[axis]]);
        }
        let passes = Passes::new(plan, plan.band.max, f32::INFINITY, Pick::NONE);
        let mut rule = CostRule::new(plan, plan.band.min);
        (rule.near_slope, rule.max_range) = (passes.near_slope, outward(passes.range));
        for (origin, axis) in rule.origin.iter_mut().zip(axes) {
            *origin = S::load(&leaf.position[axis]);
        }
        rule.own_extent = S::load(&leaf.extent) & S::of_word(rule.extent_mask);
        if plan.linear_bound.bounds_angle {
            rule.heading =
                cost::heading([S::load(&facing[0]), S::load(&facing[1]), S::load(&facing[2])], plan);
        }
        let square = seekers.square(&rule, &passes);

        let side = leaf.side(seekers.lanes.trailing_zeros() as usize % LANES);
        let (wanted, mut open) = (self.diplomacy.wanted(side, plan.teams), 0);
        let filter = Filter::new(TeamMasks::new(side, wanted), &plan.names);
        for layer in self.crowd.index.layers_of(wanted) {
            let tree = layer.tree()?;
            let is_mixed = !wanted.covers(layer.sides) || !self.crowd.table.seen_by.is_empty();
            let walk = Walk::new(tree, up, plan.tests | Tests::FILTER.only_if(is_mixed));
            let targets = seekers.list_targets(walk, (&rule, square), &filter, lists)?;
            open |= match plan.tests {
                Tests::NONE => seekers.with_challenger(&rule, Walk { tests: Tests::NONE, ..walk }, targets),
                Tests::ANGLE_AND_HEALTH => {
                    seekers.with_challenger(&rule, Walk { tests: Tests::ANGLE_AND_HEALTH, ..walk }, targets)
                }
                _ => seekers.with_challenger(&rule, walk, targets),
            };
        }
        Some(open & seekers.lanes)
    }
}

impl<S: Simd> Neighbours<'_, S> {
    /// Of the numbers in their lanes.
    #[inline(always)]
    fn highest(&self, numbers: S) -> f32 {
        -S::mask(self.lanes).select(-numbers, S::of(f32::MAX)).lowest()
    }

    /// A [square](cost::Circle::square) around every target that could win in any lane.
    #[inline(always)]
    fn square(&self, rule: &CostRule<S>, passes: &Passes) -> f32x4 {
        let bound = &self.plan.linear_bound;
        let per_cost = bound.distance_per_cost(passes.near_slope, self.limit);
        let sides = rule.circle(bound, self.limit * per_cost, per_cost, S::of(passes.range)).square();
        let mut square = [0.0; 4];
        for (all, each) in square.iter_mut().zip(sides) {
            *all = self.highest(each);
        }
        square.into()
    }

    /// The `leaf * 8 + lane` of each target in the square, unless they are too many.
    #[inline(always)]
    fn list_targets<'a>(
        &self,
        walk: Walk<'_>,
        (rule, square): (&CostRule<S>, f32x4),
        filter: &Filter,
        lists: &'a mut [List; 2],
    ) -> Option<&'a [u32]> {
        let (Walk { tree, axes, tests }, [mut level, mut next]) = (walk, lists.each_mut());
        let (mut len, mut is_bottom) = (1, false);
        level[0] = tree.root();
        while len > 0 && !is_bottom {
            is_bottom = tree.is_bottom(level[0]);
            for node in level[..std::mem::take(&mut len)].iter().map(|number| &tree.nodes[*number as usize]) {
                let children = node.children
                    & children_in::<S>(square, [&node.aabb[0], &node.aabb[axes[0]]], &node.extent);
                len = append(next, len, listed::<S>(node.first_child, children), children, self.most_nodes)?;
            }
            (level, next) = (next, level);
        }
        let (most, mut nearest) = (S::of(self.highest(self.limit)), *rule);
        let (mut lows, mut highs) = (rule.origin, rule.origin);
        let has_own_costs = tests.has(Tests::HEALTH | Tests::VALUE);
        if has_own_costs {
            for axis in 0..3 {
                (lows[axis], highs[axis]) =
                    (S::of(-self.highest(-lows[axis])), S::of(self.highest(highs[axis])));
            }
            nearest.own_extent = S::of(self.highest(rule.own_extent));
        }
        for &number in &level[..std::mem::take(&mut len)] {
            let leaf = &tree.leaves()[number as usize];
            let [u, v] = [leaf.position[0], leaf.position[axes[0]]];
            let mut lanes = children_in::<S>(square, [&[u; 2], &[v; 2]], &leaf.extent)
                & !leaf.unused_or::<S>([NONE; 2]).bits();
            if has_own_costs {
                // No target costs less than it would a seeker that faced it, from the nearest point of their box.
                for (axis, column) in [0, axes[0], axes[1]].into_iter().enumerate() {
                    nearest.origin[axis] =
                        S::load(&leaf.position[column]).at_least(lows[axis]).at_most(highs[axis]);
                }
                let facing = Walk { tests: tests.without(Tests::ANGLE), ..walk };
                lanes &=
                    nearest.cost(&self.plan.linear_bound, facing, number, S::load).0.simd_le(most).bits();
            }
            if tests.has(Tests::FILTER) {
                lanes &= !filter.rules_out::<S>(leaf).bits();
            }
            len = append(next, len, listed::<S>(number * LANES as u32, lanes), lanes, MOST_TARGETS)?;
        }
        Some(&next[..len])
    }

    /// The lanes for which any of these targets costs little enough.
    #[inline(always)]
    fn with_challenger(&self, rule: &CostRule<S>, walk @ Walk { tree, .. }: Walk<'_>, targets: &[u32]) -> u8 {
        let (bound, own, mut open) = (&self.plan.linear_bound, S::of_words(self.leaf.rows), S::of(0.0));
        for (at, place) in targets.iter().enumerate() {
            if at % LANES == LANES - 1 && self.lanes & !open.bits() == 0 {
                break;
            }
            let (number, lane) = (place / LANES as u32, *place as usize % LANES);
            let row = S::of_word(tree.leaves()[number as usize].rows[lane]);
            let (cost, is_out, _) = rule.cost(
                bound,
                walk,
                number,
                #[inline(always)]
                |column| S::of(column.as_array()[lane]),
            );
            open =
                open | cost.simd_le(self.limit) & !(is_out | row.same_words(own) | row.same_words(self.held));
        }
        open.bits()
    }
}

/// Adds these `lanes`, which are `listed`, and returns the new length unless that is above `most`.
#[inline(always)]
fn append<S: Simd>(list: &mut List, len: usize, listed: S, lanes: u8, most: usize) -> Option<usize> {
    list[len..][..LANES].copy_from_slice(&listed.words());
    Some(len + lanes.count_ones() as usize).filter(|len| *len <= most)
}
