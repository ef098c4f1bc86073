//! Hopes: cheap numbers that are never below a score, with which nearly all targets are passed over.
//!
//! A hope is the plan's [sketch](crate::rules::sketch) of the score. Where only distance counts it is the negated
//! square of the distance, which is in the same order and needs no root.

use bytemuck::{Zeroable, cast};
use wide::{f32x8, u32x8};

use super::index::Index;
use super::lanes::{LANE_COUNTS, LANE_NUMBERS, LANES, bits};
use super::nearby::{Nearby, Ruler, Space, Vicinity, in_each_space};
use super::pack::Octet;
use crate::rules::plan::Plan;
use crate::rules::relation::Sides;
use crate::space::range::outward;
use crate::space::real::{Real, dot};
use crate::space::up::Up;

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

/// One seeker or eight, ready to hope about one target or eight.
pub(super) struct Optimist<'a> {
    plan: &'a Plan,
    pub form: Form,
    origin: [f32x8; 3],
    pub space: Space,
    /// Of length 2, or NaN if the facing has none; every angle then counts as 0.
    facing: [f32x8; 3],
    extent: f32x8,
    min_range: f32x8,
    radius: f32x8,
    /// What each unit of distance and each radian costs.
    near_slope: f32x8,
    angle_slope: f32x8,
    near_share: f32x8,
    angle_share: f32x8,
}

impl<'a> Optimist<'a> {
    #[inline(always)]
    pub fn new(
        plan: &'a Plan,
        space: Space,
        origin: [f32x8; 3],
        facing: &[f32x8; 3],
        extent: f32x8,
        radius: f32x8,
        min_range: f32,
    ) -> Self {
        let (sketch, of) = (&plan.sketch, f32x8::splat);
        let is_rated = sketch.angle_share > 0.0 || sketch.health_slope != 0.0;
        let is_vast = is_rated && radius.simd_gt(of(1e12)).any();
        let form = if min_range > 0.0
            || plan.metric.edge_to_edge
            || sketch.veto_radians < f32::INFINITY
            || is_vast
        {
            Form::Full
        } else if is_rated {
            Form::Weighted
        } else {
            Form::Nearest
        };
        let (mut facing, mut near_slope) = (plan.metric.project(*facing), f32x8::ZERO);
        if form != Form::Nearest {
            let squared = dot(facing, facing);
            let is_ordinary = squared.simd_gt(of(1e-20)) & squared.simd_lt(of(1e20));
            let scale = (of(2.0) / squared.root()) | !is_ordinary;
            facing = [facing[0] * scale, facing[1] * scale, facing[2] * scale];
            near_slope = of(sketch.near_share) / sketch.near_max.map_or(radius, of).at_least(of(TINY));
        }
        Self {
            plan,
            form,
            origin: space.pick(&origin),
            space,
            facing: space.pick(&facing),
            extent,
            min_range: of(min_range),
            radius: outward(radius),
            near_slope,
            angle_slope: of(sketch.angle_share * sketch.inverse_max_radians),
            near_share: of(sketch.near_share),
            angle_share: of(sketch.angle_share),
        }
    }

    /// The part of a hope that depends on the target alone.
    #[inline(always)]
    pub fn merit<R: Real>(&self, health: R) -> R {
        let sketch = &self.plan.sketch;
        R::of(sketch.base + sketch.near_share + sketch.angle_share) + R::of(sketch.health_slope) * health
    }

    /// NaN where a target is sure to be out of range or vetoed.
    #[inline(always)]
    pub fn hope(&self, form: Form, space: Space, position: [f32x8; 3], merit: f32x8, extent: f32x8) -> f32x8 {
        let (from, to, of) = (&self.origin, space.pick(&position), f32x8::splat);
        let offset = [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
        let squared = space.dot(offset, offset);
        if form == Form::Nearest {
            return of(-TINY) - squared;
        }
        let between_centres = squared.root();
        // The added terms make the angle 0 at scales where the exact one's squares vanish or overflow.
        let bias = if form == Form::Full { of(1e-12) + of(1e-13) * squared } else { of(1e-12) };
        let twice_cosine = (space.dot(self.facing, offset) + bias) / between_centres;
        // A chord is no longer than its arc, and shortening it a little covers the rounding of both.
        let radians = (of(2.0 - 8e-6) - twice_cosine).at_least(f32x8::ZERO).root();
        let (mut distance, mut is_out) = (between_centres, f32x8::ZERO);
        if form == Form::Full {
            if self.plan.metric.edge_to_edge {
                distance =
                    (distance.at_most(of(1e19)) * of(0.9999) - self.extent - extent).at_least(f32x8::ZERO);
            }
            is_out =
                between_centres.simd_lt(self.min_range) | radians.simd_gt(of(self.plan.sketch.veto_radians));
        }
        let cost = (distance * self.near_slope).at_most(self.near_share)
            + (radians * self.angle_slope).at_most(self.angle_share);
        (merit - cost) | is_out | distance.simd_gt(self.radius)
    }

    /// The lanes whose hope may stand for a score of `floor` or more, which has this `reach`.
    #[inline(always)]
    pub fn may_match(&self, hope: f32x8, floor: f32x8, reach: f32x8) -> u8 {
        let farthest = f32x8::splat(-2.0 * TINY) - outward(reach) * outward(reach);
        let least = if self.form == Form::Nearest { farthest } else { floor };
        // A leader's lowest bits hold its number, and might have been anything.
        let numbered: f32x8 = cast(u32x8::splat(Contenders::MOST as u32 - 1));
        bits(
            (hope | numbered).at_least(hope & !numbered).simd_ge(least)
                & hope.simd_gt(f32x8::splat(f32::MIN)),
        )
    }
}

/// The two highest hopes in each lane, each with its contender's number in its lowest bits.
pub(super) struct Leaders {
    pub first: f32x8,
    pub second: f32x8,
}

/// How a squad's reach shrinks for a target whose health rates worse than the best.
#[derive(Clone, Copy)]
pub(super) struct Taper {
    /// The reach for a health of 0, and what each unit of health adds.
    pub at_zero: f32,
    pub slope: f32,
}

impl Taper {
    #[inline(always)]
    fn reach(self, health: f32x8) -> f32x8 {
        outward((f32x8::splat(self.at_zero) + f32x8::splat(self.slope) * health).at_least(f32x8::ZERO))
    }
}

/// The targets near one squad, as places in the index.
#[derive(Zeroable)]
pub(super) struct Contenders {
    places: [u32; Contenders::MOST],
    len: usize,
}

impl Contenders {
    const MOST: usize = 1024;

