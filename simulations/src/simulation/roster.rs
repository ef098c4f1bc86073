//! Between names and entities.

use std::collections::HashMap;

use swarmlock::hecs::Entity;

use crate::scenario::Names;

/// It remembers the despawned too.
pub(crate) struct Roster {
    names: Names,
    entities: Vec<Entity>,
    numbers: HashMap<Entity, usize>,
}

impl Roster {
    /// `entities` are in the order of `names`.
    pub fn new(names: Names, entities: Vec<Entity>) -> Self {
        Self { names, numbers: entities.iter().copied().zip(0..).collect(), entities }
    }

    pub fn entities(&self) -> &[Entity] {
        &self.entities
    }

    /// One unit, or a whole army.
    pub fn all_named(&self, name: &str) -> &[Entity] {
        &self.entities[self.names.find(name).unwrap_or_default()]
    }

    pub fn entity(&self, name: &str) -> Option<Entity> {
        self.all_named(name).first().copied().filter(|_| !self.names.is_army(name))
    }

    pub fn number(&self, entity: Entity) -> Option<usize> {
        self.numbers.get(&entity).copied()
    }

    pub fn name(&self, entity: Entity) -> Option<String> {
        self.names.name_of(self.number(entity)?)
    }
}
