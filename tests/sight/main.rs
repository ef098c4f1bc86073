//! Sight on a grid.

mod agreement;
mod dice;
mod reference;
mod saves;
mod slopes;

use swarmlock::{SightGrid, Up};

fn with_walls(cells: &[(u32, u32)]) -> SightGrid {
    let mut grid = SightGrid::new(40, 6, 1.0, [0.0, 0.0]).unwrap();
    cells.iter().for_each(|&(column, row)| grid.set_blocked(column, row, true).unwrap());
    grid
}

fn blocks(grid: &SightGrid, from: [f32; 2], to: [f32; 2]) -> bool {
    grid.blocks(Up::Z, Up::Z.point(from, 0.0), Up::Z.point(to, 0.0))
}

#[test]
fn a_corner_or_a_border_blocks_but_an_end_does_not() {
    let grid = with_walls(&[(2, 2)]);
    assert!(blocks(&grid, [1.5, 2.5], [2.5, 1.5]));
    assert!(blocks(&grid, [3.0, 0.5], [3.0, 5.5]));
    assert!(!blocks(&grid, [3.0, 2.5], [9.0, 2.5]), "its back is to the wall");
    assert!(!blocks(&grid, [2.0, 2.5], [9.0, 2.5]), "it is in the wall's cell");
    assert!(!blocks(&grid, [3.0, 2.5], [3.0, 2.5]));
}

#[test]
fn a_wall_can_be_taken_down() {
    let mut grid = with_walls(&[(2, 2)]);
    grid.set_blocked(2, 2, false).unwrap();
    assert_eq!(grid, with_walls(&[]));
    assert!(!blocks(&grid, [2.5, 0.5], [2.5, 5.5]));
}

#[test]
fn level_ground_hides_nothing_hills_hide_and_aircraft_clear_trees() {
    let mut grid = with_walls(&[]);
    (0..40).for_each(|column| grid.set_heights(column, 0, 0.1, 0.0).unwrap());
    let hidden = |grid: &SightGrid, height| grid.blocks(Up::Z, [0.5, 0.5, 0.1], [30.5, 0.5, height]);
    assert!(!hidden(&grid, 0.1));
    for (ground, obstacle) in [(4.0, 0.0), (0.1, 4.0)] {
        grid.set_heights(15, 0, ground, obstacle).unwrap();
        assert!(hidden(&grid, 0.1) && !hidden(&grid, 20.0));
    }
    grid.set_heights(15, 0, f32::MAX, f32::MAX).unwrap();
    assert!(hidden(&grid, f32::MAX));
}

#[test]
fn cells_are_found_by_rounding_down() {
    let grid = SightGrid::new(4, 4, 49.0, [-49.0, 0.0]).unwrap();
    assert_eq!(grid.cell_at([0.0, 49.0]), Some((1, 1)));
    assert_eq!(grid.cell_at([-1e-30, 49f32.next_down()]), Some((0, 0)));
    for outside in [[147.0, 0.0], [0.0, -1e-30], [f32::NAN, 0.0], [0.0, f32::INFINITY], [3e38, 0.0]] {
        assert_eq!(grid.cell_at(outside), None, "{outside:?}");
    }
}

#[test]
fn nothing_hides_a_point_that_is_not_finite() {
    let grid = with_walls(&[(2, 0)]);
    for bad in [f32::NAN, f32::INFINITY] {
        assert!(!blocks(&grid, [0.5, 0.5], [bad, 0.5]));
    }
    assert!(blocks(&grid, [f32::MIN, 0.5], [f32::MAX, 0.5]));
}

#[test]
fn the_last_cell_of_the_longest_grid_blocks() {
    let mut grid = SightGrid::new(65_536, 1, 1.0, [0.0, 0.0]).unwrap();
    grid.set_blocked(65_535, 0, true).unwrap();
    assert!(blocks(&grid, [0.5, 1.0], [70_000.0, 1.0]));
    assert!(blocks(&grid, [65_535.0, 2.0], [65_537.0, 0.0]));
    assert!(!blocks(&grid, [65_535.0, 2.0], [65_537.0, 0.001]));
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    let refusal =
        |columns, rows, size| SightGrid::new(columns, rows, size, [0.0, 0.0]).unwrap_err().to_string();
    assert_eq!(refusal(0, 1, 1.0), "columns: 0 columns are not allowed; use 1 to 65536");
    assert!(refusal(9000, 9000, 1.0).contains("use larger cells"));
    assert!(refusal(1, 1, 0.0).starts_with("cell_size"));
    assert!(SightGrid::new(1, 1, 1.0, [0.0, f32::NAN]).is_err());

    let mut grid = with_walls(&[]);
    let outside = grid.set_blocked(40, 0, true).unwrap_err();
    assert_eq!(outside.to_string(), "column: 40 is outside the grid; use 0 to 39");
    assert_eq!(grid.set_heights(0, 6, f32::NAN, -1.0).unwrap_err().problems().len(), 3);
    assert_eq!(grid, with_walls(&[]));
    assert!(!grid.is_blocked(u32::MAX, u32::MAX) && grid.heights(u32::MAX, 0).is_none());
}

#[cfg(feature = "serde")]
#[test]
fn a_save_loads_alike_and_a_damaged_one_is_refused() {
    use serde_json::json;

    let mut grid = with_walls(&[(0, 1), (31, 0), (39, 5)]);
    grid.set_heights(3, 4, -1.5, 2.0).unwrap();
    assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&grid).unwrap()), Ok(grid.clone()));
    let saved = serde_json::to_value(&grid).unwrap();
    assert_eq!(serde_json::from_value::<SightGrid>(saved.clone()).unwrap(), grid);
    for (key, damage) in [
        ("version", json!(2)),
        ("rows", json!(7)),
        ("columns", json!(39)),
        ("cell_size", json!(0)),
        ("heights", json!([[40, 0, 0, 0]])),
    ] {
        let mut saved = saved.clone();
        saved[key] = damage;
        assert!(serde_json::from_value::<SightGrid>(saved).is_err(), "{key}");
    }
}
