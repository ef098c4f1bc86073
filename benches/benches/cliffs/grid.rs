//! One changed cell of a sight grid of 4,000 by 4,000 that a save shares, against one of 500 by 500.

use std::hash::{Hash, Hasher};
use std::hint::black_box;

use swarmlock::{Checksum, SightGrid, Targeting, Up};
use swarmlock_benches::timing::time;

use crate::case::{Case, LIMIT, Trial};

const SIDES: [u32; 2] = [4000, 500];

pub fn cases() -> Vec<Case> {
    vec![
        Case::new("grid: change one cell while a save is kept", LIMIT, || SIDES.map(change)),
        Case::new("grid: hash the state after that", LIMIT, || SIDES.map(hash)),
    ]
}

/// Has walls and heights all over, so that no part of it is blank.
fn terrain(side: u32) -> Targeting {
    let mut grid = SightGrid::new(side, side, 1.0, [0.0; 2]).expect("the size is allowed");
    for cell in (0..side * side).step_by(37) {
        let (column, row) = (cell % side, cell / side);
        grid.set_heights(column, row, (cell % 7) as f32, 2.0).expect("the cell exists");
        grid.set_blocked(column, row, cell % 5 == 0).expect("the cell exists");
    }
    let mut targeting = Targeting::new(Up::Z);
    targeting.set_sight_grid(grid);
    targeting
}

fn toggle_a_cell(targeting: &mut Targeting) {
    let grid = targeting.sight_grid_mut().expect("there is a grid");
    let is_blocked = grid.is_blocked(250, 250);
    grid.set_blocked(250, 250, !is_blocked).expect("the cell exists");
    grid.set_heights(250, 250, 0.0, if is_blocked { 0.0 } else { 3.0 }).expect("the cell exists");
}

fn change(side: u32) -> Trial {
    let mut targeting = terrain(side);
    Box::new(move || {
        let _saved = targeting.state();
        time(|| toggle_a_cell(&mut targeting))
    })
}

fn hash(side: u32) -> Trial {
    let mut targeting = terrain(side);
    Box::new(move || {
        let _saved = targeting.state();
        toggle_a_cell(&mut targeting);
        time(|| {
            let mut checksum = Checksum::new();
            targeting.state().hash(&mut checksum);
            black_box(checksum.finish());
        })
    })
}
