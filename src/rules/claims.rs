use super::{Diplomacy, Side, Sides};
use crate::base::keys::keys;
use crate::base::setters::setters;
use crate::base::{Checker, Span, Time, keywords};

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

keys! {
    /// Makes the selectors of a team share out their targets instead of all taking the same one.
    ///
    /// Like that of a [`Profile`](crate::Profile), its serde form is for self-describing formats.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
    #[must_use]
    pub struct Claims {
        kind: ClaimKind,
        amount: f32,
        #[cfg_attr(feature = "serde", serde(default))]
        when_saturated: WhenSaturated,
        ..
        expiry_seconds: Option<f64>,
        until_landed: bool,
        with_allies: bool,
    }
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
        Self::blank(kind, amount, WhenSaturated::Hold)
    }

    setters! {
        /// When all in range are saturated, picks the best anyway. By default nothing is picked.
        pile_on() => when_saturated = WhenSaturated::PileOn;
        /// How long a claim lasts, from being made and again from its shot leaving: 2 s, or for slots for ever.
        expiry_seconds(seconds: f64);
        /// Makes the claim of a shot in flight last as long as that shot, so that only an unfired claim expires.
        ///
        /// It ends when its ticket closes. A game with its own weapons must call
        /// [`end_claim`](crate::Targeting::end_claim) for every shot, or the claim stays for ever.
        until_landed() => until_landed = true;
        /// Counts the claims of allied teams as well as those of its own, whether or not their profiles ask for this.
        ///
        /// [The manual](crate::topics::armies#claims-among-allies) says which teams are allies.
        with_allies() => with_allies = true;
    }

    #[inline]
    pub(crate) fn counted_sides(&self, side: Side, diplomacy: &Diplomacy) -> Sides {
        if self.with_allies { diplomacy.alliance(side) } else { Sides::only(side) }
    }

    #[inline]
    pub(crate) fn flight_deadline(&self, now: Time) -> Time {
        if self.until_landed { Time::NEVER } else { self.deadline(now) }
    }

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
            checker.refuse("amount", self.amount, "a whole number of slots");
        }
        if self.kind == ClaimKind::Slots && self.until_landed {
            checker.report("until_landed", "a slot never flies with a shot; remove `until_landed`");
        }
        self.expiry_seconds.inspect(|seconds| checker.seconds("expiry_seconds", *seconds));
    }
}
