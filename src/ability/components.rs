//! What an entity carries: its grants, its attributes, and which slot fires what.

use hecs::Entity;
use smallvec::SmallVec;

use super::cast::slot_number;
use super::{AttributeId, Cast, Grant, UseLimits};
use crate::base::{Time, impl_hash, prefetch_whole};
use crate::rules::AbilityId;

/// Component: the abilities that an entity may use, with their cooldowns and charges.
///
/// Read those with [`Targeting::ability_status`](crate::Targeting::ability_status).
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Abilities(pub(crate) SmallVec<[Grant; 1]>);

impl Abilities {
    /// Grants each of these.
    pub fn new(abilities: impl IntoIterator<Item = AbilityId>) -> Self {
        let mut granted = Self::default();
        abilities.into_iter().for_each(|ability| granted.grant(ability));
        granted
    }

    /// Grants an ability, ready and fully charged. One that is already granted stays as it is.
    pub fn grant(&mut self, ability: AbilityId) {
        if let Err(at) = self.0.binary_search_by_key(&ability, |grant| grant.ability) {
            self.0.insert(at, Grant::new(ability));
        }
    }

    /// Takes an ability away, and forgets its cooldown and charges.
    pub fn revoke(&mut self, ability: AbilityId) {
        self.0.retain(|grant| grant.ability != ability);
    }

    /// Ends the cooldown and restores every charge of an ability, if it is granted.
    pub fn refresh(&mut self, ability: AbilityId) {
        if let Some(grant) = self.get_mut(ability) {
            *grant = Grant::new(ability);
        }
    }

    /// Whether the ability is granted.
    pub fn contains(&self, ability: AbilityId) -> bool {
        self.get(ability).is_some()
    }

    /// The granted abilities, in the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = AbilityId> {
        self.0.iter().map(|grant| grant.ability)
    }

    #[inline(always)]
    pub(super) fn prefetch(&self) {
        self.0.iter().take(2).for_each(prefetch_whole);
    }

    #[inline]
    pub(super) fn get(&self, ability: AbilityId) -> Option<&Grant> {
        self.0.iter().find(|grant| grant.ability == ability)
    }

    #[inline]
    fn get_mut(&mut self, ability: AbilityId) -> Option<&mut Grant> {
        self.0.iter_mut().find(|grant| grant.ability == ability)
    }

    #[inline(always)]
    pub(super) fn spend(&mut self, ability: AbilityId, limits: &UseLimits, now: Time) -> Option<&mut Grant> {
        let grant = self.get_mut(ability)?;
        *grant = grant.used(limits, now).ok()?;
        Some(grant)
    }
}

/// Component: named numbers, such as mana or level, that abilities require, cost and change.
///
/// Abilities never look here for `health`: that is the entity's [`Health`](crate::Health), or the game's own.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Attributes(SmallVec<[Amount; 2]>);

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Amount {
    id: AttributeId,
    value: f32,
}

impl_hash!(Amount { floats: value; others: id });

impl Attributes {
    /// From pairs of name and value. The names need no registering.
    pub fn new(values: impl IntoIterator<Item = (impl AsRef<str>, f32)>) -> Self {
        let mut attributes = Self::default();
        values.into_iter().for_each(|(name, value)| attributes.set(name.as_ref(), value));
        attributes
    }

    /// The value of an attribute, if the entity has it.
    pub fn get(&self, name: &str) -> Option<f32> {
        self.value(AttributeId::of(name))
    }

    /// Adds or changes an attribute.
    pub fn set(&mut self, name: &str, value: f32) {
        let id = AttributeId::of(name);
        match self.0.binary_search_by_key(&id, |amount| amount.id) {
            Ok(at) => self.0[at].value = value,
            Err(at) => self.0.insert(at, Amount { id, value }),
        }
    }

    /// Takes an attribute away.
    pub fn remove(&mut self, name: &str) {
        let id = AttributeId::of(name);
        self.0.retain(|amount| amount.id != id);
    }

    #[inline]
    pub(super) fn value(&self, id: AttributeId) -> Option<f32> {
        self.0.iter().find(|amount| amount.id == id).map(|amount| amount.value)
    }

    #[inline]
    pub(super) fn value_mut(&mut self, id: AttributeId) -> Option<&mut f32> {
        self.0.iter_mut().find(|amount| amount.id == id).map(|amount| &mut amount.value)
    }
}

/// Component: makes the slots of a [`Selector`](crate::Selector) fire abilities at their targets when ready.
///
/// [`Targeting::execute`](crate::Targeting::execute) does the firing, and the entity needs the grants too. Each
/// update overwrites [`Slot::set_ready`](crate::Slot::set_ready) for these slots.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct AutoFire(pub(super) SmallVec<[Trigger; 1]>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Trigger {
    pub ability: AbilityId,
    pub slot: u8,
    pub deferred: bool,
}

impl Trigger {
    #[inline]
    pub fn cast(self, source: Entity, target: Entity) -> Cast {
        let Self { ability, slot, deferred } = self;
        Cast { order: u64::MAX, slot: Some(slot), deferred, ..Cast::new(source, ability, target) }
    }
}

impl AutoFire {
    /// The first slot fires `ability`, whose effects apply at once.
    pub fn instant(ability: AbilityId) -> Self {
        Self::default().with_instant(0, ability)
    }

    /// The first slot fires `ability`, whose effects wait for a [`Ticket`](crate::Ticket).
    pub fn deferred(ability: AbilityId) -> Self {
        Self::default().with_deferred(0, ability)
    }

    /// Makes a slot fire `ability` too, with instant effects. Slots that fire one ability share its cooldown.
    pub fn with_instant(self, slot: usize, ability: AbilityId) -> Self {
        self.with(Trigger { ability, slot: slot_number(slot), deferred: false })
    }

    /// As [`with_instant`](Self::with_instant), with deferred effects.
    pub fn with_deferred(self, slot: usize, ability: AbilityId) -> Self {
        self.with(Trigger { ability, slot: slot_number(slot), deferred: true })
    }

    fn with(mut self, trigger: Trigger) -> Self {
        match self.0.binary_search_by_key(&(trigger.slot, trigger.ability), |old| (old.slot, old.ability)) {
            Ok(at) => self.0[at] = trigger,
            Err(at) => self.0.insert(at, trigger),
        }
        self
    }
}
