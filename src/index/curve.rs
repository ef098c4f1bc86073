//! A uniform grid of 1024 by 1024 square cells, numbered along a Hilbert curve.
//!
//! Cells that are close in number are close on the ground, so any run of a sorted column is a compact block.

use bytemuck::cast;
use glam::Vec2;
use wide::{f32x4, u32x4};

use crate::space::real::Real;
use crate::space::simd::lanes::lower;

pub(super) const CELL_BITS: u32 = 20;
const LAST_CELL: f32 = 1023.0;

#[derive(Clone, Copy)]
pub(super) struct Grid {
    corner: Vec2,
    cells_per_unit: f32,
}

impl Grid {
    /// Sized to cover a box. Points outside it fall in the cells at its rim.
    pub fn covering(min: Vec2, max: Vec2) -> Self {
        let half_side = (max * 0.5 - min * 0.5).max_element();
        Self { corner: min, cells_per_unit: (LAST_CELL * 0.5 / half_side).at_most(f32::MAX) }
    }

    pub fn cell(&self, point: Vec2) -> u32 {
        let [coarse, fine] = self.squares(f32x4::splat(point.x), f32x4::splat(point.y));
        Self::number(coarse[0], fine[0])
    }

    /// The index of each point in [`STEPS`], for the first five levels and for the rest.
    #[inline(always)]
    pub fn squares(&self, xs: f32x4, ys: f32x4) -> [[u32; 4]; 2] {
        let along = |offsets: f32x4| -> u32x4 {
            let cells = offsets * f32x4::splat(self.cells_per_unit);
            // Adding 2^23 leaves the rounded value in the low bits, which is quicker than a saturating cast.
            cast(
                lower(cells.simd_gt(f32x4::ZERO) & cells, f32x4::splat(LAST_CELL))
                    + f32x4::splat(8_388_608.0),
            )
        };
        let (x, y) = (along(xs - f32x4::splat(self.corner.x)), along(ys - f32x4::splat(self.corner.y)));
        let (low, high) = (u32x4::splat(0x1f), u32x4::splat(0x3e0));
        let (coarse, fine): (u32x4, u32x4) = (x & high | (y & high) >> 5, (x & low) << 5 | y & low);
        [coarse.to_array(), fine.to_array()]
    }

    /// The cell that a point's [`squares`](Self::squares) stand for.
    #[inline(always)]
    pub fn number(coarse: u32, fine: u32) -> u32 {
        let first = u32::from(STEPS[coarse as usize % 1024]);
        (first & 0x3ff) << 10 | u32::from(STEPS[(first & 0xc00 | fine & 0x3ff) as usize]) & 0x3ff
    }
}

/// Five levels of the curve at once: from `turn << 10 | x << 5 | y` to `next turn << 10 | place`.
/// A turn's low bit swaps the axes, and its high bit reverses both.
static STEPS: [u16; 4096] = {
    let mut steps = [0; 4096];
    let mut at = 0;
    while at < 4096 {
        let (mut turn, mut place, mut level) = (at >> 10, 0, 5);
        while level > 0 {
            level -= 1;
            let (x, y) = ((at >> (5 + level) ^ turn >> 1) & 1, (at >> level ^ turn >> 1) & 1);
            let (x, y) = if turn & 1 == 1 { (y, x) } else { (x, y) };
            place = place << 2 | (3 * x) ^ y;
            if y == 0 {
                turn ^= 1 | x << 1;
            }
        }
        steps[at] = (turn << 10 | place) as u16;
        at += 1;
    }
    steps
};

#[cfg(test)]
#[path = "curve_tests.rs"]
mod tests;
