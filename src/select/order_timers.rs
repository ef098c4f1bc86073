//! When an order ends by itself.

use crate::base::{Span, Time};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct OrderTimers {
    limit: Option<TimeLimit>,
    /// While its target is hidden: when it is given up.
    hidden_until: Option<Time>,
}

/// A slot has no clock, so the next update starts the timer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum TimeLimit {
    Lasts(Span),
    Ends(Time),
}

impl OrderTimers {
    pub fn lasting(span: Span) -> Self {
        Self { limit: Some(TimeLimit::Lasts(span)), hidden_until: None }
    }

    /// Without the limit that the order was given for.
    pub fn unlimited(self) -> Option<Self> {
        Self { limit: None, ..self }.unless_idle()
    }

    fn end(self, now: Time) -> Option<Time> {
        self.limit.map(|limit| match limit {
            TimeLimit::Lasts(span) => now.after(span),
            TimeLimit::Ends(end) => end,
        })
    }

    pub fn has_run_out(self, now: Time) -> bool {
        self.end(now).is_some_and(|end| now.has_reached(end))
    }

    /// Whether the order outlasts its target being hidden now, if its profile gives it this `grace`.
    pub fn outlasts_fog(self, now: Time, grace: Span) -> bool {
        !now.has_reached(self.hidden_until.unwrap_or(now.after(grace)))
    }

    /// As an update leaves them. `grace` is given if the target is hidden.
    pub fn updated(self, now: Time, grace: Option<Span>) -> Option<Self> {
        let hidden_until = grace.map(|grace| self.hidden_until.unwrap_or(now.after(grace)));
        Self { limit: self.end(now).map(TimeLimit::Ends), hidden_until }.unless_idle()
    }

    fn unless_idle(self) -> Option<Self> {
        (self != Self::default()).then_some(self)
    }
}
