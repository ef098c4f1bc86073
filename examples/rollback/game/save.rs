//! Saving, loading and checksums.

use std::hash::{Hash, Hasher};

use swarmlock::hecs::{Entity, EntityBuilder};
use swarmlock::topics::abilities::Ticket;
use swarmlock::topics::determinism::{Checksum, EntityState, State};
use swarmlock::topics::director::Director;

use super::Game;

/// All that lasts from one tick to the next. The rules are code, so they are not in it.
#[derive(Clone, Debug, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Save {
    targeting: State,
    director: Director,
    entities: Vec<(Entity, EntityState)>,
    /// The handles that the next spawns will get.
    free: Vec<Entity>,
    tick: u32,
    arrows: Vec<(Ticket, u32)>,
}

impl Save {
    pub fn checksum(&self) -> u64 {
        let mut checksum = Checksum::new();
        self.hash(&mut checksum);
        checksum.finish()
    }
}

impl Game {
    pub fn save(&self) -> Save {
        let mut entities: Vec<_> = self.world.iter().map(|it| (it.entity(), EntityState::of(it))).collect();
        // hecs iterates in another order after a load.
        entities.sort_unstable_by_key(|(entity, _)| entity.id());
        Save {
            targeting: self.targeting.state(),
            director: self.director.clone(),
            entities,
            free: self.world.freelist().collect(),
            tick: self.tick,
            arrows: self.arrows.clone(),
        }
    }

    pub fn load(&mut self, save: Save) {
        self.world.clear();
        let mut builder = EntityBuilder::new();
        for (entity, state) in &save.entities {
            state.add_to(&mut builder);
            self.world.spawn_at(*entity, builder.build());
        }
        self.world.set_freelist(&save.free);
        self.targeting.restore(save.targeting);
        (self.director, self.tick, self.arrows) = (save.director, save.tick, save.arrows);
    }
}
