//! The region that holds every target of a pass whose [cost](crate::rules::linear_bound) is within a limit.
//!
//! It only prefilters, and rounds outward.

use glam::Vec3;
use wide::f32x4;

use super::passes::Passes;
use crate::index::leaf::Leaf;
use crate::index::node::Node;
use crate::index::tree::Tree;
use crate::rules::plan::Plan;
use crate::rules::probe_tests::Tests;
use crate::scoring::bounds::shortened;
use crate::scoring::filter::{Filter, TeamMasks};
use crate::scoring::seeker::Seeker;
use crate::space::range::{less_radii, outward};
use crate::space::real::{Real, dot, length};
use crate::space::simd::Simd;
use crate::space::up::Up;

/// What a batch's loops read of one layer.
#[derive(Clone, Copy)]
pub(super) struct Walk<'a> {
    pub tree: &'a Tree,
    /// The world's second axis of the ground, and that of height.
    pub axes: [usize; 2],
    pub tests: Tests,
}

impl<'a> Walk<'a> {
    #[inline(always)]
    pub fn new(tree: &'a Tree, up: Up, tests: Tests) -> Self {
        Self { tree, axes: [3 - up.axis(), up.axis()], tests }
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(128))]
pub(super) struct Probe<'a> {
    /// A circle on the ground. Where angles cost it lies `lead` ahead of the seeker.
    centre: [f32; 2],
    radius: f32,
    lead: f32,
    /// The radius if range did not limit it, and how it shrinks with what a target's health and value cost.
    radius_by_cost: f32,
    radius_per_cost: f32,
    /// Ground, ground, height.
    origin: [f32; 3],
    /// The facing at length 2. NaN if it has none; every angle then counts as 0.
    heading: [f32; 3],
    /// All bits, or none if the range rule leaves these out.
    height_mask: u32,
    extent_mask: u32,
    own_extent: f32,
    min_range: f32,
    max_range: f32,
    near_slope: f32,
    /// It looks for costs above the first, and up to the second.
    costs: [f32; 2],
    pub plan: &'a Plan,
    pub filter: Filter,
    /// The seeker's row and the held one.
    pub known: [u32; 2],
}

#[inline(always)]
fn by_ground(up: Up, vector: Vec3) -> [f32; 3] {
    if up == Up::Y { [vector.x, vector.z, vector.y] } else { vector.to_array() }
}

impl<'a> Probe<'a> {
    pub fn unused(plan: &'a Plan) -> Self {
        Self {
            centre: [0.0; 2],
            radius: 0.0,
            lead: 0.0,
            radius_by_cost: 0.0,
            radius_per_cost: 0.0,
            origin: [0.0; 3],
            heading: [0.0; 3],
            height_mask: 0,
            extent_mask: 0,
            own_extent: 0.0,
            min_range: 0.0,
            max_range: 0.0,
            near_slope: 0.0,
            costs: [0.0; 2],
            plan,
            filter: Filter::NONE,
            known: [0; 2],
        }
    }

    /// Takes what is the same in every pass of a search. It is written in place, since a copy would cost as much.
    #[inline(always)]
    pub fn start(&mut self, seeker: &Seeker<'a>, masks: TeamMasks, held: u32, up: Up) {
        let plan = seeker.plan;
        (self.plan, self.origin, self.known) = (plan, by_ground(up, seeker.origin), [seeker.row, held]);
        self.height_mask = if plan.metric.flat.is_none() { u32::MAX } else { 0 };
        self.extent_mask = if plan.metric.edge_to_edge { u32::MAX } else { 0 };
        (self.own_extent, self.min_range) = (seeker.extent(), seeker.band.min * 0.999);
        self.filter = Filter::new(masks, &plan.names);
        if plan.linear_bound.has_angles {
            let [u, v, height] = by_ground(up, seeker.facing());
            let facing = [u, v, f32::from_bits(height.to_bits() & self.height_mask)];
            let squared = dot(facing, facing);
            let scale = if 1e-20 < squared && squared < 1e20 { 2.0 / squared.sqrt() } else { f32::NAN };
            self.heading = facing.map(|part| part * scale);
        }
    }

    /// Takes in the targets that are within `range`, and whose cost is within these.
    #[inline(always)]
    pub fn aim(&mut self, passes: &Passes, range: f32, costs @ [_, limit]: [f32; 2]) {
        let bound = &self.plan.linear_bound;
        let per_cost = bound.distance_per_cost(passes.near_slope, limit);
        let reach = (limit * per_cost).at_most(f32::INFINITY);
        (self.centre, self.lead) = ([self.origin[0], self.origin[1]], 0.0);
        self.radius_by_cost = outward(reach + self.own_extent);
        self.radius = outward(range + self.own_extent).at_most(self.radius_by_cost);
        self.radius_per_cost = per_cost.at_most(f32::MAX);
        (self.max_range, self.near_slope, self.costs) = (outward(range), passes.near_slope, costs);
        if bound.has_angles {
            self.lean_ahead(reach);
        }
    }

