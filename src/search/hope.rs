//! Hopes: cheap numbers that are never below a score, with which nearly all targets are passed over.
//!
//! A hope is the plan's [sketch](crate::rules::sketch) of the score. Where only distance counts it is the negated
//! square of the distance, which is in the same order and needs no root.

use bytemuck::{Zeroable, cast};
use wide::{f32x8, u32x8};

use super::index::{Index, LANES, bits};
use super::nearby::{Nearby, Vicinity};
use crate::rules::plan::Plan;
use crate::rules::relation::Sides;
use crate::space::range::outward;
use crate::space::real::{Real, dot};

/// Keeps a hope from being denormal, which some games tell the CPU to flush.
const TINY: f32 = 1e-30;

/// One seeker or eight, ready to hope about one target or eight.
pub(super) struct Optimist<'a> {
    plan: &'a Plan,
    origin: [f32x8; 3],
    /// Of length 1, or NaN if the facing has none; every angle then counts as 0.
    facing: [f32x8; 3],
    extent: f32x8,
    min_range: f32x8,
    radius: f32x8,
    inverse_near_max: f32x8,
    pub is_scored: bool,
}

impl<'a> Optimist<'a> {
    #[inline(always)]
    pub fn new(
        plan: &'a Plan,
        origin: [f32x8; 3],
        facing: &[f32x8; 3],
        extent: f32x8,
        radius: f32x8,
    ) -> Self {
        Self::with_min_range(plan, origin, facing, extent, radius, plan.band.min)
    }

    #[inline(always)]
    pub fn with_min_range(
        plan: &'a Plan,
        origin: [f32x8; 3],
        facing: &[f32x8; 3],
        extent: f32x8,
        radius: f32x8,
        min_range: f32,
    ) -> Self {
        let (sketch, of) = (&plan.sketch, f32x8::splat);
        let is_scored =
            sketch.uses_angle() || sketch.health_slope != 0.0 || min_range > 0.0 || plan.metric.edge_to_edge;
        let (mut facing, mut inverse_near_max) = (plan.metric.project(*facing), f32x8::ZERO);
        if is_scored {
            let squared = dot(facing, facing);
            let is_ordinary = squared.simd_gt(of(1e-20)) & squared.simd_lt(of(1e20));
            let scale = (f32x8::ONE / squared.root()) | !is_ordinary;
            facing = [facing[0] * scale, facing[1] * scale, facing[2] * scale];
            inverse_near_max = f32x8::ONE / sketch.near_max.map_or(radius, of).at_least(of(TINY));
        }
        Self {
            plan,
            origin,
            facing,
            extent,
            min_range: of(min_range),
            radius: outward(radius),
            inverse_near_max,
            is_scored,
        }
    }

    /// NaN where a target is sure to be out of range or vetoed.
    #[inline(always)]
    pub fn hope<const SCORED: bool>(&self, position: [f32x8; 3], health: f32x8, extent: f32x8) -> f32x8 {
        let (plan, from, of) = (self.plan, &self.origin, f32x8::splat);
        let offset =
            plan.metric.project([position[0] - from[0], position[1] - from[1], position[2] - from[2]]);
        let squared = dot(offset, offset);
        if !SCORED {
            return of(-TINY) - squared;
        }
        let (sketch, between_centres) = (&plan.sketch, squared.root());
        let distance = if plan.metric.edge_to_edge {
            between_centres.at_most(of(1e19)) * of(0.9999) - self.extent - extent
        } else {
            between_centres
        };
        let mut is_out = between_centres.simd_lt(self.min_range) | distance.simd_gt(self.radius);
        let nearness =
            (f32x8::ONE - distance * self.inverse_near_max).at_least(f32x8::ZERO).at_most(f32x8::ONE);
        let mut hope =
            (of(sketch.base) + of(sketch.health_slope) * health) + of(sketch.near_share) * nearness;
        if sketch.uses_angle() {
            // The added terms make the angle 0 at scales where the exact one's squares vanish or overflow.
            let cosine = (dot(self.facing, offset) + (of(1e-12) + of(1e-14) * squared)) / between_centres;
            // A chord is no longer than its arc, and the two small numbers cover the rounding of both.
            let radians = (of(2.0 - 4e-6) - (cosine + cosine)).at_least(f32x8::ZERO).root() - of(1e-4);
            hope += of(sketch.angle_share)
                * (f32x8::ONE - radians * of(sketch.inverse_max_radians)).at_least(f32x8::ZERO);
            is_out |= radians.simd_gt(of(sketch.veto_radians));
        }
        hope | is_out
    }

