//! What the [squads](super::squad) leave for each row.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use super::table::resize_snugly_with;
use crate::base::prefetch::warm;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Settled {
    /// The full rules must decide.
    Open,
    /// It keeps the target that it has, or stays without one.
    Kept { score: f32, distance: f32 },
    /// This row takes over from a target that is still valid, or from none.
    Taken { row: u32, score: f32, distance: f32 },
}

const OPEN: u32 = u32::MAX;
const KEPT: u32 = u32::MAX - 1;

/// By row. Squads run in cell order, so threads cannot each own a slice; only one writes to any row.
#[derive(Debug, Default)]
pub(crate) struct Settlements {
    cells: Vec<Settlement>,
    /// For each [`GROUP`] of rows, whether any is open.
    has_open: Vec<AtomicBool>,
}

const GROUP: usize = 32;

#[derive(Debug, Default)]
pub(crate) struct Settlement([AtomicU32; 3]);

impl Settlements {
    pub fn reset(&mut self, rows: usize) {
        resize_snugly_with(&mut self.cells, rows, Settlement::default);
        warm(&self.cells);
        self.has_open.clear();
        resize_snugly_with(&mut self.has_open, rows.div_ceil(GROUP), AtomicBool::default);
    }

    #[inline(always)]
    pub(super) fn set(&self, row: u32, settled: Settled) {
        let (state, score, distance) = match settled {
            Settled::Open => {
                self.has_open[row as usize / GROUP].store(true, Relaxed);
                (OPEN, 0.0, 0.0)
            }
            Settled::Kept { score, distance } => (KEPT, score, distance),
            Settled::Taken { row, score, distance } => (row, score, distance),
        };
        let [state_cell, score_cell, distance_cell] = &self.cells[row as usize].0;
        state_cell.store(state, Relaxed);
        score_cell.store(score.to_bits(), Relaxed);
        distance_cell.store(distance.to_bits(), Relaxed);
    }

    /// Rows beyond those settled are open.
    #[inline(always)]
    pub fn get(&self, row: usize) -> Settled {
        self.cells.get(row).map_or(Settled::Open, Settlement::get)
    }

    #[inline(always)]
    pub fn of(&self, rows: Range<usize>) -> &[Settlement] {
        &self.cells[rows]
    }

    pub fn open_among(&self, rows: Range<usize>) -> impl Iterator<Item = usize> {
        (rows.start / GROUP..rows.end.div_ceil(GROUP))
            .filter(|group| self.has_open.get(*group).is_none_or(|has_open| has_open.load(Relaxed)))
            .flat_map(move |group| rows.start.max(group * GROUP)..rows.end.min((group + 1) * GROUP))
            .filter(|row| self.get(*row) == Settled::Open)
    }
}

impl Settlement {
    /// Score and distance, unless it is open. It does not branch on whether the target is kept.
    #[inline(always)]
    pub fn numbers(&self) -> Option<(f32, f32)> {
        let [state, score, distance] = self.0.each_ref().map(|cell| cell.load(Relaxed));
        (state != OPEN).then_some((f32::from_bits(score), f32::from_bits(distance)))
    }

    #[inline(always)]
    pub fn is_kept(&self) -> bool {
        self.0[0].load(Relaxed) == KEPT
    }

    #[inline(always)]
    pub fn get(&self) -> Settled {
        match (self.numbers(), self.0[0].load(Relaxed)) {
            (None, _) => Settled::Open,
            (Some((score, distance)), KEPT) => Settled::Kept { score, distance },
            (Some((score, distance)), row) => Settled::Taken { row, score, distance },
        }
    }
}
