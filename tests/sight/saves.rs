//! A save costs in proportion to what changed, and its hash depends on the cells alone.

use std::collections::{BTreeMap, HashSet};
use std::hash::{Hash, Hasher};

use swarmlock::{Checksum, SightGrid, Targeting, Up};

use crate::dice::Dice;

fn open(columns: u32, rows: u32) -> SightGrid {
    SightGrid::new(columns, rows, 1.0, [0.0, 0.0]).unwrap()
}

/// Has walls and heights in every part, so that no part is shared with another.
fn with_terrain(side: u32) -> Targeting {
    let mut grid = open(side, side);
    for row in (0..side).step_by(16) {
        for column in (0..side).step_by(16) {
            grid.set_blocked(column, row, true).unwrap();
            grid.set_heights(column, row, 1.0, 2.0).unwrap();
        }
    }
    let mut targeting = Targeting::new(Up::Z);
    targeting.set_sight_grid(grid);
    targeting
}

fn checksum(value: &impl Hash) -> u64 {
    let mut checksum = Checksum::new();
    value.hash(&mut checksum);
    checksum.finish()
}

#[test]
fn changing_one_cell_of_a_saved_grid_copies_little() {
    let mut targeting = with_terrain(2000);
    let saved = targeting.state();
    let before = checksum(&saved);
    let copied = allocation_counter::measure(|| {
        let grid = targeting.sight_grid_mut().unwrap();
        grid.set_blocked(1001, 999, true).unwrap();
        grid.set_heights(1001, 999, 3.0, 4.0).unwrap();
    });
    // The heights take 32 MB, and each of four bitsets 500 kB.
    assert!(copied.bytes_total < 64_000, "{copied:?}");
    assert!(targeting.state() != saved && checksum(&targeting.state()) != before);

    targeting.restore(saved);
    let grid = targeting.sight_grid().unwrap();
    assert!(!grid.is_blocked(1001, 999) && grid.heights(1001, 999).is_none());
    assert_eq!(checksum(&targeting.state()), before);
}

#[test]
fn changing_one_slope_of_a_saved_grid_copies_little() {
    let mut targeting = with_terrain(1000);
    let grid = targeting.sight_grid_mut().unwrap();
    for at in 0..62 * 62 {
        grid.set_slope(at % 62 * 16, at / 62 * 16, [0.0, 1.0, 2.0, 3.0], 0.0).unwrap();
    }
    let saved = targeting.state();
    let before = checksum(&saved);
    let copied = allocation_counter::measure(|| {
        targeting.sight_grid_mut().unwrap().set_slope(496, 496, [1.0, 0.0, 2.0, 3.0], 0.0).unwrap();
    });
    // The slopes take 16 MB.
    assert!(copied.bytes_total < 32_000, "{copied:?}");
    assert!(targeting.state() != saved && checksum(&targeting.state()) != before);

    targeting.restore(saved);
    assert_eq!(targeting.sight_grid().unwrap().ground_height([496.0, 496.0]), Some(0.0));
    assert_eq!(checksum(&targeting.state()), before);
}

#[test]
fn slopes_that_were_replaced_leave_no_trace() {
    let mut dice = Dice::new(3);
    for _ in 0..200 {
        let (mut edited, mut direct, mut cells) = (open(18, 2), open(18, 2), BTreeMap::new());
        for _ in 0..dice.below(20) {
            let (column, sloped) = (dice.pick(&[0, 1, 17]), [(); 4].map(|()| dice.pick(&[-0.0, 0.0, -1.5])));
            let (corners, obstacle) = (dice.pick(&[sloped, [2.0; 4]]), dice.below(2) as f32);
            edited.set_slope(column, 1, corners, obstacle).unwrap();
            cells.insert(column, (corners.map(|corner| corner + 0.0), obstacle));
        }
        for (column, (corners, obstacle)) in cells {
            if corners == [corners[0]; 4] {
                direct.set_heights(column, 1, corners[0], obstacle).unwrap();
            } else {
                direct.set_slope(column, 1, corners, obstacle).unwrap();
            }
        }
        assert!(edited == direct);
        assert_eq!(checksum(&edited), checksum(&direct));
    }
}

