use glam::Vec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;
use crate::index::layers::{Index, TargetCounts};
use crate::index::row::{Flag, NONE, Status};
use crate::rules::{Diplomacy, Needs, Side, Team};

const SIDE: f32 = 100.0;

fn unit(random: &mut Pcg32) -> Row {
    let [x, y] = [(); 2].map(|()| random.random_range(0.0..SIDE));
    let status = Status::of_side(Side::of(Some(Team(random.random_range(0..2)))))
        | Flag::Dead.mask_if(random.random_ratio(1, 10));
    Row { position: Vec3::new(x, y, 0.0), status: bytemuck::cast(status), ..Row::BLANK }
}

/// Checks that each tree holds just its layer's rows. Returns the sum of the sizes of the leaves.
fn build(index: &mut Index, rows: &[Row]) -> f32 {
    let (mut table, mut counts, needs) = (Table::default(), TargetCounts::default(), Needs::default());
    table.resize(rows.len(), Default::default(), needs);
    table.rows.copy_from_slice(rows);
    counts.add(&mut table.as_slice());
    index.reset(&table, [&counts].into_iter(), (&Diplomacy::default(), Up::Z), needs, Workers::ALONE);
    let mut size = 0.0;
    for layer in index.layers() {
        let (tree, leaves) = (index.build(layer, &table), layer.targets.div_ceil(LANES));
        let mut held: Vec<_> = tree.leaves()[..leaves].iter().flat_map(|leaf| leaf.rows).collect();
        held.retain(|row| *row != NONE);
        held.sort_unstable();
        assert!(held.into_iter().eq((0..rows.len() as u32).filter(|row| layer.holds(&rows[*row as usize]))));
        for [min, max] in (0..leaves).map(|leaf| tree.nodes[leaf / LANES].corners(leaf % LANES)) {
            size += (max - min).element_sum();
        }
    }
    size
}

/// Plays 40 updates of a crowd that drifts, dies and is born. Returns how many kept the order of the first layer.
fn play(seed: u64, speed: f32, meddle: impl Fn(usize, &mut [Row])) -> usize {
    let (mut random, mut index, mut kept) = (Pcg32::seed_from_u64(seed), Index::default(), 0);
    let mut rows: Vec<_> = (0..2000).map(|_| unit(&mut random)).collect();
    for update in 0..40 {
        for (at, row) in rows.iter_mut().enumerate() {
            row.position += Vec3::new([1.0, -1.0, 0.3][at % 3], [0.5, -1.0][at % 2], 0.0) * speed;
        }
        (0..random.random_range(0..12))
            .for_each(|_| _ = rows.swap_remove(random.random_range(0..rows.len())));
        (0..random.random_range(0..12)).for_each(|_| rows.push(unit(&mut random)));
        let at = random.random_range(0..rows.len());
        rows[at].status = unit(&mut random).status;
        meddle(update, &mut rows);
        let size = build(&mut index, &rows);
        let order = index.layers().next().unwrap().order.lock().unwrap();
        kept += usize::from(order.grid.is_some() && order.builds_since_sort > 0);
        drop(order);
        let fresh = build(&mut Index::default(), &rows);
        assert!(size < fresh * 1.35, "seed {seed}, update {update}: leaves of {size} against {fresh}");
    }
    kept
}

#[test]
fn a_slow_crowd_is_seldom_sorted_and_has_leaves_as_small() {
    (0..6).for_each(|seed| assert!(play(seed, 0.1, |_, _| ()) >= 36, "seed {seed}"));
}

#[test]
fn a_crowd_in_which_all_jump_is_always_sorted() {
    assert_eq!(play(0, 0.0, |_, rows| rows.rotate_left(1)), 0);
}

#[test]
fn a_crowd_that_is_shuffled_shrunk_or_in_part_sent_far_away_keeps_small_leaves() {
    let kept = play(1, 0.1, |update, rows| match update {
        3 => rows.reverse(),
        19 => rows.iter_mut().for_each(|row| row.position *= 0.05),
        35 => rows.iter_mut().step_by(8).for_each(|row| row.position += Vec3::new(1e4, 1e4, 0.0)),
        _ => {}
    });
    assert!(kept > 3);
}

#[test]
fn a_wave_from_beyond_the_grid_has_small_leaves() {
    play(2, 0.0, |update, rows| {
        if update == 2 {
            rows.iter_mut().step_by(8).for_each(|row| row.position *= Vec3::new(-4.0, 0.4, 1.0));
        }
    });
}

/// Moves every `step`th unit of the first update to within `side` of one place.
fn bunch(step: usize, side: f32) -> impl Fn(usize, &mut [Row]) {
    move |update, rows| {
        if update == 0 {
            rows.iter_mut().step_by(step).for_each(|row| row.position = row.position * (side / SIDE) + 50.0);
        }
    }
}

#[test]
fn a_few_that_stand_on_one_spot_leave_the_order_kept() {
    assert!(play(3, 0.0, bunch(16, 0.0)) >= 36);
    assert_eq!(play(3, 0.0, bunch(2, 0.0)), 0);
}

#[test]
fn a_dense_melee_in_a_sparse_crowd_keeps_small_leaves() {
    let (mut random, mut index) = (Pcg32::seed_from_u64(4), Index::default());
    let mut rows: Vec<_> = (0..4000).map(|_| unit(&mut random)).collect();
    bunch(4, 5.0)(0, &mut rows);
    let median_of_melee = |index: &Index| {
        let tree = index.layers().next().unwrap().tree().unwrap();
        let leaves = index.layers().next().unwrap().targets / LANES;
        let boxes = (0..leaves).map(|leaf| tree.nodes[leaf / LANES].corners(leaf % LANES));
        let in_melee =
            boxes.filter(|[min, max]| min.x > 47.0 && min.y > 47.0 && max.x < 58.0 && max.y < 58.0);
        let mut sizes: Vec<_> = in_melee.map(|[min, max]| (max - min).element_sum()).collect();
        sizes.sort_by(f32::total_cmp);
        sizes[sizes.len() / 2]
    };
    for update in 0..BUILDS_PER_SORT {
        for (at, row) in rows.iter_mut().step_by(4).enumerate() {
            row.position += Vec3::new([1.0, -1.0, 0.0][at % 3], [1.0, -1.0][at % 2], 0.0) * 0.1;
        }
        let mut fresh = Index::default();
        build(&mut index, &rows);
        build(&mut fresh, &rows);
        assert_eq!(index.layers().next().unwrap().order.lock().unwrap().builds_since_sort, update);
        let [kept, fresh] = [&index, &fresh].map(median_of_melee);
        assert!(kept < fresh * 1.7, "update {update}: leaves of {kept} against {fresh}");
    }
}
