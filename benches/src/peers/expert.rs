//! What an expert would write for one profile: small cells, searched ring by ring with swarmlock's bound.

use swarmlock::glam::{IVec2, Vec2};

use super::cells::{CellSize, Cells};
use super::grid::sift;
use super::index::Index;
use super::rule::{RADIUS_SQUARED, Rule, Unit};

#[derive(Default)]
pub struct Expert<const PER_CELL: usize>;

impl<const PER_CELL: usize> Index for Expert<PER_CELL> {
    const CELL_SIZE: CellSize = CellSize::Holding(PER_CELL);

    fn variant() -> String {
        format!("{PER_CELL} a cell")
    }

    fn within(&self, cells: &Cells, point: Vec2, visit: impl FnMut(usize, f32)) {
        sift(cells, point, visit);
    }

    #[inline(always)]
    fn best<R: Rule>(&self, cells: &Cells, seeker: &Unit) -> Option<usize> {
        let point = seeker.position;
        let mut search =
            Search { cells, seeker, best: None, merit: f32::NEG_INFINITY, reach_squared: RADIUS_SQUARED };
        let home = cells.cell_at(point);
        let (mut from, mut to) = ((home - 1).max(IVec2::ZERO), (home + 1).min(cells.last));
        (from.y..to.y + 1).for_each(|row| search.scan::<R>(row, from.x, to.x));

        // The searched box grows on each side that is still within reach.
        let (inside, gap) = (point - cells.low, cells.gap_to(point));
        let is_open = |search: &Search<'_>, edge: i32, along: f32, across: f32| {
            Vec2::new(edge as f32 * cells.side - along, across).length_squared() <= search.reach_squared
        };
        loop {
            let before = (from, to);
            if from.y > 0 && is_open(&search, from.y, inside.y, gap.x) {
                from.y -= 1;
                search.scan::<R>(from.y, from.x, to.x);
            }
            if to.y < cells.last.y && is_open(&search, to.y + 1, inside.y, gap.x) {
                to.y += 1;
                search.scan::<R>(to.y, from.x, to.x);
            }
            if from.x > 0 && is_open(&search, from.x, inside.x, gap.y) {
                from.x -= 1;
                (from.y..to.y + 1).for_each(|row| search.scan::<R>(row, from.x, from.x));
            }
            if to.x < cells.last.x && is_open(&search, to.x + 1, inside.x, gap.y) {
                to.x += 1;
                (from.y..to.y + 1).for_each(|row| search.scan::<R>(row, to.x, to.x));
            }
            if (from, to) == before {
                return search.best;
            }
        }
    }
}

struct Search<'a> {
    cells: &'a Cells,
    seeker: &'a Unit,
    best: Option<usize>,
    merit: f32,
    /// Nothing farther could win.
    reach_squared: f32,
}

impl Search<'_> {
    #[inline(always)]
    fn scan<R: Rule>(&mut self, row: i32, from: i32, to: i32) {
        let run = self.cells.run(row, from, to);
        for (target, position) in run.clone().zip(&self.cells.positions[run]) {
            let distance_squared = position.distance_squared(self.seeker.position);
            if distance_squared > self.reach_squared {
                continue;
            }
            if R::IS_NEAREST {
                (self.best, self.reach_squared) = (Some(target), distance_squared);
                continue;
            }
            let merit = R::merit(self.seeker, &self.cells.units[target], distance_squared);
            if merit > self.merit {
                (self.best, self.merit, self.reach_squared) = (Some(target), merit, R::reach_squared(merit));
            }
        }
    }
}
