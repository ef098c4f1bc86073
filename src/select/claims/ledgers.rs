//! The ledgers of one [contest](super::contest): one for each set of sides whose claims some entrant counts.
//!
//! A team has one. An alliance has one for all its teams, and one for each team in which a profile counts alone. A claim
//! goes in every ledger that has its side.

use crate::index::{Index, Table};
use crate::rules::{ClaimKind, Side, Sides};
use crate::search::Ledger;

#[derive(Debug, Default)]
pub(super) struct Ledgers {
    /// For each ledger in use: its sides, and the largest amount of any entrant that reads it.
    readers: Vec<(Sides, f32)>,
    /// The unused ones at the end keep their memory.
    ledgers: Vec<Ledger>,
}

impl Ledgers {
    /// Starts a contest with nothing claimed, from the sides that each list of entrants counts and its largest amount.
    pub fn open(
        &mut self,
        crowd: (&Index, &Table),
        kind: ClaimKind,
        lists: impl Iterator<Item = (Sides, f32)>,
    ) {
        self.readers.clear();
        lists.for_each(|(counted, amount)| {
            match self.readers.iter_mut().find(|(sides, _)| *sides == counted) {
                Some((_, most)) => *most = amount.max(*most),
                None => self.readers.push((counted, amount)),
            }
        });
        self.ledgers.resize_with(self.ledgers.len().max(self.readers.len()), Ledger::default);
        for (ledger, (_, most)) in self.ledgers.iter_mut().zip(&self.readers) {
            ledger.open(crowd, kind, *most);
        }
    }

    #[inline(always)]
    pub fn number_of(&self, counted: Sides) -> u8 {
        self.readers.iter().position(|(sides, _)| *sides == counted).expect("each entrant has a ledger") as u8
    }

    #[inline(always)]
    pub fn get(&self, number: u8) -> &Ledger {
        &self.ledgers[usize::from(number)]
    }

    #[inline(always)]
    pub fn claim(&mut self, crowd: (&Index, &Table), side: Side, row: u32, amount: f32) {
        for (ledger, (sides, _)) in self.ledgers.iter_mut().zip(&self.readers) {
            if sides.contains(side) {
                ledger.claim(crowd, row, amount);
            }
        }
    }
}
