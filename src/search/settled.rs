//! What the [squads](super::squad) leave for each row.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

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
pub(crate) struct Settlements(Vec<[AtomicU32; 3]>);

impl Settlements {
    pub fn resize(&mut self, rows: usize) {
        super::table::resize_snugly_with(&mut self.0, rows, Default::default);
    }

    #[inline(always)]
    pub(super) fn set(&self, row: u32, settled: Settled) {
        let (state, score, distance) = match settled {
            Settled::Open => (OPEN, 0.0, 0.0),
            Settled::Kept { score, distance } => (KEPT, score, distance),
            Settled::Taken { row, score, distance } => (row, score, distance),
        };
        let [state_cell, score_cell, distance_cell] = &self.0[row as usize];
        state_cell.store(state, Relaxed);
        score_cell.store(score.to_bits(), Relaxed);
        distance_cell.store(distance.to_bits(), Relaxed);
    }

    /// Score, distance and a word that is the new row if there is one, for loops that must not branch.
    #[inline(always)]
    pub fn raw(&self, row: usize) -> (f32, f32, u32) {
        let Some([state, score, distance]) = self.0.get(row) else { return (0.0, 0.0, OPEN) };
        (f32::from_bits(score.load(Relaxed)), f32::from_bits(distance.load(Relaxed)), state.load(Relaxed))
    }

    #[inline(always)]
    pub fn is_kept(word: u32) -> bool {
        word == KEPT
    }

    /// Rows beyond those settled are open.
    #[inline(always)]
    pub fn get(&self, row: usize) -> Settled {
        let (score, distance, word) = self.raw(row);
        match word {
            OPEN => Settled::Open,
            KEPT => Settled::Kept { score, distance },
            row => Settled::Taken { row, score, distance },
        }
    }
}
