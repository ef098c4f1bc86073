//! The sources and targets of a few casts.
//!
//! Casts name entities at random, and the code for one is too long for the processor to reach the next one's cache
//! misses while it waits. So a batch goes block by block, and first looks up a block's entities in a short loop.

use hecs::Entity;

use super::cast::Cast;

pub(super) struct Block {
    entities: [Entity; 2 * Self::SIZE],
    casts: usize,
}

impl Block {
    pub const SIZE: usize = 64;

    /// Of as many of the leading casts as fit.
    #[inline(always)]
    pub fn first_of(casts: &[Cast]) -> Self {
        let mut block =
            Self { entities: [Entity::DANGLING; 2 * Self::SIZE], casts: casts.len().min(Self::SIZE) };
        let (sources, targets) = block.entities.split_at_mut(block.casts);
        for (cast, (source, target)) in casts.iter().zip(sources.iter_mut().zip(targets)) {
            (*source, *target) = (cast.source, cast.target);
        }
        block
    }

    #[inline]
    pub fn sources(&self) -> &[Entity] {
        &self.entities[..self.casts]
    }

    #[inline]
    pub fn targets(&self) -> &[Entity] {
        &self.everyone()[self.casts..]
    }

    /// The sources, and then the targets.
    #[inline]
    pub fn everyone(&self) -> &[Entity] {
        &self.entities[..2 * self.casts]
    }
}
