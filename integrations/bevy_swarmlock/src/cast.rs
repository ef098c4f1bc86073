//! The messages that ask for casts, and that tell what became of them.

use std::fmt;

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use swarmlock::{AbilityId, Cause, EffectChange, Landing, Outcome, Rejection, Ticket};

use crate::axes::Axes;
use crate::components::CastScale;
use crate::convert::{to_bevy, to_hecs, to_vec3};

/// Write this to use an ability. It is checked in the next [`Cast`](crate::SwarmlockSystems::Cast) stage, which writes
/// a [`CastReport`]. A cast that is refused costs nothing.
#[derive(Message, Clone, Debug, PartialEq)]
#[must_use]
pub struct Cast {
    source: Entity,
    ability: AbilityId,
    aim: Aim,
    order: u64,
    slot: Option<usize>,
    scale: Option<CastScale>,
    deferred: bool,
    pub(crate) victims: Option<Vec<Entity>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Aim {
    Target(Entity),
    Point(Vec3),
}

impl Cast {
    /// On a target. For an ability without one, pass the source again.
    pub fn new(source: Entity, ability: &str, target: Entity) -> Self {
        let (ability, aim) = (AbilityId::of(ability), Aim::Target(target));
        Self { source, ability, aim, order: 0, slot: None, scale: None, deferred: false, victims: None }
    }

    /// At a point. Effects on the target go to the victims of the ability's [area](crate::Ability::area).
    pub fn at(source: Entity, ability: &str, point: Vec3) -> Self {
        Self { aim: Aim::Point(point), ..Self::new(source, ability, source) }
    }

    /// Also hits these, such as a [chain](crate::TargetQueries::chain) found, and is still paid for once.
    pub fn with_victims(self, victims: impl IntoIterator<Item = Entity>) -> Self {
        Self { victims: Some(victims.into_iter().collect()), ..self }
    }

    /// Sets its place among the casts of a tick: lower numbers go first, and equal ones by the source's key.
    pub fn with_order(self, order: u64) -> Self {
        Self { order, ..self }
    }

    /// Fires from this slot of the source's [`Selector`](crate::Selector), with its mount, ranges and claim.
    pub fn with_slot(self, slot: usize) -> Self {
        Self { slot: Some(slot), ..self }
    }

    /// Scales this cast, on top of its source's own [`CastScale`].
    pub fn with_scale(self, scale: CastScale) -> Self {
        Self { scale: Some(scale), ..self }
    }

    /// Pays at once, but leaves the effects until the report's [ticket](CastReport::ticket) is sent in a [`Land`].
    pub fn deferred(self) -> Self {
        Self { deferred: true, ..self }
    }

    pub(crate) fn to_inner(&self, axes: Axes) -> swarmlock::Cast {
        let source = to_hecs(self.source);
        let mut cast = match self.aim {
            Aim::Target(target) => swarmlock::Cast::new(source, self.ability, to_hecs(target)),
            Aim::Point(point) => swarmlock::Cast::at(source, self.ability, axes.without_layer(point)),
        };
        cast = self.slot.map_or(cast, |slot| cast.with_slot(slot));
        cast = self.scale.map_or(cast, |scale| cast.with_scale(scale.to_inner()));
        if self.deferred {
            cast = cast.deferred();
        }
        cast.with_order(self.order)
    }
}

/// What became of a [`Cast`], or of automatic fire. Its `Display` says in one line why it failed.
#[derive(Message, Clone, Debug, PartialEq)]
pub struct CastReport(pub(crate) swarmlock::CastReport);

impl CastReport {
    /// Who used the ability.
    pub fn source(&self) -> Entity {
        to_bevy(self.0.cast().source())
    }

    /// Which. Compare it with [`AbilityId::of`] a name.
    pub fn ability(&self) -> AbilityId {
        self.0.cast().ability()
    }

    /// On whom. For a cast at a point, that is the source.
    pub fn target(&self) -> Entity {
        to_bevy(self.0.cast().target())
    }

    /// Where, if it is at a point.
    pub fn point(&self) -> Option<Vec3> {
        self.0.cast().point().map(to_vec3)
    }

    /// The slot that it named. Automatic fire always names one.
    pub fn slot(&self) -> Option<usize> {
        self.0.cast().slot()
    }

    /// How far it got.
    pub fn outcome(&self) -> Outcome {
        self.0.outcome()
    }

    /// Whether the outcome is [`Outcome::Activated`].
    pub fn is_activated(&self) -> bool {
        self.0.is_activated()
    }

    /// Which policy rejected the target, and why.
    pub fn rejection(&self) -> Option<&Rejection> {
        self.0.rejection()
    }

    /// Why the source or target is invalid, or that the ability is unknown.
    pub fn cause(&self) -> Option<Cause> {
        self.0.cause()
    }

    /// Whom an area or a list took in, leaving out those that the source's team does not see.
    pub fn victims(&self) -> impl ExactSizeIterator<Item = Entity> {
        self.0.victims().iter().copied().map(to_bevy)
    }

    /// The ticket of a deferred cast. Keep it on the projectile.
    pub fn ticket(&self) -> Option<Ticket> {
        self.0.ticket()
    }
}

impl fmt::Display for CastReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Write this when a projectile arrives, to apply the effects of its deferred cast before that tick's casts.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Land(pub Ticket);

/// What came of a [`Land`].
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Landed {
    /// It is now closed.
    pub ticket: Ticket,
    /// Whether it hit.
    pub landing: Landing,
}

/// An effect was applied, or the time of a tag ran out. The components already show it.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EffectApplied {
    /// Who used the ability.
    pub source: Entity,
    /// Which.
    pub ability: AbilityId,
    /// Whom the effect was on: the target or a victim, or the source itself.
    pub entity: Entity,
    /// What it did.
    pub change: EffectChange,
}

impl EffectApplied {
    pub(crate) fn of(
        &swarmlock::EffectEvent { source, ability, entity, change, .. }: &swarmlock::EffectEvent,
    ) -> Self {
        Self { source: to_bevy(source), ability, entity: to_bevy(entity), change }
    }
}
