//! [`Simd`] in one AVX2 register.
//!
//! **Proof.** Every `unsafe` block here calls instructions that touch registers alone, and is sound on a CPU with
//! the features that [`with_avx2`] lists. Each is in a method of [`Avx2`]. That type is private, and leaves this
//! module only as the type argument in [`try_run`], after those features were detected. So no such method runs
//! on a CPU that lacks them.
#![expect(unsafe_code, reason = "docs/performance.md has the gain")]

use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use bytemuck::{Pod, Zeroable, cast};
use wide::f32x4;

use super::{Kernel, Simd};
use crate::space::Real;

/// Gives the kernel back if the CPU cannot run it.
#[inline(always)]
pub(super) fn try_run<K: Kernel>(kernel: K) -> Result<K::Output, K> {
    if is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
    {
        Ok(Avx2::outlined(
            #[inline(always)]
            || kernel.run::<Avx2>(),
        ))
    } else {
        Err(kernel)
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
#[inline(never)]
fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Avx2(__m256);

/// Methods that are one instruction on two registers.
macro_rules! binary {
    ($($method:ident = $instruction:expr;)+) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            cast(unsafe { $instruction(cast(self), cast(other)) })
        }
    )+};
}

macro_rules! operators {
    ($($operator:ident::$method:ident = $instruction:expr;)+) => {$(
        impl $operator for Avx2 {
            type Output = Self;

            binary!($method = $instruction;);
        }
    )+};
}

operators! {
    Add::add = _mm256_add_ps;
    Sub::sub = _mm256_sub_ps;
    Mul::mul = _mm256_mul_ps;
    Div::div = _mm256_div_ps;
    BitAnd::bitand = _mm256_and_ps;
    BitOr::bitor = _mm256_or_ps;
}

impl Not for Avx2 {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(unsafe { _mm256_xor_ps(self.0, Self::of_word(u32::MAX).0) })
    }
}

impl Neg for Avx2 {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(unsafe { _mm256_xor_ps(self.0, Self::of(-0.0).0) })
    }
}

impl Real for Avx2 {
    // These give their second operand on NaN and on equal zeros, as `Real` asks.
    binary! {
        at_least = _mm256_max_ps;
        at_most = _mm256_min_ps;
    }

    #[inline(always)]
    fn of(value: f32) -> Self {
        Self(unsafe { _mm256_set1_ps(value) })
    }

    #[inline(always)]
    fn root(self) -> Self {
        Self(unsafe { _mm256_sqrt_ps(self.0) })
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        self & Self::of_word(u32::MAX >> 1)
    }

    #[inline(always)]
    fn if_less(self, other: Self, then: Self, otherwise: Self) -> Self {
        self.simd_lt(other).select(then, otherwise)
    }
}

impl Simd for Avx2 {
    binary! {
        simd_lt = _mm256_cmp_ps::<_CMP_LT_OQ>;
        simd_le = _mm256_cmp_ps::<_CMP_LE_OQ>;
        simd_eq = _mm256_cmp_ps::<_CMP_EQ_OQ>;
        same_words = _mm256_cmpeq_epi32;
        plus_words = _mm256_add_epi32;
    }

    #[inline(always)]
    fn select(self, then: Self, otherwise: Self) -> Self {
        Self(unsafe { _mm256_blendv_ps(otherwise.0, then.0, self.0) })
    }

    #[inline(always)]
    fn bits(self) -> u8 {
        unsafe { _mm256_movemask_ps(self.0) as u8 }
    }

    #[inline(always)]
    fn whole_part_as_bit(self) -> Self {
        cast(unsafe { _mm256_sllv_epi32(_mm256_set1_epi32(1), _mm256_cvttps_epi32(self.0)) })
    }

    #[inline(always)]
    fn transposed(rows: [f32x4; 8]) -> [Self; 4] {
        let [a, b, c, d, e, f, g, h]: [__m128; 8] = cast(rows);
        unsafe {
            let (a, b) = (_mm256_set_m128(e, a), _mm256_set_m128(f, b));
            let (c, d) = (_mm256_set_m128(g, c), _mm256_set_m128(h, d));
            let (low_ab, low_cd) = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
            let (high_ab, high_cd) = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
            [
                Self(_mm256_shuffle_ps::<0x44>(low_ab, low_cd)),
                Self(_mm256_shuffle_ps::<0xee>(low_ab, low_cd)),
                Self(_mm256_shuffle_ps::<0x44>(high_ab, high_cd)),
                Self(_mm256_shuffle_ps::<0xee>(high_ab, high_cd)),
            ]
        }
    }

    #[inline(always)]
    fn outlined<T>(work: impl FnOnce() -> T) -> T {
        unsafe { with_avx2(work) }
    }
}
