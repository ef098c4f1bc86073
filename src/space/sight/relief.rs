//! The cells that have heights, and the search for one that rises above a segment.
//!
//! Where they are few, as trees are on a flat map, a bitset picks them out. Where they are many it would pick
//! nearly all, so the search steps along the segment instead, and skips the blocks that the segment clears.
//! Both take a sloped cell to be as high as its highest corner, and only then look at its triangles.

use std::hash::{Hash, Hasher};

use super::cell_set::CellSet;
use super::height_bound::HeightBound;
use super::height_map::{BLOCK, HeightMap, Heights};
use super::lattice::{Cell, Lattice};
use super::segment::Segment;
use super::slope::CornerHeights;
use super::slope_map::SlopeMap;
use super::sweep::Sweep;

/// The bitset is used while fewer than one cell in this many has heights.
const SPARSE: usize = 3;
/// The most cells along a segment that are sure to fit a patch, once the segment is widened.
const STRIDE: u32 = BLOCK - 1;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Relief {
    map: HeightMap,
    cells: CellSet,
    /// `None` whenever no cell slopes.
    slopes: Option<SlopeMap>,
}

/// Without slopes, the hash is that of the heights alone, which games have stored.
impl Hash for Relief {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.map.digest.hash(state);
        self.cells.hash(state);
        if let Some(slopes) = &self.slopes {
            slopes.digest.hash(state);
        }
    }
}

impl Relief {
    pub fn new(size: [u32; 2]) -> Self {
        Self { map: HeightMap::new(size), cells: CellSet::new(size), slopes: None }
    }

    #[inline]
    pub fn get(&self, cell: Cell) -> Option<Heights> {
        self.map.get(cell)
    }

    /// The ground of a cell that slopes.
    #[inline(always)]
    pub fn slope(&self, cell: Cell) -> Option<CornerHeights> {
        self.slopes.as_ref()?.get(cell)
    }

    /// The top of the obstacle on a cell that slopes, or else its ground.
    #[inline]
    fn sloped_top(&self, cell: Cell) -> Option<CornerHeights> {
        let (slope, [_, obstacle]) = (self.slope(cell)?, self.get(cell)?);
        Some(slope.raised_by(obstacle))
    }

    pub fn set(&mut self, lattice: &Lattice, cell: Cell, ground: CornerHeights, obstacle: f32) {
        if ground.is_level() {
            self.map.set(cell, [ground.0[0], obstacle]);
            if let Some(slopes) = &mut self.slopes {
                slopes.set(cell, None);
            }
            self.slopes.take_if(|slopes| slopes.is_empty());
        } else {
            // Which of two zeros is the higher varies by CPU.
            self.map.set(cell, [ground.highest() + 0.0, obstacle]);
            self.slopes.get_or_insert_with(|| SlopeMap::new(lattice.size)).set(cell, Some(ground));
        }
        self.cells.set(cell, true);
    }

    /// The cells that have heights, if they are few enough to search by.
    #[inline]
    pub fn sparse_cells(&self, lattice: &Lattice) -> Option<&CellSet> {
        (self.cells.len * SPARSE < lattice.cell_count()).then_some(&self.cells)
    }

    /// A cell whose top the segment passes below and that passes `test`, which
    /// must refuse the cells that the segment does not touch.
    #[inline]
    pub fn find_above(
        &self,
        segment: &Segment<'_>,
        sweep: &Sweep,
        test: impl Fn(Cell) -> bool,
    ) -> Option<Cell> {
        let bound = HeightBound::new(segment, sweep);
        let hides = |cell: Cell| {
            let top = self.map.top(cell);
            !bound.clears([cell[sweep.u]; 2], top)
                && segment.enters_below(cell, top)
                && test(cell)
                && self.sloped_top(cell).is_none_or(|top| top.rises_above(segment, cell))
        };
        if let Some(cells) = self.sparse_cells(segment.lattice) {
            sweep.find(cells, hides)
        } else if sweep.u == 0 {
            self.march(sweep, &bound, |at, line| [at, line], hides)
        } else {
            self.march(sweep, &bound, |at, line| [line, at], hides)
        }
    }

    /// A cell that passes `test`, which is asked of all that the segment touches and may not clear.
    ///
    /// `cell` is [`Sweep::cell`] for one axis, so that the inner loop is compiled for each.
    #[inline(always)]
    fn march(
        &self,
        sweep: &Sweep,
        bound: &HeightBound,
        cell: impl Fn(u32, u32) -> Cell,
        test: impl Fn(Cell) -> bool,
    ) -> Option<Cell> {
        let [start, end] = sweep.span();
        for first in (start..end + 1).step_by(STRIDE as usize) {
            let last = end.min(first + STRIDE - 1);
            let [low, high] = sweep.lines([first, last]);
            let patch = self.map.patch(cell(first, low), cell(last, high));
            if bound.clears([first, last], patch.highest) {
                continue;
            }
            // Along one line, a plain scan of the tops is cheaper than placing the segment in each cell.
            let line_clears = |at| bound.clears([at; 2], patch.top(cell(at, low)));
            let first = if low == high {
                (first..last + 1).find(|&at| !line_clears(at)).unwrap_or(last + 1)
            } else {
                first
            };
            for at in first..last + 1 {
                let [low, high] = sweep.lines([at; 2]);
                let (near, far) = (patch.top(cell(at, low)), patch.top(cell(at, high)));
                // Only a diagonal through corners touches a third line.
                if high - low < 2 && bound.clears([at; 2], if near > far { near } else { far }) {
                    continue;
                }
                if let Some(found) = (low..high + 1).map(|line| cell(at, line)).find(|&cell| test(cell)) {
                    return Some(found);
                }
            }
        }
        None
    }
}
