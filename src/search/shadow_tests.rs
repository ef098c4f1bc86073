use glam::Vec3;
use rand::Rng;
use rand_pcg::Pcg32;
use wide::f32x8;

use super::*;
use crate::search::horizon::Horizon;
use crate::search::wedge::Ahead;
use crate::space::set_bits;

#[test]
fn every_point_in_a_shadow_or_beyond_a_horizon_is_hidden() {
    check_hidden_points(false);
}

#[test]
fn every_point_that_sloped_cells_are_taken_to_hide_is_hidden() {
    check_hidden_points(true);
}

fn check_hidden_points(has_slopes: bool) {
    let mut hidden = [0; 2];
    for seed in 0..1500 {
        let mut random = Pcg32::new(seed, 3);
        let mut below = |count: u32| random.next_u32() % count;
        let (up, cell_size) = ([Up::Y, Up::Z][below(2) as usize], [1.0, 0.3, 7.0, 1e-6][below(4) as usize]);
        let origin = [0.0, -10.0, 1e5][below(3) as usize] * cell_size;
        let mut grid = SightGrid::new(24, 24, cell_size, [origin; 2]).unwrap();
        // A band of any slope and thickness, with holes, and with walls among its heights, and some trees.
        let (slope, thickness, walls) = (below(9) as f32 / 2.0 - 2.0, below(4) as f32 + 0.6, below(3));
        let trees = below(3);
        for (column, row) in (0..24 * 24).map(|at| (at % 24, at / 24)) {
            if (row as f32 - 12.0 - slope * (column as f32 - 12.0)).abs() < thickness && below(12) > 0
                || below(10) < trees
            {
                grid.set_heights(column, row, (2 + below(2)) as f32 * cell_size, 0.0).unwrap();
                if has_slopes {
                    let corners = [(); 4].map(|()| [1.0, 2.5, 3.0, 4.0, 5.0][below(5) as usize] * cell_size);
                    grid.set_slope(column, row, corners, below(2) as f32 * cell_size).unwrap();
                }
                grid.set_blocked(column, row, below(2) < walls).unwrap();
            }
        }
        // Quarters of a cell graze many corners and tops.
        let mut point = || {
            let ground = [(); 2].map(|()| origin + (below(112) as f32 / 4.0 - 2.0) * cell_size);
            up.point(ground, below(16) as f32 / 4.0 * cell_size)
        };
        let eye = Eye { point: point(), ..Eye::default() };
        for _ in 0..8 {
            let toward = point();
            let barrier = grid.barrier_across(up, eye.point, toward, 30.0 * cell_size);
            let shadow = barrier.and_then(|barrier| Shadow::of(&barrier, eye, &grid, up));
            let ahead = Ahead::nearest_to(toward - eye.point, up);
            let horizon = Horizon::of(&grid, up, eye, ahead, up.height(toward), 30.0 * cell_size).unwrap();
            for _ in 0..40 {
                let aims: [Vec3; 8] = std::array::from_fn(|_| point());
                let at = [0, 1, 2].map(|axis| f32x8::from_array(aims.map(|aim| aim[axis])));
                let boxes = Boxes { min: at, max: at }.offset_from(eye.point);
                let in_shadow = shadow.map_or(0, |shadow| shadow.hides(&boxes, None).bits());
                for (count, lanes) in
                    hidden.iter_mut().zip([in_shadow, horizon.hides((&grid, up), &boxes, None)])
                {
                    for aim in set_bits(lanes).map(|lane| aims[lane]) {
                        assert!(grid.blocks(up, eye.point, aim), "seed {seed}: {} to {aim}", eye.point);
                        *count += 1;
                    }
                }
            }
        }
    }
    assert!(hidden.iter().all(|count| *count > 50_000), "only {hidden:?} were hidden");
}
