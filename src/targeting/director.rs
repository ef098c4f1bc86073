//! Running a director, with the transforms, health and sight that a [`Targeting`] knows.

use std::time::Duration;

use hecs::World;

use super::Targeting;
use crate::director::beat::Beat;
use crate::director::report::DirectorReport;
use crate::director::state::Director;

impl Director {
    /// Moves its time on by `dt`: reports lost health, expires, deactivates and destroys targets, and moves the rest.
    ///
    /// Call it [after dealing damage](crate::topics::director#rules) and before despawning the dead.
    pub fn update(&mut self, world: &mut World, targeting: &Targeting, dt: Duration) -> DirectorReport {
        self.run_update(world, &targeting.setup, dt)
    }

    /// Takes account of damage so far, updates the volume, spawns, and then activates.
    ///
    /// [The manual](crate::topics::director#cost-and-limits) says what this and an update cost.
    pub fn beat(&mut self, world: &mut World, targeting: &Targeting) -> DirectorReport {
        self.beat_with(world, targeting, Beat::new())
    }

    /// As [`beat`](Self::beat), with the game's own numbers, players, area test and components.
    pub fn beat_with(&mut self, world: &mut World, targeting: &Targeting, beat: Beat<'_>) -> DirectorReport {
        self.run_beat(world, &targeting.setup, beat)
    }
}
