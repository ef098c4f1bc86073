//! Exact tests of one segment against one cell.

use glam::Vec3;

use super::exact::{Mark, side};
use super::lattice::{Cell, Lattice};
use crate::space::Up;

/// A finite segment that has some length on the ground plane.
pub(super) struct Segment<'a> {
    pub lattice: &'a Lattice,
    /// On the ground plane.
    pub ends: [[f32; 2]; 2],
    pub heights: [f32; 2],
}

impl<'a> Segment<'a> {
    #[inline]
    pub fn new(lattice: &'a Lattice, up: Up, from: Vec3, to: Vec3) -> Option<Self> {
        let ends = [up.ground(from).to_array(), up.ground(to).to_array()];
        let heights = [up.height(from), up.height(to)];
        (from.is_finite() && to.is_finite() && ends[0] != ends[1]).then_some(Self { lattice, ends, heights })
    }

    /// Whether the segment, without its ends, touches a cell that holds neither end.
    ///
    /// The segment, the cell's column and the cell's row each cover an interval of the segment's line.
    /// Three intervals share a point when every two of them do.
    pub fn touches(&self, cell: Cell) -> bool {
        let [a, b] = self.ends;
        let mut holds = [true; 2];
        for axis in 0..2 {
            let [low, high] = [0, 1].map(|side| self.lattice.border(axis, cell[axis] + side));
            let low = [low.compare(a[axis]), low.compare(b[axis])];
            let high = [high.compare(a[axis]), high.compare(b[axis])];
            let meets = if a[axis] == b[axis] {
                low[0].is_le() && high[0].is_ge()
            } else {
                (low[0].is_lt() | low[1].is_lt()) & (high[0].is_gt() | high[1].is_gt())
            };
            if !meets {
                return false;
            }
            holds = [0, 1].map(|end| holds[end] & low[end].is_le() & high[end].is_gt());
        }
        let corner = |x: bool, y: bool| {
            [self.lattice.border(0, cell[0] + u32::from(x)), self.lattice.border(1, cell[1] + u32::from(y))]
        };
        let (east, north) = (b[0] > a[0], b[1] > a[1]);
        let (leftmost, rightmost) = (corner(!north, east), corner(north, !east));
        holds == [false; 2] && side(a, b, leftmost).is_ge() && side(a, b, rightmost).is_le()
    }

    /// Whether the segment is anywhere below `top` over a cell, supposing that it touches the cell.
    ///
    /// Followed upward, it is lowest where it enters: at the last of its start and the two near borders.
    #[inline]
    pub fn enters_below(&self, cell: Cell, top: f32) -> bool {
        let lower = usize::from(self.heights[1] < self.heights[0]);
        let (low, high) = (self.heights[lower], self.heights[1 - lower]);
        let below_at_border = |axis: usize| {
            let (start, end) = (self.ends[lower][axis], self.ends[1 - lower][axis]);
            let border = self.lattice.border(axis, cell[axis] + u32::from(end < start));
            let top_side = || side([start, low], [end, high], [border, Mark::at(top)]);
            start == end || if end < start { top_side().is_lt() } else { top_side().is_gt() }
        };
        low < top && (high < top || (below_at_border(0) && below_at_border(1)))
    }
}
