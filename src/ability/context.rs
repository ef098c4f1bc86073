//! The definitions, time and frame data that every step reads.

use super::{AbilityRegistry, Attribute, AttributeId, CompiledAbility};
use crate::base::Time;
use crate::rules::{Gate, Rulebook};
use crate::select::{Slot, Snapshot};
use crate::world::{Frame, Health, Setup};

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub setup: &'a Setup,
    pub rulebook: &'a Rulebook,
    pub registry: &'a AbilityRegistry,
    pub snapshot: &'a Snapshot,
    pub now: Time,
    pub frame: Frame<'a>,
}

impl Context<'_> {
    #[inline]
    pub fn ability_of(&self, slot: &Slot) -> Option<&String> {
        self.rulebook.profiles.get(slot.profile.0)?.profile.ability.as_ref()
    }

    #[inline]
    pub fn is_game_attribute(&self, attribute: Attribute) -> bool {
        attribute.custom.is_some()
            || (attribute.id == AttributeId::HEALTH && !self.setup.adapters.health.has_only::<Health>())
    }

    /// Whether its area may give a victim a `Tags` component, or must read the world for want of a snapshot.
    pub fn area_needs_world(&self, compiled: &CompiledAbility) -> bool {
        compiled.area.is_some() && (compiled.target.gains_tags || self.snapshot.entities.is_empty())
    }

    /// Whether a gate runs the game's code, which may read what an effect has changed.
    #[inline]
    pub fn is_game_gate(&self, gate: &Gate) -> bool {
        matches!(gate, Gate::Custom(_)) || (matches!(gate, Gate::Sight { .. }) && self.has_occluder())
    }

    #[inline]
    pub fn has_game_gate(&self, compiled: &CompiledAbility) -> bool {
        compiled.has_custom_gate || (compiled.tests_sight && self.has_occluder())
    }

    #[inline]
    fn has_occluder(&self) -> bool {
        self.frame.occluder.is_some() || self.setup.occluder.is_some()
    }
}
