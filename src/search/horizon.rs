//! The space that all the walls and obstacles on one side of an eye hide together, as in a wood or a room.

use glam::Vec3;

use super::shadow::{ERROR, Eye};
use crate::scoring::group::Boxes;
use crate::space::sight::SightGrid;
use crate::space::simd::Simd;
use crate::space::simd::lanes::set_bits;
use crate::space::up::Up;

/// Directions are *bins* of steps aside for each step ahead. They reach beyond the diagonals, so that sides overlap.
const BINS_PER_SLOPE: f32 = 48.0;
const MIDDLE_BIN: f32 = 64.0;
/// Covers the rounding of a direction, in bins.
const BIN_SLACK: f32 = 1e-2;
const MOST_ROWS: usize = 80;
/// It stops after the row in which it has read so many cells.
const MOST_CELLS: i64 = 900;

/// Which of the four directions along the ground's axes is ahead.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Ahead {
    axis: usize,
    is_backward: bool,
}

impl Ahead {
    pub fn nearest_to(offset: Vec3, up: Up) -> Self {
        let ground = up.ground(offset);
        let axis = usize::from(ground.y.abs() > ground.x.abs());
        Self { axis, is_backward: ground[axis] < 0.0 }
    }
}

/// Rows of cells are read outward from the eye, and each closes the bins in which every ray touches a high cell.
pub(super) struct Horizon {
    pub ahead: Ahead,
    /// The bins that are still open behind so many rows.
    open: [u128; MOST_ROWS + 1],
    /// In cells: how far ahead the first row starts.
    start: f32,
    /// How far the lowest of the high cells rises above the eye.
    headroom: f32,
}

impl Horizon {
    /// Cells are high if they rise above both the eye and `height`. It reads no farther ahead than `reach`.
    pub fn of(grid: &SightGrid, up: Up, eye: Eye, ahead: Ahead, height: f32, reach: f32) -> Option<Self> {
        let (from, cell_size) = (grid.in_cells(up, eye.point)?, grid.cell_size());
        let (aside, sign) = (from[1 - ahead.axis], if ahead.is_backward { -1.0 } else { 1.0 });
        // The cells that hold the eye or its footprint do not block.
        let clearance = 0.01 + f64::from(eye.footprint.unwrap_or(0.0) / cell_size) * 1.01;
        if clearance > MOST_ROWS as f64 {
            return None;
        }
        let border = floor_to_i64(sign * from[ahead.axis] + clearance) + 1;
        let start = (border as f64 - sign * from[ahead.axis]) as f32;
        let (least_top, mut lowest) = (height.max(up.height(eye.point)), f32::INFINITY);
        let (mut open, mut cells) = ([u128::MAX; MOST_ROWS + 1], 0);
        for row in 0..MOST_ROWS {
            let depths = [start + row as f32, start + row as f32 + 1.0];
            let mut unread = if cells < MOST_CELLS && depths[0] * cell_size < reach { open[row] } else { 0 };
            open[row + 1] = open[row];
            while unread != 0 {
                let first_bin = unread.trailing_zeros();
                let end_bin = first_bin + (unread >> first_bin).trailing_ones();
                unread &= !bins(first_bin, end_bin);
                let column_at = |bin: u32| {
                    floor_to_i64(
                        aside + f64::from((bin as f32 - MIDDLE_BIN) / BINS_PER_SLOPE * (depths[0] + 0.5)),
                    )
                };
                let (first, last) = (column_at(first_bin), column_at(end_bin));
                let (line, mut run_start) =
                    (if ahead.is_backward { -border - 1 - row as i64 } else { border + row as i64 }, first);
                for column in first..=last {
                    let mut cell = [0; 2];
                    // A negative number wraps to one outside the grid, which is open.
                    (cell[ahead.axis], cell[1 - ahead.axis]) = (line as u32, column as u32);
                    let top = grid.top_of(cell);
                    if top > least_top {
                        let run = [run_start, column + 1].map(|border| (border as f64 - aside) as f32);
                        (open[row + 1], lowest) =
                            (open[row + 1] & !bins_behind(run, depths), lowest.min(top));
                    } else {
                        run_start = column + 1;
                    }
                }
                cells += last + 1 - first;
            }
        }
        let headroom = (lowest - up.height(eye.point)).min(f32::MAX) * (1.0 - ERROR);
        Some(Self { ahead, open, start, headroom })
    }

    /// The lanes that it hides. The arguments are those of [`Shadow::hides`](super::shadow::Shadow::hides).
    #[inline(always)]
    pub fn hides<S: Simd>(
        &self,
        (grid, up): (&SightGrid, Up),
        aims: &Boxes<S>,
        footprints: Option<&Boxes<S>>,
    ) -> u8 {
        let (ahead, aside) = (up.axes()[self.ahead.axis], up.axes()[1 - self.ahead.axis]);
        let [near, far] = self.depths(aims, ahead);
        let mut clear = near;
        if let Some(footprints) = footprints {
            clear = clear.at_most(self.depths(footprints, ahead)[0]);
        }
        let rows = clear / S::of(grid.cell_size()) * S::of(1.0 - ERROR) - S::of(self.start);
        let (left, right) = (aims.min[aside], aims.max[aside]);
        let first = (left / near).at_most(left / far) * S::of(BINS_PER_SLOPE) + S::of(MIDDLE_BIN - BIN_SLACK);
        let last =
            (right / near).at_least(right / far) * S::of(BINS_PER_SLOPE) + S::of(MIDDLE_BIN + BIN_SLACK);
        let is_covered = rows.simd_ge(S::of(1.0))
            & far.simd_lt(S::of(1e20))
            & first.simd_ge(S::of(0.0))
            & last.simd_lt(S::of(2.0 * MIDDLE_BIN))
            & aims.max[up.axis()].simd_lt(S::of(self.headroom));
        let (rows, first, last, mut hidden) = (rows.numbers(), first.numbers(), last.numbers(), 0);
        for lane in set_bits(is_covered.bits()) {
            let open = self.open[(rows[lane] as usize).min(MOST_ROWS)];
            hidden |= u8::from(open & bins(first[lane] as u32, last[lane] as u32 + 1) == 0) << lane;
        }
        hidden
    }

    #[inline(always)]
    fn depths<S: Simd>(&self, Boxes { min, max }: &Boxes<S>, axis: usize) -> [S; 2] {
        if self.ahead.is_backward { [-max[axis], -min[axis]] } else { [min[axis], max[axis]] }
    }
}

/// Rounds down, without the call that `floor` is on plain x86-64.
#[inline(always)]
fn floor_to_i64(cells: f64) -> i64 {
    cells as i64 - i64::from(cells < (cells as i64) as f64)
}

/// From `first` up to `end`, as bits.
#[inline(always)]
fn bins(first: u32, end: u32) -> u128 {
    let below = |bin: u32| 1u128.unbounded_shl(bin).wrapping_sub(1);
    below(end) & !below(first)
}

/// Those in which every ray touches a rectangle that lies between these steps aside and these depths.
#[inline(always)]
fn bins_behind([left, right]: [f32; 2], [near, far]: [f32; 2]) -> u128 {
    let bin = |aside: f32, depth: f32| aside / depth * BINS_PER_SLOPE + MIDDLE_BIN;
    let first = bin(left, if left < 0.0 { near } else { far }) + BIN_SLACK;
    let end = bin(right, if right > 0.0 { near } else { far }) - BIN_SLACK;
    bins((first + 1.0) as u32, end as u32)
}
