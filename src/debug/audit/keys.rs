//! Keys that several entities share.

use hecs::Entity;

use super::finding::Finding;
use super::{AuditedPick, Auditor};
use crate::world::Key;

impl Auditor<'_> {
    /// In order of key.
    pub(super) fn duplicate_keys(&self) -> Vec<Finding> {
        let mut keyed: Vec<_> = match self.pick {
            None => {
                self.world.query::<(&Key, Entity)>().iter().map(|(key, entity)| (key.0, entity)).collect()
            }
            Some(AuditedPick { snapshot, .. }) => {
                let rows = snapshot.crowd.table.keys.iter().copied().zip(snapshot.entities.iter().copied());
                rows.filter(|(_, entity)| self.world.satisfies::<&Key>(*entity)).collect()
            }
        };
        keyed.sort_unstable_by_key(|(key, _)| *key);
        let finding = |sharing: &[(u64, Entity)]| {
            let message = format!(
                "key {} is shared, so ties fall to entity ids, which can differ between peers; \
                 give each entity its own",
                sharing[0].0
            );
            Finding::new(sharing.iter().map(|(_, entity)| *entity).collect(), message)
        };
        keyed.chunk_by(|a, b| a.0 == b.0).filter(|sharing| sharing.len() > 1).map(finding).collect()
    }
}
