//! The space that one barrier hides from one eye.

use glam::DVec2;

use super::eye::Eye;
use crate::scoring::Boxes;
use crate::space::{Barrier, SightGrid, Simd, Up};

/// Covers the rounding of one product or sum.
pub(super) const ERROR: f32 = 1e-5;
/// The most steps along a barrier for each step of depth.
const WIDEST: f64 = 1e3;

/// The points beyond a barrier whose ray from the eye passes between the ends of its spine, and below its top.
///
/// The ray then crosses the spine. That region is convex, so a box is inside if its corners are. It is shrunk a little,
/// so that rounding cannot hide what can be seen. Its coordinates start at the eye: *along* the barrier's axis, and
/// *depth*, which is across that, less the barrier's slope, and grows toward the barrier.
#[derive(Clone, Copy)]
pub(super) struct Shadow {
    /// The world's axes: along, across and up.
    axes: [u8; 3],
    /// The depth of each step across, and of each step along.
    depth_per_step: [f32; 2],
    /// The depth at which all its cells end.
    back: f32,
    /// For each step of depth: how far along its two ends are, and how high its top is.
    sides: [f32; 2],
    rise: f32,
}

impl Shadow {
    pub fn of(barrier: &Barrier, eye: Eye, grid: &SightGrid, up: Up) -> Option<Self> {
        let (axis, slope, cell_size) = (barrier.axis, f64::from(barrier.slope), f64::from(grid.cell_size()));
        let from = grid.in_cells(up, eye.point).map(|from| DVec2::new(from[axis], from[1 - axis]))?;
        let own_offset = from.y - slope * from.x;
        let sign = if barrier.offsets[0] > own_offset { 1.0 } else { -1.0 };
        let [a, b] = barrier.offsets.map(|offset| sign * (offset - own_offset));
        // In cells: where the spine starts and ends, and how much farther its cells reach.
        let (front, back, half_cell) = (a.min(b), a.max(b), (1.0 + slope.abs()) * 0.501);
        let is_clear = match eye.footprint {
            Some(reach) => front > half_cell * (1.0 + 2.0 * f64::from(reach) / cell_size),
            None => {
                let is_lower = |cell: (u32, u32)| grid.top_at_centre(cell.into()) < barrier.top;
                front > half_cell || front > 0.01 && grid.cell_at(up.ground(eye.point)).is_none_or(is_lower)
            }
        };
        if !is_clear || !(1e-12..1e12).contains(&cell_size) {
            return None;
        }
        let side = |end: DVec2| (end.x - from.x) / (sign * (end.y - slope * end.x - own_offset));
        let [low, high] = barrier.spine_ends.map(|end| side(end).clamp(-WIDEST, WIDEST) as f32);
        let height = f64::from(barrier.top) - f64::from(up.height(eye.point));
        let rise = (height / cell_size / if height > 0.0 { back } else { front }) as f32;
        // A slope that has vanished in rounding may have done so upward.
        let rise =
            if rise.is_normal() { rise - rise.abs() * ERROR } else { rise.min(f32::MAX) - f32::MIN_POSITIVE };
        let [first, second, height_axis] = up.axes().map(|axis| axis as u8);
        Some(Self {
            axes: if axis == 0 { [first, second, height_axis] } else { [second, first, height_axis] },
            depth_per_step: [sign as f32, -(sign * slope) as f32],
            back: ((back + half_cell) * cell_size) as f32 * (1.0 + ERROR),
            sides: [low + (low.abs() + 1.0) * ERROR, high - (high.abs() + 1.0) * ERROR],
            rise,
        })
    }

    /// The mask of the lanes whose aim points are all inside, and whose footprints are clear of the barrier.
    ///
    /// Both sets of boxes are offsets from the eye. `footprints` are around the centres, and `None` if no lane may
    /// have one.
    #[inline(always)]
    pub fn hides<S: Simd>(&self, aims: &Boxes<S>, footprints: Option<&Boxes<S>>) -> S {
        let ([along, _, up], [near, far]) = (self.axes.map(usize::from), self.depths(aims));
        let (low, high, rise) = (S::of(self.sides[0]), S::of(self.sides[1]), S::of(self.rise));
        let is_inside = near.simd_gt(S::of(self.back))
            & far.simd_lt(S::of(1e20))
            & aims.min[along].simd_gt((low * near).at_least(low * far))
            & aims.max[along].simd_lt((high * near).at_most(high * far))
            & aims.max[up].simd_lt((rise * near).at_most(rise * far));
        match footprints {
            Some(footprints) => is_inside & self.depths(footprints)[0].simd_gt(S::of(self.back)),
            None => is_inside,
        }
    }

    /// The least and the most.
    #[inline(always)]
    fn depths<S: Simd>(&self, Boxes { min, max }: &Boxes<S>) -> [S; 2] {
        let (mut depths, mut size) = ([S::of(0.0); 2], S::of(0.0));
        for (axis, per_step) in [self.axes[1], self.axes[0]].into_iter().zip(self.depth_per_step) {
            let (a, b) = (min[usize::from(axis)] * S::of(per_step), max[usize::from(axis)] * S::of(per_step));
            depths = [depths[0] + a.at_most(b), depths[1] + a.at_least(b)];
            size = size + a.magnitude() + b.magnitude();
        }
        [depths[0] - size * S::of(ERROR), depths[1] + size * S::of(ERROR)]
    }
}

#[cfg(test)]
#[path = "shadow_tests.rs"]
mod tests;
