//! Hopes: cheap numbers that are never below a score, with which nearly all targets are passed over.
//!
//! A hope is the plan's [sketch](crate::rules::sketch) of the score. Where only distance counts it is the negated
//! square of the distance, which is in the same order and needs no root.

use bytemuck::Zeroable;

use super::pack::Pack;
use super::vicinity::{Lookout, Space};
use crate::rules::plan::Plan;
use crate::space::range::outward;
use crate::space::real::{Real, dot};
use crate::space::simd::{Simd, splat_axes};

/// So many numbers fit in the lowest bits of a hope.
pub(super) const NUMBERS: usize = 1024;
/// Keeps a hope from being denormal, which some games tell the CPU to flush.
const TINY: f32 = 1e-30;

/// How much of a sketch a plan needs. Each form gets a loop of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// Only distance counts.
    Nearest,
    /// Distance, angle and health.
    Weighted,
    /// Also edges, a minimum range, a veto by angle, or a vast radius.
    Full,
}

/// A facing at length 2, with its axes [picked](Space::pick). NaN if it has none; every angle then counts as 0.
#[inline(always)]
pub(super) fn heading<R: Real>(plan: &Plan, space: Space, facing: [R; 3]) -> [R; 3] {
    let facing = space.pick(&plan.metric.project(facing));
    let (squared, nan) = (dot(facing, facing), R::of(f32::NAN));
    let scale = R::of(2.0) / squared.root();
    let scale = R::of(1e-20).if_less(squared, squared.if_less(R::of(1e20), scale, nan), nan);
    [facing[0] * scale, facing[1] * scale, facing[2] * scale]
}

/// The part of a hope that depends on the target alone.
#[inline(always)]
pub(super) fn merit<R: Real>(plan: &Plan, health: R) -> R {
    let sketch = &plan.sketch;
    R::of(sketch.base + sketch.near_share + sketch.angle_share) + R::of(sketch.health_slope) * health
}

/// A hope that carries a `number`, or NaN, which wins no comparison, in the lanes that are `barred`.
#[inline(always)]
pub(super) fn numbered<S: Simd>(hope: S, number: S, barred: S) -> S {
    hope & S::of_word(!(NUMBERS as u32 - 1)) | number | barred
}

impl Form {
    #[inline(always)]
    pub fn of(plan: &Plan, min_range: f32, radius: f32) -> Self {
        let sketch = &plan.sketch;
        let is_rated = sketch.angle_share > 0.0 || sketch.health_slope != 0.0;
        let is_vast = is_rated && radius > 1e12;
        if min_range > 0.0 || plan.metric.edge_to_edge || sketch.veto_radians < f32::INFINITY || is_vast {
            Self::Full
        } else if is_rated {
            Self::Weighted
        } else {
            Self::Nearest
        }
    }

    /// How many times the usual [depth](crate::rules::sketch::Sketch::depth) it pays to look at first. The more terms
    /// a score has, the less the best varies.
    #[inline(always)]
    pub fn leeway(self) -> f32 {
        if self == Self::Nearest { 3.0 } else { 2.1 }
    }

    /// The lanes whose hope may stand for a score of `floor` or more, which has this `reach`.
    #[inline(always)]
    pub fn may_match<S: Simd>(self, hope: S, floor: S, reach: S) -> u8 {
        let farthest = S::of(-2.0 * TINY) - outward(reach) * outward(reach);
        let least = if self == Self::Nearest { farthest } else { floor };
        // Its lowest bits may hold a number, and might have been anything.
        let numbered = S::of_word(NUMBERS as u32 - 1);
        ((hope | numbered).at_least(hope & !numbered).simd_ge(least) & hope.simd_gt(S::of(f32::MIN))).bits()
    }
}

/// One seeker or eight, ready to hope about one target or eight.
#[derive(Clone, Copy)]
pub(super) struct Optimist<'a, S> {
    pub plan: &'a Plan,
    pub form: Form,
    pub space: Space,
    origin: [S; 3],
    heading: [S; 3],
    extent: S,
    min_range: S,
    radius: S,
    /// What each unit of distance and each radian costs.
    near_slope: S,
    angle_slope: S,
    near_share: S,
    angle_share: S,
    /// The [merit] of a health of 0, and what each unit adds.
    least_merit: S,
    merit_slope: S,
}

