//! The parts of sight that only the crate can reach. `tests/sight` holds the rest to a reference.

use glam::{Vec2, Vec3};
use rand::Rng;
use rand_pcg::Pcg32;

use super::wall::Wall;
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

#[test]
fn the_wall_is_the_run_across_the_segment_up_to_its_cap() {
    let wall =
        |grid: SightGrid| grid.wall_between(Up::Z, Vec3::new(0.5, 100.5, 0.0), Vec3::new(30.0, 100.5, 0.0));
    let rectangle = |min: [f32; 2], max: [f32; 2]| Some(Wall { min: min.into(), max: max.into() });
    assert_eq!(wall(walled(10..25, 98..104)), rectangle([10.0, 98.0], [11.0, 104.0]));
    assert_eq!(wall(walled(10..11, 0..200)), rectangle([10.0, 44.0], [11.0, 157.0]));
    assert_eq!(wall(walled(10..11, 0..100)), None);
}

#[test]
fn a_wall_is_found_just_when_sight_is_blocked_and_lies_on_blocked_cells() {
    let mut random = Pcg32::new(1, 1);
    let mut found = 0;
    for round in 0..100 {
        let (columns, rows) = (8 + round % 17, 8 + round % 9);
        let mut grid = SightGrid::new(columns, rows, 0.3, [-1.1, 0.7]).unwrap();
        for at in 0..columns * rows {
            grid.set_blocked(at % columns, at / columns, random.next_u32() % 100 < round).unwrap();
        }
        for _ in 0..50 {
            let mut coordinate = || (random.next_u32() % 900) as f32 / 100.0 - 2.0;
            let [from, to] = [(); 2].map(|()| Vec3::new(coordinate(), coordinate(), 0.0));
            let wall = grid.wall_between(Up::Z, from, to);
            assert_eq!(wall.is_some(), grid.blocks(Up::Z, from, to));
            let Some(Wall { min, max }) = wall else { continue };
            let inner = Vec2::new(max.x.next_down(), max.y.next_down());
            let (first, last) = (grid.cell_at(min).unwrap(), grid.cell_at(inner).unwrap());
            assert!(
                (first.0..=last.0).all(|column| (first.1..=last.1).all(|row| grid.is_blocked(column, row)))
            );
            found += 1;
        }
    }
    assert!(found > 1000);
}
