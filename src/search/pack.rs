//! Eight rows as SIMD columns.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable, cast, cast_ref, cast_slice};
use wide::{f32x4, f32x8};

use super::lanes::{LANES, bits, higher, lower};
use super::table::{Duty, NONE, Row};
use crate::base::prefetch::prefetch;
use crate::rules::relation::{Side, Sides};
use crate::space::simd::Simd;

/// What is needed of eight rows as targets. Unused lanes are at NaN.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Pack {
    pub position: [f32x8; 3],
    pub health: f32x8,
    pub extent: f32x8,
    pub rows: [u32; LANES],
}

/// What else is needed of them as seekers. Unused lanes have no duty.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Crew {
    pub held: [u32; LANES],
    pub badges: [Badge; LANES],
}

/// The last word of a [`Row`].
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(4))]
pub(crate) struct Badge {
    pub duty: Duty,
    pub side: Side,
    standing: u8,
}

pub(crate) type Facings = [f32x8; 3];

impl Pack {
    #[inline(always)]
    pub fn used_lanes(&self) -> u8 {
        !bits(self.position[0].is_nan())
    }

    #[inline(always)]
    pub fn copy_lane(&mut self, lane: usize, from: &Self, from_lane: usize) {
        for axis in 0..3 {
            self.position[axis].as_mut_array()[lane] = from.position[axis].as_array()[from_lane];
        }
        self.health.as_mut_array()[lane] = from.health.as_array()[from_lane];
        self.extent.as_mut_array()[lane] = from.extent.as_array()[from_lane];
        self.rows[lane] = from.rows[from_lane];
    }

    /// Fetches its positions and health.
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(&self.position, 0);
        prefetch(&self.position, 2);
    }

    /// Takes the rows as points, and returns their lowest and highest position and health.
    #[inline(always)]
    pub(super) fn load(
        &mut self,
        crew: &mut Crew,
        facings: Option<&mut Facings>,
        rows: [&Row; LANES],
    ) -> [[f32; 4]; 2] {
        let (mut points, mut poises) = ([f32x4::ZERO; LANES], [f32x4::ZERO; LANES]);
        for (lane, row) in rows.into_iter().enumerate() {
            [points[lane], poises[lane]] = *cast_ref(row);
        }
        let ([x, y, z, health], [ahead_x, ahead_y, ahead_z, badges]) = (columns(points), columns(poises));
        (self.position, self.health, self.extent, crew.badges) =
            ([x, y, z], health, f32x8::ZERO, cast(badges));
        if let Some(facings) = facings {
            *facings = [ahead_x, ahead_y, ahead_z];
        }
        let (mut min, mut max) = (points[0], points[0]);
        for point in points {
            (min, max) = (lower(min, point), higher(max, point));
        }
        [min.to_array(), max.to_array()]
    }

    pub(super) fn blank_lane(&mut self, crew: &mut Crew, lane: usize) {
        (self.rows[lane], crew.badges[lane].duty) = (NONE, Duty::NONE);
        self.position.iter_mut().for_each(|axis| axis.as_mut_array()[lane] = f32::NAN);
    }
}

/// Eight targets, each in any lane of any pack.
#[derive(Clone, Copy)]
pub(super) struct Scattered<'a>([&'a [f32; Scattered::SPAN]; LANES]);

impl<'a> Scattered<'a> {
    /// From a target's first number to its last.
    const SPAN: usize = offset_of!(Pack, extent) / size_of::<f32>() + 1;

    #[inline(always)]
    pub fn at<S: Simd>(packs: &'a [Pack], places: S) -> Self {
        const { assert!(size_of::<Pack>() == 6 * size_of::<f32x8>()) };
        // Each pack before a place adds five more columns to the one that the place counts.
        let before = places & S::of_word(!(LANES as u32 - 1));
        let twice = before.plus_words(before);
        let starts = places.plus_words(before).plus_words(twice.plus_words(twice)).words();
        let (numbers, mut targets) = (cast_slice::<_, f32>(packs), [&[0.0; Self::SPAN]; LANES]);
        for (target, start) in targets.iter_mut().zip(starts) {
            *target =
                numbers[start as usize..start as usize + Self::SPAN].try_into().expect("it is that long");
        }
        Self(targets)
    }

    #[inline(always)]
    pub fn position<S: Simd>(&self, axis: usize) -> S {
        self.column(offset_of!(Pack, position) + axis.min(2) * size_of::<f32x8>())
    }

    #[inline(always)]
    pub fn health<S: Simd>(&self) -> S {
        self.column(offset_of!(Pack, health))
    }

    #[inline(always)]
    pub fn extent<S: Simd>(&self) -> S {
        self.column(offset_of!(Pack, extent))
    }

    #[inline(always)]
    fn column<S: Simd>(&self, bytes: usize) -> S {
        let mut column = [0.0; LANES];
        for (number, target) in column.iter_mut().zip(self.0) {
            *number = target[bytes / size_of::<f32>()];
        }
        cast(column)
    }
}

impl Badge {
    /// Picks the side out of a badge.
    pub const SIDE: Self = Self { duty: Duty::BLANK, side: Side::EVERY_BIT, standing: 0 };

    /// Picks these bits of the duty out of a badge.
    pub const fn of_duty(duty: Duty) -> Self {
        Self { duty, side: Side::NO_BIT, standing: 0 }
    }

    #[inline(always)]
    pub fn splat<S: Simd>(self) -> S {
        S::of_word(cast(self))
    }
}

impl Crew {
    /// The lanes whose badges equal `badge` in the bits that `part` has.
    #[inline(always)]
    pub fn lanes_like<S: Simd>(&self, badge: Badge, part: Badge) -> u8 {
        (cast::<_, S>(self.badges) & part.splat()).same_words(badge.splat::<S>() & part.splat()).bits()
    }

    #[inline(always)]
    pub fn lanes_of(&self, sides: Sides) -> u8 {
        (0..LANES).fold(0, |all, lane| all | u8::from(sides.contains(self.badges[lane].side)) << lane)
    }

    /// The side of all its lanes, if they have one.
    #[inline(always)]
    pub fn only_side(&self) -> Option<Side> {
        (self.lanes_like::<f32x8>(self.badges[0], Badge::SIDE) == u8::MAX).then_some(self.badges[0].side)
    }
}

#[inline(always)]
fn columns([a, b, c, d, e, f, g, h]: [f32x4; LANES]) -> [f32x8; 4] {
    let (low, high) = (f32x4::transpose([a, b, c, d]), f32x4::transpose([e, f, g, h]));
    [cast([low[0], high[0]]), cast([low[1], high[1]]), cast([low[2], high[2]]), cast([low[3], high[3]])]
}
