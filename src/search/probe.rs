//! The region that holds every target of a pass whose [cost](crate::rules::linear_bound) is within a limit.
//!
//! It only prefilters, and rounds outward.

use std::ops::BitOr;

use glam::Vec3;

use super::state::Search;
use crate::index::leaf::Leaf;
use crate::index::tree::Tree;
use crate::rules::linear_bound::LinearBound;
use crate::scoring::bounds::shortened;
use crate::scoring::filter::Filter;
use crate::scoring::seeker::Seeker;
use crate::space::range::{less_radii, outward};
use crate::space::real::{Real, dot, length};
use crate::space::simd::Simd;
use crate::space::up::Up;

/// Keeps a limit above any cost that has vanished in rounding.
const TINY: f32 = 1e-30;
/// Above every cost.
pub(super) const NO_LIMIT: f32 = 2.0;

/// The most that a target of this pass may cost and still beat the floor. Negative if none can.
#[inline(always)]
pub(super) fn cost_limit(search: &Search<'_>) -> f32 {
    let (floor, bound) = (&search.floor, &search.seeker.plan.linear_bound);
    if search.class > floor.class {
        NO_LIMIT
    } else if !floor.is_some() {
        if floor.score < 1.0 { bound.best - floor.score } else { -1.0 }
    } else if bound.is_by_distance {
        (outward(floor.distance) * bound.near_slope(search.seeker.band.max) + TINY).at_most(NO_LIMIT)
    } else {
        bound.best - floor.score
    }
}

/// The farthest that a target of this pass may be and still beat the floor.
#[inline(always)]
pub(super) fn reach(search: &Search<'_>) -> f32 {
    let bound = &search.seeker.plan.linear_bound;
    reach_of(bound, bound.near_slope(search.seeker.band.max), cost_limit(search)).at_most(search.pass_range())
}

/// Infinite if the limit allows all that distance can cost.
#[inline(always)]
fn reach_of(bound: &LinearBound, near_slope: f32, limit: f32) -> f32 {
    // Beyond a `max` of its own a distance costs no more. Beyond the radius there are no candidates to mind.
    if near_slope > 0.0 && (bound.near_max.is_none() || limit < bound.near_share) {
        limit / near_slope
    } else {
        f32::INFINITY
    }
}

/// The tests that any probe of a batch needs. The rest are left out of its loops.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Tests(u8);

impl Tests {
    /// Team, fog and names.
    pub const FILTER: Self = Self(1);
    /// Bodies, and a minimum range.
    const EDGES: Self = Self(2);
    const ANGLE: Self = Self(4);
    const HEALTH: Self = Self(8);
    const VALUE: Self = Self(16);

    #[inline(always)]
    pub fn of(seeker: &Seeker<'_>) -> Self {
        let (plan, bound) = (seeker.plan, &seeker.plan.linear_bound);
        Self::FILTER.only_if(plan.shortcuts.categories | plan.ability.is_some())
            | Self::EDGES.only_if(plan.metric.edge_to_edge | (seeker.band.min > 0.0))
            | Self::ANGLE.only_if(bound.has_angles())
            | Self::HEALTH.only_if(bound.health.share > 0.0)
            | Self::VALUE.only_if(bound.value.share > 0.0)
    }

    #[inline(always)]
    pub fn only_if(self, condition: bool) -> Self {
        Self(self.0 * u8::from(condition))
    }

    #[inline(always)]
    fn has(self, test: Self) -> bool {
        self.0 & test.0 != 0
    }
}

impl BitOr for Tests {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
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
    bound: &'a LinearBound,
    filter: Filter,
    /// The seeker's row and the held one.
    known: [u32; 2],
}

/// The world's axes in the order ground, ground, height.
#[inline(always)]
fn axes(up: Up) -> [usize; 3] {
    if up == Up::Y { [0, 2, 1] } else { [0, 1, 2] }
}

