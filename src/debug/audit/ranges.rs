//! Ranges of a slot that do not fit its radius.

use hecs::EntityRef;

use super::Auditor;
use crate::player::component::Player;
use crate::rules::SlotOverrides;
use crate::select::Selector;

impl Auditor<'_> {
    pub(super) fn wrong_ranges(&self, entity: EntityRef<'_>) -> Vec<String> {
        let Some(selector) = entity.get::<&Selector>() else { return Vec::new() };
        let player_slot = match self.pick {
            None => entity.get::<&Player>().map(|player| player.slot),
            // An explanation borrows no `Player`, so it knows the slot only if there is one.
            Some(_) => (entity.has::<Player>() && selector.others().is_empty()).then_some(0),
        };
        let mut messages = Vec::new();
        for (number, slot) in selector.slots().enumerate() {
            let Some(entry) = self.rulebook.profiles.get(slot.profile.0) else { continue };
            let profile = self.rulebook.profiles.text_of(slot.profile.0).unwrap_or_default();
            let overrides = slot.overrides().unwrap_or(&SlotOverrides::NONE);
            let radius = overrides.ranges.apply(entry.plan.band).max;
            if let Some(range) = overrides.weapon_range.or(entry.plan.weapon_range)
                && range > radius
            {
                messages.push(format!(
                    "slot {number}, by profile `{profile}`, has a weapon range of {range} but picks only within \
                     its radius, {radius}; raise the radius"
                ));
            }
            // One that is off is infinite.
            let range = entry.player.report_range;
            if player_slot == Some(number) && range < radius {
                messages.push(format!(
                    "profile `{profile}` has a `report_range` of {range}, below the player's radius, {radius}, \
                     so an authority refuses its farther picks; raise it, or use 0"
                ));
            }
        }
        messages
    }
}
