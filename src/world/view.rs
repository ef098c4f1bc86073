//! What the game's own policies and occluder may read.

use std::any::Any;
use std::ops::Deref;

use hecs::{Component, Entity, World};

use super::components::{Health, Pose};
use super::custom::Occluder;
use super::setup::Setup;

/// What the game lends for one call, such as a physics scene or a flow field.
#[derive(Clone, Copy, Default)]
pub struct Frame<'a> {
    data: &'a [&'a (dyn Any + Sync)],
    pub(crate) occluder: Option<&'a dyn Occluder>,
}

impl<'a> Frame<'a> {
    /// Lends nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lends values, which [`View::frame`] finds by type: `Frame::new().data(&[&physics, &flow])`.
    #[must_use]
    pub fn data(self, data: &'a [&'a (dyn Any + Sync)]) -> Self {
        Self { data, ..self }
    }

    /// Lends an occluder that may itself hold borrows. It takes the place of the registered one.
    #[must_use]
    pub fn occluder(self, occluder: &'a dyn Occluder) -> Self {
        Self { occluder: Some(occluder), ..self }
    }
}

impl std::fmt::Debug for Frame<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Frame").finish_non_exhaustive()
    }
}

/// Shared reads of the world and of this frame's data. Nothing can be written through it.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(crate) world: &'a World,
    pub(crate) setup: &'a Setup,
    pub(crate) frame: Frame<'a>,
}

impl<'a> View<'a> {
    pub(crate) fn new(world: &'a World, setup: &'a Setup, frame: Frame<'a>) -> Self {
        Self { world, setup, frame }
    }

    /// Whether the entity exists.
    pub fn contains(&self, entity: Entity) -> bool {
        self.world.contains(entity)
    }

    /// One of the entity's components. Threads contend for its borrow, so for hot data prefer [`frame`](Self::frame).
    pub fn get<T: Component>(&self, entity: Entity) -> Option<impl Deref<Target = T> + use<'a, T>> {
        self.world.get::<&T>(entity).ok()
    }

    /// The entity's position and facing, from whichever transform type it has.
    pub fn pose(&self, entity: Entity) -> Option<Pose> {
        self.setup.adapters.pose.read(self.world.entity(entity).ok()?)
    }

    /// The entity's health, from whichever health type it has.
    pub fn health(&self, entity: Entity) -> Option<Health> {
        self.setup.adapters.health.read(self.world.entity(entity).ok()?)
    }

    /// The value of this type that was lent through [`Frame::data`].
    pub fn frame<T: Any>(&self) -> Option<&'a T> {
        self.frame.data.iter().find_map(|&data| (data as &dyn Any).downcast_ref())
    }
}

impl std::fmt::Debug for View<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("View").finish_non_exhaustive()
    }
}
