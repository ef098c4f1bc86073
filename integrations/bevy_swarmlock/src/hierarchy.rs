//! Finds where an entity is in the world. `GlobalTransform` is a frame old, and wrong for a new entity.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::system::SystemParam;
use bevy_transform::components::Transform;

/// It ends the walk up a hierarchy that has a cycle.
const MAX_DEPTH: usize = 256;

#[derive(SystemParam)]
pub(crate) struct WorldTransforms<'w, 's> {
    transforms: Query<'w, 's, (&'static Transform, Option<&'static ChildOf>), Allow<Disabled>>,
}

impl WorldTransforms<'_, '_> {
    /// Rotations are multiplied and no matrix is decomposed, so a scale of 0 or below does not change the facing.
    pub fn get(&self, entity: Entity) -> Option<Transform> {
        let own = self.transforms.get(entity).ok();
        let lineage =
            std::iter::successors(own, |(_, child_of)| self.transforms.get((*child_of)?.parent()).ok());
        lineage.take(MAX_DEPTH).map(|(transform, _)| *transform).reduce(|child, parent| parent * child)
    }
}
