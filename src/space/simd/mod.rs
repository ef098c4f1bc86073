//! Eight lanes of `f32`, in the widest registers that this CPU has.
//!
//! `wide` picks its instructions when compiling, and most games are built for plain x86-64. So the hottest loops are
//! written over [`Simd`], and compiled once more for AVX2. Both give the same bits.

#[cfg(all(target_arch = "x86_64", not(target_feature = "avx2")))]
mod avx2;
pub(crate) mod lanes;

use std::ops::{BitAnd, BitOr, Neg, Not};

use bytemuck::{Pod, cast, cast_ref};
use wide::{f32x4, f32x8, u32x8};

use super::Real;

/// A comparison gives a mask: all bits set in the lanes where it holds.
///
/// Code that is generic over this must be `#[inline(always)]`, closures too, up to a [`Kernel`] or to
/// [`outlined`](Self::outlined). Otherwise it is compiled without AVX2, and each operation becomes a call.
pub(crate) trait Simd:
    Real + Pod + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> + Neg<Output = Self>
{
    fn simd_lt(self, other: Self) -> Self;
    fn simd_le(self, other: Self) -> Self;
    fn simd_eq(self, other: Self) -> Self;
    /// Of a mask.
    fn select(self, then: Self, otherwise: Self) -> Self;
    /// One bit for each lane of a mask.
    fn bits(self) -> u8;
    /// Compares the lanes as whole numbers.
    fn same_words(self, other: Self) -> Self;
    /// Adds the lanes as whole numbers.
    fn plus_words(self, other: Self) -> Self;
    /// `1 << floor(x)`, from 1 to below 32. Any other number gives the lowest bit or none.
    fn whole_part_as_bit(self) -> Self;
    /// The four columns of eight rows.
    fn transposed(rows: [f32x4; 8]) -> [Self; 4];
    /// Runs `work` as a function of its own. That keeps a hot loop's registers apart from its caller's, and the stack
    /// of an unoptimised build small.
    fn outlined<T>(work: impl FnOnce() -> T) -> T;

    #[inline(always)]
    fn simd_gt(self, other: Self) -> Self {
        other.simd_lt(self)
    }

    #[inline(always)]
    fn simd_ge(self, other: Self) -> Self {
        other.simd_le(self)
    }

    #[inline(always)]
    fn load(column: &f32x8) -> Self {
        *cast_ref(column)
    }

    /// The mask of the lanes that share no bit with `word`.
    #[inline(always)]
    fn lacks(self, word: u32) -> Self {
        (self & Self::of_word(word)).same_words(Self::of_word(0))
    }

    /// The lowest of eight numbers that are not NaN.
    #[inline(always)]
    fn lowest(self) -> f32 {
        let [low, high]: [f32x4; 2] = cast(self);
        let [a, b, c, d] = lanes::lower(low, high).to_array();
        a.at_most(c).at_most(b.at_most(d))
    }

    #[inline(always)]
    fn of_word(word: u32) -> Self {
        Self::of(f32::from_bits(word))
    }

    #[inline(always)]
    fn of_words(words: [u32; 8]) -> Self {
        cast(words)
    }

    #[inline(always)]
    fn words(self) -> [u32; 8] {
        cast(self)
    }

    #[inline(always)]
    fn numbers(self) -> [f32; 8] {
        cast(self)
    }

    /// The mask of all lanes or of none.
    #[inline(always)]
    fn mask_if(condition: bool) -> Self {
        Self::of_word(if condition { u32::MAX } else { 0 })
    }

    /// The mask of these lanes.
    #[inline(always)]
    fn mask(lanes: u8) -> Self {
        let bits = Self::of_words([1, 2, 4, 8, 16, 32, 64, 128]);
        (Self::of_word(lanes.into()) & bits).same_words(bits)
    }
}

impl Simd for f32x8 {
    #[inline(always)]
    fn simd_lt(self, other: Self) -> Self {
        self.simd_lt(other)
    }

    #[inline(always)]
    fn simd_le(self, other: Self) -> Self {
        self.simd_le(other)
    }

    #[inline(always)]
    fn simd_eq(self, other: Self) -> Self {
        self.simd_eq(other)
    }

    #[inline(always)]
    fn select(self, then: Self, otherwise: Self) -> Self {
        debug_assert!(is_mask(self));
        self.select(then, otherwise)
    }

    #[inline(always)]
    fn bits(self) -> u8 {
        debug_assert!(is_mask(self));
        self.to_bitmask() as u8
    }

    #[inline(always)]
    fn same_words(self, other: Self) -> Self {
        cast(cast::<_, u32x8>(self).simd_eq(cast::<_, u32x8>(other)))
    }

    #[inline(always)]
    fn plus_words(self, other: Self) -> Self {
        cast(cast::<_, u32x8>(self) + cast::<_, u32x8>(other))
    }

    #[inline(always)]
    fn whole_part_as_bit(self) -> Self {
        cast(self.to_array().map(|number| 1u32.unbounded_shl(number as u32)))
    }

    #[inline(always)]
    fn transposed([a, b, c, d, e, f, g, h]: [f32x4; 8]) -> [Self; 4] {
        let (low, high) = (f32x4::transpose([a, b, c, d]), f32x4::transpose([e, f, g, h]));
        cast([low[0], high[0], low[1], high[1], low[2], high[2], low[3], high[3]])
    }

    #[inline(never)]
    fn outlined<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
}

/// `wide` leaves `select` and `to_bitmask` unspecified for anything else.
fn is_mask(lanes: f32x8) -> bool {
    lanes.same_words(f32x8::of_word(0)).words() == (!lanes).words()
}

/// Work that is compiled for each kind of [`Simd`].
pub(crate) trait Kernel {
    type Output;

    fn run<S: Simd>(self) -> Self::Output;
}

/// Runs a kernel for a crowd of so many `rows`. Debug builds keep odd crowds off AVX2, so that tests cover both.
#[inline(always)]
pub(crate) fn run_widest<K: Kernel>(kernel: K, rows: usize) -> K::Output {
    #[cfg(all(target_arch = "x86_64", not(target_feature = "avx2")))]
    let kernel =
        match if cfg!(debug_assertions) && rows % 2 == 1 { Err(kernel) } else { avx2::try_run(kernel) } {
            Ok(output) => return output,
            Err(kernel) => kernel,
        };
    let _ = rows;
    f32x8::outlined(
        #[inline(always)]
        || kernel.run::<f32x8>(),
    )
}

/// Lets the compiler widen the loops of `work`, which must be `#[inline(always)]`, as far as this CPU allows.
#[inline(always)]
pub(crate) fn with_widest_registers<T>(work: impl FnOnce() -> T) -> T {
    struct Loops<F>(F);

    impl<T, F: FnOnce() -> T> Kernel for Loops<F> {
        type Output = T;

        #[inline(always)]
        fn run<S: Simd>(self) -> T {
            self.0()
        }
    }

    run_widest(Loops(work), 0)
}
