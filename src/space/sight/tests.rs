//! The parts of sight that only the crate can reach. `tests/sight` holds the rest to a reference.

use glam::{Vec2, Vec3};
use rand::Rng;
use rand_pcg::Pcg32;

use super::segment::Segment;
use super::{Body, SightEnd, SightGrid, Up};

fn walled(columns: std::ops::Range<u32>, rows: std::ops::Range<u32>) -> SightGrid {
    let mut grid = SightGrid::new(200, 200, 1.0, [0.0, 0.0]).unwrap();
    for column in columns {
        rows.clone().for_each(|row| grid.set_blocked(column, row, true).unwrap());
    }
    grid
}

fn hidden(grid: &SightGrid, eye: [f32; 2], centre: [f32; 2], body: Body) -> bool {
    let [from, to] = [(eye, Body::POINT), (centre, body)].map(|(ground, body)| {
        let point = Up::Y.point(ground, 0.0);
        SightEnd { point, centre: point, body: body.into() }
    });
    assert_eq!(grid.blocks_between(Up::Y, &from, &to), grid.blocks_between(Up::Y, &to, &from));
    grid.blocks_between(Up::Y, &from, &to)
}

#[test]
fn a_building_is_hidden_by_the_wall_beside_it_but_not_by_its_own_cells() {
    for body in [Body::round(5.0), Body::boxed([5.0, 0.0, 5.0])] {
        let mut grid = walled(10..20, 10..20);
        assert!(hidden(&grid, [0.5, 15.5], [15.0, 15.0], Body::POINT));
        assert!(!hidden(&grid, [0.5, 15.5], [15.0, 15.0], body));
        grid.set_blocked(9, 15, true).unwrap();
        assert!(hidden(&grid, [0.5, 15.5], [15.0, 15.0], body));
    }
}

#[test]
fn a_building_made_of_obstacle_heights_has_a_footprint_but_a_hill_does_not() {
    for (ground, obstacle, hides) in [(0.0, 9.0, false), (9.0, 0.0, true)] {
        let mut grid = walled(0..0, 0..0);
        (10..20).for_each(|column| grid.set_heights(column, 15, ground, obstacle).unwrap());
        assert_eq!(hidden(&grid, [0.5, 15.5], [15.0, 15.5], Body::round(5.0)), hides);
    }
}

#[test]
fn only_a_large_body_on_an_obstacle_has_a_footprint() {
    let grid = walled(10..12, 0..30);
    assert!(hidden(&grid, [0.5, 15.5], [12.5, 15.5], Body::round(5.0)));
    assert!(hidden(&grid, [0.5, 15.5], [11.2, 15.5], Body::round(0.9)));
    assert!(hidden(&grid, [0.5, 15.5], [11.2, 15.5], Body::round(f32::INFINITY)));
    assert!(!hidden(&grid, [0.5, 15.5], [11.2, 15.5], Body::round(1.0)));
}

/// Ground that is level or rolls, with a few trees and walls. `covered` in 100 cells have ground.
fn random_terrain(random: &mut Pcg32, covered: u32) -> SightGrid {
    let mut below = |count: u32| random.next_u32() % count;
    let (columns, rows) = [(50, 50), (150, 20), (20, 150)][below(3) as usize];
    let cell_size = [1.0, 3.0, 0.7, 49.0][below(4) as usize];
    let mut grid = SightGrid::new(columns, rows, cell_size, [-2.0 * cell_size, 0.0]).unwrap();
    let (swell, trees) = (below(2) as f32 * 0.25, [0, 2, 30][below(3) as usize]);
    for at in 0..columns * rows {
        let (column, row) = (at % columns, at / columns);
        let ground = ((column / 3 + row / 2) % 16).abs_diff(8) as f32 * swell;
        if below(1000) < trees {
            // A felled tree lowers its block again.
            grid.set_heights(column, row, ground, 9.0).unwrap();
            grid.set_heights(column, row, ground, below(6) as f32).unwrap();
        } else if below(100) < covered {
            grid.set_heights(column, row, ground, 0.0).unwrap();
        }
        grid.set_blocked(column, row, below(8000) < trees).unwrap();
    }
    grid
}

/// Ends on a coarse lattice and on diagonals, so that many rays graze a corner or a top.
fn random_ray(random: &mut Pcg32, grid: &SightGrid) -> [Vec3; 2] {
    let mut below = |count: u32| (random.next_u32() % count) as f32;
    let parts = [1.0, 2.0, 7.0][below(3) as usize];
    let reach = [6, 16, 150][below(3) as usize];
    let from = Vec2::new(below(grid.columns()), below(grid.rows())) + Vec2::new(below(7), below(7)) / parts;
    let [x, y] = [(); 2].map(|()| below(2 * reach + 1) - reach as f32);
    let step = Vec2::new(x, [y, y, x, -x, y / 16.0][below(5) as usize]);
    [from, from + step].map(|end| {
        let height = below(10) * 0.5;
        (grid.origin() + end * grid.cell_size()).extend([height, height.next_down()][below(2) as usize])
    })
}

/// `tests/sight` holds the exact tests to fractions, which are too slow for grids of many blocks.
#[test]
fn the_blocking_cell_is_one_of_those_that_the_exact_tests_find_among_all_cells() {
    let mut random = Pcg32::new(2, 1);
    let mut outcomes = [0; 2];
    for round in 0..90 {
        let grid = random_terrain(&mut random, [0, 10, 100][round % 3]);
        for _ in 0..300 {
            let [from, to] = random_ray(&mut random, &grid);
            let Some(segment) = Segment::new(&grid.lattice, Up::Z, from, to) else { continue };
            let blocks = |cell @ [column, row]: [u32; 2]| {
                let rises = |(ground, obstacle)| segment.enters_below(cell, ground + obstacle);
                (grid.is_blocked(column, row) || grid.heights(column, row).is_some_and(rises))
                    && segment.touches(cell)
            };
            let expected =
                (0..grid.rows()).any(|row| (0..grid.columns()).any(|column| blocks([column, row])));
            let [a, b] = [from, to].map(|point| SightEnd { point, centre: point, body: Body::POINT.into() });
            for found in [grid.blocking_cell(Up::Z, &a, &b), grid.blocking_cell(Up::Z, &b, &a)] {
                assert_eq!(found.map(blocks), expected.then_some(true), "round {round}: {from} to {to}");
            }
            outcomes[usize::from(expected)] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 3000), "too one-sided to show much: {outcomes:?}");
}
