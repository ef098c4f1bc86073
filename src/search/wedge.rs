//! The rows of cells on one side of an eye, and where boxes lie among them.

use glam::Vec3;

use super::eye::Eye;
use super::shadow::ERROR;
use crate::scoring::Boxes;
use crate::space::{SightGrid, Simd, Up};

/// Covers the rounding of a direction, in bins.
pub(super) const BIN_SLACK: f32 = 1e-2;
/// A footprint that reaches over more rows than this leaves no wedge.
const MOST_CLEARANCE: f64 = 80.0;

/// Which of the four directions along the ground's axes is ahead.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Ahead {
    pub axis: usize,
    pub is_backward: bool,
}

impl Ahead {
    #[inline]
    pub fn nearest_to(offset: Vec3, up: Up) -> Self {
        let ground = up.ground(offset);
        let axis = usize::from(ground.y.abs() > ground.x.abs());
        Self { axis, is_backward: ground[axis] < 0.0 }
    }
}

/// Its first row is the first that holds neither the eye nor its footprint, since those cells do not block.
#[derive(Clone, Copy)]
pub(super) struct Wedge {
    pub ahead: Ahead,
    /// In cells: how far ahead of the eye the first row starts, and where the eye is along the rows.
    pub start: f32,
    pub aside: f64,
    /// The first row's number, counted along the direction ahead.
    first_row: i64,
}

/// Eight boxes of aim points, seen from the eye. Pairs are the least and the most.
pub(super) struct Sighting<S> {
    /// How many rows lie wholly before each box and its footprints.
    pub rows: S,
    pub depths: [S; 2],
    /// Directions are *bins* of steps aside for each step ahead. They reach beyond the diagonals, so that sides overlap.
    pub bins: [S; 2],
    /// The mask of the lanes that lie within the bins, behind the first row, and not too far.
    pub is_covered: S,
}

impl Wedge {
    #[inline]
    pub fn of(grid: &SightGrid, up: Up, eye: Eye, ahead: Ahead) -> Option<Self> {
        let from = grid.in_cells(up, eye.point)?;
        let depth = if ahead.is_backward { -from[ahead.axis] } else { from[ahead.axis] };
        let clearance = 0.01 + f64::from(eye.footprint.unwrap_or(0.0) / grid.cell_size()) * 1.01;
        let first_row = floor_to_i64(depth + Some(clearance).filter(|cells| *cells <= MOST_CLEARANCE)?) + 1;
        Some(Self { ahead, start: (first_row as f64 - depth) as f32, aside: from[1 - ahead.axis], first_row })
    }

    /// The column that lies so many cells aside from the eye.
    #[inline(always)]
    pub fn column_at(&self, cells_aside: f32) -> i64 {
        floor_to_i64(self.aside + f64::from(cells_aside))
    }

    /// The grid's number for a row. A negative one wraps to one outside the grid, which is open.
    #[inline(always)]
    pub fn line(&self, row: usize) -> u32 {
        (self.first_row + row as i64) as u32 ^ if self.ahead.is_backward { u32::MAX } else { 0 }
    }

    #[inline(always)]
    pub fn cell(&self, row: usize, column: i64) -> [u32; 2] {
        if self.ahead.axis == 0 { [self.line(row), column as u32] } else { [column as u32, self.line(row)] }
    }

    /// The boxes are those of [`Shadow::hides`](super::shadow::Shadow::hides).
    #[inline(always)]
    pub fn sight<S: Simd>(
        &self,
        (grid, up): (&SightGrid, Up),
        aims: &Boxes<S>,
        footprints: Option<&Boxes<S>>,
        [bins_per_slope, middle_bin]: [f32; 2],
    ) -> Sighting<S> {
        let (ahead, aside) = (up.axes()[self.ahead.axis], up.axes()[1 - self.ahead.axis]);
        let depths @ [mut clear, far] = self.depths(aims, ahead);
        if let Some(footprints) = footprints {
            clear = clear.at_most(self.depths(footprints, ahead)[0]);
        }
        let rows = clear / S::of(grid.cell_size()) * S::of(1.0 - ERROR) - S::of(self.start);
        let [left, right] = per_step_ahead([aims.min[aside], aims.max[aside]], depths);
        let first = left * S::of(bins_per_slope) + S::of(middle_bin - BIN_SLACK);
        let last = right * S::of(bins_per_slope) + S::of(middle_bin + BIN_SLACK);
        let is_behind = rows.simd_ge(S::of(1.0)) & far.simd_lt(S::of(1e20));
        let is_covered = is_behind & first.simd_ge(S::of(0.0)) & last.simd_lt(S::of(2.0 * middle_bin));
        Sighting { rows, depths, bins: [first, last], is_covered }
    }

    #[inline(always)]
    fn depths<S: Simd>(&self, Boxes { min, max }: &Boxes<S>, axis: usize) -> [S; 2] {
        if self.ahead.is_backward { [-max[axis], -min[axis]] } else { [min[axis], max[axis]] }
    }
}

/// The least and the most that an offset within these is, over a depth within those.
#[inline(always)]
pub(super) fn per_step_ahead<S: Simd>([low, high]: [S; 2], [near, far]: [S; 2]) -> [S; 2] {
    [(low / near).at_most(low / far), (high / near).at_least(high / far)]
}

/// Rounds down, without the call that `floor` is on plain x86-64.
#[inline(always)]
fn floor_to_i64(cells: f64) -> i64 {
    cells as i64 - i64::from(cells < (cells as i64) as f64)
}
