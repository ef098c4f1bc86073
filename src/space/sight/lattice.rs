//! Where the cells of a grid lie in the world.

use glam::{DVec2, Vec2};

use super::exact::Mark;
use crate::base::{Checker, Error, impl_hash};
use crate::space::rectangle::Rectangle;

const MAX_SIDE: u32 = 1 << 16;
const MAX_CELLS: u64 = 1 << 26;

/// A column and a row.
pub(super) type Cell = [u32; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lattice {
    pub size: [u32; 2],
    pub cell_size: f32,
    pub origin: Vec2,
    pub cells_per_unit: f64,
}

impl_hash!(Lattice { floats: cell_size, origin, cells_per_unit; others: size });

impl Lattice {
    pub fn new(size: [u32; 2], cell_size: f32, origin: Vec2) -> Result<Self, Error> {
        let mut checker = Checker::default();
        for (key, cells) in ["columns", "rows"].into_iter().zip(size) {
            if !(1..=MAX_SIDE).contains(&cells) {
                checker.report(key, format_args!("{cells} {key} are not allowed; use 1 to {MAX_SIDE}"));
            }
        }
        let [columns, rows] = size;
        if u64::from(columns) * u64::from(rows) > MAX_CELLS {
            let excess = format_args!("{columns} by {rows} is more than {MAX_CELLS} cells; use larger cells");
            checker.report("rows", excess);
        }
        checker.positive("cell_size", cell_size);
        checker.finite("origin", origin.x);
        checker.finite("origin", origin.y);
        checker.finish()?;
        Ok(Self { size, cell_size, origin, cells_per_unit: 1.0 / f64::from(cell_size) })
    }

    #[inline]
    pub fn cell_count(&self) -> usize {
        self.size[0] as usize * self.size[1] as usize
    }

    #[inline]
    pub fn has(&self, [column, row]: Cell) -> bool {
        column < self.size[0] && row < self.size[1]
    }

    /// A checker that has noted whether `cell` is outside the grid.
    pub fn check(&self, cell: Cell) -> Checker {
        let mut checker = Checker::default();
        for (axis, key) in ["column", "row"].into_iter().enumerate() {
            let (index, last) = (cell[axis], self.size[axis] - 1);
            if index > last {
                checker.report(key, format_args!("{index} is outside the grid; use 0 to {last}"));
            }
        }
        checker
    }

    /// Where the cells numbered `index` along `axis` start.
    #[inline]
    pub fn border(&self, axis: usize, index: u32) -> Mark {
        Mark { origin: self.origin[axis], step: self.cell_size, index }
    }

    /// A world coordinate in cells from the origin, rounded.
    #[inline]
    pub fn in_cells(&self, axis: usize, value: f32) -> f64 {
        (f64::from(value) - f64::from(self.origin[axis])) * self.cells_per_unit
    }

    pub fn cell_at(&self, point: Vec2) -> Option<Cell> {
        let along = |axis: usize| {
            let nearest = ((self.in_cells(axis, point[axis]) + 0.5) as u32).min(self.size[axis]);
            nearest.checked_sub(self.border(axis, nearest).compare(point[axis]).is_gt().into())
        };
        Some([along(0)?, along(1)?]).filter(|&cell| point.is_finite() && self.has(cell))
    }

    /// The cells within `reach` of a point along each axis, and a few more.
    pub fn cells_around(&self, point: Vec2, reach: f32) -> impl Iterator<Item = Cell> {
        let [columns, rows] = [0, 1].map(|axis| {
            let (middle, reach) =
                (self.in_cells(axis, point[axis]), f64::from(reach) * self.cells_per_unit + 0.5);
            (middle - reach) as u32..((middle + reach + 1.0) as u32).min(self.size[axis])
        });
        rows.flat_map(move |row| columns.clone().map(move |column| [column, row]))
    }

    /// Whether a box, grown by `radius`, reaches into a cell. Lying against it is not enough.
    pub fn overlaps(&self, cell: Cell, body: &Rectangle, radius: f32) -> bool {
        let [low, high] =
            [0, 1].map(|side| DVec2::from([0, 1].map(|axis| self.border(axis, cell[axis] + side).rounded())));
        let cell = Rectangle { centre: (low + high) * 0.5, half_size: (high - low) * 0.5, ahead: DVec2::X };
        cell.separation(body) < 0.0 || radius > 0.0 && cell.distance_to(body) < radius.into()
    }
}
