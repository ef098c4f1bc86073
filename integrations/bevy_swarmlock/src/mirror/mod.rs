//! Keeps a private hecs world equal to Bevy's.
//!
//! Each stage first runs the [`CopyIn`] schedule, which copies what has changed, and the poses of children. After the
//! library has worked, the stage calls [`copy_out`] for the entities that it may have changed.

mod copy_in;
mod copy_out;
mod disabled;
mod pose;
mod world;

use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;

pub(crate) use self::copy_in::{Changes, LastCopied, add_copy_in, add_copy_in_system};
pub(crate) use self::copy_out::{add_copy_both_ways, add_copy_out, copy_out};
pub(crate) use self::world::Mirror;
use crate::targeting::Targeting;

/// Marks an entity that swarmlock knows. Its components add this. To take an entity out of play, add `Disabled`.
///
/// Add it by hand to one that has only a `Transform` or the game's own health, such as a place to cast from.
/// An order, a guard or a director that names an entity without it takes that as despawned.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct Mirrored;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CopyIn;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct CopyOut;

/// The systems of [`CopyIn`] that each copy one type.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct CopyComponents;

/// For observers, which hear of every entity in the app.
type EveryMirrored<'w, 's> = Query<'w, 's, Entity, (With<Mirrored>, Allow<Disabled>)>;

/// Who has come and gone since the last copy.
///
/// Observers fill it, because `RemovedComponents` forgets after two frames, and a fixed step may be longer.
#[derive(Resource, Default)]
struct Membership {
    /// All their components are copied, changed or not.
    arrived: Vec<Entity>,
    departed: Vec<Entity>,
}

pub(crate) fn plugin(app: &mut App) {
    for label in [CopyIn.intern(), CopyOut.intern()] {
        // Every system of these borrows the mirror, so none could run beside another.
        app.edit_schedule(label, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
    }
    app.register_type::<Mirrored>()
        .init_resource::<Membership>()
        .init_resource::<copy_out::Touched>()
        .add_observer(|on: On<Add<Mirrored>>, mut members: ResMut<Membership>| {
            members.arrived.push(on.entity)
        })
        .add_observer(|on: On<Remove<Mirrored>>, mut members: ResMut<Membership>| {
            members.departed.push(on.entity);
        })
        .add_systems(CopyIn, (begin_copy.before(CopyComponents), end_copy.after(CopyComponents)));
    app.add_plugins((disabled::plugin, pose::plugin));
}

fn begin_copy(mut members: ResMut<Membership>, mut targeting: ResMut<Targeting>) {
    // One that arrives twice is copied once.
    members.arrived.sort_unstable_by_key(|entity| (entity.index_u32(), *entity));
    members.arrived.dedup();
    members.departed.drain(..).for_each(|entity| targeting.mirror.despawn(entity));
}

fn end_copy(mut members: ResMut<Membership>, mut targeting: ResMut<Targeting>) {
    members.arrived.clear();
    targeting.mirror.insert_new();
}
