//! Sets of SIMD lanes as bits, and small operations across lanes.

use wide::f32x4;

pub(crate) const LANES: usize = 8;

/// The numbers of the set bits, the lowest first.
#[inline(always)]
pub(crate) fn set_bits(bits: impl Into<u32>) -> impl Iterator<Item = usize> {
    let mut bits = bits.into();
    std::iter::from_fn(move || {
        let lowest = if bits == 0 { None } else { Some(bits.trailing_zeros() as usize) };
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// For each set of lanes, their numbers, moved to the front.
pub(crate) static LANE_NUMBERS: [[u32; LANES]; 256] = {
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
pub(crate) fn lower(a: f32x4, b: f32x4) -> f32x4 {
    a.fast_min(b)
}

/// Of numbers that are not NaN.
#[inline(always)]
#[expect(clippy::disallowed_methods, reason = "it differs between CPUs only on NaN and the sign of zero")]
pub(crate) fn higher(a: f32x4, b: f32x4) -> f32x4 {
    a.fast_max(b)
}