    /// The lanes whose hope may stand for a score of `floor` or more, which has this `reach`.
    #[inline(always)]
    pub fn may_match(&self, hope: f32x8, floor: f32x8, reach: f32x8) -> u8 {
        let least =
            if self.is_scored { floor } else { f32x8::splat(-2.0 * TINY) - outward(reach) * outward(reach) };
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

/// The targets near one squad, as places in the index.
#[derive(Zeroable)]
pub(super) struct Contenders {
    places: [u32; Contenders::MOST],
    len: usize,
}

/// For each set of lanes, their numbers and their count.
static PACKED_LANES: ([[u32; LANES]; 256], [u8; 256]) = {
    let (mut numbers, mut counts) = ([[0; LANES]; 256], [0; 256]);
    let mut at = 0;
    while at < 256 * LANES {
        let (set, lane) = (at / LANES, at % LANES);
        if set >> lane & 1 == 1 {
            numbers[set][counts[set] as usize] = lane as u32;
            counts[set] += 1;
        }
        at += 1;
    }
    (numbers, counts)
};

impl Contenders {
    const MOST: usize = 1024;

    /// Returns false if they are too many.
    #[inline(always)]
    pub fn gather(&mut self, index: &Index, nearby: &Nearby, vicinity: &Vicinity, wanted: Sides) -> bool {
        let mut len = 0;
        nearby.for_each_pack(
            |boxes| vicinity.reaches(&boxes.min, &boxes.max, boxes.extent),
            |number| {
                let (pack, sides) = (index.pack(number), index.census(number).sides);
                let mut near =
                    vicinity.reaches(&pack.position, &pack.position, pack.extent) & pack.used_lanes();
                if sides.union(wanted) != wanted {
                    near &= (0..LANES).fold(0, |all, lane| {
                        all | u8::from(wanted.contains(index.crew(number).sides[lane])) << lane
                    });
                }
                // No branch on which lanes are near, which no CPU could predict.
                let places = u32x8::splat(number * LANES as u32)
                    + u32x8::from_array(PACKED_LANES.0[usize::from(near)]);
                self.places[len.min(Self::MOST - LANES)..][..LANES].copy_from_slice(places.as_array());
                len += usize::from(PACKED_LANES.1[usize::from(near)]);
            },
        );
        self.len = len;
        len <= Self::MOST - LANES
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Leaves out, in each lane, the two places that are `known`.
    #[inline(always)]
    pub fn leaders(&self, index: &Index, optimist: &Optimist<'_>, known: [[u32; LANES]; 2]) -> Leaders {
        let known = known.map(u32x8::from_array);
        if optimist.is_scored {
            self.rank::<true>(index, optimist, known)
        } else {
            self.rank::<false>(index, optimist, known)
        }
    }

    #[inline(never)]
    fn rank<const SCORED: bool>(&self, index: &Index, optimist: &Optimist<'_>, known: [u32x8; 2]) -> Leaders {
        let (mut first, mut second) = (f32x8::splat(f32::MIN), f32x8::splat(f32::MIN));
        let (mut number, upper_bits) = (u32x8::splat(0), u32x8::splat(!(Self::MOST as u32 - 1)));
        for place in &self.places[..self.len] {
            let (pack, lane) = (index.pack(place / LANES as u32), *place as usize % LANES);
            let of = |column: &f32x8| f32x8::splat(column.as_array()[lane]);
            let position = [of(&pack.position[0]), of(&pack.position[1]), of(&pack.position[2])];
            let hope: u32x8 = cast(optimist.hope::<SCORED>(position, of(&pack.health), of(&pack.extent)));
            let place = u32x8::splat(*place);
            // All bits set is NaN, which wins no comparison.
            let hope: f32x8 =
                cast(hope & upper_bits | number | place.simd_eq(known[0]) | place.simd_eq(known[1]));
            second = first.at_most(hope).at_least(second);
            first = hope.at_least(first);
            number += u32x8::splat(1);
        }
        Leaders { first, second }
    }

    #[inline(always)]
    pub fn places_of(&self, leaders: f32x8) -> [u32; LANES] {
        leaders.to_array().map(|hope| self.places[hope.to_bits() as usize % Self::MOST])
    }
}
