//! Follows `Disabled`. Such an entity leaves the mirror but for its tags, so that those with a time still end.

use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;

use super::copy_out::Touched;
use super::{CopyComponents, CopyIn, CopyOut, EveryMirrored, Membership, Mirrored};
use crate::components::Tags;
use crate::convert::to_bevy;
use crate::targeting::Targeting;

/// Marks what is left of it in the mirror.
pub(super) struct TagsOnly;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|on: On<Add<Disabled>>, all: EveryMirrored, mut members: ResMut<Membership>| {
        members.departed.extend(all.get(on.entity));
    })
    .add_observer(|on: On<Remove<Disabled>>, all: EveryMirrored, mut members: ResMut<Membership>| {
        members.departed.extend(all.get(on.entity));
        members.arrived.extend(all.get(on.entity));
    })
    .add_systems(CopyIn, copy_tags_in.in_set(CopyComponents))
    .add_systems(CopyOut, copy_tags_out);
}

fn copy_tags_in(
    disabled: Query<(Entity, &Tags), (With<Disabled>, With<Mirrored>, Or<(Added<Disabled>, Changed<Tags>)>)>,
    mut targeting: ResMut<Targeting>,
) {
    for (entity, tags) in &disabled {
        targeting.mirror.column().set(entity, swarmlock::Tags::clone(tags));
        targeting.mirror.column().set(entity, TagsOnly);
        // Unseen and dead, so that no cast acts on it.
        targeting.mirror.column().set(entity, swarmlock::SeenBy(0));
        targeting.mirror.column().set(entity, swarmlock::Health::new(0.0, 1.0));
    }
}

fn copy_tags_out(
    touched: Res<Touched>,
    targeting: Res<Targeting>,
    mut disabled: Query<&mut Tags, With<Disabled>>,
) {
    let column = targeting.mirror.world.view::<&swarmlock::Tags>();
    for &entity in &touched.0 {
        if let (Some(inner), Ok(tags)) = (column.get(entity), disabled.get_mut(to_bevy(entity))) {
            tags.map_unchanged(|tags| &mut **tags).set_if_neq(inner.clone());
        }
    }
}
