//! The cells around a short segment. Most often none of them blocks, which is cheaper to see than a sweep.

use wide::f32x4;

use super::cell_set::CellSet;
use super::lattice::Cell;
use super::segment::Segment;

/// The most cells on a side. A larger box is too seldom empty.
const MAX_SIDE: f32 = 20.0;
/// How far the box is widened, in cells. On the longest grid, rounding moves it by a quarter of this.
const SLACK: f32 = 1.0 / 32.0;

#[derive(Clone, Copy)]
pub(super) struct BoundingBox {
    first: Cell,
    last: Cell,
}

impl BoundingBox {
    /// `None` unless the segment is short and lies well inside the grid.
    #[inline(always)]
    pub fn new(segment: &Segment<'_>) -> Option<Self> {
        let (lattice, [[ax, ay], [bx, by]]) = (segment.lattice, segment.ends);
        let [x, y] = lattice.origin.to_array();
        let [ends, swapped] = [[ax, ay, bx, by], [bx, by, ax, ay]]
            .map(|ends| (f32x4::from(ends) - f32x4::from([x, y, x, y])) / lattice.cell_size);
        let (low, high) = (ends.min(swapped) - SLACK, ends.max(swapped) + SLACK);
        let [columns, rows] = lattice.size.map(|cells| cells as f32);
        let is_inside = low.simd_ge(f32x4::ZERO) & high.simd_lt(f32x4::from([columns, rows, columns, rows]));
        if !(is_inside & (high - low).simd_lt(f32x4::splat(MAX_SIDE))).all() {
            return None;
        }
        let [first, last] = [low, high].map(|corner| {
            let [column, row, ..] = corner.fast_trunc_int().to_array();
            [column as u32, row as u32]
        });
        Some(Self { first, last })
    }

    #[inline(always)]
    pub fn misses(self, cells: &CellSet) -> bool {
        let (columns, rows) = ([self.first[0], self.last[0]], [self.first[1], self.last[1]]);
        let is_tall = rows[1] - rows[0] > columns[1] - columns[0];
        let (lines, run) = std::hint::select_unpredictable(is_tall, (columns, rows), (rows, columns));
        cells.along[usize::from(is_tall)].are_empty(lines, run)
    }
}
