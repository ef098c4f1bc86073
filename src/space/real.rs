//! One number or eight, so that a formula is written once and gives the same bits in both.

use std::ops::{Add, Div, Mul, Sub};

use wide::f32x8;

pub(crate) trait Real:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    fn of(value: f32) -> Self;
    fn root(self) -> Self;
    fn magnitude(self) -> Self;
    /// `self`, or `floor` if that is larger or either is NaN.
    fn at_least(self, floor: Self) -> Self;
    /// `self`, or `cap` if that is smaller or either is NaN.
    fn at_most(self, cap: Self) -> Self;
    fn if_less(self, other: Self, then: Self, otherwise: Self) -> Self;

    /// Clamped to 0..=1; NaN becomes 0.
    #[inline(always)]
    fn unit_clamped(self) -> Self {
        self.at_least(Self::of(0.0)).at_most(Self::of(1.0))
    }
}

impl Real for f32 {
    #[inline(always)]
    fn of(value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn root(self) -> Self {
        self.sqrt()
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        self.abs()
    }

    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        if self > floor { self } else { floor }
    }

    #[inline(always)]
    fn at_most(self, cap: Self) -> Self {
        if self < cap { self } else { cap }
    }

    #[inline(always)]
    fn if_less(self, other: Self, then: Self, otherwise: Self) -> Self {
        if self < other { then } else { otherwise }
    }
}

/// Applies a scalar rule to each lane. The compiler turns these into one instruction, with the scalar
/// rule's answer on NaN, which `wide`'s `fast_min` and `fast_max` do not promise.
#[inline(always)]
fn each_lane(a: f32x8, b: f32x8, rule: impl Fn(f32, f32) -> f32) -> f32x8 {
    let (a, b) = (a.to_array(), b.to_array());
    f32x8::from_array(std::array::from_fn(|lane| rule(a[lane], b[lane])))
}

impl Real for f32x8 {
    #[inline(always)]
    fn of(value: f32) -> Self {
        Self::splat(value)
    }

    #[inline(always)]
    fn root(self) -> Self {
        self.sqrt()
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        self.abs()
    }

    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        each_lane(self, floor, f32::at_least)
    }

    #[inline(always)]
    fn at_most(self, cap: Self) -> Self {
        each_lane(self, cap, f32::at_most)
    }

    #[inline(always)]
    fn if_less(self, other: Self, then: Self, otherwise: Self) -> Self {
        self.simd_lt(other).select(then, otherwise)
    }
}

#[inline(always)]
pub(crate) fn dot<R: Real>(a: [R; 3], b: [R; 3]) -> R {
    (a[0] * b[0] + a[1] * b[1]) + a[2] * b[2]
}

#[inline(always)]
pub(crate) fn length<R: Real>(vector: [R; 3]) -> R {
    dot(vector, vector).root()
}
