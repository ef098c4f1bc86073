//! The hecs world, in which each entity has the index that it has in Bevy.

use bevy_ecs::entity::{Entity, EntityIndexMap};
use swarmlock::hecs::{self, Component, EntityBuilder};

use crate::convert::{hecs_entity, to_hecs};

#[derive(Default)]
pub(crate) struct Mirror {
    /// `spawn_at` searches hecs's list of free ids. So that list is kept empty: an unused id holds a placeholder.
    pub world: hecs::World,
    /// How many ids the world has.
    ids: u32,
    /// Components that their entities do not have yet. They are added together, to spare moves between archetypes.
    new: EntityIndexMap<EntityBuilder>,
}

/// One type of component, of every entity.
pub(crate) struct Column<'a, T: Component> {
    view: hecs::View<'a, &'static mut T>,
    new: &'a mut EntityIndexMap<EntityBuilder>,
}

impl<T: Component> Column<'_, T> {
    /// A component that the entity lacks waits for [`Mirror::insert_new`].
    #[inline]
    pub fn set(&mut self, entity: Entity, component: T) {
        self.get_or_renew(entity, false, || component);
    }

    /// The entity's component, which is replaced by `new` unless it is to be kept.
    #[inline]
    pub fn get_or_renew(&mut self, entity: Entity, keep: bool, new: impl FnOnce() -> T) -> &mut T {
        match self.view.get_mut(to_hecs(entity)) {
            Some(old) if keep => old,
            Some(old) => {
                *old = new();
                old
            }
            None => {
                self.new.entry(entity).or_default().add(new()).get_mut::<&mut T>().expect("it was just added")
            }
        }
    }
}

impl Mirror {
    pub fn column<T: Component>(&mut self) -> Column<'_, T> {
        Column { view: self.world.view_mut(), new: &mut self.new }
    }

    pub fn insert_new(&mut self) {
        for (entity, mut components) in std::mem::take(&mut self.new) {
            let entity = to_hecs(entity);
            if self.world.contains(entity) {
                _ = self.world.insert(entity, components.build());
            } else {
                self.fill_ids_up_to(entity.id());
                self.world.spawn_at(entity, components.build());
            }
        }
    }

    pub fn despawn(&mut self, entity: Entity) {
        if self.world.contains(to_hecs(entity)) {
            self.put_placeholder(entity.index_u32());
        }
    }

    /// Gives a placeholder to every free id, and to every id up to this one that the world does not have yet.
    pub fn fill_ids_up_to(&mut self, id: u32) {
        self.ids = self.ids.max(id + 1);
        while self.world.len() < self.ids {
            let free = self.world.spawn(());
            self.put_placeholder(free.id());
        }
    }

    /// Its generation is one that Bevy's entities do not reach, so that no handle finds it.
    fn put_placeholder(&mut self, id: u32) {
        self.world.spawn_at(hecs_entity(id, u32::MAX), ());
    }
}
