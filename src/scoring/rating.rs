//! The formulas of ratings and scores, for one candidate or eight.
//!
//! Each is monotonic in its first argument, also after rounding. That is why a bound on the input gives an
//! exact bound on the output, and ties can be pruned.

use crate::space::Real;

/// `value / max`, or 1 less that, clamped.
#[inline(always)]
pub(crate) fn ramp<R: Real>(value: R, max: R, rising: bool) -> R {
    let share = value / max.at_least(R::of(f32::MIN_POSITIVE));
    if rising { share } else { R::of(1.0) - share }.unit_clamped()
}

#[inline(always)]
pub(crate) fn health<R: Real>(fraction: R, high: bool) -> R {
    if high { fraction } else { R::of(1.0) - fraction }
}

#[inline(always)]
pub(crate) fn alignment<R: Real>(cosine: R) -> R {
    ((R::of(1.0) + cosine) * R::of(0.5)).unit_clamped()
}

/// The weighted average, or nearness if nothing has weight.
#[inline(always)]
pub(crate) fn score<R: Real>(weighted_sum: R, total_weight: f32, distance: R, radius: R) -> R {
    if total_weight > 0.0 { weighted_sum / R::of(total_weight) } else { ramp(distance, radius, false) }
}
