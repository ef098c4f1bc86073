//! What a one-off search asks, and what it finds.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use swarmlock::ProfileId;

use crate::axes::Axes;
use crate::components::Team;
use crate::convert::{all_to_hecs, to_bevy, to_hecs, to_vec3};
use crate::targeting::with_frame;

/// Who asks, from where, and by which profile. It neither makes nor heeds claims, orders and stances.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TargetQuery<'a> {
    source: Source,
    team: Option<Team>,
    facing: Option<Vec3>,
    radius: Option<f32>,
    ignores_fog: bool,
    excluded: &'a [Entity],
}

#[derive(Clone, Copy, Debug)]
enum Source {
    Point(ProfileId, Vec3),
    Entity(ProfileId, Entity),
    Slot(Entity, usize),
}

impl<'a> TargetQuery<'a> {
    /// From a point, with no team and facing as an unrotated `Transform` does.
    pub fn at(profile: &str, point: Vec3) -> Self {
        Self::of(Source::Point(ProfileId::of(profile), point))
    }

    /// From an entity, with its transform, team, body and eyes. It needs no selector, and is never found.
    pub fn by(profile: &str, entity: Entity) -> Self {
        Self::of(Source::Entity(ProfileId::of(profile), entity))
    }

    /// From a selector's slot, with its profile, mount and ranges, and a player's camera and stick.
    pub fn by_slot(entity: Entity, slot: usize) -> Self {
        Self::of(Source::Slot(entity, slot))
    }

    fn of(source: Source) -> Self {
        Self { source, team: None, facing: None, radius: None, ignores_fog: false, excluded: &[] }
    }

    /// Asks as a member of this team.
    pub fn team(self, team: Team) -> Self {
        Self { team: Some(team), ..self }
    }

    /// Faces this way.
    pub fn facing(self, direction: impl Into<Vec3>) -> Self {
        Self { facing: Some(direction.into()), ..self }
    }

    /// Replaces the profile's radius.
    pub fn radius(self, radius: f32) -> Self {
        Self { radius: Some(radius), ..self }
    }

    /// Also finds those that its team does not see, as a blast does.
    pub fn ignoring_fog(self) -> Self {
        Self { ignores_fog: true, ..self }
    }

    /// Never finds these.
    pub fn excluding(self, excluded: &'a [Entity]) -> Self {
        Self { excluded, ..self }
    }

    /// Calls `ask` with the library's form of this query.
    pub(crate) fn ask<T>(
        self,
        axes: Axes,
        world: Option<&World>,
        ask: impl FnOnce(&swarmlock::TargetQuery<'_>) -> T,
    ) -> T {
        use swarmlock::TargetQuery as Inner;
        let mut query = match self.source {
            Source::Point(profile, point) => {
                Inner::at(profile, axes.without_layer(point)).facing(axes.forward)
            }
            Source::Entity(profile, entity) => Inner::by(profile, to_hecs(entity)),
            Source::Slot(entity, slot) => Inner::by_slot(to_hecs(entity), slot),
        };
        query = self.team.map_or(query, |team| query.team(team.into()));
        query = self.facing.map_or(query, |facing| query.facing(axes.without_layer(facing)));
        query = self.radius.map_or(query, |radius| query.radius(radius));
        if self.ignores_fog {
            query = query.ignoring_fog();
        }
        with_frame(world, |frame| ask(&query.excluding(&all_to_hecs(self.excluded)).frame(frame)))
    }
}

/// A target that a [`TargetQuery`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Found {
    /// The target.
    pub entity: Entity,
    /// From 0 to 1.
    pub score: f32,
    /// By the profile's range rule.
    pub distance: f32,
    /// Its best aim point.
    pub aim_point: Vec3,
    /// Whether it is within the profile's weapon range, if there is one.
    pub can_hit: bool,
}

impl Found {
    pub(crate) fn of(
        swarmlock::Found { entity, score, distance, aim_point, can_hit, .. }: swarmlock::Found,
    ) -> Self {
        Self { entity: to_bevy(entity), score, distance, aim_point: to_vec3(aim_point), can_hit }
    }
}
