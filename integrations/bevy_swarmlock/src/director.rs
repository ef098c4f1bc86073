//! The director as a component, and its messages.

use std::time::Duration;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use swarmlock::{DamageCause, DirectorSettings, Error, LearnerTable, TargetDamage};

use crate::convert::{to_bevy, to_hecs, to_vec3};

type SiteTest = dyn Fn(Vec3, f32, &World) -> bool + Send + Sync;

/// Spawns, activates, expires and despawns targets, for horde modes and aim trainers.
///
/// Each target is an entity with a `Transform`, a [`Body`](crate::Body), health and a [`DirectedBy`]. Observe the
/// adding of that to give it a mesh, a [`Selector`](crate::Selector) or anything else but a [`Key`](crate::Key).
///
/// A target that is given another key, or is found disabled, is the director's no longer, and loses its `DirectedBy`. Targets
/// outlive a director that is despawned.
#[derive(Component)]
pub struct Director {
    /// Those whose nearness or sight can rule a site out, and whom a ring follows.
    #[entities]
    pub players: Vec<Entity>,
    /// The cameras for [`off_screen_margin`](DirectorSettings::off_screen_margin).
    #[cfg(feature = "camera")]
    #[entities]
    pub cameras: Vec<Entity>,
    /// `None` while it runs, since the world is then lent to the game's own rules.
    inner: Option<swarmlock::Director>,
    /// The beats that are due, each with the number to spawn if the game chose it.
    beats: Vec<Option<u32>>,
    pub(crate) site_test: Option<Box<SiteTest>>,
}

/// The [`Director`] that spawned this target. It is added last, when the target has its other components.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component)]
pub struct DirectedBy(#[entities] pub Entity);

/// A [`Director`] spawned a target.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TargetSpawned {
    /// Whose target it is.
    pub director: Entity,
    /// Which.
    pub target: Entity,
}

/// A [`Director`] activated or reactivated a target.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TargetActivated {
    /// Whose target it is.
    pub director: Entity,
    /// Which.
    pub target: Entity,
}

/// A [`Director`]'s target lost health, or expired.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TargetDamaged {
    /// Whose target it is.
    pub director: Entity,
    /// Already despawned if `destroyed`.
    pub target: Entity,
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

impl TargetDamaged {
    pub(crate) fn of(director: Entity, damage: &TargetDamage) -> Self {
        let TargetDamage {
            target, position, health, amount, cause, time_alive, deactivated, destroyed, ..
        } = *damage;
        let (target, position) = (to_bevy(target), to_vec3(position));
        Self { director, target, position, health, amount, cause, time_alive, deactivated, destroyed }
    }
}

const IS_RUNNING: &str = "a site test or an occluder cannot read the director that asks it";

impl Director {
    /// A director with no targets yet. The error lists every mistake in the settings.
    pub fn new(settings: DirectorSettings) -> Result<Self, Error> {
        Ok(Self {
            players: Vec::new(),
            #[cfg(feature = "camera")]
            cameras: Vec::new(),
            inner: Some(swarmlock::Director::new(settings)?),
            beats: Vec::new(),
            site_test: None,
        })
    }

    /// Spawns only where `test` is true of the target's centre and radius, as on a navigation mesh.
    #[must_use]
    pub fn with_site_test(self, test: impl Fn(Vec3, f32, &World) -> bool + Send + Sync + 'static) -> Self {
        Self { site_test: Some(Box::new(test)), ..self }
    }

    /// Spawns and activates as the settings say, in the next [`Direct`](crate::SwarmlockSystems::Direct) stage.
    pub fn beat(&mut self) {
        self.beats.push(None);
    }

    /// As [`beat`](Self::beat), asking for this many targets. The settings' limits hold.
    pub fn spawn(&mut self, count: u32) {
        self.beats.push(Some(count));
    }

    /// Its targets, oldest first.
    pub fn targets(&self) -> impl ExactSizeIterator<Item = Entity> {
        self.inner().targets().map(|target| to_bevy(target.entity))
    }

    /// Counts a shot that hit nothing as a miss, also against the target that it was meant for.
    pub fn report_miss(&mut self, meant_for: Option<Entity>) {
        self.inner_mut().report_miss(meant_for.map(to_hecs));
    }

    /// The present run of hits.
    pub fn streak(&self) -> u32 {
        self.inner().streak()
    }

    /// From 0 to 1.
    pub fn difficulty(&self) -> f32 {
        self.inner().difficulty()
    }

    /// Holds the difficulty at this, or with `None` lets the settings drive it again.
    pub fn set_difficulty(&mut self, difficulty: Option<f32>) -> Result<(), Error> {
        self.inner_mut().set_difficulty(difficulty)
    }

    /// What its learner has learnt, if it has one.
    pub fn learner_table(&self) -> Option<&LearnerTable> {
        self.inner().learner_table()
    }

    /// Carries on from an earlier table.
    pub fn set_learner_table(&mut self, table: LearnerTable) -> Result<(), Error> {
        self.inner_mut().set_learner_table(table)
    }

    /// The library's director, and the beats that are due.
    pub(crate) fn take(&mut self) -> (swarmlock::Director, Vec<Option<u32>>) {
        (self.inner.take().expect(IS_RUNNING), std::mem::take(&mut self.beats))
    }

    pub(crate) fn put_back(&mut self, inner: swarmlock::Director) {
        self.inner = Some(inner);
    }

    pub(crate) fn inner(&self) -> &swarmlock::Director {
        self.inner.as_ref().expect(IS_RUNNING)
    }

    fn inner_mut(&mut self) -> &mut swarmlock::Director {
        self.inner.as_mut().expect(IS_RUNNING)
    }
}

impl std::fmt::Debug for Director {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Director").field("players", &self.players).finish_non_exhaustive()
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<DirectedBy>()
        .add_message::<TargetSpawned>()
        .add_message::<TargetActivated>()
        .add_message::<TargetDamaged>();
}