impl<'a, S: Real> Optimist<'a, S> {
    #[inline(always)]
    pub fn new(lookout: &Lookout<'a, S>, form: Form, min_range: f32) -> Self {
        let Lookout { plan, space, origin, heading, extent, radius, .. } = *lookout;
        let sketch = &plan.sketch;
        Self {
            plan,
            form,
            space,
            origin,
            heading,
            extent,
            min_range: S::of(min_range),
            radius: outward(radius),
            near_slope: S::of(sketch.near_share) / sketch.near_max_or(radius).at_least(S::of(TINY)),
            angle_slope: S::of(sketch.angle_share * sketch.inverse_max_radians),
            near_share: S::of(sketch.near_share),
            angle_share: S::of(sketch.angle_share),
            least_merit: S::of(merit(plan, 0.0)),
            merit_slope: S::of(sketch.health_slope),
        }
    }

    /// Lets the compiler know its form and space.
    #[inline(always)]
    pub fn known_as(self, form: Form, space: Space) -> Self {
        Self { form, space, ..self }
    }
}

impl<'a> Optimist<'a, f32> {
    #[inline(always)]
    pub fn splat<S: Simd>(&self) -> Optimist<'a, S> {
        Optimist {
            plan: self.plan,
            form: self.form,
            space: self.space,
            origin: splat_axes(self.origin),
            heading: splat_axes(self.heading),
            extent: S::of(self.extent),
            min_range: S::of(self.min_range),
            radius: S::of(self.radius),
            near_slope: S::of(self.near_slope),
            angle_slope: S::of(self.angle_slope),
            near_share: S::of(self.near_share),
            angle_share: S::of(self.angle_share),
            least_merit: S::of(self.least_merit),
            merit_slope: S::of(self.merit_slope),
        }
    }
}

impl<S: Simd> Optimist<'_, S> {
    /// The same for another seeker with that plan.
    #[inline(always)]
    pub fn moved(self, origin: [f32; 3], heading: [f32; 3], extent: f32) -> Self {
        Self { origin: splat_axes(origin), heading: splat_axes(heading), extent: S::of(extent), ..self }
    }

    /// NaN where a target is sure to be out of range or vetoed. `to` is [picked](Space::pick).
    #[inline(always)]
    pub fn hope(&self, to: [S; 3], health: S, extent: S) -> S {
        let (from, form, space) = (&self.origin, self.form, self.space);
        let offset = [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
        let squared = space.dot(offset, offset);
        if form == Form::Nearest {
            return S::of(-TINY) - squared;
        }
        let between_centres = squared.root();
        // The added terms make the angle 0 at scales where the exact one's squares vanish or overflow.
        let bias = if form == Form::Full { S::of(1e-12) + S::of(1e-13) * squared } else { S::of(1e-12) };
        let twice_cosine = (space.dot(self.heading, offset) + bias) / between_centres;
        // A chord is no longer than its arc, and shortening it a little covers the rounding of both.
        let radians = (S::of(2.0 - 8e-6) - twice_cosine).at_least(S::of(0.0)).root();
        let (mut distance, mut is_out) = (between_centres, S::of(0.0));
        if form == Form::Full {
            if self.plan.metric.edge_to_edge {
                distance = (distance.at_most(S::of(1e19)) * S::of(0.9999) - self.extent - extent)
                    .at_least(S::of(0.0));
            }
            is_out = between_centres.simd_lt(self.min_range)
                | radians.simd_gt(S::of(self.plan.sketch.veto_radians));
        }
        let cost = (distance * self.near_slope).at_most(self.near_share)
            + (radians * self.angle_slope).at_most(self.angle_share);
        (self.least_merit + self.merit_slope * health - cost) | is_out | distance.simd_gt(self.radius)
    }

    /// One seeker's hopes about a pack.
    #[inline(always)]
    pub fn hopes(&self, pack: &Pack) -> S {
        let [u, v, height] = self.space.axes();
        let position =
            [S::load(&pack.position[u]), S::load(&pack.position[v]), S::load(&pack.position[height])];
        self.hope(position, S::load(&pack.health), S::load(&pack.extent))
    }
}

/// The two highest hopes in each lane, each with a number in its lowest bits.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Leaders<S> {
    pub first: S,
    pub second: S,
}

impl<S: Simd> Leaders<S> {
    #[inline(always)]
    pub fn none() -> Self {
        Self { first: S::of(f32::MIN), second: S::of(f32::MIN) }
    }

    #[inline(always)]
    pub fn admit(&mut self, hope: S) {
        self.second = self.first.at_most(hope).at_least(self.second);
        self.first = hope.at_least(self.first);
    }
}