    /// Takes the targets in a vicinity. Returns false if they are too many.
    #[inline(never)]
    pub fn gather(
        &mut self,
        index: &Index,
        nearby: &Nearby,
        vicinity: &Vicinity,
        space: Space,
        taper: Option<Taper>,
        wanted: Sides,
    ) -> bool {
        in_each_space!(space => match (taper, nearby.sides.union(wanted) != wanted) {
            (None, false) => self.gather_within(index, nearby, &vicinity.ruler(space), None, None),
            (Some(taper), false) => self.gather_within(index, nearby, &vicinity.ruler(space), Some(taper), None),
            (taper, true) => self.gather_within(index, nearby, &vicinity.ruler(space), taper, Some(wanted)),
        })
    }

    #[inline(always)]
    fn gather_within(
        &mut self,
        index: &Index,
        nearby: &Nearby,
        ruler: &Ruler,
        taper: Option<Taper>,
        only: Option<Sides>,
    ) -> bool {
        let (octets, mut len) = (index.octets(), 0);
        nearby.for_each_pack(
            ruler,
            #[inline(always)]
            |number| {
                let Octet { pack, crew } = &octets[number as usize];
                let reach = taper.map_or(ruler.reach, |taper| taper.reach(pack.health).at_most(ruler.reach));
                let mut near = ruler.within(reach, &pack.position, &pack.position, &pack.extent);
                if let Some(wanted) = only {
                    near &= (0..LANES)
                        .fold(0, |all, lane| all | u8::from(wanted.contains(crew.sides[lane])) << lane);
                }
                // No branch on which lanes are near, which no CPU could predict.
                let places =
                    u32x8::splat(number * LANES as u32) + u32x8::from_array(LANE_NUMBERS[usize::from(near)]);
                self.places[len.min(Self::MOST - LANES)..][..LANES].copy_from_slice(places.as_array());
                len += usize::from(LANE_COUNTS[usize::from(near)]);
            },
        );
        self.len = len;
        len <= Self::MOST - LANES
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Leaves out, in each lane, the place that is `held`, and its `own` if that may be among them.
    #[inline(never)]
    pub fn leaders(
        &self,
        index: &Index,
        optimist: &Optimist<'_>,
        held: &[u32; LANES],
        own: Option<u32x8>,
    ) -> Leaders {
        let (held, space) = (u32x8::from_array(*held), optimist.space);
        in_each_space!(space => match (optimist.form, own) {
            (Form::Nearest, None) => self.rank(index, optimist, Form::Nearest, space, held, None),
            (Form::Nearest, own) => self.rank(index, optimist, Form::Nearest, space, held, own),
            (Form::Weighted, None) => self.rank(index, optimist, Form::Weighted, space, held, None),
            (_, own) => self.rank(index, optimist, Form::Full, space, held, Some(own.unwrap_or(held))),
        })
    }

    #[inline(always)]
    fn rank(
        &self,
        index: &Index,
        optimist: &Optimist<'_>,
        form: Form,
        space: Space,
        held: u32x8,
        own: Option<u32x8>,
    ) -> Leaders {
        let (mut first, mut second) = (f32x8::splat(f32::MIN), f32x8::splat(f32::MIN));
        let (mut number, upper_bits) = (u32x8::splat(0), u32x8::splat(!(Self::MOST as u32 - 1)));
        let octets = index.octets();
        for place in &self.places[..self.len] {
            let (pack, lane) = (&octets[*place as usize / LANES].pack, *place as usize % LANES);
            let of = |column: &f32x8| f32x8::splat(column.as_array()[lane]);
            let position = [of(&pack.position[0]), of(&pack.position[1]), of(&pack.position[2])];
            let merit = f32x8::splat(optimist.merit(pack.health.as_array()[lane]));
            let (hope, place): (u32x8, _) =
                (cast(optimist.hope(form, space, position, merit, of(&pack.extent))), u32x8::splat(*place));
            let is_known = own.map_or(place.simd_eq(held), |own| place.simd_eq(held) | place.simd_eq(own));
            // All bits set is NaN, which wins no comparison.
            let hope: f32x8 = cast(hope & upper_bits | number | is_known);
            second = first.at_most(hope).at_least(second);
            first = hope.at_least(first);
            number += u32x8::splat(1);
        }
        Leaders { first, second }
    }

    #[inline(always)]
    pub fn places_of(&self, leaders: f32x8) -> [u32; LANES] {
        let mut places = [0; LANES];
        for (place, hope) in places.iter_mut().zip(leaders.as_array()) {
            *place = self.places[hope.to_bits() as usize % Self::MOST];
        }
        places
    }
}