#[inline(always)]
fn by_ground(up: Up, vector: Vec3) -> [f32; 3] {
    if up == Up::Y { [vector.x, vector.z, vector.y] } else { vector.to_array() }
}

impl<'a> Probe<'a> {
    pub const UNUSED: Self = Self {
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
        bound: &LinearBound::NONE,
        filter: Filter::NONE,
        known: [0; 2],
    };

    /// For the targets of one tier, or of any, that are within `range` and whose cost is within these.
    #[inline(always)]
    pub fn new(search: &Search<'a>, tier: Option<u8>, range: f32, costs @ [_, limit]: [f32; 2]) -> Self {
        let (seeker, plan, up) = (&search.seeker, search.seeker.plan, search.seeker.scene.up);
        let (bound, origin, own_extent) = (&plan.linear_bound, by_ground(up, seeker.origin), seeker.extent());
        let near_slope = bound.near_slope(seeker.band.max);
        let reach = reach_of(bound, near_slope, limit);
        let mut probe = Self {
            centre: [origin[0], origin[1]],
            radius: outward(reach.at_most(range) + own_extent),
            lead: 0.0,
            radius_by_cost: outward(reach + own_extent),
            radius_per_cost: if reach < f32::INFINITY { (1.0 / near_slope).at_most(f32::MAX) } else { 0.0 },
            origin,
            heading: [f32::NAN; 3],
            height_mask: if plan.metric.flat.is_none() { u32::MAX } else { 0 },
            extent_mask: if plan.metric.edge_to_edge { u32::MAX } else { 0 },
            own_extent,
            min_range: seeker.band.min * 0.999,
            max_range: outward(range),
            near_slope,
            costs,
            bound,
            filter: Filter::new(seeker, tier),
            known: [seeker.row, search.held],
        };
        if bound.has_angles() {
            probe.face(by_ground(up, plan.metric.project(seeker.facing.to_array()).into()), reach);
        }
        probe
    }

    /// Whatever costs little enough for this `reach` lies in a ball that is `lead` ahead, and as much smaller.
    ///
    /// A target at distance `d` and angle `t` is in that ball if `2 * lead * (1 - cos t) <= reach - d`. Up to a right
    /// angle the left is no more than what `t` costs in distance. Beyond it, `d <= reach - 2 * lead`, which is inside.
    #[inline(always)]
    fn face(&mut self, facing: [f32; 3], reach: f32) {
        let squared = dot(facing, facing);
        if !(1e-20 < squared && squared < 1e20) {
            return;
        }
        let scale = 2.0 / squared.sqrt();
        self.heading = facing.map(|part| part * scale);
        let lead = (self.bound.right_angle_cost * self.radius_per_cost).at_most(reach) * 0.5;
        // This covers the rounding of the centre. Where squares vanish or overflow, an exact angle may be anything.
        let slack = 4.0 * f32::EPSILON * (self.origin[0].abs() + self.origin[1].abs())
            + 1e-12
            + 1e-13 * reach * reach;
        let radius = outward(reach - lead) + slack;
        if radius < self.radius && self.extent_mask == 0 {
            self.centre = [0, 1].map(|axis| self.origin[axis] + self.heading[axis] * (lead * 0.5));
            (self.radius, self.radius_by_cost, self.lead) = (radius, radius, outward(lead) + slack);
        }
    }

