//! The grid equals the reference on random maps, with segments drawn to graze corners and borders.

use rand::Rng;
use rand_pcg::Pcg32;
use swarmlock::{SightGrid, Up};

use crate::reference;

struct Dice(Pcg32);

impl Dice {
    fn below(&mut self, count: u32) -> u32 {
        self.0.next_u32() % count
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    /// Mostly the same, and sometimes a neighbouring float.
    fn nudge(&mut self, value: f32) -> f32 {
        self.pick(&[value, value, value, value, value, value, value.next_up(), value.next_down()])
    }

    fn grid(&mut self, with_heights: bool) -> SightGrid {
        let (columns, rows) = self.pick(&[(1, 1), (4, 4), (4, 4), (8, 5), (3, 7), (130, 2), (2, 130)]);
        let cell_size = self.pick(&[1.0, 1.0, 0.5, 3.0, 3.0, 0.1, 1e-30, 1e20]);
        let origin = [(); 2].map(|()| self.pick(&[0.0, 0.0, -2.0, -2.0, 0.3, 1e-20, 4e6]) * cell_size);
        let mut grid = SightGrid::new(columns, rows, cell_size, origin).unwrap();
        for _ in 0..=self.below(5) {
            let (column, row) = (self.below(columns), self.below(rows));
            if with_heights && self.below(8) > 0 {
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

fn agree(seed: u64, with_heights: bool, ends: impl Fn(&mut Dice, &SightGrid) -> [[f32; 3]; 2]) {
    let mut dice = Dice(Pcg32::new(seed, 1));
    let mut outcomes = [0; 2];
    for _ in 0..150 {
        let grid = dice.grid(with_heights);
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
    agree(1, false, |dice, grid| [dice.point(grid), dice.point(grid)]);
}

#[test]
fn heights_equal_the_reference() {
    agree(2, true, |dice, grid| [dice.point(grid), dice.point(grid)]);
}

#[test]
fn far_ends_equal_the_reference() {
    agree(3, true, |dice, grid| {
        let near = dice.point(grid);
        let reach = (dice.pick(&[9e5, 2e6, 1e12, 1e18, 1e37]) * grid.cell_size()).min(1e37);
        let heading = [(); 2].map(|()| dice.pick(&[-3.0, -1.0, 0.0, 1e-15, 1.0, 2.0]) * reach);
        let far = |sign: f32| [near[0] + sign * heading[0], near[1] + sign * heading[1], near[2] + sign];
        [far(1.0), dice.pick(&[near, far(-1.0)])]
    });
}
