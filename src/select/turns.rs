//! The order of the turns in a [contest](super::contest), cut into rounds.

use super::bidder::Bidder;
use crate::search::table::resize_snugly;

/// More rounds would spoil fewer choices, but leave each too small to share out among threads.
const ROUNDS: usize = 32;
/// The precedences from which the borders between rounds are drawn.
const SAMPLE: usize = 8 * ROUNDS;
/// A precedence has 33 bits, which leaves these for the bidder's number.
const NUMBER_BITS: u32 = 31;

/// A bidder's precedence above its number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Turn(u64);

impl Turn {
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
    fn coarse(self) -> i16 {
        (self.0 >> 49) as i16
    }
}

#[derive(Debug, Default)]
pub(super) struct Turns {
    listed: Vec<Turn>,
    rounds: Vec<u8>,
    by_round: Vec<Turn>,
}

impl Turns {
    /// The turns of the bidders that have a choice to claim, round by round. Within a round, neighbours stay together.
    pub fn deal<'a>(&'a mut self, bidders: &[Bidder]) -> impl Iterator<Item = &'a mut [Turn]> + use<'a> {
        let turn = |(bidder, at): (&Bidder, u64)| Some(Turn(bidder.precedence()? << NUMBER_BITS | at));
        self.listed.clear();
        self.listed.reserve_exact(bidders.len());
        self.listed.extend(bidders.iter().zip(0..).filter_map(turn));
        let mut sample = [0; SAMPLE];
        for (draw, drawn) in sample.iter_mut().enumerate() {
            *drawn = self.listed.get(draw * self.listed.len() / SAMPLE).map_or(0, |turn| turn.coarse());
        }
        sample.sort_unstable();
        let borders: [i16; ROUNDS] =
            std::array::from_fn(|round| if round == 0 { i16::MAX } else { sample[round * SAMPLE / ROUNDS] });

        let mut sizes = [0; ROUNDS];
        self.rounds.clear();
        self.rounds.extend(self.listed.iter().map(|turn| {
            let round: i16 = borders.iter().map(|border| i16::from(*border < turn.coarse())).sum();
            sizes[round as usize % ROUNDS] += 1;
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
