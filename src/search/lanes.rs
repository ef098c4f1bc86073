//! Sets of SIMD lanes as bits, and small operations across lanes.

use bytemuck::{Zeroable, cast};
use wide::{f32x4, f32x8};

use crate::space::real::Real;
use crate::space::simd::Simd;

pub(crate) const LANES: usize = 8;

/// The highest of eight numbers that are not NaN.
#[inline(always)]
pub(crate) fn highest(values: f32x8) -> f32 {
    let [low, high]: [f32x4; 2] = cast(values);
    let [a, b, c, d] = higher(low, high).to_array();
    a.at_least(c).at_least(b.at_least(d))
}

/// One bit for each lane of a comparison.
#[inline(always)]
pub(crate) fn bits(mask: f32x8) -> u8 {
    mask.to_bitmask() as u8
}

/// The numbers of the set bits.
#[inline(always)]
pub(crate) fn lanes(mut bits: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// For each set of lanes, how many they are: plain x86-64 has no instruction for it.
pub(super) static LANE_COUNTS: [u8; 256] = {
    let (mut counts, mut set) = ([0; 256], 0);
    while set < 256 {
        counts[set] = set.count_ones() as u8;
        set += 1;
    }
    counts
};

/// For each set of lanes, their numbers, moved to the front.
static LANE_NUMBERS: [[u32; LANES]; 256] = {
    let (mut numbers, mut at) = ([[0; LANES]; 256], 0);
    while at < 256 * LANES {
        let (set, lane) = (at / LANES, at % LANES);
        if set >> lane & 1 == 1 {
            numbers[set][(set & ((1 << lane) - 1)).count_ones() as usize] = lane as u32;
        }
        at += 1;
    }
    numbers
};

/// Of numbers that are not NaN.
#[inline(always)]
#[expect(clippy::disallowed_methods, reason = "it differs between CPUs only on NaN and the sign of zero")]
pub(super) fn lower(a: f32x4, b: f32x4) -> f32x4 {
    a.fast_min(b)
}

/// Of numbers that are not NaN.
#[inline(always)]
#[expect(clippy::disallowed_methods, reason = "it differs between CPUs only on NaN and the sign of zero")]
pub(super) fn higher(a: f32x4, b: f32x4) -> f32x4 {
    a.fast_max(b)
}

/// The highest lane of each, among numbers that are not NaN.
#[inline(always)]
pub(super) fn highest_of_each<S: Simd>(columns: [S; 4]) -> f32x4 {
    let [[a, b], [c, d], [e, f], [g, h]]: [[f32x4; 2]; 4] = cast(columns);
    let [a, b, c, d] = f32x4::transpose([higher(a, b), higher(c, d), higher(e, f), higher(g, h)]);
    higher(higher(a, b), higher(c, d))
}

/// A list that takes any set of lanes without a branch on which they are, which no CPU could predict.
#[derive(Zeroable)]
pub(super) struct Roll<const ROOM: usize> {
    numbers: [u32; ROOM],
    len: usize,
}

/// A part of a [`Roll`].
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Entries {
    start: u32,
    end: u32,
}

impl Entries {
    #[inline(always)]
    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }
}

impl<const ROOM: usize> Roll<ROOM> {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn append(&mut self) -> Filling<'_, ROOM> {
        Filling { len: self.len, roll: self }
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[u32] {
        &self.numbers[..self.len]
    }

    #[inline(always)]
    pub fn get(&self, entries: Entries) -> &[u32] {
        &self.numbers[entries.start as usize..entries.end as usize]
    }

    /// An index beyond the entries gives some other number.
    #[inline(always)]
    pub fn wrapped(&self, entries: Entries, index: u32) -> u32 {
        self.numbers[(entries.start + index) as usize % ROOM]
    }
}

/// Keeps the length in a register while a [`Roll`] is written.
pub(super) struct Filling<'a, const ROOM: usize> {
    roll: &'a mut Roll<ROOM>,
    len: usize,
}

impl<const ROOM: usize> Filling<'_, ROOM> {
    /// Adds `first + lane` for each of these lanes.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, first: u32, lanes: u8) {
        let numbers = S::of_word(first).plus_words(S::of_words(LANE_NUMBERS[usize::from(lanes)]));
        self.roll.numbers[self.len.min(ROOM - LANES)..][..LANES].copy_from_slice(&numbers.words());
        self.len += usize::from(LANE_COUNTS[usize::from(lanes)]);
    }

    #[inline(always)]
    pub fn push_one(&mut self, number: u32) {
        self.roll.numbers[self.len.min(ROOM - 1)] = number;
        self.len += 1;
    }

    /// `None` beyond the end, and once there is no more room.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<u32> {
        (index < self.len && self.fits()).then(|| self.roll.numbers[index % ROOM])
    }

    #[inline(always)]
    pub fn fits(&self) -> bool {
        self.len <= ROOM - LANES
    }

    /// Keeps what was added, unless there was no room for all.
    #[inline(always)]
    pub fn finish(self) -> Option<Entries> {
        self.fits().then(|| Entries {
            start: std::mem::replace(&mut self.roll.len, self.len) as u32,
            end: self.len as u32,
        })
    }
}
