use std::time::Duration;

use glam::Vec3;
use hecs::Entity;

use crate::world::Key;

/// What one beat or update did. Each list is in the order in which things happened.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct DirectorReport {
    /// Every loss of health since the last call, by key. A beat reports these too.
    pub damage: Vec<TargetDamage>,
    /// Targets that the game has despawned itself. Their areas are free.
    pub gone: Vec<Entity>,
    /// New targets.
    pub spawned: Vec<Entity>,
    /// Targets that were activated or reactivated.
    pub activated: Vec<Entity>,
    /// Targets that were asked for but not spawned, because of a maximum or because they could not be activated.
    pub over_limit: u32,
    /// Targets that were within the limits but not spawned, because no area would take them.
    pub no_room: u32,
}

/// A target lost health, or expired.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TargetDamage {
    /// Already despawned if `destroyed`.
    pub target: Entity,
    /// The target's key.
    pub key: Key,
    /// The area that it was spawned in.
    pub area: u32,
    /// Where it was.
    pub position: Vec3,
    /// What the loss left, never below 0.
    pub health: f32,
    /// The health lost. An expiry may cost none.
    pub amount: f32,
    /// Why.
    pub cause: DamageCause,
    /// Since it was last activated, or else spawned. `None` on expiry.
    pub time_alive: Option<Duration>,
    /// Whether this ended its being active.
    pub deactivated: bool,
    /// Whether this destroyed it.
    pub destroyed: bool,
}

/// Why a directed target lost health.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DamageCause {
    /// An ability or the game's own write. It counts as a hit.
    Player,
    /// Its lifespan ended. It counts as a miss.
    Expiry,
}

/// A target, as the director's last call left it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DirectedTarget {
    /// An ordinary entity of the world.
    pub entity: Entity,
    /// The area that it was spawned in, which it holds wherever it moves, unless vacated areas are freed.
    pub area: u32,
    /// Whether it is active.
    pub active: bool,
    /// The radius that activation left it with, to scale from. `None` while it is inactive.
    pub activation_radius: Option<f32>,
    /// How much of its lifespan has passed, from 0 to 1. `None` while it is inactive, or with no lifespan.
    pub progress: Option<f32>,
}

/// One area of the largest volume.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpawnArea {
    /// The point at which it is tested for overlap.
    pub position: Vec3,
    /// The target that it holds, which makes it managed.
    pub target: Option<Entity>,
    /// Whether it holds an active target.
    pub activated: bool,
    /// Whether its target was deactivated or destroyed, and that is not yet forgotten.
    pub recent: bool,
    /// The hits on its targets so far.
    pub hits: u32,
    /// The expiries and reported misses of its targets so far.
    pub misses: u32,
    /// Its region in the [`LearnerTable`](crate::LearnerTable), if there is a learner.
    pub region: Option<u32>,
}
