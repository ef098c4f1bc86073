//! The traits through which a game adds rules of its own, and what they may read.
//!
//! They share a file because they are defined in terms of each other: a trait's methods take a [`View`], which holds
//! the [`Setup`] and the [`Frame`], which hold the trait objects.
//!
//! All are called from any thread and in no fixed order, so they must be pure. Games implement them, so a method
//! that is added needs a default, and must keep the trait usable as `dyn`.

use std::any::Any;
use std::ops::Deref;
use std::sync::Arc;

use glam::Vec3;
use hecs::{Component, Entity, World};

use super::arguments::{Batch, Pair, Ray};
use super::{Adapters, Health, Pose};
use crate::base::{Name, Registry, Threads};
use crate::rules::{Diplomacy, Verdict};
use crate::space::{Body, SightGrid, Solid, Turns, Up};

/// A selection policy of the game's own, shared by all selectors.
///
/// Register it with [`Targeting::add_custom_policy`](crate::Targeting::add_custom_policy), and use it through
/// [`Custom`](crate::Custom). It [must be pure](crate::topics::profiles#the-games-own-policies).
pub trait CustomPolicy: Send + Sync + 'static {
    /// From 0 to 1. Other values are clamped, and NaN is 0. A policy that only vetoes returns 1.
    fn rate(&self, pair: &Pair, view: &View<'_>) -> f32;

    /// Whether to rule the target out. Asked of the best candidates first, and not between scans.
    fn vetoes(&self, pair: &Pair, view: &View<'_>) -> bool {
        let _ = (pair, view);
        false
    }

    /// Whether [`rate`](Self::rate) reads nothing of the pair but its `target` and `position`, as for threat or bounty.
    ///
    /// Updates then [prune by it](crate::topics::profiles#the-games-own-policies). This is read when the policy is added.
    fn depends_on_target_alone(&self) -> bool {
        false
    }

    /// The most that [`rate`](Self::rate) gives any pair at this distance or more. Searches skip what that rules out,
    /// so a bound that is too low gives wrong picks, which [verifying](crate::Targeting::set_verify) finds.
    fn max_rating(&self, min_distance: f32) -> f32 {
        let _ = min_distance;
        1.0
    }

    /// Rates several targets of one selector. Override it for speed; it must agree with [`rate`](Self::rate).
    fn rate_batch(&self, batch: &Batch<'_>, view: &View<'_>, ratings: &mut [f32]) {
        for (index, rating) in ratings.iter_mut().enumerate() {
            *rating = self.rate(&batch.pair(index), view);
        }
    }
}

/// An ability policy of the game's own. It must be deterministic.
pub trait CustomGate: Send + Sync + 'static {
    /// Whether `source` may use the ability on `target`.
    fn check(&self, source: Entity, target: Entity, view: &View<'_>) -> Verdict;

    /// Whether `source` may use the ability [at a point](crate::Cast::at). By default, whether it may on itself.
    fn check_point(&self, source: Entity, point: Vec3, view: &View<'_>) -> Verdict {
        let _ = point;
        self.check(source, source, view)
    }
}

/// The game's own test of sight, such as a physics ray cast. It must be pure.
pub trait Occluder: Sync {
    /// Whether something stands between the two ends of `ray`.
    fn blocks(&self, ray: &Ray, view: &View<'_>) -> bool;
}

#[derive(Default)]
pub(crate) struct Setup {
    pub up: Up,
    pub threads: Threads,
    pub adapters: Adapters,
    pub diplomacy: Diplomacy,
    /// Shared with saved states until one of them changes it.
    pub grid: Option<Arc<SightGrid>>,
    pub occluder: Option<Box<dyn Occluder + Send>>,
    pub custom_policies: Registry<Box<dyn CustomPolicy>>,
    pub custom_gates: Registry<Box<dyn CustomGate>>,
}

impl Setup {
    pub fn custom_policy(&self, name: Name) -> &dyn CustomPolicy {
        &**self.custom_policies.get(name).expect("a profile can name only a registered policy")
    }
}

/// What the game lends for one call, such as a physics scene or a flow field.
#[derive(Clone, Copy, Default)]
pub struct Frame<'a> {
    data: &'a [&'a (dyn Any + Sync)],
    pub(crate) occluder: Option<&'a dyn Occluder>,
}

impl<'a> Frame<'a> {
    /// Lends nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lends values, which [`View::frame`] finds by type: `Frame::new().data(&[&physics, &flow])`.
    #[must_use]
    pub fn data(self, data: &'a [&'a (dyn Any + Sync)]) -> Self {
        Self { data, ..self }
    }

    /// Lends an occluder that may itself hold borrows. It takes the place of the registered one.
    #[must_use]
    pub fn occluder(self, occluder: &'a dyn Occluder) -> Self {
        Self { occluder: Some(occluder), ..self }
    }
}

impl std::fmt::Debug for Frame<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Frame").finish_non_exhaustive()
    }
}

/// Shared reads of the world and of this frame's data. Nothing can be written through it.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(crate) world: &'a World,
    pub(crate) setup: &'a Setup,
    pub(crate) frame: Frame<'a>,
}

impl<'a> View<'a> {
    pub(crate) fn new(world: &'a World, setup: &'a Setup, frame: Frame<'a>) -> Self {
        Self { world, setup, frame }
    }

    /// Whether the entity exists.
    pub fn contains(&self, entity: Entity) -> bool {
        self.world.contains(entity)
    }

    /// One of the entity's components. Threads contend for its borrow, so for hot data prefer [`frame`](Self::frame).
    ///
    /// # Panics
    ///
    /// If the game holds `&mut` of that component on any entity of this one's archetype.
    pub fn get<T: Component>(&self, entity: Entity) -> Option<impl Deref<Target = T> + use<'a, T>> {
        self.world.get::<&T>(entity).ok()
    }

    /// The entity's position and facing, from whichever transform type it has.
    ///
    /// # Panics
    ///
    /// If the game holds `&mut` of that component on any entity of this one's archetype.
    pub fn pose(&self, entity: Entity) -> Option<Pose> {
        self.setup.adapters.pose.read(self.world.entity(entity).ok()?)
    }

    /// The entity's health, from whichever health type it has.
    ///
    /// # Panics
    ///
    /// If the game holds `&mut` of that component on any entity of this one's archetype.
    pub fn health(&self, entity: Entity) -> Option<Health> {
        self.setup.adapters.health.read(self.world.entity(entity).ok()?)
    }

    pub(crate) fn solid(&self, entity: Entity) -> Solid {
        let body = self.get::<Body>(entity).map_or(Body::POINT, |body| *body);
        Solid::new(body, self.setup.up, || Some(self.get::<Turns>(entity).and(self.pose(entity))?.facing))
    }

    /// The value of this type that was lent through [`Frame::data`].
    pub fn frame<T: Any>(&self) -> Option<&'a T> {
        self.frame.data.iter().find_map(|&data| (data as &dyn Any).downcast_ref())
    }
}

impl std::fmt::Debug for View<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("View").finish_non_exhaustive()
    }
}
