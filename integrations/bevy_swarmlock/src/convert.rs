//! Turns Bevy's entities and vectors into the library's, and back.
//!
//! An entity has the same index in both worlds, so this needs no table, and works for one that is despawned.

use bevy_ecs::entity::{Entity, EntityGeneration, EntityIndex};
use bevy_math::Vec3;
use swarmlock::hecs;

/// hecs counts generations from 1, and Bevy from 0.
#[inline]
pub(crate) fn to_hecs(entity: Entity) -> hecs::Entity {
    hecs_entity(entity.index_u32(), entity.generation().to_bits().wrapping_add(1))
}

#[inline]
pub(crate) fn hecs_entity(id: u32, generation: u32) -> hecs::Entity {
    hecs::Entity::from_bits(u64::from(generation) << 32 | u64::from(id)).unwrap_or(hecs::Entity::DANGLING)
}

#[inline]
pub(crate) fn to_bevy(entity: hecs::Entity) -> Entity {
    let generation = EntityGeneration::from_bits((entity.to_bits().get() >> 32) as u32 - 1);
    EntityIndex::from_raw_u32(entity.id())
        .map_or(Entity::PLACEHOLDER, |index| Entity::from_index_and_generation(index, generation))
}

pub(crate) fn all_to_hecs(entities: &[Entity]) -> Vec<hecs::Entity> {
    entities.iter().copied().map(to_hecs).collect()
}

#[inline]
pub(crate) fn to_vec3(vector: swarmlock::glam::Vec3) -> Vec3 {
    vector.to_array().into()
}
