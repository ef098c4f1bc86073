//! Sets of SIMD lanes as bits, and small operations across lanes.

use wide::{f32x4, u8x16};

pub(crate) const LANES: usize = 8;

/// The numbers of the set bits, the lowest first.
#[inline(always)]
pub(crate) fn set_bits(bits: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut bits = bits.into();
    std::iter::from_fn(move || {
        let lowest = if bits == 0 { None } else { Some(bits.trailing_zeros() as usize) };
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// How many items one `u64` has bits for. A loop over the set bits of such a word has one unpredictable branch, where
/// a test of each item has one for each.
pub(crate) const GROUP: usize = u64::BITS as usize;

#[inline(always)]
pub(crate) fn first_bits(items: usize) -> u64 {
    !u64::MAX.unbounded_shl(items as u32)
}

/// A bit for each flag that is not 0. None may be over 128.
#[inline(always)]
pub(crate) fn bits_of(flags: &[u8; GROUP]) -> u64 {
    let sixteens = flags.as_chunks::<16>().0.iter().rev();
    sixteens
        .fold(0, |bits, flags| bits << 16 | u64::from((u8x16::ZERO - u8x16::from_array(*flags)).to_bitmask()))
}

/// A bit for each of up to a [`GROUP`] of items that passes `test`.
#[inline(always)]
pub(crate) fn bits_where<T>(items: &[T], test: impl Fn(&T) -> bool) -> u64 {
    let mut flags = [0; GROUP];
    flags.iter_mut().zip(items).for_each(|(flag, item)| *flag = test(item).into());
    bits_of(&flags)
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
