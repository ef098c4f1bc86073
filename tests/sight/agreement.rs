//! The grid equals the reference on random maps, with segments drawn to graze corners and borders.

use swarmlock::{SightGrid, Up};

use crate::dice::Dice;
use crate::reference;

#[derive(Clone, Copy, PartialEq)]
enum Terrain {
    Walls,
    /// A few cells have heights.
    Obstacles,
    /// Every cell has heights.
    Rolling,
}

impl Dice {
    /// Mostly the same, and sometimes a neighbouring float.
    fn nudge(&mut self, value: f32) -> f32 {
        self.pick(&[value, value, value, value, value, value, value.next_up(), value.next_down()])
    }

    fn grid(&mut self, terrain: Terrain) -> SightGrid {
        let long = if terrain == Terrain::Rolling { 20 } else { 130 };
        let (columns, rows) = self.pick(&[(1, 1), (4, 4), (4, 4), (8, 5), (3, 7), (long, 2), (2, long)]);
        let cell_size = self.pick(&[1.0, 1.0, 0.5, 3.0, 3.0, 0.1, 1e-30, 1e20]);
        let origin = [(); 2].map(|()| self.pick(&[0.0, 0.0, -2.0, -2.0, 0.3, 1e-20, 4e6]) * cell_size);
        let mut grid = SightGrid::new(columns, rows, cell_size, origin).unwrap();
        if terrain == Terrain::Rolling {
            for at in 0..columns * rows {
                let (column, row) = (at % columns, at / columns);
                grid.set_heights(column, row, ((column + row) % 6).abs_diff(3) as f32 * 0.5 - 1.0, 0.0)
                    .unwrap();
            }
        }
        for _ in 0..=self.below(5) {
            let (column, row) = (self.below(columns), self.below(rows));
            if terrain != Terrain::Walls && self.below(8) > 0 {
                grid.set_heights(column, row, self.below(4) as f32 - 1.0, self.below(3) as f32).unwrap();
            } else {
                grid.set_blocked(column, row, true).unwrap();
            }
        }
        grid
    }

    /// A point in or near the grid, at a whole or simple fraction of a cell.
    fn point(&mut self, grid: &SightGrid) -> [f32; 3] {
        let parts = self.pick(&[1, 1, 2, 3, 1000]);
        let [x, y] =
            [(grid.columns(), grid.origin().x), (grid.rows(), grid.origin().y)].map(|(cells, origin)| {
                let steps = self.below((cells + 2) * parts + 1) as f32 - parts as f32;
                origin + steps * grid.cell_size() / parts as f32
            });
        [x, y, self.below(5) as f32 - 1.0].map(|value| self.nudge(value))
    }
}

fn agree(seed: u64, terrain: Terrain, ends: impl Fn(&mut Dice, &SightGrid) -> [[f32; 3]; 2]) {
    let mut dice = Dice::new(seed);
    let mut outcomes = [0; 2];
    for _ in 0..150 {
        let grid = dice.grid(terrain);
        for _ in 0..20 {
            let [from, to] = ends(&mut dice, &grid);
            let expected = reference::blocks(&grid, from, to);
            let y_up = |[x, y, z]: [f32; 3]| [x, z, y];
            let answers = [grid.blocks(Up::Z, from, to), grid.blocks(Up::Y, y_up(to), y_up(from))];
            assert_eq!(answers, [expected; 2], "{from:?} to {to:?} on {grid:?}");
            outcomes[usize::from(expected)] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 200), "too one-sided to show much: {outcomes:?}");
}

#[test]
fn walls_equal_the_reference() {
    agree(1, Terrain::Walls, |dice, grid| [dice.point(grid), dice.point(grid)]);
}

#[test]
fn heights_equal_the_reference() {
    agree(2, Terrain::Obstacles, |dice, grid| [dice.point(grid), dice.point(grid)]);
}

#[test]
fn rolling_ground_equals_the_reference() {
    agree(4, Terrain::Rolling, |dice, grid| [dice.point(grid), dice.point(grid)]);
}

fn far_ends(dice: &mut Dice, grid: &SightGrid) -> [[f32; 3]; 2] {
    let near = dice.point(grid);
    let reach = (dice.pick(&[9e5, 2e6, 1e12, 1e18, 1e37]) * grid.cell_size()).min(1e37);
    let heading = [(); 2].map(|()| dice.pick(&[-3.0, -1.0, 0.0, 1e-15, 1.0, 2.0]) * reach);
    let far = |sign: f32| [near[0] + sign * heading[0], near[1] + sign * heading[1], near[2] + sign];
    [far(1.0), dice.pick(&[near, far(-1.0)])]
}

#[test]
fn far_ends_equal_the_reference() {
    agree(3, Terrain::Obstacles, far_ends);
    agree(5, Terrain::Rolling, far_ends);
}
