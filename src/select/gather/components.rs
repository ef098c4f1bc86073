//! The components that selection reads, borrowed for consecutive entities or for one, and what makes them bad.

use std::ops::Range;

use glam::Vec3;
use hecs::{Archetype, EntityRef};
use wide::f32x4;

use crate::rules::{Party, Side, Team};
use crate::select::Fault;
use crate::space::{AimPoints, Body, Solid, Turns, Up};
use crate::world::{
    ActorPosition, Adapters, AttackerCap, Categories, Eyes, Health, Key, Pose, Region, SeenBy, Shield, Tags,
    Targetable, Values, Velocity,
};

/// Entities that are read together: few enough that their rows stay in the nearest cache.
pub(super) const BATCH: usize = 256;

macro_rules! components {
    ($($field:ident: $type:ty,)+) => {
        /// Each has an item for each of `ids`, or is `None` if the entities lack it.
        pub(crate) struct Components<'a> {
            pub ids: &'a [u32],
            pub poses: Option<&'a [Pose]>,
            pub healths: Option<&'a [Health]>,
            $(pub $field: Option<&'a [$type]>,)+
        }

        /// Visits these entities of an archetype, in order, a few at a time.
        #[inline(always)]
        pub(crate) fn for_batches(
            archetype: &Archetype,
            entities: Range<usize>,
            adapters: &Adapters,
            mut visit: impl FnMut(&Components<'_>),
        ) {
            let mut poses = adapters.pose.column::<BATCH>(archetype, Pose::at(Vec3::ZERO));
            let mut healths = adapters.health.column::<BATCH>(archetype, Health::full(1.0));
            $(let $field = archetype.get::<&$type>();)+
            for start in entities.clone().step_by(BATCH) {
                let batch = start..entities.end.min(start + BATCH);
                visit(&Components {
                    ids: &archetype.ids()[batch.clone()],
                    poses: poses.read(batch.clone()),
                    healths: healths.read(batch.clone()),
                    $($field: $field.as_ref().map(|all| &all[batch.clone()]),)+
                });
            }
        }

        /// One entity as it is now.
        pub(crate) fn with_entity<T>(
            entity: EntityRef<'_>,
            adapters: &Adapters,
            visit: impl FnOnce(&Components<'_>) -> T,
        ) -> T {
            with_entity_given(entity, adapters.pose.read(entity), adapters.health.read(entity), visit)
        }

        /// As [`with_entity`], with a pose and health from the caller, so that the game may be holding those.
        pub(crate) fn with_entity_given<T>(
            entity: EntityRef<'_>,
            pose: Option<Pose>,
            health: Option<Health>,
            visit: impl FnOnce(&Components<'_>) -> T,
        ) -> T {
            $(let $field = entity.get::<&$type>();)+
            visit(&Components {
                ids: &[entity.entity().id()],
                poses: pose.as_ref().map(std::slice::from_ref),
                healths: health.as_ref().map(std::slice::from_ref),
                $($field: $field.as_deref().map(std::slice::from_ref),)+
            })
        }
    };
}

components! {
    teams: Team,
    keys: Key,
    targetables: Targetable,
    bodies: Body,
    turns: Turns,
    regions: Region,
    seen_by: SeenBy,
    categories: Categories,
    tags: Tags,
    aims: AimPoints,
    eyes: Eyes,
    velocities: Velocity,
    actors: ActorPosition,
    values: Values,
    shields: Shield,
    attacker_caps: AttackerCap,
}

impl<'a> Components<'a> {
    /// The first fault that any of these entities has. An actor's position may be bad: only the ranges that use it mind.
    #[inline(always)]
    pub fn fault(&self, entities: Range<usize>) -> Option<Fault> {
        let at = &entities;
        let is_pose_sound =
            all_finite(self.poses, at, |pose| [pose.position.to_array(), pose.facing.to_array()]);
        let is_rest_sound = all(self.bodies, at, Body::is_valid)
            && all(self.aims, at, AimPoints::is_valid)
            && all_finite(self.eyes, at, |eyes| [eyes.0.to_array()])
            && all_finite(self.velocities, at, |velocity| [velocity.0.to_array()])
            && all_finite(self.values, at, |values| [values.0])
            && all(self.shields, at, |shield| (0.0..=f32::MAX).contains(&shield.0));
        let checks = [
            (self.poses.is_some(), Fault::NoPose),
            (is_pose_sound, Fault::Pose),
            (all_finite(self.healths, at, |health| [[health.current, health.max]]), Fault::Health),
            (all(self.teams, at, |team| team.is_valid()), Fault::Team),
            (is_rest_sound, Fault::Component),
        ];
        checks.into_iter().find(|(is_sound, _)| !is_sound).map(|(_, fault)| fault)
    }

    pub fn solid(&self, at: usize, up: Up) -> Solid {
        let body = self.bodies.map_or(Body::POINT, |bodies| bodies[at]);
        Solid::new(body, up, || Some(self.turns.and(self.poses)?[at].facing))
    }

    /// The first entity, as a query's source.
    pub fn party(&self, up: Up) -> Result<Party<'static>, Fault> {
        self.fault(0..1).map_or(Ok(()), Err)?;
        let pose = first(self.poses).ok_or(Fault::NoPose)?;
        Ok(Party {
            actor: first(self.actors).map(|actor| actor.0),
            facing: pose.facing,
            eye_offset: first(self.eyes).map_or(Vec3::ZERO, |eyes| eyes.0),
            body: self.solid(0, up),
            side: Side::of(first(self.teams).copied()),
            ..Party::at(pose.position)
        })
    }

    /// An aim point of the first entity, if that is a target that `viewer` sees.
    pub fn aim_point(&self, aim: u8, viewer: Side) -> Option<Vec3> {
        let position = first(self.poses).filter(|_| self.fault(0..1).is_none())?.position;
        let is_target = first(self.targetables)?.0 && first(self.healths).is_none_or(Health::is_alive);
        let aims = first(self.aims).map(AimPoints::as_aims).unwrap_or_default();
        (is_target && first(self.seen_by).is_none_or(|teams| viewer.sees(teams.0)))
            .then(|| aims.point(aim.into(), position))
    }
}

fn first<T>(column: Option<&[T]>) -> Option<&T> {
    column?.first()
}

/// With no early exit, which lets the compiler test several at a time.
#[inline(always)]
fn all<T>(column: Option<&[T]>, entities: &Range<usize>, test: impl Fn(&T) -> bool) -> bool {
    column.is_none_or(|column| column[entities.clone()].iter().fold(true, |all, item| all & test(item)))
}

/// A sum is finite only if all its terms are, and takes one instruction for four. One that overflows proves nothing.
#[inline(always)]
fn all_finite<T, const N: usize, const M: usize>(
    column: Option<&[T]>,
    entities: &Range<usize>,
    numbers: impl Fn(&T) -> [[f32; M]; N],
) -> bool {
    let items = column.map_or(&[][..], |column| &column[entities.clone()]);
    let ((fours, rest), mut sum) = (items.as_chunks::<4>(), f32x4::ZERO);
    for [a, b, c, d] in fours {
        let all = [numbers(a), numbers(b), numbers(c), numbers(d)];
        let terms = all.as_flattened().as_flattened().as_chunks::<4>().0.iter().copied().map(f32x4::from);
        sum += terms.reduce(|a, b| a + b).unwrap_or_default();
    }
    let unproven = if sum.is_finite().all() { rest } else { items };
    unproven.iter().all(|item| numbers(item).as_flattened().iter().all(|number| number.is_finite()))
}
