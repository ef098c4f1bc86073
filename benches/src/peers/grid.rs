//! A flat grid with cells as large as the radius.

use std::ops::Range;

use swarmlock::glam::Vec2;

use super::cells::{CellSize, Cells};
use super::index::{Index, score_all};
use super::rule::{RADIUS_SQUARED, Rule, Unit};
use swarmlock_sim::scenes::RADIUS;

/// With `SIFTS`, it first lists those in range without branching, since that branch is hard to predict.
#[derive(Default)]
pub struct Grid<const SIFTS: bool>;

impl<const SIFTS: bool> Index for Grid<SIFTS> {
    const CELL_SIZE: CellSize = CellSize::Radius;

    fn variant() -> String {
        if SIFTS { "two passes" } else { "one pass" }.to_owned()
    }

    #[inline(always)]
    fn within(&self, cells: &Cells, point: Vec2, visit: impl FnMut(usize, f32)) {
        if SIFTS { sift(cells, point, visit) } else { scan(cells, point, visit) }
    }

    #[inline(always)]
    fn best<R: Rule>(&self, cells: &Cells, seeker: &Unit) -> Option<usize> {
        if SIFTS || !R::IS_NEAREST {
            return score_all::<R>(self, cells, seeker);
        }
        let (mut best, mut least) = (usize::MAX, RADIUS_SQUARED.next_up());
        for run in runs(cells, seeker.position) {
            for (target, position) in run.clone().zip(&cells.positions[run]) {
                let distance_squared = position.distance_squared(seeker.position);
                if distance_squared < least {
                    (best, least) = (target, distance_squared);
                }
            }
        }
        (best != usize::MAX).then_some(best)
    }
}

/// The rows of cells that the range touches.
#[inline(always)]
fn runs(cells: &Cells, point: Vec2) -> impl Iterator<Item = Range<usize>> {
    let (from, to) = (cells.cell_at(point - RADIUS), cells.cell_at(point + RADIUS));
    (from.y..to.y + 1).map(move |row| cells.run(row, from.x, to.x))
}

#[inline(always)]
fn scan(cells: &Cells, point: Vec2, mut visit: impl FnMut(usize, f32)) {
    for run in runs(cells, point) {
        for (target, position) in run.clone().zip(&cells.positions[run]) {
            let distance_squared = position.distance_squared(point);
            if distance_squared <= RADIUS_SQUARED {
                visit(target, distance_squared);
            }
        }
    }
}

#[inline(always)]
pub fn sift(cells: &Cells, point: Vec2, mut visit: impl FnMut(usize, f32)) {
    const BATCH: usize = 64;
    let mut kept = [(0, 0.0); BATCH];
    let mut count = 0;
    let mut flush = |kept: &[(u32, f32)]| kept.iter().for_each(|(target, far)| visit(*target as usize, *far));
    for run in runs(cells, point) {
        for (target, position) in run.clone().zip(&cells.positions[run]) {
            let distance_squared = position.distance_squared(point);
            kept[count % BATCH] = (target as u32, distance_squared);
            count += usize::from(distance_squared <= RADIUS_SQUARED);
            if count == BATCH {
                flush(&kept);
                count = 0;
            }
        }
    }
    flush(&kept[..count]);
}
