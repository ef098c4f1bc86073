//! The space that smooth ground on one side of an eye hides. No straight barrier fits a round hill.

use super::eye::Eye;
use super::shadow::ERROR;
use super::wedge::{Ahead, Sighting, Wedge, per_step_ahead};
use crate::scoring::Boxes;
use crate::space::{Real, SightGrid, Simd, Up, set_bits};

const BINS: usize = 32;
const BINS_PER_SLOPE: f32 = 12.0;
/// The rows that are read. Smooth ground changes little from one to the next.
const ROWS: [usize; 12] = [0, 1, 2, 4, 6, 9, 12, 16, 21, 28, 38, 52];

pub(super) struct Skyline {
    pub wedge: Wedge,
    /// Behind each of the rows that were read, by bin: a ray that rises less for each step ahead is blocked.
    rises: [[f32; BINS]; ROWS.len()],
    rows_read: usize,
}

impl Skyline {
    /// It reads no farther ahead than `reach`, nor on once the ground has fallen away.
    pub fn of(grid: &SightGrid, up: Up, eye: Eye, ahead: Ahead, reach: f32) -> Option<Self> {
        let cell_size = Some(grid.cell_size()).filter(|size| (1e-12..1e12).contains(size))?;
        let mut skyline =
            Self { wedge: Wedge::of(grid, up, eye, ahead)?, rises: [[0.0; _]; _], rows_read: 0 };
        let (wedge, mut highest) = (skyline.wedge, [f32::NEG_INFINITY; BINS]);
        for (row, rises) in ROWS.into_iter().zip(&mut skyline.rises) {
            let depth = wedge.start + row as f32;
            if depth * cell_size >= reach {
                break;
            }
            let (per_height, mut has_risen) = (1.0 / (depth * cell_size), false);
            for (highest, top) in highest.iter_mut().zip(lowest_tops(grid, &wedge, row)) {
                let rise = (top - up.height(eye.point)).at_most(f32::MAX) * per_height;
                let rise =
                    rise.at_most(f32::MAX) * if rise > 0.0 { 1.0 - ERROR } else { 1.0 + ERROR } - 1e-20;
                (has_risen, *highest) = (has_risen | (rise > *highest), rise.at_least(*highest));
            }
            if !has_risen {
                break;
            }
            (*rises, skyline.rows_read) = (highest, skyline.rows_read + 1);
        }
        Some(skyline)
    }

    /// The lanes that it hides. The arguments are those of [`Shadow::hides`](super::shadow::Shadow::hides).
    #[inline(always)]
    pub fn hides<S: Simd>(
        &self,
        (grid, up): (&SightGrid, Up),
        aims: &Boxes<S>,
        footprints: Option<&Boxes<S>>,
    ) -> u8 {
        let Sighting { rows, depths, bins: [first, last], is_covered } =
            self.wedge.sight((grid, up), aims, footprints, [BINS_PER_SLOPE, BINS as f32 / 2.0]);
        let [_, rise] = per_step_ahead([aims.max[up.axis()]; 2], depths);
        let (rows, first, last, rise, mut hidden) =
            (rows.numbers(), first.numbers(), last.numbers(), rise.numbers(), 0);
        for lane in set_bits(is_covered.bits()) {
            let before = ROWS[..self.rows_read].iter().filter(|row| **row < rows[lane] as usize).count();
            if let Some(rises) = self.rises[..before].last() {
                let bins = &rises[first[lane] as usize..=last[lane] as usize];
                hidden |= u8::from(bins.iter().all(|blocked| rise[lane] < *blocked)) << lane;
            }
        }
        hidden
    }
}

/// By bin: the height below which the near border of a row blocks.
#[inline(always)]
fn lowest_tops(grid: &SightGrid, wedge: &Wedge, row: usize) -> [f32; BINS] {
    let cells_per_bin = (wedge.start + row as f32) / BINS_PER_SLOPE;
    let column_at = |border: usize| wedge.column_at((border as f32 - BINS as f32 / 2.0) * cells_per_bin);
    let top_of =
        |column| grid.top_on_border(wedge.cell(row, column), wedge.ahead.axis, wedge.ahead.is_backward);
    let mut column = column_at(0);
    let mut top = top_of(column);
    let mut tops = [0.0; BINS];
    for (bin, lowest) in tops.iter_mut().enumerate() {
        let last = column_at(bin + 1);
        *lowest = top;
        while column < last {
            column += 1;
            top = top_of(column);
            *lowest = lowest.at_most(top);
        }
    }
    tops
}
