//! The surface of a sloped cell: two triangles that meet on the diagonal from its first corner to its last.

use std::cmp::Ordering;

use wide::f32x4;

use super::lattice::{Cell, Lattice};
use super::number::{Estimate, Expansion, Number};
use super::segment::Segment;
use crate::space::Real;

const EXACT: &str = "an expansion knows its sign";

/// The heights of a cell's corners: the two on its low row border, then the two on its high one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct CornerHeights(pub [f32; 4]);

impl CornerHeights {
    #[inline]
    pub fn is_level(self) -> bool {
        self.0 == [self.0[0]; 4]
    }

    /// Each corner is rounded, as the top of a level cell is.
    #[inline]
    pub fn raised_by(self, obstacle: f32) -> Self {
        Self((f32x4::from(self.0) + obstacle).to_array())
    }

    #[inline]
    pub fn lowest(self) -> f32 {
        let [a, b, c, d] = self.0;
        a.at_most(b).at_most(c.at_most(d))
    }

    pub fn highest(self) -> f32 {
        self.0.into_iter().fold(f32::NEG_INFINITY, f32::max)
    }

    /// The height, rounded down, at -1, 0 or 1 half cells from the centre along each axis.
    #[inline(always)]
    pub fn height_toward(self, [x, y]: [i32; 2]) -> f32 {
        let corner = |east: bool, north: bool| self.0[usize::from(east) + 2 * usize::from(north)];
        let (a, b) = (corner(x > 0, y > 0), corner(x >= 0, y >= 0));
        if a == b { a } else { a.midpoint(b).next_down() }
    }

    /// The height over a point of the cell. Where no `f32` holds it, it is rounded up.
    pub fn height_at(self, lattice: &Lattice, cell: Cell, point: [f32; 2]) -> f32 {
        let (rough, exact) =
            (|| offset::<Estimate>(lattice, cell, point), || offset::<Expansion>(lattice, cell, point));
        let side = side_of_diagonal(&rough()).or_else(|| side_of_diagonal(&exact())).expect(EXACT);
        let triangle =
            Triangle { slope: self, axis: usize::from(side.is_lt()), cell_size: lattice.cell_size };
        let in_world = |scaled: f64| (scaled * lattice.cells_per_unit) as f32;
        let scaled = triangle.depth(&rough(), 0.0);
        let nearest = in_world(scaled.value).clamp(self.lowest(), self.highest());
        let depth =
            triangle.depth(&rough(), nearest).sign().or_else(|| triangle.depth(&exact(), nearest).sign());
        let above = || in_world(scaled.upper_bound()).next_up().min(self.highest());
        // Which of two zeros is the lower varies by CPU.
        0.0 + if depth.expect(EXACT).is_gt() { above() } else { nearest }
    }

    /// Whether a segment is strictly below the surface anywhere over the cell, its borders included.
    #[inline(never)]
    pub fn rises_above(self, segment: &Segment<'_>, cell: Cell) -> bool {
        (0..2).any(|axis| {
            let triangle = Triangle { slope: self, axis, cell_size: segment.lattice.cell_size };
            let rough = triangle.rises_above::<Estimate>(segment, cell);
            rough.or_else(|| triangle.rises_above::<Expansion>(segment, cell)).expect(EXACT)
        })
    }
}

/// From a cell's first corner to a point of the ground plane.
#[inline(always)]
fn offset<N: Number>(lattice: &Lattice, cell: Cell, point: [f32; 2]) -> [N; 2] {
    let along = |axis: usize| {
        let border = lattice.border(axis, cell[axis]);
        N::of(point[axis]).minus(&N::of(border.origin)).minus(&N::of(border.offset()))
    };
    [along(0), along(1)]
}

fn side_of_diagonal<N: Number>([x, y]: &[N; 2]) -> Option<Ordering> {
    x.minus(y).sign()
}

/// The half of a cell in which the offset along `axis` is the larger.
struct Triangle {
    slope: CornerHeights,
    axis: usize,
    cell_size: f32,
}

impl Triangle {
    /// How far a point is below the triangle's plane, times the cell size.
    #[inline(always)]
    fn depth<N: Number>(&self, offset: &[N; 2], height: f32) -> N {
        let [first, middle, last] = [0, 1 + self.axis, 3].map(|corner| N::of(self.slope.0[corner]));
        (first.minus(&N::of(height)).times(&N::of(self.cell_size)))
            .plus(&middle.minus(&first).times(&offset[self.axis]))
            .plus(&last.minus(&middle).times(&offset[1 - self.axis]))
    }

    /// `None` if a sign is in doubt.
    ///
    /// Being below the plane, and being within each of the three edges, each hold on an interval of the segment.
    /// Intervals share a point when every two of them do.
    #[inline(always)]
    fn rises_above<N: Number>(&self, segment: &Segment<'_>, cell: Cell) -> Option<bool> {
        let offsets = segment.ends.map(|end| offset::<N>(segment.lattice, cell, end));
        let depths = [0, 1].map(|end| self.depth(&offsets[end], segment.heights[end]));
        let below = Interval::new(depths, true)?;
        if below.is_empty() {
            return Some(false);
        }
        let [larger, smaller] = [self.axis, 1 - self.axis].map(|axis| [0, 1].map(|end| &offsets[end][axis]));
        let intervals = [
            below,
            Interval::new([0, 1].map(|end| larger[end].minus(smaller[end])), false)?,
            Interval::new(larger.map(|offset| N::of(self.cell_size).minus(offset)), false)?,
            Interval::new(smaller.map(N::clone), false)?,
        ];
        for (at, interval) in intervals.iter().enumerate() {
            for earlier in &intervals[..at] {
                if !interval.meets(earlier)? {
                    return Some(false);
                }
            }
        }
        Some(true)
    }
}

/// The part of a segment on which a linear function is above 0, or unless it is strict, at 0.
struct Interval<N> {
    /// Of the function, at the segment's ends.
    values: [N; 2],
    holds_end: [bool; 2],
    is_strict: bool,
}

impl<N: Number> Interval<N> {
    #[inline(always)]
    fn new(values: [N; 2], is_strict: bool) -> Option<Self> {
        let holds_end = [is_positive(&values[0], is_strict)?, is_positive(&values[1], is_strict)?];
        Some(Self { values, holds_end, is_strict })
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.holds_end == [false; 2]
    }

    #[inline(always)]
    fn meets(&self, other: &Self) -> Option<bool> {
        let ([early_start, early_end], [late_start, late_end]) = match (self.holds_end, other.holds_end) {
            ([true, false], [false, true]) => (&self.values, &other.values),
            ([false, true], [true, false]) => (&other.values, &self.values),
            _ => return Some(!self.is_empty() && !other.is_empty()),
        };
        let overlap = early_start.times(late_end).minus(&late_start.times(early_end));
        is_positive(&overlap, self.is_strict || other.is_strict)
    }
}

#[inline(always)]
fn is_positive(value: &impl Number, is_strict: bool) -> Option<bool> {
    value.sign().map(|sign| sign.is_gt() || (sign.is_eq() && !is_strict))
}