#[cfg(feature = "serde")]
#[test]
fn slopes_are_saved_as_version_2_and_a_grid_without_any_as_version_1() {
    use serde_json::json;

    let mut grid = open(2, 1);
    grid.set_heights(0, 0, 1.0, 2.0).unwrap();
    grid.set_slope(1, 0, [0.0, 1.0, 2.0, 3.5], 4.0).unwrap();
    // What follows a grid must be found where it ends.
    let reloaded = |grid: &SightGrid| postcard::from_bytes(&postcard::to_allocvec(&(grid, 7_u8)).unwrap());
    assert_eq!(reloaded(&grid), Ok((grid.clone(), 7_u8)));
    let saved = serde_json::to_value(&grid).unwrap();
    assert_eq!(
        (&saved["version"], &saved["slopes"]),
        (&json!(2), &json!([[1, 0, [0.0, 1.0, 2.0, 3.5], 4.0]]))
    );
    let loaded: SightGrid = serde_json::from_value(saved.clone()).unwrap();
    assert!(loaded == grid && checksum(&loaded) == checksum(&grid));
    for (key, damage, message) in [
        ("version", json!(1), "it is of version 1, but has 1 slopes"),
        ("version", json!(3), "format version 3 is newer than version 2"),
        ("slopes", json!([]), "it is of version 2, but has 0 slopes"),
        ("slopes", json!([[2, 0, [0, 0, 0, 1], 0]]), "2 is outside the grid"),
        ("slopes", json!([[1, 0, [0, 0, 0, 1], -1]]), "obstacle: -1"),
    ] {
        let mut saved = saved.clone();
        saved[key] = damage;
        let error = serde_json::from_value::<SightGrid>(saved).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }

    grid.set_heights(1, 0, 0.0, 0.0).unwrap();
    assert_eq!(reloaded(&grid), Ok((grid.clone(), 7_u8)));
    let level = json!({
        "version": 1, "columns": 2, "rows": 1, "cell_size": 1.0, "origin": [0.0, 0.0], "walls": [0],
        "heights": [[0, 0, 1.0, 2.0], [1, 0, 0.0, 0.0]],
    });
    assert_eq!(serde_json::to_value(&grid).unwrap(), level);
}

#[test]
fn the_bytes_hashed_do_not_grow_with_the_grid() {
    struct ByteCount(u64);

    impl Hasher for ByteCount {
        fn finish(&self) -> u64 {
            self.0
        }

        fn write(&mut self, bytes: &[u8]) {
            self.0 += bytes.len() as u64;
        }
    }

    let [small, large] = [4, 1000].map(|side| {
        let mut count = ByteCount(0);
        with_terrain(side).state().hash(&mut count);
        count.finish()
    });
    assert_eq!(small, large);
}

#[test]
fn equal_cells_give_equal_grids_and_hashes_whatever_was_written_before() {
    let mut dice = Dice::new(1);
    for _ in 0..100 {
        let (columns, rows) = dice.pick(&[(1, 1), (3, 3), (18, 2), (40, 35)]);
        let mut edited = open(columns, rows);
        let (mut walls, mut heights) = (BTreeMap::new(), BTreeMap::new());
        for _ in 0..dice.below(300) {
            let cell @ (column, row) = (dice.below(columns), dice.below(rows));
            if dice.below(2) == 0 {
                walls.insert(cell, dice.below(2) == 0);
                edited.set_blocked(column, row, walls[&cell]).unwrap();
            } else {
                let (ground, obstacle) = (dice.pick(&[-2.0, -0.0, 0.0, 1.5]), dice.below(9) as f32);
                heights.insert(cell, (ground + 0.0, obstacle));
                edited.set_heights(column, row, ground, obstacle).unwrap();
            }
        }
        let mut direct = open(columns, rows);
        for ((column, row), (ground, obstacle)) in heights {
            direct.set_heights(column, row, ground, obstacle).unwrap();
        }
        for ((column, row), blocked) in walls {
            direct.set_blocked(column, row, blocked).unwrap();
        }
        assert!(edited == direct);
        assert_eq!(checksum(&edited), checksum(&direct));
    }
}

#[test]
fn different_cells_give_different_hashes() {
    let mut dice = Dice::new(2);
    let (mut maps, mut hashes) = (HashSet::new(), HashSet::new());
    let heights = [None, Some((0.0, 0.0)), Some((1.0, 0.0)), Some((0.0, 1.0))];
    // Maps of few cells and few values are often the same cells swapped, which a weak sum confuses.
    for round in 0..40_000 {
        let choices = if round % 2 == 0 { 1 } else { 4 };
        let map = [(); 16].map(|()| (choices == 1 && dice.below(2) == 0, dice.below(choices) as usize));
        let mut grid = open(4, 4);
        for (at, (blocked, choice)) in (0..).zip(map) {
            grid.set_blocked(at % 4, at / 4, blocked).unwrap();
            if let Some((ground, obstacle)) = heights[choice] {
                grid.set_heights(at % 4, at / 4, ground, obstacle).unwrap();
            }
        }
        assert_eq!(maps.insert(map), hashes.insert(checksum(&grid)), "{map:?}");
    }
}
