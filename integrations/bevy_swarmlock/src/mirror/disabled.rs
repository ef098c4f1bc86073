//! Follows `Disabled`. Such an entity leaves the mirror but for its tags, so that those with a time still end.

use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;

use super::{CopyComponents, CopyIn, EveryMirrored, Membership, Mirrored};
use crate::components::Tags;
use crate::targeting::Targeting;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|on: On<Add<Disabled>>, all: EveryMirrored, mut members: ResMut<Membership>| {
        members.departed.extend(all.get(on.entity));
    })
    .add_observer(|on: On<Remove<Disabled>>, all: EveryMirrored, mut members: ResMut<Membership>| {
        members.departed.extend(all.get(on.entity));
        members.arrived.extend(all.get(on.entity));
    })
    .add_systems(CopyIn, copy_tags.in_set(CopyComponents));
}

fn copy_tags(
    disabled: Query<(Entity, &Tags), (With<Disabled>, With<Mirrored>, Or<(Added<Disabled>, Changed<Tags>)>)>,
    mut targeting: ResMut<Targeting>,
) {
    for (entity, tags) in &disabled {
        targeting.mirror.column().set(entity, swarmlock::Tags::clone(tags));
        // To every team it is then as if despawned.
        targeting.mirror.column().set(entity, swarmlock::SeenBy(0));
    }
}
