//! Copies transforms.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use swarmlock::Pose;

use super::copy_out::Touched;
use super::{
    Changes, CopyComponents, CopyIn, CopyOut, EveryMirrored, Membership, Mirrored, add_copy_in_system,
};
use crate::axes::Axes;
use crate::convert::{to_bevy, to_vec3};
use crate::hierarchy::WorldTransforms;
use crate::targeting::Targeting;

pub(super) fn plugin(app: &mut App) {
    add_copy_in_system::<Transform, _>(app, copy_roots);
    app.add_systems(CopyIn, copy_children.in_set(CopyComponents).after(copy_roots))
        .add_systems(CopyOut, move_roots)
        .add_observer(|on: On<Remove<ChildOf>>, all: EveryMirrored, mut members: ResMut<Membership>| {
            members.arrived.extend(all.get(on.entity));
        });
}

fn copy_roots(mut changes: Changes<Transform, Without<ChildOf>>, axes: Res<Axes>) {
    let axes = *axes;
    changes.copy(|entity, transform, poses| poses.set(entity, axes.pose(transform)));
}

/// Any ancestor may have moved, so all are copied.
fn copy_children(
    children: Query<Entity, (With<Mirrored>, With<ChildOf>)>,
    transforms: WorldTransforms,
    axes: Res<Axes>,
    mut targeting: ResMut<Targeting>,
) {
    let mut poses = targeting.mirror.column::<Pose>();
    for child in &children {
        if let Some(transform) = transforms.get(child) {
            poses.set(child, axes.pose(&transform));
        }
    }
}

fn move_roots(
    touched: Res<Touched>,
    targeting: Res<Targeting>,
    axes: Res<Axes>,
    mut roots: Query<&mut Transform, Without<ChildOf>>,
) {
    let poses = targeting.mirror.world.view::<&Pose>();
    for &entity in &touched.0 {
        if let (Some(pose), Ok(transform)) = (poses.get(entity), roots.get_mut(to_bevy(entity))) {
            let translation = axes.translation(to_vec3(pose.position), transform.translation);
            transform.map_unchanged(|transform| &mut transform.translation).set_if_neq(translation);
        }
    }
}
