//! Copies what abilities and the director have changed back to Bevy.

use bevy_app::App;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use swarmlock::hecs;

use super::disabled::TagsOnly;
use super::{CopyOut, add_copy_in};
use crate::convert::to_bevy;
use crate::targeting::Targeting;

/// The entities that are being copied out.
#[derive(Resource, Default)]
pub(super) struct Touched(pub Vec<hecs::Entity>);

/// Nothing of Bevy's may have changed since the last copy in, or this would undo it.
pub(crate) fn copy_out(world: &mut World, mut entities: Vec<hecs::Entity>) {
    if !entities.is_empty() {
        entities.sort_unstable();
        entities.dedup();
        world.resource_mut::<Touched>().0 = entities;
        world.run_schedule(CopyOut);
    }
}

/// A component that `is_same` as its counterpart is not written, so `Changed` does not fire for it.
pub(crate) fn add_copy_out<C: Component<Mutability = Mutable>, Inner: hecs::Component>(
    app: &mut App,
    is_same: impl Fn(&C, &Inner) -> bool + Send + Sync + 'static,
    from_inner: impl Fn(&Inner) -> C + Send + Sync + 'static,
) {
    let system = move |touched: Res<Touched>,
                       targeting: Res<Targeting>,
                       mut components: Query<&mut C>,
                       mut commands: Commands| {
        let column = targeting.mirror.world.view::<hecs::Without<&Inner, &TagsOnly>>();
        for &entity in &touched.0 {
            let Some(inner) = column.get(entity) else { continue };
            match components.get_mut(to_bevy(entity)) {
                Ok(component) if is_same(&component, inner) => {}
                Ok(mut component) => *component = from_inner(inner),
                Err(_) => _ = commands.entity(to_bevy(entity)).try_insert(from_inner(inner)),
            }
        }
    };
    app.add_systems(CopyOut, system);
}

pub(crate) fn add_copy_both_ways<C: Component<Mutability = Mutable>, Inner: hecs::Component + PartialEq>(
    app: &mut App,
    to_inner: impl Fn(&C) -> Inner + Copy + Send + Sync + 'static,
    from_inner: impl Fn(&Inner) -> C + Send + Sync + 'static,
) {
    add_copy_in(app, to_inner);
    add_copy_out(app, move |component, inner| to_inner(component) == *inner, from_inner);
}
