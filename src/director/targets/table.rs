//! The director's targets, the recent areas, and each area's hits and misses.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasherDefault, Hash, Hasher};

use glam::Vec3;
use hecs::{Entity, EntityRef, World};

use crate::base::{Checksum, HashFloats, Span, Time, impl_hash};
use crate::director::areas::overlap::Sphere;
use crate::director::settings::tables::Recency;
use crate::space::Body;
use crate::world::{Health, Pose, Setup};

/// A table for look-ups alone: its order must never reach a result.
type LookupMap<K, V> = HashMap<K, V, BuildHasherDefault<Checksum>>;

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Target {
    pub entity: Entity,
    /// How many targets were spawned before it.
    pub serial: u64,
    pub area: u32,
    /// As last read from the world, like `health`. Both keep their values while the world's are not finite.
    pub sphere: Sphere,
    pub health: f32,
    /// Of length 1 or 0. It outlasts a stop, which a velocity would not.
    pub heading: Vec3,
    /// When it was last activated, or else spawned.
    pub since: Time,
    pub activity: Option<Activity>,
}

impl Target {
    pub fn refresh(&mut self, entity: EntityRef<'_>, setup: &Setup) {
        self.note_place(setup.adapters.pose.read(entity), entity.get::<&Body>().as_deref());
        self.health = self.health_from(setup.adapters.health.read(entity));
    }

    #[inline]
    pub fn note_place(&mut self, pose: Option<Pose>, body: Option<&Body>) {
        if let Some(pose) = pose.filter(|pose| pose.position.is_finite()) {
            self.sphere.centre = pose.position;
        }
        if let Some(body) = body.filter(|body| body.is_valid()) {
            self.sphere.radius = body.extent();
        }
    }

    #[inline]
    pub fn health_from(&self, health: Option<Health>) -> f32 {
        let health = health.filter(|health| health.current < f32::INFINITY);
        health.map_or(self.health, |health| health.current.max(0.0) + 0.0)
    }

    #[inline]
    pub fn expiry(&self, lifespan: Option<Span>, now: Time) -> Option<Time> {
        let lifespan = lifespan?;
        Some(self.activity?.lifespan_start.after(lifespan)).filter(|end| now.has_reached(*end))
    }

    /// Writes health and reads it back, so that a health type that rounds does not seem to have been hit afterwards.
    pub fn set_health(&mut self, world: &mut World, setup: &Setup, health: f32) {
        setup.adapters.health.write(world, self.entity, health);
        self.health = health;
        if let Ok(entity) = world.entity(self.entity) {
            self.refresh(entity, setup);
        }
    }
}

/// Leaves the handle out, since peers that agree on keys may differ on handles.
impl Hash for Target {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { entity: _, serial, area, sphere, health, heading, since, activity } = self;
        (serial, area, sphere, since, activity).hash(state);
        health.hash_floats(state);
        heading.hash_floats(state);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Activity {
    /// As activation left it, like `health`.
    pub radius: f32,
    pub health: f32,
    pub lifespan_start: Time,
    /// The area that was activated before this one, until the learner has been told the outcome.
    pub followed: Option<u32>,
}

impl_hash!(Activity { floats: radius, health; others: lifespan_start, followed });

/// An area whose target was deactivated or destroyed, and where that target then was.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Recent {
    area: u32,
    sphere: Sphere,
    since: Time,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Tally {
    pub hits: u32,
    pub misses: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename = "Roster"))]
pub(crate) struct TargetTable {
    /// By serial. Call `index_from` after adding some, and remove them only through `remove`.
    #[cfg_attr(feature = "serde", serde(rename = "targets"))]
    pub list: Vec<Target>,
    pub spawned: u64,
    /// Oldest first.
    recent: BTreeMap<u64, Recent>,
    pub tallies: BTreeMap<u32, Tally>,
    #[cfg_attr(feature = "serde", serde(skip))]
    serial_of_entity: LookupMap<Entity, u64>,
    #[cfg_attr(feature = "serde", serde(skip))]
    serial_in_area: LookupMap<u32, u64>,
    #[cfg_attr(feature = "serde", serde(skip))]
    recent_in_area: LookupMap<u32, u64>,
}

impl Hash for TargetTable {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.list, self.spawned, &self.recent, &self.tallies).hash(state);
    }
}

