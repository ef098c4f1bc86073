//! A request to use an ability.

use hecs::Entity;

use crate::rules::gate::AbilityId;

/// A request to use an ability on a target: to preview, activate or submit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Cast {
    pub(super) order: u64,
    pub(super) source: Entity,
    pub(super) target: Entity,
    pub(super) ability: AbilityId,
    pub(super) slot: Option<u8>,
    pub(super) deferred: bool,
}

impl Cast {
    /// With instant effects, and order 0. For an ability without a target, pass the source again.
    #[inline]
    pub fn new(source: Entity, ability: AbilityId, target: Entity) -> Self {
        Self { order: 0, source, target, ability, slot: None, deferred: false }
    }

    /// Sets its position in a batch: lower numbers go first, and equal ones by the source's [`Key`](crate::Key).
    #[inline]
    pub fn with_order(self, order: u64) -> Self {
        Self { order, ..self }
    }

    /// Fires from this slot of the source's [`Selector`](crate::Selector), with its mount, ranges and claim.
    ///
    /// By default that is the first slot that [fires](crate::AutoFire) the ability or whose profile names it.
    #[inline]
    pub fn with_slot(self, slot: usize) -> Self {
        Self { slot: Some(slot_number(slot)), ..self }
    }

    /// Pays at once, but leaves the effects to a [`Ticket`](crate::Ticket).
    #[inline]
    pub fn deferred(self) -> Self {
        Self { deferred: true, ..self }
    }

    /// Who uses the ability.
    pub fn source(&self) -> Entity {
        self.source
    }

    /// Which ability.
    pub fn ability(&self) -> AbilityId {
        self.ability
    }

    /// On whom.
    pub fn target(&self) -> Entity {
        self.target
    }

    /// Its position in a batch. Automatic fire has `u64::MAX`.
    pub fn order(&self) -> u64 {
        self.order
    }

    /// The slot that it names.
    pub fn slot(&self) -> Option<usize> {
        self.slot.map(usize::from)
    }

    /// Whether its effects wait for a ticket.
    pub fn is_deferred(&self) -> bool {
        self.deferred
    }

    /// A sort key that differs for any two different casts. Entity handles come last in it.
    pub(super) fn identity(&self) -> impl Ord + use<> {
        let handle = |entity: Entity| (entity.id(), entity.to_bits());
        (self.order, self.slot, self.ability, self.deferred, handle(self.source), handle(self.target))
    }
}

/// A number too large for a byte becomes one that no valid selector has.
pub(super) fn slot_number(slot: usize) -> u8 {
    u8::try_from(slot).unwrap_or(u8::MAX)
}
