//! The plugin, and the order of its stages.

use bevy_app::{App, FixedUpdate, Plugin};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_math::{Dir3, Vec3};
use bevy_time::Time;
use swarmlock::Up;

use crate::axes::Axes;
use crate::targeting::Targeting;
use crate::{abilities, components, director, health, mirror, player, selector, stages};

/// Picks targets, runs casts and runs directors, by default in `FixedUpdate`, in 3D with +Y up and -Z forward.
#[derive(Clone, Debug)]
#[must_use]
pub struct SwarmlockPlugin {
    schedule: InternedScheduleLabel,
    axes: Axes,
}

/// The plugin's stages, in the order that they run. Each heeds what the game has changed before it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SwarmlockSystems {
    /// Moves time on, and picks targets. Move units and give orders before it.
    Select,
    /// Lands shots, and runs [`Cast`](crate::Cast)s and automatic fire.
    Cast,
    /// Runs each [`Director`](crate::Director), which despawns its dead. Read them for loot before it.
    Direct,
}

impl Default for SwarmlockPlugin {
    fn default() -> Self {
        Self { schedule: FixedUpdate.intern(), axes: Axes { up: Up::Y, forward: Vec3::NEG_Z, is_2d: false } }
    }
}

impl SwarmlockPlugin {
    /// For a 2D game: the ground is x and y, z is ignored as a drawing layer, and +Y is forward.
    pub fn new_2d() -> Self {
        Self { axes: Axes { up: Up::Z, forward: Vec3::Y, is_2d: true }, ..Self::default() }
    }

    /// For a 3D game whose ground is x and y, and in which +Y is forward.
    pub fn new_z_up() -> Self {
        Self { axes: Axes { up: Up::Z, forward: Vec3::Y, is_2d: false }, ..Self::default() }
    }

    /// Runs the stages in this schedule, by its `Time`.
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }

    /// Sets the way that an entity faces when its `Transform` has no rotation.
    pub fn with_forward(self, forward: Dir3) -> Self {
        Self { axes: Axes { forward: *forward, ..self.axes }, ..self }
    }
}

impl Plugin for SwarmlockPlugin {
    fn build(&self, app: &mut App) {
        use SwarmlockSystems::{Cast, Direct, Select};
        app.insert_resource(self.axes)
            .insert_resource(Targeting::new(self.axes.up))
            .init_resource::<Time>()
            .configure_sets(self.schedule, (Select, Cast, Direct).chain())
            .add_systems(
                self.schedule,
                (
                    stages::select::run.in_set(Select),
                    stages::cast::run.in_set(Cast),
                    stages::direct::run.in_set(Direct),
                ),
            )
            .add_plugins((mirror::plugin, components::plugin, health::plugin, abilities::plugin))
            .add_plugins((
                selector::copy::plugin,
                selector::target::plugin,
                player::plugin,
                player::messages::plugin,
            ))
            .add_plugins((stages::select::plugin, stages::cast::plugin, director::plugin));
    }
}
