//! The game's own policies, gates and occluder, which read Bevy's world.

use std::sync::Once;

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use swarmlock::{Verdict, View, glam, hecs};

use crate::convert::{to_bevy, to_vec3};

/// A selection policy of the game's own. See [`Targeting::add_custom_policy`](crate::Targeting::add_custom_policy).
///
/// It must be pure: it is asked from any thread, maybe twice, and only about candidates that could still win. It can
/// read any component or resource but [`Targeting`](crate::Targeting).
pub trait CustomPolicy: Send + Sync + 'static {
    /// From 0 to 1. Other values are clamped, and NaN is 0.
    fn rate(&self, pair: &Pair, world: &World) -> f32;

    /// Whether to rule the target out.
    fn vetoes(&self, pair: &Pair, world: &World) -> bool {
        let _ = (pair, world);
        false
    }

    /// Whether [`rate`](Self::rate) reads nothing of the pair but its `target` and `position`, which is much quicker.
    fn depends_on_target_alone(&self) -> bool {
        false
    }

    /// The most that [`rate`](Self::rate) gives any pair at this distance or more. Searches skip what that rules out.
    fn max_rating(&self, min_distance: f32) -> f32 {
        let _ = min_distance;
        1.0
    }
}

/// An ability policy of the game's own. It sees the world as it was before this tick's casts.
pub trait CustomGate: Send + Sync + 'static {
    /// Whether `source` may use the ability on `target`.
    fn check(&self, source: Entity, target: Entity, world: &World) -> Verdict;

    /// Whether `source` may use the ability at a point. By default, whether it may on itself.
    fn check_point(&self, source: Entity, point: Vec3, world: &World) -> Verdict {
        let _ = point;
        self.check(source, source, world)
    }
}

/// The game's own test of sight, such as a physics ray cast. It must be pure.
pub trait Occluder: Send + Sync + 'static {
    /// Whether something stands between the two ends of `ray`.
    fn blocks(&self, ray: &SightRay, world: &World) -> bool;
}

/// A selector and one of its candidates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pair {
    /// The selector; `None` in a query from a point.
    pub source: Option<Entity>,
    /// Where ranges are measured from.
    pub origin: Vec3,
    /// The candidate.
    pub target: Entity,
    /// The candidate's position.
    pub position: Vec3,
    /// By the profile's range rule.
    pub distance: f32,
}

/// A line of sight to test.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SightRay {
    /// The eyes or the camera.
    pub from: Vec3,
    /// The aim point.
    pub to: Vec3,
    /// The policy's channel, 0 by default, to choose collision layers by.
    pub channel: u32,
    /// Who looks, so that its own collider can be ignored.
    pub source: Option<Entity>,
    /// Who is looked at, likewise.
    pub target: Option<Entity>,
}

impl Pair {
    fn of(&swarmlock::Pair { source, origin, target, position, distance, .. }: &swarmlock::Pair) -> Self {
        let (origin, position) = (to_vec3(origin), to_vec3(position));
        Self { source: source.map(to_bevy), origin, target: to_bevy(target), position, distance }
    }
}

impl SightRay {
    fn of(&swarmlock::Ray { from, to, channel, source, target, .. }: &swarmlock::Ray) -> Self {
        let (source, target) = (source.map(to_bevy), target.map(to_bevy));
        Self { from: to_vec3(from), to: to_vec3(to), channel, source, target }
    }
}

/// Gives the library one of the traits above as its own. Where no world was lent, it rules everything out.
pub(crate) struct ReadsWorld<T>(pub T);

const NO_WORLD: &str =
    "the game's own policies, gates and occluder need the world; take `TargetQueries<WithWorld>`";

fn lent_world<'a>(view: &View<'a>) -> Option<&'a World> {
    static LOGGED: Once = Once::new();
    let world = view.frame::<World>();
    if world.is_none() {
        LOGGED.call_once(|| log::error!("a query found nothing: {NO_WORLD}"));
    }
    world
}

impl<T: CustomPolicy> swarmlock::CustomPolicy for ReadsWorld<T> {
    fn rate(&self, pair: &swarmlock::Pair, view: &View<'_>) -> f32 {
        lent_world(view).map_or(0.0, |world| self.0.rate(&Pair::of(pair), world))
    }

    fn vetoes(&self, pair: &swarmlock::Pair, view: &View<'_>) -> bool {
        lent_world(view).is_none_or(|world| self.0.vetoes(&Pair::of(pair), world))
    }

    fn depends_on_target_alone(&self) -> bool {
        self.0.depends_on_target_alone()
    }

    fn max_rating(&self, min_distance: f32) -> f32 {
        self.0.max_rating(min_distance)
    }
}

impl<T: CustomGate> swarmlock::CustomGate for ReadsWorld<T> {
    fn check(&self, source: hecs::Entity, target: hecs::Entity, view: &View<'_>) -> Verdict {
        let check = |world| self.0.check(to_bevy(source), to_bevy(target), world);
        lent_world(view).map_or(Verdict::DenyBecause(NO_WORLD), check)
    }

    fn check_point(&self, source: hecs::Entity, point: glam::Vec3, view: &View<'_>) -> Verdict {
        let check = |world| self.0.check_point(to_bevy(source), to_vec3(point), world);
        lent_world(view).map_or(Verdict::DenyBecause(NO_WORLD), check)
    }
}

impl<T: Occluder> swarmlock::Occluder for ReadsWorld<T> {
    fn blocks(&self, ray: &swarmlock::Ray, view: &View<'_>) -> bool {
        lent_world(view).is_none_or(|world| self.0.blocks(&SightRay::of(ray), world))
    }
}
