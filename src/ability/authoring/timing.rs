//! Checks the times that an ability is authored with.

use crate::base::clock::Span;
use crate::base::error::Checker;

/// Above the slack of timers, so that waiting for one charge never yields several.
const SHORTEST_SECONDS: f64 = 0.001;

pub(super) fn span(key: &str, seconds: f64, checker: &mut Checker) -> Span {
    checker.seconds(key, seconds);
    Span::from_seconds(seconds)
}

/// A time that may not be 0.
pub(super) fn positive_span(key: &str, seconds: f64, checker: &mut Checker) -> Span {
    if seconds < SHORTEST_SECONDS {
        checker
            .report(key, format_args!("{seconds} is not allowed; use at least {SHORTEST_SECONDS} seconds"));
    } else {
        checker.seconds(key, seconds);
    }
    Span::from_seconds(seconds)
}
