//! What targets [cost](crate::rules::linear_bound) one seeker or eight, and the circle that holds all within a limit.
//!
//! It only prefilters, and rounds outward. Vectors have their axes in the order ground, ground, height.

use wide::f32x8;

use crate::index::Tree;
use crate::rules::{LinearBound, Plan, Tests};
use crate::scoring::rounded_down;
use crate::space::{OVERFLOWING_LENGTH, Real, Simd, Up, dot, length, less_radii, outward};

/// What a kernel's loops read of one layer.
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
        let [_, along, height] = up.axes();
        Self { tree, axes: [along, height], tests }
    }

    /// What health and value cost the targets that `read` takes from each column of a leaf.
    #[inline(always)]
    pub fn own_cost<S: Simd>(self, bound: &LinearBound, number: u32, read: impl Fn(&f32x8) -> S) -> S {
        let cost = bound.health.cost(read(&self.tree.leaves()[number as usize].health));
        if self.tests.has(Tests::VALUE) && bound.value.share > 0.0 {
            return cost + bound.value.cost(read(self.tree.leaf_values(number, bound.value_index)));
        }
        cost
    }
}

/// Gives the commonest sets of tests loops of their own, with no branch on the rest.
macro_rules! with_common_tests {
    ($walk:ident => $work:expr) => {{
        macro_rules! with_tests {
            ($tests:expr) => {
                S::outlined(
                    #[inline(always)]
                    || {
                        let $walk = Walk { tests: $tests, ..$walk };
                        $work
                    },
                )
            };
        }
        match $walk.tests {
            Tests::NONE => with_tests!(Tests::NONE),
            Tests::ANGLE_AND_HEALTH => with_tests!(Tests::ANGLE_AND_HEALTH),
            _ => with_tests!($walk.tests),
        }
    }};
}
pub(super) use with_common_tests;

#[derive(Clone, Copy)]
pub(super) struct CostRule<R> {
    pub origin: [R; 3],
    /// See [`heading`]. It is read only if the plan has angles.
    pub heading: [R; 3],
    pub own_extent: R,
    /// All bits, or none if the range rule leaves these out.
    height_mask: u32,
    pub extent_mask: u32,
    min_range: f32,
    pub max_range: f32,
    pub near_slope: f32,
}

/// A circle on the ground. Where angles cost it lies `lead` ahead of the seeker.
#[derive(Clone, Copy, Default)]
pub(super) struct Circle<R> {
    pub centre: [R; 2],
    radius: R,
    lead: R,
    /// The radius if range did not limit it, and how that shrinks with what a target's health and value cost.
    radius_by_cost: R,
    radius_per_cost: R,
    /// The most that a target may cost.
    pub limit: R,
}

/// A facing at length 2. NaN if it has none; every angle then counts as 0.
#[inline(always)]
pub(super) fn heading<R: Real>([u, v, height]: [R; 3], plan: &Plan) -> [R; 3] {
    let facing = [u, v, if plan.metric.flat.is_none() { height } else { R::of(0.0) }];
    let (squared, nan) = (dot(facing, facing), R::of(f32::NAN));
    let scale =
        R::of(1e-20).if_less(squared, squared.if_less(R::of(1e20), R::of(2.0) / squared.root(), nan), nan);
    [facing[0] * scale, facing[1] * scale, facing[2] * scale]
}

impl<R: Real> CostRule<R> {
    /// For a seeker at the origin with no extent, heading or reach.
    #[inline(always)]
    pub fn new(plan: &Plan, min_range: f32) -> Self {
        let (zero, mask_if) = (R::of(0.0), |condition| if condition { u32::MAX } else { 0 });
        Self {
            origin: [zero; 3],
            heading: [zero; 3],
            own_extent: zero,
            height_mask: mask_if(plan.metric.flat.is_none()),
            extent_mask: mask_if(plan.metric.edge_to_edge),
            min_range: min_range * 0.999,
            max_range: 0.0,
            near_slope: 0.0,
        }
    }

    /// Around the centres, less their extents, of all targets within `range` whose cost is within `limit`.
    ///
    /// That allows them a `reach`. With angles they lie in a ball that is `lead` ahead, and as much smaller. A target at
    /// distance `d` and angle `t` is in that ball if `2 * lead * (1 - cos t) <= reach - d`. Up to a right angle the left
    /// is no more than what `t` costs in distance. Beyond it, `d <= reach - 2 * lead`, which is inside. That must hold for
    /// the angles of [`cost`](CostRule::cost) too, since a later probe skips every cost that an earlier one has covered.
    #[inline(always)]
    pub fn circle(&self, bound: &LinearBound, limit: R, range: R) -> Circle<R> {
        let distance_per_cost = bound.distance_per_cost(self.near_slope, limit);
        let (reach, radius_per_cost) =
            (limit * distance_per_cost, distance_per_cost.at_most(R::of(f32::MAX)));
        let ([u, v, _], radius_by_cost) =
            (self.origin, outward(reach.at_most(R::of(f32::INFINITY)) + self.own_extent));
        let radius = outward(range + self.own_extent).at_most(radius_by_cost);
        if !bound.bounds_angle || self.extent_mask != 0 {
            return Circle {
                centre: [u, v],
                radius,
                lead: R::of(0.0),
                radius_by_cost,
                radius_per_cost,
                limit,
            };
        }
        let lead = (R::of(bound.right_angle_cost) * distance_per_cost).at_most(reach) * R::of(0.5);
        let ahead = [u + self.heading[0] * (lead * R::of(0.5)), v + self.heading[1] * (lead * R::of(0.5))];
        // This covers the rounding of the centre. Where squares vanish or overflow, an exact angle may be anything.
        let slack = R::of(4.0 * f32::EPSILON) * (ahead[0].magnitude() + ahead[1].magnitude())
            + (R::of(1e-12) + R::of(1e-13) * reach * reach);
        // With no heading this is NaN, and is not taken.
        let ball = outward(reach - lead) + slack;
        Circle {
            centre: [ball.if_less(radius, ahead[0], u), ball.if_less(radius, ahead[1], v)],
            radius: ball.at_most(radius),
            lead: ball.if_less(radius, outward(lead) + slack, R::of(0.0)),
            radius_by_cost: ball.if_less(radius, ball, radius_by_cost),
            radius_per_cost,
            limit,
        }
    }
}

