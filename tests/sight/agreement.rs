//! The grid equals the reference on random maps, with segments drawn to graze corners and borders.

use swarmlock::{SightGrid, Up};

use crate::dice::Dice;
use crate::reference::{self, Slopes, exact};

#[derive(Clone, Copy, PartialEq)]
enum Terrain {
    Walls,
    /// A few cells have heights.
    Obstacles,
    /// Every cell has heights.
    Rolling,
    /// A few cells slope.
    Ramps,
    /// Every cell has corners, and most agree with their neighbours.
    Hills,
}

impl Dice {
    /// Mostly the same, and sometimes a neighbouring float.
    fn nudge(&mut self, value: f32) -> f32 {
        self.pick(&[value, value, value, value, value, value, value.next_up(), value.next_down()])
    }

    fn grid(&mut self, terrain: Terrain) -> (SightGrid, Slopes) {
        let long = if matches!(terrain, Terrain::Rolling | Terrain::Hills) { 20 } else { 130 };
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
        let mut slopes = if terrain == Terrain::Hills { self.raise_hills(&mut grid) } else { Slopes::new() };
        for _ in 0..=self.below(5) {
            let (column, row) = (self.below(columns), self.below(rows));
            if matches!(terrain, Terrain::Ramps | Terrain::Hills) && self.below(4) > 0 {
                let corners = [(); 4].map(|()| self.pick(&[-1.0, 0.0, 0.3, 1.0, 2.0, 3.0]));
                let corners = corners.map(|corner| self.nudge(corner));
                grid.set_slope(column, row, corners, self.pick(&[0.0, 0.0, 0.1, 1.0])).unwrap();
                slopes.insert((column, row), corners);
            } else if terrain != Terrain::Walls && self.below(8) > 0 {
                slopes.remove(&(column, row));
                grid.set_heights(column, row, self.below(4) as f32 - 1.0, self.below(3) as f32).unwrap();
            } else {
                grid.set_blocked(column, row, true).unwrap();
            }
        }
        (grid, slopes)
    }

    /// One plane, or planes that meet in ridges and valleys.
    fn raise_hills(&mut self, grid: &mut SightGrid) -> Slopes {
        let [east, north] = [(); 2].map(|()| self.pick(&[0.0, 0.25, -0.75, 0.3, 1e-40, 1e30]));
        let period = self.pick(&[4, 6, 100]);
        let wave = |step: u32| (step % period).abs_diff(period / 2) as f32 - (period / 2) as f32;
        let mut slopes = Slopes::new();
        for (column, row) in
            (0..grid.rows()).flat_map(|row| (0..grid.columns()).map(move |column| (column, row)))
        {
            let corners = [0, 1, 2, 3].map(|at| east * wave(column + at % 2) + north * wave(row + at / 2));
            slopes.insert((column, row), corners);
        }
        for (&(column, row), &corners) in &slopes {
            grid.set_slope(column, row, corners, 0.0).unwrap();
        }
        slopes
    }

    /// A point on the ground, or a float above or below it.
    fn foot(&mut self, grid: &SightGrid) -> [f32; 3] {
        let mut points = std::iter::repeat_with(|| self.point(grid)).take(20);
        let foot = points.find_map(|[x, y, _]| Some([x, y, grid.ground_height([x, y])?]));
        let [x, y, height] = foot.unwrap_or_else(|| self.point(grid));
        [x, y, self.nudge(height)]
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
        let (grid, slopes) = dice.grid(terrain);
        for _ in 0..20 {
            let [from, to] = ends(&mut dice, &grid);
            let expected = reference::blocks(&grid, &slopes, from, to);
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

#[test]
fn slopes_equal_the_reference() {
    agree(6, Terrain::Ramps, |dice, grid| [dice.point(grid), dice.point(grid)]);
    agree(7, Terrain::Hills, |dice, grid| [dice.point(grid), dice.point(grid)]);
}

#[test]
fn rays_that_touch_slopes_equal_the_reference() {
    agree(8, Terrain::Hills, |dice, grid| [dice.foot(grid), dice.foot(grid)]);
    // Through a point on the ground, which is often a corner or on an edge.
    agree(9, Terrain::Ramps, |dice, grid| {
        let (middle, from) = (dice.foot(grid), dice.point(grid));
        [from, [0, 1, 2].map(|axis| 2.0 * middle[axis] - from[axis])]
    });
}

#[test]
fn the_ground_height_is_that_of_the_reference_or_just_above() {
    let (mut dice, mut outcomes) = (Dice::new(10), [0; 2]);
    for _ in 0..150 {
        let (grid, slopes) = dice.grid(Terrain::Hills);
        for point @ [x, y, _] in [(); 20].map(|()| dice.point(&grid)) {
            let Some(expected) = reference::ground_height(&grid, &slopes, point) else { continue };
            let found = grid.ground_height([x, y]).unwrap();
            let corners = slopes[&grid.cell_at([x, y]).unwrap()];
            let size = corners.into_iter().map(f32::abs).fold(0.0, f32::max);
            let excess = exact(found) - expected;
            assert!(excess >= exact(0.0) && excess <= exact(2.0 * (size.next_up() - size)), "{point:?}");
            outcomes[usize::from(excess == exact(0.0))] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 200), "too one-sided to show much: {outcomes:?}");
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
    agree(11, Terrain::Ramps, far_ends);
    agree(12, Terrain::Hills, far_ends);
}
