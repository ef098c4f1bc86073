//! The parts of sight that only the crate can reach. `tests/sight` holds the rest to a reference.

use glam::{Vec2, Vec3};
use rand::Rng;
use rand_pcg::Pcg32;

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
        SightEnd { point, centre: point, body }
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
