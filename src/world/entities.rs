//! The entities of an archetype, by their place in its columns. A query would read the generation of every one.

use hecs::{Archetype, Entity, World};

#[derive(Clone, Copy)]
pub(crate) struct Entities<'a> {
    world: &'a World,
    ids: &'a [u32],
}

pub(crate) fn archetypes(world: &World) -> impl Iterator<Item = (&Archetype, Entities<'_>)> {
    world.archetypes().map(move |archetype| (archetype, Entities { world, ids: archetype.ids() }))
}

impl Entities<'_> {
    #[expect(unsafe_code, reason = "docs/performance.md has the gain")]
    pub fn at(self, index: usize) -> Entity {
        // SAFETY: the id must be of a live entity. It is from an archetype of this world, which lists only those, and
        // none can be despawned while the world is borrowed.
        unsafe { self.world.find_entity_from_id(self.ids[index]) }
    }
}
