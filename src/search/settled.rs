//! What the [squads](super::squad) leave for each row.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use bytemuck::Zeroable;

use super::lanes::LANES;
use super::scout::Find;
use super::table::{NONE, resize_snugly_with};
use crate::base::prefetch::{prefetch, warm};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Settled {
    /// The full rules must decide.
    Open,
    /// It keeps the target that it has, or stays without one.
    Kept { score: f32, distance: f32 },
    /// It keeps the target that it has, and makes a claim on it.
    Claimed { score: f32, distance: f32 },
    /// This row takes over from a target that is still valid, or from none.
    Taken { row: u32, score: f32, distance: f32 },
    /// What a contest left it with, if it is none of the above. The row may be [`NONE`].
    Bid { row: u32, score: f32, distance: f32, claims: bool, piles_on: bool },
}

/// What the squads found for the claimants of one pack, before anything is claimed.
#[derive(Clone, Copy, Debug, Zeroable)]
pub(crate) struct Offers {
    /// The targets that they came with, and those that they would take.
    pub held: Finds,
    pub chosen: Finds,
    /// The lanes that have an offer.
    pub lanes: u8,
    /// Those whose chosen target is the only one that beats the held.
    pub unrivalled: u8,
}

/// A [`Find`] in each lane, or a place of [`NONE`].
#[derive(Clone, Copy, Debug, Zeroable)]
pub(crate) struct Finds {
    pub(super) places: [u32; LANES],
    pub(super) scores: [f32; LANES],
    pub(super) distances: [f32; LANES],
}

impl Finds {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Find {
        Find { place: self.places[lane], score: self.scores[lane], distance: self.distances[lane] }
    }
}

const OPEN: u32 = u32::MAX;
const KEPT: u32 = u32::MAX - 1;
const CLAIMED: u32 = u32::MAX - 2;
/// Flags above the row in the state of a bid, which leave room for more rows than memory does.
const BID: u32 = 1 << 30;
const CLAIMS: u32 = 1 << 29;
const PILES_ON: u32 = 1 << 28;
const NO_ROW: u32 = PILES_ON - 1;

/// By row. Squads run in cell order, so threads cannot each own a slice; only one writes to any row.
#[derive(Debug, Default)]
pub(crate) struct Settlements {
    cells: Vec<Settlement>,
    /// Known as soon as the squads are done, when the cells of claimants are still those of the last update.
    is_open: Vec<AtomicBool>,
}

#[derive(Debug, Default)]
pub(crate) struct Settlement([AtomicU32; 3]);

impl Settlements {
    pub fn reset(&mut self, rows: usize) {
        resize_snugly_with(&mut self.cells, rows, Settlement::default);
        warm(&self.cells);
        self.is_open.clear();
        resize_snugly_with(&mut self.is_open, rows, AtomicBool::default);
    }

    #[inline(always)]
    pub fn prefetch(&self, rows: &[u32]) {
        let cells = &self.cells[..];
        rows.iter().for_each(|row| prefetch(cells, *row as usize));
    }

    #[inline(always)]
    pub fn set(&self, row: u32, settled: Settled) {
        let (state, score, distance) = match settled {
            Settled::Open => {
                self.is_open[row as usize].store(true, Relaxed);
                (OPEN, 0.0, 0.0)
            }
            Settled::Kept { score, distance } => (KEPT, score, distance),
            Settled::Claimed { score, distance } => (CLAIMED, score, distance),
            Settled::Taken { row, score, distance } => (row, score, distance),
            Settled::Bid { row, score, distance, claims, piles_on } => (
                BID | (u32::from(claims) * CLAIMS) | (u32::from(piles_on) * PILES_ON) | row & NO_ROW,
                score,
                distance,
            ),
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

    /// Visits the open ones among `rows`, counted from the first.
    #[inline(always)]
    pub fn for_each_open(&self, rows: Range<usize>, mut visit: impl FnMut(usize)) {
        let Some(flags) = self.is_open.get(rows.clone()) else { return (0..rows.len()).for_each(visit) };
        let (sixteens, rest) = flags.as_chunks::<16>();
        let mut check = |first: usize, flags: &[AtomicBool]| {
            if flags.iter().fold(false, |any, flag| any | flag.load(Relaxed)) {
                (first..).zip(flags).filter(|(_, flag)| flag.load(Relaxed)).for_each(|(at, _)| visit(at));
            }
        };
        sixteens.iter().enumerate().for_each(|(at, flags)| check(16 * at, flags));
        check(flags.len() - rest.len(), rest);
    }
}

impl Settlement {
    /// Score and distance, unless it is open. It does not branch on whether the target is kept.
    #[inline(always)]
    pub fn numbers(&self) -> Option<(f32, f32)> {
        let [state, score, distance] = self.0.each_ref().map(|cell| cell.load(Relaxed));
        (state != OPEN).then_some((f32::from_bits(score), f32::from_bits(distance)))
    }

    /// The row that takes over, if any; otherwise some other number.
    #[inline(always)]
    pub fn row_hint(&self) -> u32 {
        self.0[0].load(Relaxed) & NO_ROW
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
            (Some((score, distance)), CLAIMED) => Settled::Claimed { score, distance },
            (Some((score, distance)), row @ ..BID) => Settled::Taken { row, score, distance },
            (Some((score, distance)), state) => {
                let row = if state & NO_ROW == NO_ROW { NONE } else { state & NO_ROW };
                Settled::Bid {
                    row,
                    score,
                    distance,
                    claims: state & CLAIMS != 0,
                    piles_on: state & PILES_ON != 0,
                }
            }
        }
    }
}
