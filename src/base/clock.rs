//! Game time. It moves only by the `Duration` that the caller passes.

use std::time::Duration;

/// The longest timer. A longer step counts as this, which ends every timer and keeps the clock finite.
pub(crate) const MAX_SECONDS: u64 = 1_000_000;

/// A timer this near its end has ended, so that thirty ticks of 1/30 s make a second.
const SLACK_MICROS: u64 = 100;

/// Time since the start, kept in full so that rounding never adds up over ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Clock(Duration);

impl Clock {
    pub fn advance(&mut self, dt: Duration) {
        self.0 = self.0.saturating_add(dt.min(Duration::from_secs(MAX_SECONDS)));
    }

    pub fn now(self) -> Time {
        Time(u64::try_from(self.0.as_micros()).unwrap_or(u64::MAX))
    }
}

/// A moment, in microseconds since the start. Timers are stored as the moment they end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Time(u64);

impl Time {
    pub const NEVER: Self = Self(u64::MAX);

    pub fn after(self, span: Span) -> Self {
        Self(self.0.saturating_add(span.0))
    }

    pub fn has_reached(self, end: Self) -> bool {
        self.0.saturating_add(SLACK_MICROS) >= end.0
    }

    pub fn wait_until(self, end: Self) -> Duration {
        if self.has_reached(end) { Duration::ZERO } else { end.since(self).to_duration() }
    }

    /// Zero if `earlier` is later.
    pub fn since(self, earlier: Self) -> Span {
        Span(self.0.saturating_sub(earlier.0))
    }
}

/// Tells which of the beats that recur with one period fall in a stretch of time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Beat {
    /// The phases whose beats fall in it: so many from the first on, wrapping round.
    first: u64,
    count: u64,
    is_always: bool,
}

impl Beat {
    pub fn new(Span(period): Span, before: Time, now: Time) -> Self {
        let length = now.since(before).0;
        if length >= period {
            return Self { first: 0, count: 0, is_always: true };
        }
        let start = period - now.0.wrapping_add(SLACK_MICROS) % period;
        // A phase shifts its beat by whole microseconds, rounded down.
        let [first, after] = [start, start + length]
            .map(|shift| (u128::from(shift % period) << 64).div_ceil(period.into()) as u64);
        Self { first, count: after.wrapping_sub(first), is_always: false }
    }

    #[inline(always)]
    pub fn is_always(self) -> bool {
        self.is_always
    }

    /// For the beat that is shifted by `phase / 2^64` of the period.
    #[inline(always)]
    pub fn falls(self, phase: u64) -> bool {
        self.is_always | (phase.wrapping_sub(self.first) < self.count)
    }
}

/// A length of game time, in microseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Span(u64);

impl Span {
    pub const ZERO: Self = Self(0);

    pub fn from_seconds(seconds: f64) -> Self {
        Self((seconds.min(MAX_SECONDS as f64) * 1e6 + 0.5) as u64)
    }

    pub fn at_rate(self, rate: f32) -> Self {
        Self::from_seconds(self.0 as f64 / 1e6 / f64::from(rate))
    }

    pub fn to_duration(self) -> Duration {
        Duration::from_micros(self.0)
    }
}

#[cfg(test)]
#[path = "clock_tests.rs"]
mod tests;
