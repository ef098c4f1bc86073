//! The system parameter that answers questions.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::system::{StaticSystemParam, SystemParam};
use bevy_math::{Vec2, Vec3};
use swarmlock::{AbilityId, AbilityStatus, Area, WhyNot, hecs};

use super::{Explanation, Finding, Found, TargetQuery};
use crate::axes::Axes;
use crate::cast::{Cast, CastReport};
use crate::convert::{to_bevy, to_hecs, to_vec3};
use crate::targeting::{Targeting, with_frame};

/// Searches the crowd, previews casts and explains picks. It changes nothing, so systems can share it.
///
/// Searches see the crowd as the last [`Select`](crate::SwarmlockSystems::Select) found it, less those that casts have
/// killed since. Everything else sees entities as the last stage found them.
///
/// Where a profile or an ability uses the game's own policy, gate or occluder, take `TargetQueries<WithWorld>`.
/// Otherwise those rule everything out, and log an error.
#[derive(SystemParam)]
pub struct TargetQueries<'w, 's, W: WorldAccess = ()> {
    targeting: Res<'w, Targeting>,
    axes: Res<'w, Axes>,
    world: StaticSystemParam<'w, 's, <W as sealed::Lends>::Param>,
}

/// Makes [`TargetQueries`] read the whole world. Its system can then write only through `Commands`.
#[derive(Debug)]
pub struct WithWorld;

/// Whether [`TargetQueries`] lends the world to the game's own rules: `()` or [`WithWorld`].
pub trait WorldAccess: sealed::Lends {}

impl<W: sealed::Lends> WorldAccess for W {}

mod sealed {
    use bevy_ecs::system::{ReadOnlySystemParam, SystemParamItem};
    use bevy_ecs::world::World;

    pub trait Lends: 'static {
        type Param: ReadOnlySystemParam + 'static;

        fn world<'a>(param: &'a SystemParamItem<'_, '_, Self::Param>) -> Option<&'a World>;
    }

    impl Lends for () {
        type Param = ();

        fn world(_: &()) -> Option<&World> {
            None
        }
    }

    impl Lends for super::WithWorld {
        type Param = &'static World;

        fn world<'a>(world: &'a &World) -> Option<&'a World> {
            Some(world)
        }
    }
}

/// A slot's pick in full.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SlotState {
    /// As in its [`Target`](crate::Target).
    pub target: Option<Entity>,
    /// The target's score, from 0 to 1.
    pub score: Option<f32>,
    /// The distance to the target, by the profile's range rule.
    pub distance: Option<f32>,
    /// Where to aim.
    pub aim_point: Option<Vec3>,
    /// Which of the target's [`AimPoints`](crate::AimPoints) that is.
    pub aim_index: Option<usize>,
    /// Whether there is a target, and it can be hit now.
    pub can_hit: bool,
    /// Why not, if there is a target.
    pub why_not: Option<WhyNot>,
    /// Whether it holds a claim on its target.
    pub has_claim: bool,
    /// The lost target and where it was last seen, while the profile's memory lasts and there is no new one.
    pub last_seen: Option<(Entity, Vec3)>,
}

impl<W: WorldAccess> TargetQueries<'_, '_, W> {
    /// The best target of a query. If there is none, [`explain_query`](Self::explain_query) says why.
    pub fn best(&self, query: TargetQuery<'_>) -> Option<Found> {
        self.ask(query, |inner, mirror, query| inner.best(mirror, query)).map(Found::of)
    }

    /// The best `count` targets in order, as for a multishot.
    pub fn best_n(&self, query: TargetQuery<'_>, count: usize) -> Vec<Found> {
        self.list(query, |inner, mirror, query, found| inner.best_n(mirror, query, count, found))
    }

    /// Every candidate in an area, the nearest first. The area takes the place of the profile's ranges.
    ///
    /// In 2D, give the end of a segment a z of 0.
    pub fn in_area(&self, query: TargetQuery<'_>, area: Area) -> Vec<Found> {
        self.list(query, |inner, mirror, query, found| inner.in_area(mirror, query, area, found))
    }

    /// Up to `links` different targets: the query's best, and then each time the best within `jump_range` of the last.
    pub fn chain(&self, query: TargetQuery<'_>, links: usize, jump_range: f32) -> Vec<Found> {
        self.list(query, |inner, mirror, query, found| inner.chain(mirror, query, links, jump_range, found))
    }

    /// How a query rates one entity, or `None` if that is no candidate.
    pub fn evaluate(&self, query: TargetQuery<'_>, target: Entity) -> Option<Found> {
        self.ask(query, |inner, mirror, query| inner.evaluate(mirror, query, to_hecs(target))).map(Found::of)
    }

