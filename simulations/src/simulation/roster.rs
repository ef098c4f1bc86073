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

    /// The director's next.
    pub fn add_target(&mut self, entity: Entity) {
        self.names.add_target();
        self.numbers.insert(entity, self.entities.len());
        self.entities.push(entity);
    }

    /// Whether it names a target that the director has yet to spawn.
    pub fn is_to_come(&self, name: &str) -> bool {
        !self.names.is_army(name) && self.all_named(name).is_empty()
    }

    pub fn entities(&self) -> &[Entity] {
        &self.entities
    }

    /// One unit, or a whole army.
    pub fn all_named(&self, name: &str) -> &[Entity] {
        self.names.find(name).and_then(|units| self.entities.get(units)).unwrap_or_default()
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