impl CostRule<f32> {
    #[inline(always)]
    pub fn splat<S: Simd>(&self) -> CostRule<S> {
        let Self {
            origin: [u, v, w],
            heading: [a, b, c],
            height_mask,
            extent_mask,
            min_range,
            max_range,
            near_slope,
            own_extent,
        } = *self;
        let (origin, heading, own_extent) =
            ([S::of(u), S::of(v), S::of(w)], [S::of(a), S::of(b), S::of(c)], S::of(own_extent));
        CostRule { origin, heading, own_extent, height_mask, extent_mask, min_range, max_range, near_slope }
    }
}

impl<S: Simd> CostRule<S> {
    /// The cost of the targets that `read` takes from each column of a leaf, the mask of those that are ruled out, and
    /// that of those whose distance may have overflowed, which can lie outside the circle of their cost.
    #[inline(always)]
    pub fn cost(
        &self,
        bound: &LinearBound,
        walk @ Walk { tree, axes, tests }: Walk<'_>,
        number: u32,
        read: impl Fn(&f32x8) -> S,
    ) -> (S, S, S) {
        let leaf = &tree.leaves()[number as usize];
        let offset = [
            read(&leaf.position[0]) - self.origin[0],
            read(&leaf.position[axes[0]]) - self.origin[1],
            (read(&leaf.position[axes[1]]) - self.origin[2]) & S::of_word(self.height_mask),
        ];
        let between_centres = length(offset);
        let (mut distance, mut is_out, mut overflows) = (between_centres, S::of(0.0), S::of(0.0));
        if tests.has(Tests::EDGES) {
            distance = less_radii(
                rounded_down(distance),
                self.own_extent,
                read(&leaf.extent) & S::of_word(self.extent_mask),
            );
            is_out = between_centres.simd_lt(S::of(self.min_range));
            overflows = between_centres.simd_gt(S::of(OVERFLOWING_LENGTH));
        }
        let mut cost = (distance * S::of(self.near_slope)).at_most(S::of(bound.near_share));
        if tests.has(Tests::ANGLE) {
            // The added terms make the angle 0 at scales where the exact one's squares vanish or overflow.
            let bias = S::of(1e-12) + S::of(1e-13) * dot(offset, offset);
            let twice_cosine = (dot(self.heading, offset) + bias) / between_centres;
            // A chord is no longer than its arc, and shortening it a little covers the rounding of both.
            let chord = (S::of(2.0 - 8e-6) - twice_cosine).at_least(S::of(0.0)).root();
            // These are the first two terms of the arc's series in the chord, all of which are positive.
            let radians = chord + chord * chord * chord * S::of(1.0 / 24.5);
            cost = cost + bound.angle.cost(radians);
            is_out = is_out | radians.simd_gt(S::of(bound.veto_radians));
        }
        if tests.has(Tests::HEALTH | Tests::VALUE) {
            cost = cost + walk.own_cost(bound, number, read);
        }
        (cost, is_out | distance.simd_gt(S::of(self.max_range)), overflows)
    }
}

impl<R: Real> Circle<R> {
    /// The lowest corner of a square around it, negated, and the highest. Both round outward.
    #[inline(always)]
    pub fn square(&self) -> [R; 4] {
        let [u, v] = self.centre;
        let radius = self.radius + R::of(2.0 * f32::EPSILON) * (u.magnitude() + v.magnitude());
        [radius - u, radius - v, radius + u, radius + v]
    }

    #[inline(always)]
    pub fn map<S>(&self, convert: impl Fn(&R) -> S) -> Circle<S> {
        Circle {
            centre: [convert(&self.centre[0]), convert(&self.centre[1])],
            radius: convert(&self.radius),
            lead: convert(&self.lead),
            radius_by_cost: convert(&self.radius_by_cost),
            radius_per_cost: convert(&self.radius_per_cost),
            limit: convert(&self.limit),
        }
    }
}

impl<S: Simd> Circle<S> {
    /// The mask of the lanes in which it holds a target at this offset from its centre, with an `extent`, whose health
    /// and value have an `own_cost`.
    #[inline(always)]
    pub fn holds(&self, tests: Tests, [across, along]: [S; 2], extent: S, own_cost: S) -> S {
        let (mut radius, mut is_cheap) = (self.radius, S::mask_if(true));
        if tests.has(Tests::HEALTH | Tests::VALUE) {
            is_cheap = own_cost.simd_le(self.limit);
            // The ball of a shorter reach lies nearer to the seeker, and never farther than `lead` from this centre.
            radius =
                self.lead.at_least(self.radius_by_cost - own_cost * self.radius_per_cost).at_most(radius);
        }
        if tests.has(Tests::EDGES) {
            radius = radius + outward(extent);
        }
        is_cheap & (across * across + along * along).simd_le(radius * radius)
    }
}
