//! Copies one type of component into the mirror, where it has changed.

use std::marker::PhantomData;

use bevy_app::App;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryFilter;
use bevy_ecs::system::{ScheduleSystem, SystemParam};
use swarmlock::hecs;

use super::world::Column;
use super::{CopyComponents, CopyIn, EveryMirrored, Membership, Mirrored};
use crate::convert::to_hecs;
use crate::targeting::Targeting;

/// The entities that have lost a `C` since the last copy.
#[derive(Resource)]
struct Removed<C: Component>(Vec<Entity>, PhantomData<C>);

/// What has happened to one type of component since the last copy, on the entities that match `F`.
#[derive(SystemParam)]
pub(crate) struct Changes<'w, 's, C: Component<Mutability = Mutable>, F: QueryFilter + 'static = ()> {
    queries: ParamSet<
        'w,
        's,
        (
            Query<'w, 's, (Entity, &'static mut C), (Changed<C>, With<Mirrored>, F)>,
            Query<'w, 's, &'static mut C, (With<Mirrored>, F)>,
        ),
    >,
    removed: ResMut<'w, Removed<C>>,
    members: Res<'w, Membership>,
    targeting: ResMut<'w, Targeting>,
}

impl<C: Component<Mutability = Mutable>, F: QueryFilter> Changes<'_, '_, C, F> {
    pub fn removed(&self) -> &[Entity] {
        &self.removed.0
    }

    /// Removes the `Inner` of those that lost a `C`, and calls `write` for each `C` that is to be copied.
    ///
    /// What `write` does to the `C` does not count as a change.
    pub fn copy<Inner: hecs::Component>(
        &mut self,
        mut write: impl FnMut(Entity, &mut C, &mut Column<'_, Inner>),
    ) {
        let mirror = &mut self.targeting.mirror;
        for entity in self.removed.0.drain(..) {
            _ = mirror.world.remove_one::<Inner>(to_hecs(entity));
        }
        let mut column = mirror.column();
        self.queries.p0().iter_mut().for_each(|(entity, mut component)| {
            write(entity, component.bypass_change_detection(), &mut column);
        });
        let mut all = self.queries.p1();
        for &entity in &self.members.arrived {
            if let Some(mut component) = all.get_mut(entity).ok().filter(|component| !component.is_changed())
            {
                write(entity, component.bypass_change_detection(), &mut column);
            }
        }
    }
}

/// Adds a system that takes the [`Changes`] of `C`.
pub(crate) fn add_copy_in_system<C: Component, M>(
    app: &mut App,
    system: impl IntoScheduleConfigs<ScheduleSystem, M>,
) {
    let note_removal = |on: On<Remove<C>>, all: EveryMirrored, mut removed: ResMut<Removed<C>>| {
        removed.0.extend(all.get(on.entity));
    };
    app.insert_resource(Removed::<C>(Vec::new(), PhantomData))
        .add_observer(note_removal)
        .add_systems(CopyIn, system.in_set(CopyComponents));
}

/// For a component whose counterpart holds nothing else.
pub(crate) fn add_copy_in<C: Component<Mutability = Mutable>, Inner: hecs::Component>(
    app: &mut App,
    to_inner: impl Fn(&C) -> Inner + Send + Sync + 'static,
) {
    add_copy_in_system::<C, _>(app, move |mut changes: Changes<C>| {
        changes.copy(|entity, component, column| column.set(entity, to_inner(component)));
    });
}

/// Where this very value was last copied to. One that is new, cloned or moved starts its counterpart afresh.
#[derive(Debug)]
pub(crate) struct LastCopied<Identity>(Option<Identity>);

impl<Identity> Default for LastCopied<Identity> {
    fn default() -> Self {
        Self(None)
    }
}

impl<Identity> Clone for LastCopied<Identity> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<Identity: PartialEq> LastCopied<Identity> {
    /// Notes the identity, and returns whether it is the same as before.
    pub fn update(&mut self, identity: Identity) -> bool {
        self.0.replace(identity) == self.0
    }
}