    /// A slot's pick in full, or `None` if there is no such slot.
    pub fn slot(&self, selector: Entity, number: usize) -> Option<SlotState> {
        let ((inner, mirror), entity) = (self.parts(), to_hecs(selector));
        let selector = mirror.get::<&swarmlock::Selector>(entity).ok()?;
        let slot = selector.slot(number)?;
        Some(SlotState {
            target: slot.target().map(to_bevy),
            score: slot.score(),
            distance: slot.distance(),
            aim_point: inner.aim_point(mirror, entity, number).map(to_vec3),
            aim_index: slot.aim_index(),
            can_hit: slot.can_hit(),
            why_not: slot.why_not(),
            has_claim: slot.has_claim(),
            last_seen: slot.last_seen().map(|(target, position)| (to_bevy(target), to_vec3(position))),
        })
    }

    /// The outcome that a cast would have. Its victims play no part in that.
    pub fn preview(&self, cast: &Cast) -> CastReport {
        let (inner, mirror) = self.parts();
        CastReport(with_frame(self.world(), |frame| {
            inner.preview_with(mirror, cast.to_inner(*self.axes), frame)
        }))
    }

    /// Asks the ability's policies alone, for a game that keeps its own cooldowns and costs. It needs no grant.
    pub fn check_policies(&self, cast: &Cast) -> CastReport {
        let ((inner, mirror), cast) = (self.parts(), cast.to_inner(*self.axes));
        CastReport(with_frame(self.world(), |frame| inner.check_policies_with(mirror, cast, frame)))
    }

    /// Where a flick of the stick would move a player's lock.
    pub fn preview_flick(&self, player: Entity, stick: Vec2) -> Option<Entity> {
        let (inner, mirror) = self.parts();
        with_frame(self.world(), |frame| inner.preview_flick_with(mirror, to_hecs(player), stick, frame))
            .map(to_bevy)
    }

    /// The cooldown and charges of an ability, if the entity is granted it.
    pub fn ability_status(&self, entity: Entity, ability: &str) -> Option<AbilityStatus> {
        let (inner, mirror) = self.parts();
        inner.ability_status(mirror, to_hecs(entity), AbilityId::of(ability))
    }

    /// The ability that an entity is winding up, and the time that is left.
    pub fn wind_up(&self, source: Entity) -> Option<(AbilityId, Duration)> {
        self.targeting.inner.wind_up(to_hecs(source)).map(|(cast, left)| (cast.ability(), left))
    }

    /// Says why a slot has its target. It visits every entity. [`WithWorld`], entities go by their `Name`.
    pub fn explain(&self, selector: Entity, slot: usize) -> Explanation {
        let (inner, mirror) = self.parts();
        let explanation =
            with_frame(self.world(), |frame| inner.explain_with(mirror, to_hecs(selector), slot, frame));
        Explanation::new(explanation, self.world())
    }

    /// Says why [`best`](Self::best) finds what it does, or why it finds nothing.
    pub fn explain_query(&self, query: TargetQuery<'_>) -> Explanation {
        Explanation::new(
            self.ask(query, |inner, mirror, query| inner.explain_query(mirror, query)),
            self.world(),
        )
    }

    /// Lists likely mistakes, such as shared keys, or a category that a profile names and no entity has.
    pub fn audit(&self) -> Vec<Finding> {
        let (inner, mirror) = self.parts();
        inner.audit(mirror).into_iter().map(Finding::of).collect()
    }

    fn world(&self) -> Option<&World> {
        W::world(&self.world)
    }

    fn parts(&self) -> (&swarmlock::Targeting, &hecs::World) {
        (&self.targeting.inner, &self.targeting.mirror.world)
    }

    fn ask<T>(
        &self,
        query: TargetQuery<'_>,
        ask: impl FnOnce(&swarmlock::Targeting, &hecs::World, &swarmlock::TargetQuery<'_>) -> T,
    ) -> T {
        let (inner, mirror) = self.parts();
        query.ask(*self.axes, self.world(), |query| ask(inner, mirror, query))
    }

    fn list(
        &self,
        query: TargetQuery<'_>,
        fill: impl FnOnce(
            &swarmlock::Targeting,
            &hecs::World,
            &swarmlock::TargetQuery<'_>,
            &mut Vec<swarmlock::Found>,
        ),
    ) -> Vec<Found> {
        let mut found = Vec::new();
        self.ask(query, |inner, mirror, query| fill(inner, mirror, query, &mut found));
        found.into_iter().map(Found::of).collect()
    }
}

impl<W: WorldAccess> std::fmt::Debug for TargetQueries<'_, '_, W> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TargetQueries").finish_non_exhaustive()
    }
}
