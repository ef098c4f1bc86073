//! Overkill prevention and attacker caps, as they are authored.

use crate::base::clock::{Span, Time};
use crate::base::error::Checker;
use crate::base::keyword::keywords;

keywords! {
    pub(crate) enum ClaimKind as "claim kind" {
        Damage = "damage",
        Healing = "healing",
        Slots = "slots",
    }
}

keywords! {
    #[derive(Default)]
    pub(crate) enum WhenSaturated as "choice" {
        #[default]
        Hold = "hold",
        PileOn = "pile_on",
    }
}

impl ClaimKind {
    pub const EACH: [Self; 3] = [Self::Damage, Self::Healing, Self::Slots];

    /// A unit that is still closing in takes its place in the ring, but its damage is not yet on the way.
    #[inline]
    pub(crate) fn can_claim(self, can_hit: bool) -> bool {
        can_hit || self == Self::Slots
    }
}

/// Makes the selectors of a team share out their targets instead of all taking the same one.
///
/// Like that of a [`Profile`](crate::Profile), its serde form is for self-describing formats.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[must_use]
pub struct Claims {
    pub(crate) kind: ClaimKind,
    pub(crate) amount: f32,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(crate) when_saturated: WhenSaturated,
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    expiry_seconds: Option<f64>,
}

impl Claims {
    const DEFAULT_EXPIRY_SECONDS: f64 = 2.0;

    /// Each selector claims this much damage. A target is saturated once its health and shield are covered.
    pub fn damage(expected: f32) -> Self {
        Self::new(ClaimKind::Damage, expected)
    }

    /// Each selector claims this much healing. A target is saturated once its missing health is covered.
    pub fn healing(expected: f32) -> Self {
        Self::new(ClaimKind::Healing, expected)
    }

    /// Each selector claims one slot. A target has this many, or its [`AttackerCap`](crate::AttackerCap).
    pub fn slots(per_target: u32) -> Self {
        Self::new(ClaimKind::Slots, per_target as f32)
    }

    fn new(kind: ClaimKind, amount: f32) -> Self {
        Self { kind, amount, when_saturated: WhenSaturated::Hold, expiry_seconds: None }
    }

    /// When all in range are saturated, picks the best anyway. By default nothing is picked.
    pub fn pile_on(self) -> Self {
        Self { when_saturated: WhenSaturated::PileOn, ..self }
    }

    /// How long a claim lasts, from being made and again from its shot leaving: 2 s, or for slots for ever.
    pub fn expiry_seconds(self, seconds: f64) -> Self {
        Self { expiry_seconds: Some(seconds), ..self }
    }

    /// When a claim that is made `now` expires.
    #[inline]
    pub(crate) fn deadline(&self, now: Time) -> Time {
        let by_default = (self.kind != ClaimKind::Slots).then_some(Self::DEFAULT_EXPIRY_SECONDS);
        self.expiry_seconds
            .or(by_default)
            .map_or(Time::NEVER, |seconds| now.after(Span::from_seconds(seconds)))
    }

    pub(crate) fn check(&self, checker: &mut Checker) {
        checker.positive("amount", self.amount);
        if self.kind == ClaimKind::Slots && self.amount.fract() > 0.0 {
            checker.report(
                "amount",
                format_args!("{} is not allowed; use a whole number of slots", self.amount),
            );
        }
        self.expiry_seconds.inspect(|seconds| checker.seconds("expiry_seconds", *seconds));
    }
}
