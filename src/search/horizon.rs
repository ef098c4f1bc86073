//! The space that all the walls and obstacles on one side of an eye hide together, as in a wood or a room.

use super::eye::Eye;
use super::shadow::ERROR;
use super::wedge::{Ahead, BIN_SLACK, Sighting, Wedge};
use crate::scoring::Boxes;
use crate::space::{SightGrid, Simd, Up, set_bits};

const BINS_PER_SLOPE: f32 = 48.0;
const MIDDLE_BIN: f32 = 64.0;
const MOST_ROWS: usize = 80;
/// It stops after the row in which it has read so many cells.
const MOST_CELLS: i64 = 900;

/// Rows of cells are read outward from the eye, and each closes the bins in which every ray touches a high cell.
pub(super) struct Horizon {
    pub wedge: Wedge,
    /// The bins that are still open behind so many rows.
    open: [u128; MOST_ROWS + 1],
    /// How far the lowest of the high cells rises above the eye.
    headroom: f32,
}

impl Horizon {
    /// Cells are high if they rise above both the eye and `height`. It reads no farther ahead than `reach`.
    pub fn of(grid: &SightGrid, up: Up, eye: Eye, ahead: Ahead, height: f32, reach: f32) -> Option<Self> {
        let (wedge, cell_size) = (Wedge::of(grid, up, eye, ahead)?, grid.cell_size());
        let Wedge { start, aside, .. } = wedge;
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
                    wedge.column_at((bin as f32 - MIDDLE_BIN) / BINS_PER_SLOPE * (depths[0] + 0.5))
                };
                let (first, last) = (column_at(first_bin), column_at(end_bin));
                let mut run_start = first;
                for column in first..=last {
                    let top = grid.top_of(wedge.cell(row, column));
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
        Some(Self { wedge, open, headroom })
    }

    /// The lanes that it hides. The arguments are those of [`Shadow::hides`](super::shadow::Shadow::hides).
    #[inline(always)]
    pub fn hides<S: Simd>(
        &self,
        (grid, up): (&SightGrid, Up),
        aims: &Boxes<S>,
        footprints: Option<&Boxes<S>>,
    ) -> u8 {
        let Sighting { rows, bins: [first, last], is_covered, .. } =
            self.wedge.sight((grid, up), aims, footprints, [BINS_PER_SLOPE, MIDDLE_BIN]);
        let is_covered = is_covered & aims.max[up.axis()].simd_lt(S::of(self.headroom));
        let (rows, first, last, mut hidden) = (rows.numbers(), first.numbers(), last.numbers(), 0);
        for lane in set_bits(is_covered.bits()) {
            let open = self.open[(rows[lane] as usize).min(MOST_ROWS)];
            hidden |= u8::from(open & bins(first[lane] as u32, last[lane] as u32 + 1) == 0) << lane;
        }
        hidden
    }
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
