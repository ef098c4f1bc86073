//! The stage that picks targets.

use std::fmt::Display;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy_time::Time;
use swarmlock::Fault;

use super::cast::report_effects;
use crate::convert::to_bevy;
use crate::mirror::CopyIn;
use crate::player::messages::write_player_messages;
use crate::player::{set_viewpoints, write_locks_and_engagement};
use crate::selector::copy::clear_ended_orders;
use crate::selector::target::write_targets;
use crate::targeting::Targeting;

/// A schedule of its own, so that no system of the game's runs between the copy in and the results.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Selection;

pub(crate) fn plugin(app: &mut App) {
    let steps = (
        set_viewpoints,
        update,
        write_targets,
        clear_ended_orders,
        write_locks_and_engagement,
        write_player_messages,
        warn_of_skipped,
    );
    app.edit_schedule(Selection, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()))
        .add_systems(Selection, steps.chain());
}

pub(crate) fn run(world: &mut World) {
    world.run_schedule(CopyIn);
    world.run_schedule(Selection);
}

fn update(world: &mut World) {
    let dt = world.resource::<Time>().delta();
    Targeting::scope(world, |Targeting { inner, mirror }, _, frame| {
        inner.update_with(&mut mirror.world, dt, frame)
    });
    // An update clears the events, and then adds those of the tags that it ends.
    report_effects(world, 0, Vec::new());
}

/// Warns only when their number has more than doubled, so that a lasting fault is not logged on every tick.
fn warn_of_skipped(targeting: Res<Targeting>, mut warned_of: Local<usize>) {
    let skipped = targeting.inner.skipped();
    if let Some(first) = skipped.first().filter(|_| skipped.len() > 2 * *warned_of) {
        *warned_of = skipped.len();
        let (count, entity) = (skipped.len(), to_bevy(first.entity));
        // The library's advice for this one is to add a component of its own.
        let cause: &dyn Display =
            if first.fault == Fault::NoPose { &"it has no `Transform`" } else { &first.fault };
        log::warn!("entities skipped for bad data: {count}. The first is {entity}: {cause}");
    }
    *warned_of = skipped.len().min(*warned_of);
}
