//! Signs that rounding cannot change, for `f32` points against grid lines.
//!
//! `f64` holds the product of any two `f32`s, with room to spare in its exponent. A sum of such products is
//! kept without loss as several `f64`s whose bits do not overlap.

use std::cmp::Ordering;

/// The coordinate `origin + index * step`, which no float need be able to hold.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub origin: f32,
    pub step: f32,
    /// At most 2^26, so that its products below are exact.
    pub index: u32,
}

impl Mark {
    #[inline]
    pub fn at(origin: f32) -> Self {
        Self { origin, step: 0.0, index: 0 }
    }

    #[inline]
    pub fn offset(self) -> f64 {
        f64::from(self.step) * f64::from(self.index)
    }

    #[inline]
    pub fn rounded(self) -> f64 {
        f64::from(self.origin) + self.offset()
    }

    /// How the mark compares with a finite `value`.
    #[inline]
    pub fn compare(self, value: f32) -> Ordering {
        let (sum, lost) = two_sum(self.origin.into(), self.offset());
        sign(if sum == f64::from(value) { lost } else { sum - f64::from(value) })
    }

    /// Numbers that add up to exactly `factor` times the mark.
    fn times(self, factor: f32) -> [f64; 3] {
        let stride = f64::from(factor) * f64::from(self.step);
        let high = f64::from_bits(stride.to_bits() & (u64::MAX << 27));
        let index = f64::from(self.index);
        [f64::from(factor) * f64::from(self.origin), high * index, (stride - high) * index]
    }
}

/// The sign of [`cross`]: `Greater` if `point` lies to the left of the line from `a` to `b`.
#[inline]
pub(super) fn side(a: [f32; 2], b: [f32; 2], point: [Mark; 2]) -> Ordering {
    let [from, to] = [a, b].map(|end| end.map(f64::from));
    let [x, y] = point.map(Mark::rounded);
    let (dx, dy) = (to[0] - from[0], to[1] - from[1]);
    let estimate = dx * (y - from[1]) - dy * (x - from[0]);
    let scale = dx.abs() * (y.abs() + from[1].abs()) + dy.abs() * (x.abs() + from[0].abs());
    sign(if estimate.abs() >= scale * (8.0 * f64::EPSILON) { estimate } else { cross(a, b, point) })
}

/// `(b - a) × (point - a)`, with the right sign and nearly every bit right, however much cancels.
#[cold]
pub(super) fn cross(a: [f32; 2], b: [f32; 2], [x, y]: [Mark; 2]) -> f64 {
    let ends = [f64::from(a[0]) * f64::from(b[1]), -f64::from(a[1]) * f64::from(b[0]), 0.0];
    let terms = [ends, y.times(b[0]), y.times(-a[0]), x.times(a[1]), x.times(-b[1])];
    // The sum so far, smallest part first.
    let mut parts = [0.0; 15];
    let mut count = 0;
    for mut carry in terms.into_iter().flatten().filter(|&term| term != 0.0) {
        for part in &mut parts[..count] {
            (carry, *part) = two_sum(carry, *part);
        }
        parts[count] = carry;
        count += 1;
    }
    parts[..count].iter().rev().sum()
}

/// The rounded sum, and what the rounding lost.
#[inline]
pub(super) fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let from_b = sum - a;
    (sum, (a - (sum - from_b)) + (b - from_b))
}

#[inline]
pub(super) fn sign(value: f64) -> Ordering {
    (value > 0.0).cmp(&(value < 0.0))
}
