//! The region that holds every target of one search's pass whose [cost](super::cost) is within a limit.

use glam::Vec3;
use wide::f32x8;

use super::cost::{self, Circle, CostRule, Walk};
use super::ledger::Closed;
use super::passes::Passes;
use crate::index::Node;
use crate::rules::{Plan, Tests};
use crate::scoring::{Filter, Seeker, TeamMasks};
use crate::space::{Simd, Up, outward};

#[derive(Clone, Copy)]
#[repr(align(128))]
pub(super) struct Probe<'a> {
    pub circle: Circle<f32>,
    rule: CostRule<f32>,
    /// It looks for costs above this, and up to its circle's limit.
    covered: f32,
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
        let (circle, covered, filter, known) = Default::default();
        Self { circle, rule: CostRule::new(plan, 0.0), covered, plan, filter, known }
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
    pub fn aim(&mut self, passes: &Passes, [covered, limit]: [f32; 2]) {
        (self.rule.max_range, self.rule.near_slope) = (outward(passes.pass_range()), passes.near_slope);
        (self.circle, self.covered) =
            (self.rule.circle(&self.plan.linear_bound, limit, passes.pass_range()), covered);
    }

    /// The children of a node that may hold one of its targets.
    #[inline(always)]
    pub fn children_of<S: Simd>(
        &self,
        (Walk { tree, axes, tests }, closed): (Walk<'_>, &Closed),
        node: &Node,
        number: u32,
    ) -> u8 {
        let (bound, mut children, mut cost) = (&self.plan.linear_bound, node.children, S::of(0.0));
        if tests.has(Tests::HEALTH | Tests::VALUE) {
            cost = bound.health.cost(S::load(&node.health[usize::from(bound.health.prefers_high)]));
            if tests.has(Tests::VALUE) && bound.value.share > 0.0 {
                let values = tree.node_values(number, bound.value_index);
                cost = cost + bound.value.cost(S::load(&values[usize::from(bound.value.prefers_high)]));
            }
        }
        if tests.has(Tests::FILTER) {
            children &= self.filter.children_of::<S>(node);
        }
        if tests.has(Tests::CLOSED) {
            children &= !closed.children_of(number);
        }
        let gaps =
            [gap::<S>(self.circle.centre[0], &node.aabb[0]), gap(self.circle.centre[1], &node.aabb[axes[0]])];
        let extent = S::load(&node.extent) & S::of_word(self.rule.extent_mask);
        children
            & self
                .circle
                .map(
                    #[inline(always)]
                    |number| S::of(*number),
                )
                .holds(tests, gaps, extent, cost)
                .bits()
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
        let mut is_covered = cost.simd_le(S::of(self.covered));
        if walk.tests.has(Tests::EDGES) {
            is_covered = overflows.select(S::of(0.0), is_covered);
        }
        is_out = is_out | is_covered | cost.simd_gt(S::of(self.circle.limit));
        (is_out | leaf.unused_or::<S>(self.known)).select(S::of(f32::INFINITY), cost)
    }
}

/// From a coordinate to the nearest within each span.
#[inline(always)]
fn gap<S: Simd>(coordinate: f32, [min, max]: &[f32x8; 2]) -> S {
    S::of(coordinate).at_least(S::load(min)).at_most(S::load(max)) - S::of(coordinate)
}
