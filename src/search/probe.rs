//! The region that holds every target of one search's pass whose [cost](super::cost) is within a limit.

use glam::Vec3;
use wide::f32x8;

use super::cost::{self, Circle, CostRule, Walk};
use super::ledger::Closed;
use super::passes::Passes;
use crate::index::Node;
use crate::rules::{Plan, Tests};
use crate::scoring::{Filter, Seeker, TeamMasks};
use crate::space::{Real, Simd, Up, outward};

#[derive(Clone, Copy)]
#[repr(align(128))]
pub(super) struct Probe<'a> {
    pub circle: Circle<f32>,
    /// How the circle shrinks with what a target's health and value cost.
    radius_per_cost: f32,
    rule: CostRule<f32>,
    /// It looks for costs above the first, and up to the second.
    costs: [f32; 2],
    pub plan: &'a Plan,
    pub filter: Filter,
    /// The seeker's row and the held one.
    known: [u32; 2],
}

#[inline(always)]
fn by_ground(up: Up, vector: Vec3) -> [f32; 3] {
    up.ground(vector).extend(up.height(vector)).to_array()
}

impl<'a> Probe<'a> {
    pub fn unused(plan: &'a Plan) -> Self {
        let (circle, radius_per_cost, costs, filter, known) = Default::default();
        Self { circle, radius_per_cost, rule: CostRule::new(plan, 0.0), costs, plan, filter, known }
    }

    /// Takes what is the same in every pass of a search. It is written in place, since a copy would cost as much.
    #[inline(always)]
    pub fn start(&mut self, seeker: &Seeker<'a>, masks: TeamMasks, held: u32, up: Up) {
        let plan = seeker.plan;
        (self.plan, self.filter, self.known) = (plan, Filter::new(masks, &plan.names), [seeker.row, held]);
        self.rule = CostRule::new(plan, seeker.band.min);
        (self.rule.origin, self.rule.own_extent) = (by_ground(up, seeker.origin), seeker.extent());
        if plan.linear_bound.bounds_angle {
            self.rule.heading = cost::heading(by_ground(up, seeker.main_direction()), plan);
        }
    }

    /// Takes in the targets in the range of a pass whose cost is within these.
    #[inline(always)]
    pub fn aim(&mut self, passes: &Passes, costs @ [_, limit]: [f32; 2]) {
        let (bound, range) = (&self.plan.linear_bound, passes.pass_range());
        let per_cost = bound.distance_per_cost(passes.near_slope, limit);
        self.circle = self.rule.circle(bound, limit * per_cost, per_cost, range);
        (self.radius_per_cost, self.costs) = (per_cost.at_most(f32::MAX), costs);
        (self.rule.max_range, self.rule.near_slope) = (outward(range), passes.near_slope);
    }

    /// The children of a node that may hold one of its targets.
    #[inline(always)]
    pub fn children_of<S: Simd>(&self, Walk { tree, axes, tests }: Walk<'_>, node: &Node, number: u32) -> u8 {
        let (bound, mut children, mut radius) =
            (&self.plan.linear_bound, node.children, S::of(self.circle.radius));
        if tests.has(Tests::HEALTH | Tests::VALUE) {
            let mut cost = bound.health.cost(S::load(&node.health[usize::from(bound.health.prefers_high)]));
            if tests.has(Tests::VALUE) && bound.value.share > 0.0 {
                let values = tree.node_values(number, bound.value_index);
                cost = cost + bound.value.cost(S::load(&values[usize::from(bound.value.prefers_high)]));
            }
            children &= cost.simd_le(S::of(self.costs[1])).bits();
            // The ball of a shorter reach lies nearer to the seeker, and never farther than `lead` from this centre.
            let shrunk = S::of(self.circle.radius_by_cost) - cost * S::of(self.radius_per_cost);
            radius = S::of(self.circle.lead).at_least(shrunk).at_most(radius);
        }
        if tests.has(Tests::EDGES) {
            radius = radius + (outward(S::load(&node.extent)) & S::of_word(self.rule.extent_mask));
        }
        if tests.has(Tests::FILTER) {
            children &= self.filter.children_of::<S>(node);
        }
        let [across, along] =
            [gap::<S>(self.circle.centre[0], &node.aabb[0]), gap(self.circle.centre[1], &node.aabb[axes[0]])];
        children & (across * across + along * along).simd_le(radius * radius).bits()
    }

    /// The cost of each lane of a leaf. Infinite where that is none of its targets.
    #[inline(always)]
    pub fn costs_of<S: Simd>(&self, (walk, closed): (Walk<'_>, &Closed), number: u32) -> S {
        let leaf = &walk.tree.leaves()[number as usize];
        let (cost, mut is_out, overflows) =
            self.rule.splat::<S>().cost(&self.plan.linear_bound, walk, number, S::load);
        if walk.tests.has(Tests::FILTER) {
            is_out = is_out | self.filter.rules_out::<S>(leaf);
        }
        if walk.tests.has(Tests::CLOSED) {
            is_out = is_out | S::mask(closed.lanes_of(number));
        }
        let mut is_covered = cost.simd_le(S::of(self.costs[0]));
        if walk.tests.has(Tests::EDGES) {
            is_covered = overflows.select(S::of(0.0), is_covered);
        }
        is_out = is_out | is_covered | cost.simd_gt(S::of(self.costs[1]));
        (is_out | leaf.unused_or::<S>(self.known)).select(S::of(f32::INFINITY), cost)
    }
}

/// From a coordinate to the nearest within each span.
#[inline(always)]
fn gap<S: Simd>(coordinate: f32, [min, max]: &[f32x8; 2]) -> S {
    S::of(coordinate).at_least(S::load(min)).at_most(S::load(max)) - S::of(coordinate)
}