impl TargetTable {
    /// Adds the targets from index `first` on to the look-ups, in a short loop so that cache misses overlap.
    pub fn index_from(&mut self, first: usize) {
        let new = &self.list[first..];
        self.serial_of_entity.extend(new.iter().map(|target| (target.entity, target.serial)));
        self.serial_in_area.extend(new.iter().map(|target| (target.area, target.serial)));
    }

    /// Frees the areas of the targets at these rising indices.
    pub fn remove(&mut self, indices: &[usize]) {
        for &index in indices {
            self.serial_of_entity.remove(&self.list[index].entity);
            self.serial_in_area.remove(&self.list[index].area);
        }
        if !indices.is_empty() {
            let (mut removed, mut all) = (indices.iter().copied().peekable(), 0..);
            self.list.retain(|_| all.next().and_then(|index| removed.next_if_eq(&index)).is_none());
        }
    }

    pub fn reassign_areas(&mut self, holds: impl Fn(&Target) -> bool) {
        let holders = self.list.iter().filter(|target| holds(target));
        self.serial_in_area.clear();
        self.serial_in_area.extend(holders.map(|target| (target.area, target.serial)));
    }

    pub fn index_of(&self, entity: Entity) -> Option<usize> {
        self.index_of_serial(*self.serial_of_entity.get(&entity)?)
    }

    pub fn index_in(&self, area: u32) -> Option<usize> {
        self.index_of_serial(*self.serial_in_area.get(&area)?)
    }

    fn index_of_serial(&self, serial: u64) -> Option<usize> {
        self.list.binary_search_by_key(&serial, |target| target.serial).ok()
    }

    pub fn is_recent(&self, area: u32) -> bool {
        self.recent_in_area.contains_key(&area)
    }

    pub fn is_free(&self, area: u32) -> bool {
        !self.serial_in_area.contains_key(&area) && !self.is_recent(area)
    }

    /// All that a new target must not overlap.
    pub fn spheres(&self) -> impl Iterator<Item = Sphere> + Clone {
        let recent = self.recent.values().map(|recent| recent.sphere);
        self.list.iter().map(|target| target.sphere).chain(recent)
    }

    pub fn mark_recent(&mut self, index: usize, now: Time) {
        let Target { area, sphere, .. } = self.list[index];
        self.unmark_recent(area);
        let order = self.recent.last_key_value().map_or(0, |(last, _)| last + 1);
        self.recent.insert(order, Recent { area, sphere, since: now });
        self.recent_in_area.insert(area, order);
    }

    pub fn unmark_recent(&mut self, area: u32) {
        if let Some(order) = self.recent_in_area.remove(&area) {
            self.recent.remove(&order);
        }
    }

    pub fn expire_recent(&mut self, rule: &Recency, now: Time) {
        let span = rule.seconds.map(Span::from_seconds);
        let most = rule.max.unwrap_or(if span.is_some() { u32::MAX } else { 0 });
        while let Some((_, &oldest)) = self.recent.first_key_value()
            && (self.recent.len() > most as usize
                || span.is_some_and(|span| now.has_reached(oldest.since.after(span))))
        {
            self.unmark_recent(oldest.area);
        }
    }

    /// Rebuilds the look-ups of a loaded table, and says whether it is sound for this many areas.
    #[cfg(feature = "serde")]
    pub fn reindex(&mut self, areas: u32, may_share_areas: bool) -> bool {
        /// No game counts this far, so counting on from below it cannot overflow.
        const MAX_COUNT: u64 = u64::MAX / 2;
        self.index_from(0);
        self.recent_in_area = self.recent.iter().map(|(&order, recent)| (recent.area, order)).collect();
        let followed = self.list.iter().filter_map(|target| target.activity?.followed);
        let named = self.serial_in_area.keys().chain(self.recent_in_area.keys()).chain(self.tallies.keys());
        let is_sound =
            |sphere: Sphere| sphere.centre.is_finite() && (0.0..=f32::MAX).contains(&sphere.radius);
        named.copied().chain(followed).all(|area| area < areas)
            && self.serial_of_entity.len() == self.list.len()
            && (may_share_areas || self.serial_in_area.len() == self.list.len())
            && self.recent_in_area.len() == self.recent.len()
            && self.list.iter().map(|target| target.serial).chain([self.spawned]).is_sorted_by(|a, b| a < b)
            && self.recent.keys().chain([&self.spawned]).all(|&count| count < MAX_COUNT)
            && self.spheres().all(is_sound)
            && self.list.iter().all(|target| target.health.is_finite() && target.heading.is_finite())
    }
}
