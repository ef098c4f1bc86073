//! Sight on a grid of cells.

pub(crate) mod barrier;
mod bounding_box;
mod cell_set;
mod digest;
mod exact;
mod height_bound;
mod height_map;
mod lattice;
mod number;
mod relief;
#[cfg(feature = "serde")]
mod saved;
mod segment;
mod shared;
mod slope;
mod slope_map;
mod sweep;

use glam::{Vec2, Vec3};

use self::bounding_box::BoundingBox;
use self::cell_set::CellSet;
use self::lattice::{Cell, Lattice};
use self::relief::Relief;
use self::segment::Segment;
use self::slope::CornerHeights;
use self::sweep::Sweep;
use super::{Body, Solid, Up};
use crate::base::Error;

#[derive(Clone, Copy, Debug)]
pub(crate) struct SightEnd {
    /// The eye or the aim point.
    pub point: Vec3,
    pub centre: Vec3,
    pub body: Solid,
}

impl SightEnd {
    #[inline]
    pub fn at(point: Vec3) -> Self {
        Self { point, centre: point, body: Solid::POINT }
    }
}

/// Terrain that blocks sight: square cells on the ground plane, with walls and heights.
///
/// The test is exact. The manual has the rules for [walls](crate::topics::profiles#sight) and
/// [heights](crate::topics::armies#height).
///
/// A large [`Body`] is not hidden by the cells that it stands on: if it reaches at least one cell size from
/// its centre, and that centre is on a wall or an obstacle, no cell that it overlaps counts.
///
/// Clones share their cells, and a write copies only the part around its cell. Hashing takes constant time.
///
/// ```
/// use swarmlock::{prelude::*, topics::profiles::SightGrid};
///
/// let mut grid = SightGrid::new(8, 8, 1.0, [0.0, 0.0])?;
/// grid.set_heights(3, 0, 0.0, 5.0)?; // A tree.
/// assert!(grid.blocks(Up::Z, [0.5, 0.5, 2.0], [6.5, 0.5, 2.0]));
/// assert!(!grid.blocks(Up::Z, [0.5, 0.5, 2.0], [6.5, 0.5, 30.0]));
/// # Ok::<(), swarmlock::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct SightGrid {
    lattice: Lattice,
    walls: CellSet,
    relief: Option<Relief>,
}

impl SightGrid {
    /// An open grid. Column `c` of row `r` starts at `origin + (c, r) * cell_size` on the ground plane.
    ///
    /// It takes up to 2 bits a cell, and 8 bytes more a cell in each block of 16 by 16 that has any heights.
    /// A block that has any slopes takes 16 more.
    ///
    /// # Errors
    /// A side must have 1 to 65,536 cells, and the grid at most 67,108,864 (8,192 by 8,192). The cell size
    /// must be above 0, and every number finite.
    pub fn new(columns: u32, rows: u32, cell_size: f32, origin: impl Into<[f32; 2]>) -> Result<Self, Error> {
        let lattice = Lattice::new([columns, rows], cell_size, origin.into().into())?;
        Ok(Self { walls: CellSet::new(lattice.size), lattice, relief: None })
    }

    /// The number of cells along the first axis of the ground plane.
    pub fn columns(&self) -> u32 {
        self.lattice.size[0]
    }

    /// The number of cells along the second axis of the ground plane.
    pub fn rows(&self) -> u32 {
        self.lattice.size[1]
    }

    /// The side of a cell, in world units.
    pub fn cell_size(&self) -> f32 {
        self.lattice.cell_size
    }

    /// The low corner of the first cell.
    pub fn origin(&self) -> Vec2 {
        self.lattice.origin
    }

    /// The column and row that hold a point of the ground plane, rounding down. `None` outside the grid.
    pub fn cell_at(&self, ground: impl Into<[f32; 2]>) -> Option<(u32, u32)> {
        self.lattice.cell_at(ground.into().into()).map(Into::into)
    }

