//! One team's units, counting-sorted into the cells of a grid over their bounding box.

use std::ops::Range;

use swarmlock::glam::{IVec2, Vec2};

use super::rule::Unit;
use swarmlock_sim::scenes::RADIUS;

#[derive(Clone, Copy)]
pub enum CellSize {
    Radius,
    /// To hold about this many units, but no larger than the radius.
    Holding(usize),
}

#[derive(Default)]
pub struct Cells {
    /// Row by row, so that a row of cells is one run.
    pub units: Vec<Unit>,
    /// Those of `units`, packed for scanning.
    pub positions: Vec<Vec2>,
    pub low: Vec2,
    high: Vec2,
    pub side: f32,
    per_side: f32,
    /// The column and row of the last cell.
    pub last: IVec2,
    starts: Vec<u32>,
    homes: Vec<u32>,
}

impl Cells {
    pub fn sort(&mut self, units: &[Unit], size: CellSize) {
        let first = units.first().map_or(Vec2::ZERO, |unit| unit.position);
        (self.low, self.high) = units
            .iter()
            .fold((first, first), |(low, high), unit| (low.min(unit.position), high.max(unit.position)));
        let extent = self.high - self.low;
        self.side = match size {
            CellSize::Radius => RADIUS,
            CellSize::Holding(count) => {
                ((extent + 1.0).element_product() * count as f32 / units.len() as f32).sqrt().min(RADIUS)
            }
        };
        self.per_side = 1.0 / self.side;
        self.last = (extent * self.per_side).as_ivec2();

        // Counts are kept two places on, so that dealing out the units leaves each cell's start in place.
        self.starts.clear();
        self.starts.resize((self.last + 1).element_product() as usize + 2, 0);
        self.homes.clear();
        for unit in units {
            let home = self.number(self.cell_at(unit.position));
            self.homes.push(home as u32);
            self.starts[home + 2] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.units.truncate(units.len());
        self.units.extend_from_slice(&units[self.units.len()..]);
        for (unit, home) in units.iter().zip(&self.homes) {
            let next = &mut self.starts[*home as usize + 1];
            self.units[*next as usize] = *unit;
            *next += 1;
        }
        self.positions.clear();
        self.positions.extend(self.units.iter().map(|unit| unit.position));
    }

    /// The cell nearest to a point.
    #[inline(always)]
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        ((point - self.low) * self.per_side).as_ivec2().max(IVec2::ZERO).min(self.last)
    }

    /// How far a point lies outside the bounding box, along each axis.
    #[inline(always)]
    pub fn gap_to(&self, point: Vec2) -> Vec2 {
        (self.low - point).max(point - self.high).max(Vec2::ZERO)
    }

    /// The units of one row, from one column up to and including another.
    #[inline(always)]
    pub fn run(&self, row: i32, from: i32, to: i32) -> Range<usize> {
        let start = |column| self.starts[self.number(IVec2::new(column, row))] as usize;
        start(from)..start(to + 1)
    }

    #[inline(always)]
    fn number(&self, cell: IVec2) -> usize {
        (cell.y * (self.last.x + 1) + cell.x) as usize
    }
}
