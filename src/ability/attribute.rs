//! The numbers that abilities require, cost and change, wherever a game keeps them.

use hecs::{Component, Entity, World};

use crate::base::named_id;
use crate::world::View;

named_id! {
    /// Names an attribute.
    AttributeId
}

impl AttributeId {
    /// The attribute `health`, which is the health that selection sees.
    pub const HEALTH: Self = Self::of("health");
}

/// One of the game's own resources, which abilities can require, cost and change like any attribute.
///
/// Register it with [`Targeting::add_custom_attribute`](crate::Targeting::add_custom_attribute). All three
/// methods must be deterministic.
pub trait CustomAttribute: Send + Sync + 'static {
    /// The component that holds it. Several attributes may share one.
    type Store: Component;

    /// The present amount.
    fn get(&self, store: &Self::Store) -> f32;

    /// Changes the amount, and nothing else that an ability reads.
    fn set(&self, store: &mut Self::Store, amount: f32);

    /// Whose store `entity` draws on: its own by default, or another's, such as its team's treasury.
    fn holder(&self, entity: Entity, view: &View<'_>) -> Option<Entity> {
        let _ = view;
        Some(entity)
    }
}

pub(crate) trait AnyAttribute: Send + Sync {
    /// The holder and its amount.
    fn find(&self, entity: Entity, view: &View<'_>) -> Option<(Entity, f32)>;
    fn write(&self, world: &World, holder: Entity, amount: f32);
}

impl<T: CustomAttribute> AnyAttribute for T {
    fn find(&self, entity: Entity, view: &View<'_>) -> Option<(Entity, f32)> {
        let holder = self.holder(entity, view)?;
        Some((holder, self.get(&*view.get::<T::Store>(holder)?)))
    }

    fn write(&self, world: &World, holder: Entity, amount: f32) {
        if let Ok(mut store) = world.get::<&mut T::Store>(holder) {
            self.set(&mut store, amount);
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Attribute {
    pub id: AttributeId,
    pub custom: Option<u32>,
}