    /// Puts up or takes down a wall of unlimited height. The cell keeps its heights.
    ///
    /// # Errors
    /// The cell is outside the grid.
    pub fn set_blocked(&mut self, column: u32, row: u32, blocked: bool) -> Result<(), Error> {
        self.lattice.check([column, row]).finish()?;
        self.walls.set([column, row], blocked);
        Ok(())
    }

    /// Whether the cell is a wall. Outside the grid is open.
    pub fn is_blocked(&self, column: u32, row: u32) -> bool {
        self.lattice.has([column, row]) && self.walls.has([column, row])
    }

    /// Gives a cell a ground level, and the height above it of what stands there (0 for nothing).
    ///
    /// The cell then blocks a ray that passes strictly below `ground + obstacle`, so units on level ground
    /// see each other even with eyes at their feet.
    ///
    /// # Errors
    /// The cell is outside the grid, a height is not finite, or `obstacle` is below 0.
    pub fn set_heights(&mut self, column: u32, row: u32, ground: f32, obstacle: f32) -> Result<(), Error> {
        let cell = [column, row];
        let mut checker = self.lattice.check(cell);
        checker.finite("ground", ground);
        checker.non_negative("obstacle", obstacle);
        checker.finish()?;
        self.set_relief(cell, CornerHeights([ground; 4]), obstacle);
        Ok(())
    }

    /// As [`set_heights`](Self::set_heights), with a ground height for each corner of the cell.
    ///
    /// The corners are those at `(column, row)`, `(column + 1, row)`, `(column, row + 1)` and
    /// `(column + 1, row + 1)`. The ground's two triangles meet on the diagonal from the first to the last.
    /// See [heights](crate::topics::armies#height), and [a ridge](crate::topics::armies#hills-and-fog).
    ///
    /// # Errors
    /// The cell is outside the grid, `obstacle` is below 0, or a height or a corner's sum is not finite.
    pub fn set_slope(
        &mut self,
        column: u32,
        row: u32,
        corners: [f32; 4],
        obstacle: f32,
    ) -> Result<(), Error> {
        let (cell, ground) = ([column, row], CornerHeights(corners));
        let mut checker = self.lattice.check(cell);
        corners.into_iter().for_each(|corner| checker.finite("corners", corner));
        checker.non_negative("obstacle", obstacle);
        checker.finish()?;
        if (ground.highest() + obstacle).is_infinite() {
            let excess = format_args!("{obstacle:e} on ground at {:e} overflows; use less", ground.highest());
            return Err(Error::at(&["obstacle"], excess));
        }
        self.set_relief(cell, ground, obstacle);
        Ok(())
    }

    fn set_relief(&mut self, cell: Cell, ground: CornerHeights, obstacle: f32) {
        let relief = self.relief.get_or_insert_with(|| Relief::new(self.lattice.size));
        relief.set(&self.lattice, cell, ground, obstacle);
    }

    /// The height of the ground at a point, without any obstacle. `None` outside the cells that have heights.
    ///
    /// On a slope it is rounded up, so that a unit placed there is never below the ground.
    pub fn ground_height(&self, point: impl Into<[f32; 2]>) -> Option<f32> {
        let (point, relief) = (point.into(), self.relief.as_ref()?);
        let cell = self.lattice.cell_at(point.into())?;
        match relief.slope(cell) {
            Some(slope) => Some(slope.height_at(&self.lattice, cell, point)),
            None => relief.get(cell).map(|[ground, _]| ground),
        }
    }

    /// The ground level and obstacle height of a cell. `None` if it was given none: it is open at any height.
    ///
    /// The level of a cell that slopes is that of its highest corner.
    pub fn heights(&self, column: u32, row: u32) -> Option<(f32, f32)> {
        let cell = [column, row];
        self.relief.as_ref().filter(|_| self.lattice.has(cell))?.get(cell).map(Into::into)
    }

