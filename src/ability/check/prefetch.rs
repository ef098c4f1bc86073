//! The sources and targets of a few casts.
//!
//! Casts touch entities in random order, and one cast's code is too long for the cache misses of two to overlap.
//! So a batch goes group by group, and first looks up a group's entities in a short loop (group prefetching).

use hecs::Entity;

use crate::ability::Cast;

pub(crate) struct PrefetchGroup {
    entities: [Entity; 2 * Self::SIZE],
    casts: usize,
}

impl PrefetchGroup {
    pub const SIZE: usize = 64;

    #[inline(always)]
    pub fn first_of(casts: &[Cast]) -> Self {
        let mut group =
            Self { entities: [Entity::DANGLING; 2 * Self::SIZE], casts: casts.len().min(Self::SIZE) };
        let (sources, targets) = group.entities.split_at_mut(group.casts);
        for (cast, (source, target)) in casts.iter().zip(sources.iter_mut().zip(targets)) {
            (*source, *target) = (cast.source, cast.target);
        }
        group
    }

    #[inline]
    pub fn sources(&self) -> &[Entity] {
        &self.entities[..self.casts]
    }

    #[inline]
    pub fn targets(&self) -> &[Entity] {
        &self.entities()[self.casts..]
    }

    /// The sources, and then the targets.
    #[inline]
    pub fn entities(&self) -> &[Entity] {
        &self.entities[..2 * self.casts]
    }
}