    /// The children of a node that may hold one of its targets.
    #[inline(always)]
    pub fn children_of<S: Simd>(&self, tree: &Tree, number: u32, up: Up, tests: Tests) -> u8 {
        let (node, zero) = (&tree.nodes[number as usize], S::of(0.0));
        let (mut children, mut radius, mut cost) = (node.children, S::of(self.radius), zero);
        if tests.has(Tests::HEALTH) {
            cost =
                self.bound.health.cost(S::load(&node.health[usize::from(self.bound.health.prefers_high())]));
        }
        if tests.has(Tests::VALUE) && self.bound.value.share > 0.0 {
            let values = tree.node_values(number, self.bound.value_index);
            cost =
                cost + self.bound.value.cost(S::load(&values[usize::from(self.bound.value.prefers_high())]));
        }
        if tests.has(Tests::HEALTH | Tests::VALUE) {
            children &= cost.simd_le(S::of(self.costs[1])).bits();
            // The ball of a shorter reach lies nearer to the seeker, and never farther than `lead` from this centre.
            let shrunk = S::of(self.radius_by_cost) - cost * S::of(self.radius_per_cost);
            radius = shrunk.at_least(S::of(self.lead)).at_most(radius);
        }
        if tests.has(Tests::EDGES) {
            radius = radius + (outward(S::load(&node.extent)) & S::of_word(self.extent_mask));
        }
        if tests.has(Tests::FILTER) {
            children &= self.filter.children_of::<S>(node);
        }
        let mut squared = zero;
        for (ground, axis) in axes(up).into_iter().take(2).enumerate() {
            let (centre, [min, max]) = (S::of(self.centre[ground]), &node.aabb[axis]);
            let gap = centre.at_least(S::load(min)).at_most(S::load(max)) - centre;
            squared = if ground == 0 { gap * gap } else { squared + gap * gap };
        }
        children & squared.simd_le(radius * radius).bits()
    }

    /// The cost of each lane of a leaf, and the lanes that may be its targets.
    #[inline(always)]
    pub fn lanes_of<S: Simd>(&self, tree: &Tree, number: u32, up: Up, tests: Tests) -> (S, u8) {
        let (leaf, [u, v, height]): (&Leaf, _) = (&tree.leaves()[number as usize], axes(up));
        let offset = [
            S::load(&leaf.position[u]) - S::of(self.origin[0]),
            S::load(&leaf.position[v]) - S::of(self.origin[1]),
            (S::load(&leaf.position[height]) - S::of(self.origin[2])) & S::of_word(self.height_mask),
        ];
        let between_centres = length(offset);
        let mut is_out = leaf.unused_or::<S>(self.known);
        let mut distance = between_centres;
        if tests.has(Tests::EDGES) {
            let extent = S::load(&leaf.extent) & S::of_word(self.extent_mask);
            distance = less_radii(shortened(distance), S::of(self.own_extent), extent);
            is_out = is_out | between_centres.simd_lt(S::of(self.min_range));
        }
        let mut cost = (distance * S::of(self.near_slope)).at_most(S::of(self.bound.near_share));
        if tests.has(Tests::ANGLE) {
            // The added terms make the angle 0 at scales where the exact one's squares vanish or overflow.
            let bias = S::of(1e-12) + S::of(1e-13) * dot(offset, offset);
            let heading = [S::of(self.heading[0]), S::of(self.heading[1]), S::of(self.heading[2])];
            let twice_cosine = (dot(heading, offset) + bias) / between_centres;
            // A chord is no longer than its arc, and shortening it a little covers the rounding of both.
            let radians = (S::of(2.0 - 8e-6) - twice_cosine).at_least(S::of(0.0)).root();
            cost = cost + self.bound.angle.cost(radians);
            is_out = is_out | radians.simd_gt(S::of(self.bound.veto_radians));
        }
        if tests.has(Tests::HEALTH) {
            cost = cost + self.bound.health.cost(S::load(&leaf.health));
        }
        if tests.has(Tests::VALUE) && self.bound.value.share > 0.0 {
            cost = cost + self.bound.value.cost(S::load(tree.leaf_values(number, self.bound.value_index)));
        }
        let is_within = cost.simd_gt(S::of(self.costs[0])) & cost.simd_le(S::of(self.costs[1]));
        let lanes = (!is_out & is_within & distance.simd_le(S::of(self.max_range))).bits();
        (cost, if tests.has(Tests::FILTER) { lanes & self.filter.lanes_of::<S>(leaf) } else { lanes })
    }
}