    /// Whether the grid hides one point from another. Nothing hides a point that is not finite.
    ///
    /// The cost grows with the rows or the columns crossed, whichever are fewer, and with the cells crossed
    /// that have heights, unless the ray is well above them.
    pub fn blocks(&self, up: Up, from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>) -> bool {
        self.blocks_between(up, &SightEnd::at(from.into().into()), &SightEnd::at(to.into().into()))
    }

    pub(crate) fn blocks_between(&self, up: Up, from: &SightEnd, to: &SightEnd) -> bool {
        self.blocking_cell(up, from, to).is_some()
    }

    /// The column and row of a cell that blocks the ray: a wall if any does, and not always the nearest.
    pub(crate) fn blocking_cell(&self, up: Up, from: &SightEnd, to: &SightEnd) -> Option<[u32; 2]> {
        let segment = Segment::new(&self.lattice, up, from.point, to.point)?;
        let around = BoundingBox::new(&segment);
        let may_touch = |cells: &CellSet| cells.len > 0 && !around.is_some_and(|around| around.misses(cells));
        let walls = Some(&self.walls).filter(|walls| may_touch(walls));
        let relief =
            self.relief.as_ref().filter(|relief| relief.sparse_cells(&self.lattice).is_none_or(may_touch));
        if walls.is_none() && relief.is_none() {
            return None;
        }

        let sweep = Sweep::new(&segment)?;
        let is_in_the_way = |cell| {
            (sweep.clearly_touches(cell) || segment.touches(cell))
                && !self.stands_on(up, from, cell)
                && !self.stands_on(up, to, cell)
        };
        walls
            .and_then(|walls| sweep.find(walls, is_in_the_way))
            .or_else(|| relief?.find_above(&segment, &sweep, is_in_the_way))
    }

    /// Whether a sphere is in a wall, or over an obstacle's cell and not wholly above its top.
    pub(crate) fn obstructs(&self, up: Up, centre: Vec3, radius: f32) -> bool {
        let (ground, bottom) = (up.ground(centre), up.height(centre) - radius);
        let own = self.lattice.cell_at(ground);
        self.lattice.cells_around(ground, radius).any(|cell @ [column, row]| {
            let rises = |(level, obstacle)| obstacle > 0.0 && bottom < level + obstacle;
            (self.is_blocked(column, row) || self.heights(column, row).is_some_and(rises))
                && (Some(cell) == own
                    || self.lattice.overlaps(cell, &Solid::POINT.rectangle(up, centre), radius))
        })
    }

    pub(crate) fn is_obstructed_at(&self, ground: Vec2) -> bool {
        self.cell_at(ground).is_some_and(|(column, row)| {
            self.is_blocked(column, row)
                || self.heights(column, row).is_some_and(|(_, obstacle)| obstacle > 0.0)
        })
    }

    pub(crate) fn has_walls(&self) -> bool {
        self.walls.len > 0
    }

    /// Gives for a line along an axis a bit for each wall among its 32 cells from `first` on. Outside the grid is open.
    #[inline(always)]
    pub(crate) fn walls_along(&self, axis: usize, first: u32) -> impl Fn(u32) -> u32 {
        let inside = !u32::MAX.unbounded_shl(self.lattice.size[axis].saturating_sub(first));
        let lines = &self.walls.along[axis];
        move |line| lines.window(line, first) as u32 & inside
    }

    /// The least extent of a body that has a footprint.
    #[inline]
    pub(crate) fn least_footprint(&self) -> f32 {
        self.lattice.cell_size
    }

    /// Whether a body is taken to be what fills the cells that it overlaps, so that they do not hide it.
    #[inline]
    pub(crate) fn has_footprint(&self, up: Up, centre: Vec3, body: &Body) -> bool {
        body.extent() >= self.least_footprint() && body.is_valid() && self.is_obstructed_at(up.ground(centre))
    }

    #[inline]
    fn stands_on(&self, up: Up, end: &SightEnd, cell: Cell) -> bool {
        self.has_footprint(up, end.centre, &end.body)
            && self.lattice.overlaps(cell, &end.body.rectangle(up, end.centre), end.body.radius)
    }
}

#[cfg(test)]
mod tests;
