//! The component that makes an entity pick targets.

use std::ops::{Deref, DerefMut};

use hecs::Entity;
use smallvec::SmallVec;

use super::Slot;
use crate::base::{Name, prefetch_whole};
use crate::rules::{ProfileId, Viewpoint};

/// Component: picks a target for each of its [`Slot`]s, such as weapons or named searches.
///
/// It dereferences to its first slot, so `selector.target()` is all that most units need.
///
/// ```
/// # use swarmlock::{prelude::*, topics::armies::Slot};
/// let tank = Selector::new(ProfileId::of("cannon")).with_slot(Slot::new(ProfileId::of("flak")).named("flak"));
/// assert_eq!((tank.target(), tank.slot_index("flak")), (None, Some(1)));
/// ```
#[derive(Clone, Debug, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Selector {
    first: Slot,
    /// One word in every single-slot selector, and one step to a second slot.
    others: Option<Box<SmallVec<[Slot; 1]>>>,
    last_attacker: Option<Entity>,
}

impl Selector {
    /// The most slots that a selector may have. One with more is skipped and reported.
    pub const MAX_SLOTS: usize = 32;

    /// With one slot.
    pub fn new(profile: ProfileId) -> Self {
        Slot::new(profile).into()
    }

    /// Adds a slot. Slots are numbered from 0, in the order of adding.
    #[must_use]
    pub fn with_slot(mut self, slot: Slot) -> Self {
        self.others.get_or_insert_default().push(slot);
        self
    }

    /// All slots, in order.
    #[inline]
    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        std::iter::once(&self.first).chain(self.others())
    }

    /// All slots, in order, to change.
    #[inline]
    pub fn slots_mut(&mut self) -> impl Iterator<Item = &mut Slot> {
        std::iter::once(&mut self.first)
            .chain(self.others.as_deref_mut().map_or(&mut [][..], |others| others))
    }

    /// The slot with this number.
    #[inline]
    pub fn slot(&self, index: usize) -> Option<&Slot> {
        index.checked_sub(1).map_or(Some(&self.first), |other| self.others().get(other))
    }

    /// The slot with this number, to change.
    #[inline]
    pub fn slot_mut(&mut self, index: usize) -> Option<&mut Slot> {
        match index.checked_sub(1) {
            None => Some(&mut self.first),
            Some(other) => self.others.as_mut()?.get_mut(other),
        }
    }

    /// The number of the slot that was [`named`](Slot::named) so.
    pub fn slot_index(&self, name: &str) -> Option<usize> {
        self.slots().position(|slot| slot.extras().name == Some(Name::of(name)))
    }

    /// Gives every slot this viewpoint.
    pub fn set_viewpoint(&mut self, viewpoint: Viewpoint) {
        self.slots_mut().for_each(|slot| slot.set_viewpoint(viewpoint));
    }

    /// Who hurt this entity last, for returning fire.
    pub fn last_attacker(&self) -> Option<Entity> {
        self.last_attacker
    }

    /// Records who hurt this entity. [`note_attack`](crate::Targeting::note_attack) also tells its guards. `None` ends return fire.
    pub fn set_last_attacker(&mut self, attacker: Option<Entity>) {
        match (std::mem::replace(&mut self.last_attacker, attacker), attacker) {
            (_, None) => self.slots_mut().for_each(|slot| slot.forget_attackers_but(None)),
            (Some(old), Some(new)) if old != new => {
                self.slots_mut().for_each(|slot| slot.add_earlier_attacker(old))
            }
            _ => {}
        }
    }

    #[inline(always)]
    pub(crate) fn has_too_many_slots(&self) -> bool {
        self.others().len() >= Self::MAX_SLOTS
    }

    #[inline(always)]
    pub(crate) fn has_others(&self) -> bool {
        self.others.is_some()
    }

    #[inline(always)]
    pub(crate) fn prefetch_others(&self) {
        if let Some(others) = &self.others {
            prefetch_whole(&**others);
        }
    }

    #[inline]
    pub(crate) fn others(&self) -> &[Slot] {
        self.others.as_deref().map_or(&[], |others| others)
    }
}

impl From<Slot> for Selector {
    fn from(first: Slot) -> Self {
        Self { first, others: None, last_attacker: None }
    }
}

impl Deref for Selector {
    type Target = Slot;

    #[inline]
    fn deref(&self) -> &Slot {
        &self.first
    }
}

impl DerefMut for Selector {
    #[inline]
    fn deref_mut(&mut self) -> &mut Slot {
        &mut self.first
    }
}
