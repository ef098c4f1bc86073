//! Eight rows as SIMD columns.

use bytemuck::{Zeroable, cast};
use wide::{f32x4, f32x8};

use super::lanes::{LANES, bits, higher, lower};
use super::table::{Duty, NONE, Row};
use crate::base::prefetch::prefetch;
use crate::rules::relation::Side;

/// What is needed of eight rows as targets. Unused lanes are at NaN.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C)]
pub(crate) struct Pack {
    pub position: [f32x8; 3],
    pub health: f32x8,
    pub extent: f32x8,
    pub rows: [u32; LANES],
}

/// What else is needed of them as seekers.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C)]
pub(crate) struct Crew {
    pub held: [u32; LANES],
    pub duties: [Duty; LANES],
    pub sides: [Side; LANES],
    pub facing: [f32x8; 3],
}

#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C)]
pub(crate) struct Octet {
    pub pack: Pack,
    pub crew: Crew,
}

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

    pub(super) fn blank_lane(&mut self, lane: usize) {
        self.rows[lane] = NONE;
        self.position.iter_mut().for_each(|axis| axis.as_mut_array()[lane] = f32::NAN);
    }
}

impl Crew {
    #[inline(always)]
    pub fn lanes_where(&self, test: impl Fn(Duty) -> bool) -> u8 {
        let mut lanes = 0;
        for lane in 0..LANES {
            lanes |= u8::from(test(self.duties[lane])) << lane;
        }
        lanes
    }
}

impl Octet {
    /// Returns the lowest and the highest position and health.
    #[inline(always)]
    pub(super) fn load(&mut self, rows: [&Row; LANES]) -> [[f32; 4]; 2] {
        let (mut points, mut poises) = ([f32x4::ZERO; LANES], [f32x4::ZERO; LANES]);
        for (lane, row) in rows.into_iter().enumerate() {
            points[lane] = f32x4::from_array(row.position.extend(row.health_fraction).to_array());
            poises[lane] = f32x4::from_array(row.facing.extend(row.radius).to_array());
            (self.crew.held[lane], self.crew.duties[lane], self.crew.sides[lane]) =
                (row.held, row.duty, row.side);
        }
        let ([x, y, z, health], [ahead_x, ahead_y, ahead_z, radius]) = (columns(points), columns(poises));
        (self.pack.position, self.pack.health) = ([x, y, z], health);
        (self.crew.facing, self.pack.extent) = ([ahead_x, ahead_y, ahead_z], radius);
        let (mut min, mut max) = (points[0], points[0]);
        for point in points {
            (min, max) = (lower(min, point), higher(max, point));
        }
        [min.to_array(), max.to_array()]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self) {
        prefetch(&self.pack.position, 0);
        prefetch(&self.pack.position, 2);
        prefetch(&self.pack.rows, 0);
        prefetch(&self.crew.sides, 0);
        prefetch(&self.crew.facing, 1);
    }
}

#[inline(always)]
fn columns([a, b, c, d, e, f, g, h]: [f32x4; LANES]) -> [f32x8; 4] {
    let (low, high) = (f32x4::transpose([a, b, c, d]), f32x4::transpose([e, f, g, h]));
    [cast([low[0], high[0]]), cast([low[1], high[1]]), cast([low[2], high[2]]), cast([low[3], high[3]])]
}
