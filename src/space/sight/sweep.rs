//! Finds the cells of a set that a segment may touch, a whole run at a time.

use super::cell_set::{CellSet, Lines};
use super::exact::cross;
use super::lattice::Cell;
use super::segment::Segment;

/// How far the segment is widened, in cells. Rounding moves it by less than a fiftieth of this.
const SLACK: f64 = 1e-6;
/// Stands in for any gentler slope, so that the slope has an inverse.
const LEAST_SLOPE: f64 = 1e-13;
/// An end more cells away than this is too coarse to place the line by.
const FAR: f64 = 1e6;

impl Segment<'_> {
    /// A member of `cells` that passes `test`, which is asked of all that the segment touches and a few more.
    #[inline]
    pub fn find(&self, cells: &CellSet, test: impl Fn(Cell) -> bool) -> Option<Cell> {
        let lattice = self.lattice;
        let [a, b] = self.ends;
        let delta = [0, 1].map(|axis| f64::from(b[axis]) - f64::from(a[axis]));
        // Runs lie along the segment's longer axis, `u`, so that there are few of them.
        let u = usize::from(delta[1].abs() > delta[0].abs());
        let v = 1 - u;
        let ends = [lattice.in_cells(u, a[u]), lattice.in_cells(u, b[u])];
        let [start, end] = widened_within(ends, lattice.size[u])?;

        let slope = delta[v] / delta[u];
        let intercept = if ends[0].abs() < FAR {
            lattice.in_cells(v, a[v]) - slope * ends[0]
        } else {
            let origin = [lattice.border(u, 0), lattice.border(v, 0)];
            -cross([a[u], a[v]], [b[u], b[v]], origin) / delta[u] * lattice.cells_per_unit
        };
        let [first, last] = widened_within([start, end].map(|at| intercept + slope * at), lattice.size[v])?;

        // Line `n` is entered at `enter + n * step` and left at `leave + n * step`.
        let step = if slope.abs() < LEAST_SLOPE { 1.0 / LEAST_SLOPE } else { delta[u] / delta[v] };
        let [enter, leave] = ordered([(-SLACK - intercept) * step, (1.0 + SLACK - intercept) * step]);
        let lines = &cells.along[u];
        for line in whole(first)..whole(last) + 1 {
            let shift = f64::from(line) * step;
            let mut at = whole(within(enter + shift, start, end));
            let stop = whole(within(leave + shift, start, end)) + 1;
            while at < stop {
                let mut members = lines.window(line, at) & ((1 << (stop - at).min(Lines::WINDOW)) - 1);
                while members != 0 {
                    let along = at + members.trailing_zeros();
                    let cell = if u == 0 { [along, line] } else { [line, along] };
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
fn ordered([a, b]: [f64; 2]) -> [f64; 2] {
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
