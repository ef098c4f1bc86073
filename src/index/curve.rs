//! A uniform grid of 1024 by 1024 square cells, numbered along a Hilbert curve.
//!
//! Cells that are close in number are close on the ground, so any run of a sorted column is a compact block.

use glam::Vec2;

use crate::space::Real;

pub(super) const CELL_BITS: u32 = 20;
const LAST_CELL: f32 = 1023.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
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
        Self::number(self.square(point.x, point.y).to_bits())
    }

    pub fn covers(&self, point: Vec2) -> bool {
        let cells = (point - self.corner) * self.cells_per_unit;
        cells.cmpge(Vec2::ZERO).all() && cells.cmple(Vec2::splat(LAST_CELL)).all()
    }

    /// The bits in which the [squares](Self::square) of a block differ, if its side is `2^level` cells.
    #[inline(always)]
    pub fn bits_within_block(level: u32) -> u32 {
        let within = (1 << level) - 1;
        within << 10 | within
    }

    /// A number whose low bits are a point's `column << 10 | row`.
    #[inline(always)]
    pub fn square<R: Real>(&self, x: R, y: R) -> R {
        // Adding 2^23 leaves the rounded value in the low bits, which is quicker than a saturating cast.
        let (scale, last, rounding) = (R::of(self.cells_per_unit), R::of(LAST_CELL), R::of(8_388_608.0));
        let column = ((x - R::of(self.corner.x)) * scale).at_least(R::of(0.0)).at_most(last) + rounding;
        let row = ((y - R::of(self.corner.y)) * scale).at_least(R::of(0.0)).at_most(last) + rounding;
        (column - rounding) * R::of(LAST_CELL + 1.0) + row
    }

    /// The cell that the bits of a [`square`](Self::square) stand for.
    #[inline(always)]
    pub fn number(square: u32) -> u32 {
        let first = u32::from(STEPS[(square >> 10 & 0x3e0 | square >> 5 & 0x1f) as usize]);
        let second = STEPS[(first & 0xc00 | square >> 5 & 0x3e0 | square & 0x1f) as usize];
        (first & 0x3ff) << 10 | u32::from(second) & 0x3ff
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
