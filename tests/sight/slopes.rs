//! Cells with a height for each corner.

use swarmlock::{SightGrid, Up};

use crate::dice::Dice;

/// Cells of 10, which rise 3 to the east.
fn ramp() -> SightGrid {
    let mut grid = SightGrid::new(20, 20, 10.0, [0.0, 0.0]).unwrap();
    for (column, row) in (0..400).map(|at| (at % 20, at / 20)) {
        let [low, high] = [column, column + 1].map(|border| 3.0 * border as f32);
        grid.set_slope(column, row, [low, high, low, high], 0.0).unwrap();
    }
    grid
}

#[test]
fn units_on_a_ramp_see_each_other_with_eyes_at_their_feet() {
    let (grid, mut dice) = (ramp(), Dice::new(1));
    for _ in 0..2000 {
        let [from, to] = [(); 2].map(|()| {
            let place = [(); 2].map(|()| dice.below(14_000) as f32 / 70.0);
            Up::Z.point(place, grid.ground_height(place).unwrap())
        });
        assert!(!grid.blocks(Up::Z, from, to), "{from} to {to}");
    }
    assert!(!grid.blocks(Up::Z, [5.0, 5.0, 1.5], [195.0, 77.0, 58.5]));
    assert!(grid.blocks(Up::Z, [5.0, 5.0, 1.5_f32.next_down()], [195.0, 77.0, 58.5]));
}

#[test]
fn an_obstacle_stands_on_its_slope() {
    let mut grid = ramp();
    grid.set_slope(5, 0, [15.0, 18.0, 15.0, 18.0], 2.0).unwrap();
    let hidden = |lift: f32| grid.blocks(Up::Z, [5.0, 5.0, 1.5 + lift], [195.0, 5.0, 58.5 + lift]);
    assert!(hidden(1.99) && !hidden(2.0));
    assert_eq!((grid.ground_height([55.0, 5.0]), grid.heights(5, 0)), (Some(16.5), Some((18.0, 2.0))));
}

#[test]
fn a_cliff_hides_its_foot_from_those_who_stand_back() {
    let mut grid = SightGrid::new(4, 1, 1.0, [0.0, 0.0]).unwrap();
    grid.set_slope(1, 0, [6.0, 5.0, 6.0, 5.0], 0.0).unwrap();
    grid.set_slope(2, 0, [1.0, 0.0, 1.0, 0.0], 0.0).unwrap();
    assert!(grid.blocks(Up::Z, [0.5, 0.5, 8.0], [3.5, 0.5, 1.0]));
    assert!(!grid.blocks(Up::Z, [0.5, 0.5, 9.0], [3.5, 0.5, 1.0]), "it touches the brink");
    let heights = [0.5, 2.0_f32.next_down(), 2.0, 4.0, f32::NAN].map(|x| grid.ground_height([x, 0.5]));
    assert_eq!(heights.map(|height| height.map(f32::round)), [None, Some(5.0), Some(1.0), None, None]);
}

#[test]
fn the_triangles_meet_on_the_diagonal_from_the_first_corner() {
    let mut grid = SightGrid::new(1, 1, 1.0, [0.0, 0.0]).unwrap();
    grid.set_slope(0, 0, [0.0, 4.0, 2.0, 0.0], 0.0).unwrap();
    let heights = [[0.5, 0.5], [0.75, 0.25], [0.25, 0.75]].map(|place| grid.ground_height(place).unwrap());
    assert_eq!(heights, [0.0, 2.0, 1.0]);
    assert!(!grid.blocks(Up::Z, [-1.0, -1.0, 0.0], [2.0, 2.0, 0.0]));
}

#[test]
fn a_bad_slope_is_refused_and_changes_nothing() {
    let mut grid = ramp();
    let mut refusal = |column, corner, obstacle| {
        grid.set_slope(column, 0, [0.0, corner, 0.0, 0.0], obstacle).unwrap_err().to_string()
    };
    assert_eq!(refusal(20, 1.0, 0.0), "column: 20 is outside the grid; use 0 to 19");
    assert!(refusal(0, f32::NAN, 0.0).starts_with("corners: NaN is not allowed"));
    assert!(refusal(0, 1.0, -1.0).starts_with("obstacle: -1 is not allowed"));
    assert_eq!(refusal(0, 3e38, 2e38), "obstacle: 2e38 on ground at 3e38 overflows; use less");
    assert_eq!(grid, ramp());
}
