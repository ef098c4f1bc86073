//! Timers from another clock.
//!
//! A timer is stored as the moment that it ends, so one that this clock started ends within its full length from
//! now. One from a clock that is behind this one looks like any that has ended, and cannot be found.

use hecs::EntityRef;

use super::Auditor;
use crate::ability::{Abilities, UseLimits};
use crate::base::{Span, Time};
use crate::player::component::Player;
use crate::player::engagement::Engaged;
use crate::rules::Entry;
use crate::select::{Selector, Slot};
use crate::world::CastScale;

/// The longest of any profile, since these timers outlast a change of profile.
pub(super) struct LongestSpans {
    switch_cooldown: Span,
    memory: Span,
    flick_cooldown: Span,
}

impl Auditor<'_> {
    pub(super) fn longest_spans(&self) -> LongestSpans {
        let longest = |span: fn(&Entry) -> Span| {
            self.rulebook.profiles.iter().map(|(_, entry)| span(entry)).max().unwrap_or_default()
        };
        LongestSpans {
            switch_cooldown: longest(|entry| entry.plan.switch_cooldown),
            memory: longest(|entry| entry.plan.memory),
            flick_cooldown: longest(|entry| entry.player.flick.cooldown),
        }
    }

    pub(super) fn foreign_timers(&self, entity: EntityRef<'_>, spans: &LongestSpans) -> Vec<String> {
        let selector = entity.get::<&Selector>();
        let abilities =
            if self.pick.is_none_or(|pick| pick.reads_abilities) { entity.get::<&Abilities>() } else { None };
        let (player, engaged) = if self.pick.is_none() {
            (entity.get::<&Player>(), entity.get::<&Engaged>())
        } else {
            (None, None)
        };
        let scale = entity.get::<&CastScale>().filter(|scale| scale.is_valid());
        let rate = scale.map_or(1.0, |scale| scale.rate.min(1.0));
        let is_future = |time| self.is_late(time, Span::ZERO);
        let is_player_late = |own: &Player| {
            self.is_late(own.flick_ready(), spans.flick_cooldown) || own.lock_checked().is_some_and(is_future)
        };
        let components = [
            ("Selector", selector.is_some_and(|own| own.slots().any(|slot| self.is_slot_late(slot, spans)))),
            ("Abilities", abilities.is_some_and(|own| self.is_any_grant_late(&own, rate))),
            ("Player", player.as_deref().is_some_and(is_player_late)),
            ("Engaged", engaged.and_then(|own| own.last_contact).is_some_and(is_future)),
        ];
        let message = |(component, _)| {
            format!(
                "a timer in `{component}` ends later than these rules allow, so it is from another clock or from \
                 replaced rules; after loading a world, `restore` the state that was saved with it"
            )
        };
        components.into_iter().filter(|(_, is_late)| *is_late).map(message).collect()
    }

    fn is_slot_late(&self, slot: &Slot, spans: &LongestSpans) -> bool {
        let Some(plan) = self.rulebook.plan(slot.profile) else { return false };
        let claims = plan.claims.filter(|_| slot.claiming);
        self.is_late(slot.switch_ready, spans.switch_cooldown)
            || slot.extras().memory.is_some_and(|memory| self.is_late(memory.fades, spans.memory))
            || claims.is_some_and(|claims| {
                self.is_late(slot.claim_ends, claims.deadline(self.now).since(self.now))
            })
    }

    /// `rate` is that of a source that is slowed, and otherwise 1.
    fn is_any_grant_late(&self, granted: &Abilities, rate: f32) -> bool {
        granted.0.iter().any(|grant| {
            let Some(ability) = self.abilities.get(grant.ability) else { return false };
            let cooldown = self.abilities.longest_cooldown(ability).at_rate(rate);
            grant.timers(&UseLimits { cooldown, ..ability.limits }).any(|(end, span)| self.is_late(end, span))
        })
    }

    fn is_late(&self, end: Time, length: Span) -> bool {
        end != Time::NEVER && !self.now.after(length).has_reached(end)
    }
}
