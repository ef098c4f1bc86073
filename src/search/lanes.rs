//! Sets of SIMD lanes as bits, and small operations across lanes.

use bytemuck::cast;
use wide::{f32x4, f32x8, u32x8};

use crate::space::real::Real;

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
pub(super) static LANE_NUMBERS: [[u32; LANES]; 256] = {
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

/// All bits set in these lanes.
#[inline(always)]
pub(super) fn mask(lanes: u8) -> f32x8 {
    let bits = u32x8::from_array([1, 2, 4, 8, 16, 32, 64, 128]);
    cast((u32x8::splat(lanes.into()) & bits).simd_eq(bits))
}

/// Of numbers that are not NaN, on which `fast_min` differs between CPUs.
#[inline(always)]
pub(super) fn lower(a: f32x4, b: f32x4) -> f32x4 {
    a.fast_min(b)
}

/// Of numbers that are not NaN, likewise.
#[inline(always)]
pub(super) fn higher(a: f32x4, b: f32x4) -> f32x4 {
    a.fast_max(b)
}
