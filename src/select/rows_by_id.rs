//! The way from an entity to its row.

use hecs::Entity;

use crate::base::{prefetch, resize_snugly};
use crate::index::NONE;

/// For each entity id, the rest of the handle that has it, and its row.
#[derive(Clone, Debug, Default)]
pub(super) struct RowsById(Vec<(u32, u32)>);

/// Tells apart the handles that share an id.
#[inline(always)]
fn rest_of(entity: Entity) -> u32 {
    let bits = entity.to_bits().get();
    (bits ^ bits >> 32) as u32
}

impl RowsById {
    /// Makes room for so many ids.
    pub fn reserve(&mut self, ids: usize) {
        if ids > self.0.len() {
            resize_snugly(&mut self.0, ids, (0, NONE));
        }
    }

    pub fn insert(&mut self, entity: Entity, row: u32) {
        self.reserve(entity.id() as usize + 1);
        self.0[entity.id() as usize] = (rest_of(entity), row);
    }

    /// Forgets that the entity has this row, unless its id has been given another since.
    pub fn remove(&mut self, entity: Entity, row: u32) {
        if let Some(entry) = self.0.get_mut(entity.id() as usize).filter(|entry| entry.1 == row) {
            entry.1 = NONE;
        }
    }

    #[inline(always)]
    pub fn lookup(&self) -> Lookup<'_> {
        Lookup(&self.0)
    }
}

/// [`RowsById`] as a hot loop keeps it in registers.
#[derive(Clone, Copy)]
pub(super) struct Lookup<'a>(&'a [(u32, u32)]);

impl Lookup<'_> {
    /// Only if it is too large for a core's cache.
    #[inline(always)]
    pub fn prefetch(self, entities: impl Iterator<Item = Option<Entity>>) {
        if size_of_val(self.0) > 256 * 1024 {
            entities.for_each(|entity| prefetch(self.0, entity.map_or(0, Entity::id) as usize));
        }
    }

    /// [`NONE`] for no entity, or one without a row.
    #[inline(always)]
    pub fn get(self, entity: Option<Entity>) -> u32 {
        let Some(entity) = entity else { return NONE };
        self.0
            .get(entity.id() as usize)
            .filter(|(rest, _)| *rest == rest_of(entity))
            .map_or(NONE, |(_, row)| *row)
    }
}
