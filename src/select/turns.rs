//! The order of the turns in a [contest](super::contest), cut into rounds.

use super::bidder::Bidder;
use crate::search::table::resize_snugly;

/// More rounds would spoil fewer choices, but leave each too small to share out among threads.
const ROUNDS: usize = 64;
const SMALLEST_ROUND: usize = 256;
/// The precedences from which the borders between rounds are drawn.
const SAMPLE: usize = 4 * ROUNDS;
/// A precedence has 33 bits, which leaves these for the bidder's number.
const NUMBER_BITS: u32 = 31;

/// A bidder's precedence above its number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Turn(u64);

impl Turn {
    const NONE: Self = Self(u64::MAX);

    #[inline(always)]
    pub fn of(bidder: &Bidder, number: usize) -> Self {
        bidder.precedence().map_or(Self::NONE, |precedence| Self(precedence << NUMBER_BITS | number as u64))
    }

    #[inline(always)]
    pub fn bidder(self) -> usize {
        (self.0 % (1 << NUMBER_BITS)) as usize
    }

    #[inline(always)]
    fn precedence(self) -> u64 {
        self.0 >> NUMBER_BITS
    }

    /// Equal precedences are equal in this too, and so share a round.
    #[inline(always)]
    fn coarse(self) -> u16 {
        (self.0 >> 49) as u16
    }
}

#[derive(Debug, Default)]
pub(super) struct Turns {
    listed: Vec<Turn>,
    rounds: Vec<u8>,
    by_round: Vec<Turn>,
}

impl Turns {
    /// Room for the turn of each bidder.
    pub fn list(&mut self, bidders: usize) -> &mut [Turn] {
        resize_snugly(&mut self.listed, bidders, Turn::NONE);
        &mut self.listed
    }

    /// The turns that were listed, round by round. Within a round, neighbours stay together.
    pub fn deal(&mut self) -> impl Iterator<Item = &mut [Turn]> {
        self.listed.retain(|turn| *turn != Turn::NONE);
        let mut sample = [0; SAMPLE];
        for (draw, drawn) in sample.iter_mut().enumerate() {
            *drawn = self.listed.get(draw * self.listed.len() / SAMPLE).map_or(0, |turn| turn.coarse());
        }
        sample.sort_unstable();
        let rounds = (self.listed.len() / SMALLEST_ROUND).clamp(1, ROUNDS);
        let borders: [u16; ROUNDS] = std::array::from_fn(|round| {
            sample.get((round + 1) * SAMPLE / rounds).copied().unwrap_or(u16::MAX)
        });

        let mut sizes = [0; ROUNDS];
        self.rounds.clear();
        self.rounds.extend(self.listed.iter().map(|turn| {
            let round = borders.partition_point(|border| *border < turn.coarse());
            sizes[round % ROUNDS] += 1;
            round as u8
        }));
        let mut total = 0;
        let mut next = sizes.map(|size| {
            total += size;
            total - size
        });
        resize_snugly(&mut self.by_round, total, Turn::default());
        for (turn, round) in self.listed.iter().zip(&self.rounds) {
            let next = &mut next[usize::from(*round) % ROUNDS];
            self.by_round[*next] = *turn;
            *next += 1;
        }
        let mut left = &mut self.by_round[..];
        sizes.into_iter().filter(|size| *size > 0).filter_map(move |size| left.split_off_mut(..size))
    }
}

/// Puts a round in the order of its turns, with ties by `tiebreak` of the bidder's number.
pub(super) fn order<K: Ord>(round: &mut [Turn], tiebreak: impl Fn(usize) -> K) {
    round.sort_unstable();
    for tied in round.chunk_by_mut(|a, b| a.precedence() == b.precedence()).filter(|tied| tied.len() > 1) {
        tied.sort_unstable_by_key(|turn| tiebreak(turn.bidder()));
    }
}
