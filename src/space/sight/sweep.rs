//! Finds the cells of a set that a segment may touch, a whole run at a time.

use super::cell_set::{CellSet, Lines};
use super::exact::cross;
use super::lattice::Cell;
use super::segment::Segment;

/// How far the segment is widened, in cells. Rounding moves it by less than a fiftieth of this.
pub(super) const SLACK: f64 = 1e-6;
/// Stands in for any gentler slope, so that the slope has an inverse.
const LEAST_SLOPE: f64 = 1e-13;
/// An end more cells away than this is too coarse to place the line by.
const FAR: f64 = 1e6;

/// The part of a segment that is over the grid, rounded and in cells: `v = intercept + slope * u`.
pub(super) struct Sweep {
    /// The segment's longer axis. Runs lie along it, so that there are few of them.
    pub u: usize,
    /// The range of `u`, widened.
    along: [f64; 2],
    /// The range of `v`, widened.
    across: [f64; 2],
    /// Where the segment starts on `u`, in the grid or not.
    pub start: f64,
    /// The range of `v` that the line covers over cell 0 of `u`, widened.
    over_first_cell: [f64; 2],
    intercept: f64,
    slope: f64,
    /// The inverse of the slope.
    step: f64,
}

impl Sweep {
    /// `None` if the segment misses the grid.
    #[inline(always)]
    pub fn new(segment: &Segment<'_>) -> Option<Self> {
        let lattice = segment.lattice;
        let [a, b] = segment.ends;
        let delta = [0, 1].map(|axis| f64::from(b[axis]) - f64::from(a[axis]));
        let u = usize::from(delta[1].abs() > delta[0].abs());
        let v = 1 - u;
        let ends = [lattice.in_cells(u, a[u]), lattice.in_cells(u, b[u])];
        let along = widened_within(ends, lattice.size[u])?;

        let slope = delta[v] / delta[u];
        let intercept = if ends[0].abs() < FAR {
            lattice.in_cells(v, a[v]) - slope * ends[0]
        } else {
            let origin = [lattice.border(u, 0), lattice.border(v, 0)];
            -cross([a[u], a[v]], [b[u], b[v]], origin) / delta[u] * lattice.cells_per_unit
        };
        let across = widened_within(along.map(|at| intercept + slope * at), lattice.size[v])?;
        let step = if slope.abs() < LEAST_SLOPE { 1.0 / LEAST_SLOPE } else { delta[u] / delta[v] };
        let [low, high] = ordered([intercept, intercept + slope]);
        let over_first_cell = [low - SLACK, high + SLACK];
        Some(Self { u, along, across, start: ends[0], over_first_cell, intercept, slope, step })
    }

    /// A member of `cells` that passes `test`, which is asked of all that the segment touches and a few more.
    #[inline(always)]
    pub fn find(&self, cells: &CellSet, test: impl Fn(Cell) -> bool) -> Option<Cell> {
        let lines = &cells.along[self.u];
        let [first, last] = self.across.map(whole);
        // Line `n` is entered at `enter + n * step` and left at `leave + n * step`.
        let Self { along: [start, end], intercept, step, .. } = *self;
        let [enter, leave] = ordered([(-SLACK - intercept) * step, (1.0 + SLACK - intercept) * step]);
        // Most runs are empty, which a mask as long as the longest shows without finding their ends.
        let longest = whole(ordered([leave - enter + SLACK, f64::from(Lines::WINDOW)])[0]) + 2;
        let (is_one_window, reach) = (longest <= Lines::WINDOW, (1 << longest) - 1);
        for line in first..last + 1 {
            let shift = f64::from(line) * step;
            let mut at = whole(within(enter + shift, start, end));
            if is_one_window && lines.window(line, at) & reach == 0 {
                continue;
            }
            let stop = whole(within(leave + shift, start, end)) + 1;
            while at < stop {
                let mut members = lines.window(line, at) & ((1 << (stop - at).min(Lines::WINDOW)) - 1);
                while members != 0 {
                    let cell = self.cell(at + members.trailing_zeros(), line);
                    if test(cell) {
                        return Some(cell);
                    }
                    members &= members - 1;
                }
                at += Lines::WINDOW;
            }
        }
        None
    }

    /// The first and last cell on `u` that the segment may touch.
    #[inline(always)]
    pub fn span(&self) -> [u32; 2] {
        self.along.map(whole)
    }

    /// The first and last line that the segment may touch within a span of cells on `u`.
    #[inline(always)]
    pub fn lines(&self, [first, last]: [u32; 2]) -> [u32; 2] {
        let ([low, high], [least, most]) = (self.over_first_cell, self.across);
        let [down, up] = ordered([self.slope * f64::from(first), self.slope * f64::from(last)]);
        [whole(within(low + down, least, most)), whole(within(high + up, least, most))]
    }

    #[inline(always)]
    pub fn cell(&self, at: u32, line: u32) -> Cell {
        if self.u == 0 { [at, line] } else { [line, at] }
    }

    /// Whether the segment passes so far inside a cell, and ends so far from it, that it surely
    /// [touches](Segment::touches) it.
    #[inline(always)]
    pub fn clearly_touches(&self, cell: Cell) -> bool {
        let [u, v] = [cell[self.u], cell[1 - self.u]].map(|index| f64::from(index) + 0.5);
        let [start, end] = self.along;
        let is_between_ends = (start + 0.5 + 2.0 * SLACK < u) & (u < end - 0.5 - 2.0 * SLACK);
        is_between_ends & ((self.intercept + self.slope * u - v).abs() < 0.5 + 0.5 * self.slope.abs() - SLACK)
    }
}

/// The part of `0..cells` that lies between two coordinates or within the slack of them.
#[inline(always)]
fn widened_within(ends: [f64; 2], cells: u32) -> Option<[f64; 2]> {
    let [low, high] = ordered(ends);
    let (low, high, size) = (low - SLACK, high + SLACK, f64::from(cells));
    (high >= 0.0 && low <= size).then(|| [low, high].map(|at| within(at, 0.0, size - SLACK / 64.0)))
}

// No NaN gets this far, so these compile to bare minimum and maximum instructions, as std's do not.

#[inline(always)]
pub(super) fn ordered([a, b]: [f64; 2]) -> [f64; 2] {
    [if a < b { a } else { b }, if a > b { a } else { b }]
}

#[inline(always)]
fn within(value: f64, low: f64, high: f64) -> f64 {
    ordered([ordered([value, low])[1], high])[0]
}

/// The whole part of a coordinate inside the grid, without the range checks of a cast. Adding 2^20 leaves
/// it in the bits above 32 of fraction.
#[inline(always)]
fn whole(value: f64) -> u32 {
    ((value + f64::from(1 << 20)).to_bits() >> 32) as u32 & ((1 << 20) - 1)
}
