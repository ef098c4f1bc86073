//! Eight rows as SIMD columns.

use bytemuck::Zeroable;
use wide::f32x8;

use super::index::{LANES, bits};
use super::table::{Duty, NONE, Row};
use crate::base::prefetch::prefetch;
use crate::rules::relation::Side;

/// What is needed of eight rows as targets. Unused lanes are at NaN.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Pack {
    pub position: [f32x8; 3],
    pub rows: [u32; LANES],
    pub health: f32x8,
    pub extent: f32x8,
}

/// What else is needed of them as seekers.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C)]
pub(crate) struct Crew {
    pub facing: [f32x8; 3],
    pub held: [u32; LANES],
    pub duties: [Duty; LANES],
    pub sides: [Side; LANES],
}

impl Pack {
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(&self.position, 0);
        prefetch(&self.position, 2);
        prefetch(std::slice::from_ref(&self.health), 0);
    }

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

    #[inline(always)]
    pub(super) fn set_lane(&mut self, crew: &mut Crew, lane: usize, number: u32, row: &Row) {
        for axis in 0..3 {
            self.position[axis].as_mut_array()[lane] = row.position[axis];
            crew.facing[axis].as_mut_array()[lane] = row.facing[axis];
        }
        (self.health.as_mut_array()[lane], self.extent.as_mut_array()[lane]) =
            (row.health_fraction, row.radius);
        (self.rows[lane], crew.held[lane], crew.duties[lane], crew.sides[lane]) =
            (number, row.held, row.duty, row.side);
    }

    pub(super) fn blank_lane(&mut self, lane: usize) {
        self.rows[lane] = NONE;
        self.position.iter_mut().for_each(|axis| axis.as_mut_array()[lane] = f32::NAN);
    }
}

impl Crew {
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(&self.facing, 0);
        prefetch(&self.facing, 2);
        prefetch(&self.sides, 0);
    }

    #[inline(always)]
    pub fn lanes_where(&self, test: impl Fn(Duty) -> bool) -> u8 {
        let mut lanes = 0;
        for lane in 0..LANES {
            lanes |= u8::from(test(self.duties[lane])) << lane;
        }
        lanes
    }
}
