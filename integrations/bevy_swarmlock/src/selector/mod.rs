//! The component that makes an entity pick targets.

pub(crate) mod copy;
mod slot;
pub(crate) mod target;

use std::borrow::Cow;
use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;

pub use self::slot::{Leash, Mount, Slot, Stance};
pub use self::target::{Target, TargetChange, TargetChanged};
use crate::mirror::Mirrored;

/// Picks a [`Target`] for each of its [`Slot`]s, such as weapons.
///
/// It dereferences to its first slot. Changing a setting keeps the targets; replacing a slot starts all afresh.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component)]
#[require(Mirrored, Target)]
pub struct Selector {
    #[entities]
    first: Slot,
    #[entities]
    others: Vec<Slot>,
}

impl Selector {
    /// With one slot, which picks by the profile of this name.
    pub fn new(profile: impl Into<Cow<'static, str>>) -> Self {
        Slot::new(profile).into()
    }

    /// Adds a slot. Slots are numbered from 0, in the order of adding, and there may be 32.
    #[must_use]
    pub fn with_slot(mut self, slot: Slot) -> Self {
        self.others.push(slot);
        self
    }

    /// All slots, in order.
    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        std::iter::once(&self.first).chain(&self.others)
    }

    /// All slots, in order, to change.
    pub fn slots_mut(&mut self) -> impl Iterator<Item = &mut Slot> {
        std::iter::once(&mut self.first).chain(&mut self.others)
    }

    /// The slot with this number, to change.
    pub fn slot_mut(&mut self, number: usize) -> Option<&mut Slot> {
        self.slots_mut().nth(number)
    }
}

impl From<Slot> for Selector {
    fn from(first: Slot) -> Self {
        Self { first, others: Vec::new() }
    }
}

impl Deref for Selector {
    type Target = Slot;

    fn deref(&self) -> &Slot {
        &self.first
    }
}

impl DerefMut for Selector {
    fn deref_mut(&mut self) -> &mut Slot {
        &mut self.first
    }
}
