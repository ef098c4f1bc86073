use std::time::Duration;

use super::Outcome;
use crate::base::{Name, Span, Time};
use crate::rules::AbilityId;

#[derive(Clone, Copy)]
pub(crate) struct UseLimits {
    pub cooldown: Span,
    /// Whether a cooldown starts when the last ended, if that was within the last update's step.
    pub is_steady: bool,
    /// A group of abilities, and the least that each waits after this one.
    pub shared_cooldown: Option<(Name, Span)>,
    pub charges: Option<u32>,
    /// Never zero.
    pub recharge: Option<Span>,
}

/// Written only on use: timers are stored as end times, and recovered charges are worked out on reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Grant {
    pub ability: AbilityId,
    pub(super) cooldown_ends: Time,
    /// Spent rather than left, so that granting needs no definition and survives a new one.
    spent: u32,
    next_charge: Time,
}

/// The cooldown and charges of a granted ability, as a HUD shows them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AbilityStatus {
    /// What is left of the cooldown.
    pub cooldown: Duration,
    /// The charges that are left, if they are limited.
    pub charges: Option<u32>,
    /// The wait for the next charge, if one is on its way.
    pub next_charge: Option<Duration>,
}

impl Grant {
    pub fn new(ability: AbilityId) -> Self {
        Self { ability, cooldown_ends: Time::default(), spent: 0, next_charge: Time::default() }
    }

    #[inline(always)]
    pub fn is_off_cooldown(&self, now: Time) -> bool {
        now.has_reached(self.cooldown_ends)
    }

    /// The grant as one more use would leave it.
    #[inline(always)]
    pub fn used(mut self, limits: &UseLimits, now: Time) -> Result<Self, Outcome> {
        if !self.is_off_cooldown(now) {
            return Err(Outcome::OnCooldown);
        }
        if let Some(charges) = limits.charges {
            self = self.recharged(limits, now);
            if self.spent == charges {
                return Err(Outcome::NoCharges);
            }
            if self.spent == 0 {
                self.next_charge = now.after(limits.recharge.unwrap_or(Span::ZERO));
            }
            self.spent += 1;
        }
        Ok(Self { cooldown_ends: now.after(limits.cooldown), ..self })
    }

    pub fn status(self, limits: &UseLimits, now: Time) -> AbilityStatus {
        let Self { cooldown_ends, spent, next_charge, .. } = self.recharged(limits, now);
        AbilityStatus {
            cooldown: now.wait_until(cooldown_ends),
            charges: limits.charges.map(|charges| charges - spent),
            next_charge: (spent > 0 && limits.recharge.is_some()).then(|| now.wait_until(next_charge)),
        }
    }

    /// The end and the full length of each timer.
    pub fn timers(&self, limits: &UseLimits) -> impl Iterator<Item = (Time, Span)> + use<> {
        let recharge = limits.recharge.filter(|_| self.spent > 0).map(|span| (self.next_charge, span));
        std::iter::once((self.cooldown_ends, limits.cooldown)).chain(recharge)
    }

    /// With the charges that have come back by `now`, and no more spent than there are.
    #[inline(never)]
    fn recharged(mut self, limits: &UseLimits, now: Time) -> Self {
        self.spent = self.spent.min(limits.charges.unwrap_or(0));
        let Some(period) = limits.recharge.filter(|_| self.spent > 0 && now.has_reached(self.next_charge))
        else {
            return self;
        };
        let micros = |span: Span| span.to_duration().as_micros() as u64;
        let (late, every) = (micros(now.since(self.next_charge)), micros(period));
        let mut returned = late / every + 1;
        let wait = Span::from_seconds((every - late % every) as f64 / 1e6);
        self.next_charge = now.max(self.next_charge).after(wait);
        if now.has_reached(self.next_charge) {
            returned += 1;
            self.next_charge = self.next_charge.after(period);
        }
        Self { spent: u64::from(self.spent).saturating_sub(returned) as u32, ..self }
    }
}
