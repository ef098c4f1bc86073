//! A lower bound on a segment's height, which spares most cells the exact test.

use super::segment::Segment;
use super::sweep::{SLACK, Sweep, ordered};

/// Far more than the relative error of the few `f64` operations here.
const ROUNDING: f64 = 1e-14;

/// Heights by the cell, along the axis `u` of a [`Sweep`].
pub(super) struct HeightBound {
    /// The bound over cell 0.
    intercept: f64,
    climb: f64,
    /// The lower end's height. It is exact, so a ray that lies on level ground clears it.
    least: f64,
}

impl HeightBound {
    #[inline(always)]
    pub fn new(segment: &Segment<'_>, sweep: &Sweep) -> Self {
        let [from, to] = segment.heights.map(f64::from);
        let [a, b] = segment.ends.map(|end| f64::from(end[sweep.u]));
        let climb = (to - from) / ((b - a) * segment.lattice.cells_per_unit);
        let rise = climb * sweep.start;
        let error = climb.abs() * SLACK + (from.abs() + rise.abs()) * ROUNDING;
        // A falling segment is lowest at the far side of a cell.
        let fall = ordered([climb, 0.0])[0];
        Self { intercept: from - rise + fall - error, climb, least: ordered([from, to])[0] }
    }

    /// Whether the segment is surely nowhere below `top` within a span of cells.
    #[inline(always)]
    pub fn clears(&self, span: [u32; 2], top: f32) -> bool {
        let [lowest, _] = ordered(span.map(|at| self.intercept + self.climb * f64::from(at)));
        ordered([lowest, self.least])[1] >= f64::from(top)
    }
}