    /// Whatever costs little enough for this `reach` lies in a ball that is `lead` ahead, and as much smaller.
    ///
    /// A target at distance `d` and angle `t` is in that ball if `2 * lead * (1 - cos t) <= reach - d`. Up to a right
    /// angle the left is no more than what `t` costs in distance. Beyond it, `d <= reach - 2 * lead`, which is inside.
    #[inline(always)]
    fn lean_ahead(&mut self, reach: f32) {
        let lead = (self.plan.linear_bound.right_angle_cost * self.radius_per_cost).at_most(reach) * 0.5;
        let centre = [0, 1].map(|axis| self.origin[axis] + self.heading[axis] * (lead * 0.5));
        // This covers the rounding of the centre. Where squares vanish or overflow, an exact angle may be anything.
        let slack = 4.0 * f32::EPSILON * (centre[0].abs() + centre[1].abs()) + 1e-12 + 1e-13 * reach * reach;
        let radius = outward(reach - lead) + slack;
        // With no heading the radius is NaN.
        if radius < self.radius && self.extent_mask == 0 {
            (self.centre, self.radius, self.radius_by_cost, self.lead) =
                (centre, radius, radius, outward(lead) + slack);
        }
    }

    /// The lowest corner of a square around its circle, negated, and the highest. Both round outward.
    #[inline(always)]
    pub fn square(&self) -> f32x4 {
        let [u, v] = self.centre;
        let centre = f32x4::from([-u, -v, u, v]);
        centre + (centre.abs() * (2.0 * f32::EPSILON) + self.radius)
    }

    /// The children of a node that may hold one of its targets.
    #[inline(always)]
    pub fn children_of<S: Simd>(&self, Walk { tree, axes, tests }: Walk<'_>, node: &Node, number: u32) -> u8 {
        let (bound, mut children, mut radius) = (&self.plan.linear_bound, node.children, S::of(self.radius));
        if tests.has(Tests::HEALTH | Tests::VALUE) {
            let mut cost = bound.health.cost(S::load(&node.health[usize::from(bound.health.prefers_high)]));
            if tests.has(Tests::VALUE) && bound.value.share > 0.0 {
                let values = tree.node_values(number, bound.value_index);
                cost = cost + bound.value.cost(S::load(&values[usize::from(bound.value.prefers_high)]));
            }
            children &= cost.simd_le(S::of(self.costs[1])).bits();
            // The ball of a shorter reach lies nearer to the seeker, and never farther than `lead` from this centre.
            let shrunk = S::of(self.radius_by_cost) - cost * S::of(self.radius_per_cost);
            radius = S::of(self.lead).at_least(shrunk).at_most(radius);
        }
        if tests.has(Tests::EDGES) {
            radius = radius + (outward(S::load(&node.extent)) & S::of_word(self.extent_mask));
        }
        if tests.has(Tests::FILTER) {
            children &= self.filter.children_of::<S>(node);
        }
        let [across, along] =
            [gap::<S>(self.centre[0], &node.aabb[0]), gap(self.centre[1], &node.aabb[axes[0]])];
        children & (across * across + along * along).simd_le(radius * radius).bits()
    }

    /// The cost of each lane of a leaf. Infinite where that is none of its targets.
    #[inline(always)]
    pub fn costs_of<S: Simd>(&self, Walk { tree, axes, tests }: Walk<'_>, leaf: &Leaf, number: u32) -> S {
        let bound = &self.plan.linear_bound;
        let offset = [
            S::load(&leaf.position[0]) - S::of(self.origin[0]),
            S::load(&leaf.position[axes[0]]) - S::of(self.origin[1]),
            (S::load(&leaf.position[axes[1]]) - S::of(self.origin[2])) & S::of_word(self.height_mask),
        ];
        let between_centres = length(offset);
        let (mut distance, mut is_out) = (between_centres, leaf.unused_or::<S>(self.known));
        if tests.has(Tests::EDGES) {
            let extent = S::load(&leaf.extent) & S::of_word(self.extent_mask);
            distance = less_radii(shortened(distance), S::of(self.own_extent), extent);
            is_out = is_out | between_centres.simd_lt(S::of(self.min_range));
        }
        let mut cost = (distance * S::of(self.near_slope)).at_most(S::of(bound.near_share));
        if tests.has(Tests::ANGLE) {
            // The added terms make the angle 0 at scales where the exact one's squares vanish or overflow.
            let bias = S::of(1e-12) + S::of(1e-13) * dot(offset, offset);
            let heading = [S::of(self.heading[0]), S::of(self.heading[1]), S::of(self.heading[2])];
            let twice_cosine = (dot(heading, offset) + bias) / between_centres;
            // A chord is no longer than its arc, and shortening it a little covers the rounding of both.
            let radians = (S::of(2.0 - 8e-6) - twice_cosine).at_least(S::of(0.0)).root();
            cost = cost + bound.angle.cost(radians);
            is_out = is_out | radians.simd_gt(S::of(bound.veto_radians));
        }
        if tests.has(Tests::HEALTH) {
            cost = cost + bound.health.cost(S::load(&leaf.health));
        }
        if tests.has(Tests::VALUE) && bound.value.share > 0.0 {
            cost = cost + bound.value.cost(S::load(tree.leaf_values(number, bound.value_index)));
        }
        if tests.has(Tests::FILTER) {
            is_out = is_out | self.filter.rules_out::<S>(leaf);
        }
        is_out = is_out | cost.simd_le(S::of(self.costs[0])) | cost.simd_gt(S::of(self.costs[1]));
        (is_out | distance.simd_gt(S::of(self.max_range))).select(S::of(f32::INFINITY), cost)
    }
}

/// From a coordinate to the nearest within each span.
#[inline(always)]
fn gap<S: Simd>(coordinate: f32, [min, max]: &[wide::f32x8; 2]) -> S {
    S::of(coordinate).at_least(S::load(min)).at_most(S::load(max)) - S::of(coordinate)
}
