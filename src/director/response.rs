//! What activation and deactivation do to a target.

use hecs::{Component, Entity, World};

use super::MAX_AMOUNT;
use super::amount::Amount;
use super::motion::{Heading, direction_of};
use super::state::Books;
use crate::base::checksum::impl_hash;
use crate::base::error::Checker;
use crate::space::range::Body;
use crate::space::real::length;
use crate::world::components::{Tags, Targetable, Velocity};
use crate::world::setup::Setup;

/// The tag of a target that gets back the health that it is hit for.
pub(super) const IMMUNE: &str = "immune";

/// Changes to a directed target when it is activated or deactivated.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[must_use]
pub struct TargetResponse {
    targetable: Option<bool>,
    immune: Option<bool>,
    radius: Option<Amount>,
    scale: Option<f32>,
    speed: Option<Amount>,
    heading: Option<Heading>,
    heal: bool,
}

impl_hash!(TargetResponse { floats: radius, scale, speed, heading; others: targetable, immune, heal });

impl TargetResponse {
    /// Only the usual changes to being targetable and immune.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets [`Targetable`].
    pub fn targetable(self, targetable: bool) -> Self {
        Self { targetable: Some(targetable), ..self }
    }

    /// Adds or removes the tag `immune`.
    pub fn immune(self, immune: bool) -> Self {
        Self { immune: Some(immune), ..self }
    }

    /// Gives it a round [`Body`] of this radius, which difficulty scales as it does a new target's.
    pub fn radius(self, radius: impl Into<Amount>) -> Self {
        Self { radius: Some(radius.into()), ..self }
    }

    /// Multiplies its size, each time.
    pub fn scale(self, scale: f32) -> Self {
        Self { scale: Some(scale), ..self }
    }

    /// Sets its speed, in world units a second.
    pub fn speed(self, speed: impl Into<Amount>) -> Self {
        Self { speed: Some(speed.into()), ..self }
    }

    /// Turns it.
    pub fn heading(self, heading: Heading) -> Self {
        Self { heading: Some(heading), ..self }
    }

    /// Restores its full health.
    pub fn heal(self, heal: bool) -> Self {
        Self { heal, ..self }
    }

    pub(super) fn check(&self, checker: &mut Checker) {
        checker.inside("response", |checker| {
            self.radius.as_ref().inspect(|radius| radius.check(checker, "radius", 0.0));
            self.scale.inspect(|&scale| checker.between("scale", scale, 0.0, MAX_AMOUNT));
            self.speed.as_ref().inspect(|speed| speed.check(checker, "speed", 0.0));
            self.heading.inspect(|heading| heading.check(checker));
        });
    }
}

impl Books {
    /// Applies the response to the activation of the target at `index`, or else to its deactivation.
    pub fn respond(&mut self, world: &mut World, setup: &Setup, index: usize, activated: bool) {
        let difficulty = self.difficulty();
        let Self { settings, roster, dice, .. } = self;
        let response =
            if activated { &settings.activation.response } else { &settings.deactivation.response };
        let target = &mut roster.targets[index];
        let entity = target.entity;

        change(world, entity, |own: &mut Targetable| own.0 = response.targetable.unwrap_or(activated));
        if response.immune == Some(true) {
            change(world, entity, |tags: &mut Tags| tags.insert(IMMUNE));
        } else if activated || response.immune == Some(false) {
            _ = world.query_one_mut::<&mut Tags>(entity).map(|tags| tags.remove(IMMUNE));
        }
        if response.radius.is_some() || response.scale.is_some() {
            change(world, entity, |body: &mut Body| {
                if let Some(radius) = &response.radius {
                    *body =
                        Body::round(settings.difficulty.scaled(radius.draw(difficulty, dice), difficulty));
                }
                let scaled = |length: f32| (length * response.scale.unwrap_or(1.0)).min(MAX_AMOUNT);
                if body.is_valid() {
                    *body = Body { radius: scaled(body.radius), half_size: body.half_size.map(scaled) };
                    target.sphere.radius = body.extent();
                }
            });
        }
        if response.speed.is_some() || response.heading.is_some() {
            change(world, entity, |Velocity(velocity)| {
                target.heading = direction_of(*velocity).unwrap_or(target.heading);
                if let Some(heading) = response.heading {
                    target.heading =
                        heading.direction(target.sphere.centre, target.heading, settings.volume.size, dice);
                }
                let speed = response.speed.as_ref().map(|speed| speed.draw(difficulty, dice));
                *velocity = target.heading * speed.unwrap_or_else(|| length(velocity.to_array()));
            });
        }
        if response.heal
            && let Some(health) =
                world.entity(entity).ok().and_then(|entity| setup.adapters.health.read(entity))
            && (0.0..f32::INFINITY).contains(&health.max)
        {
            target.set_health(world, setup, health.max);
        }
    }
}

/// Edits a component, which is first added if the entity lacks it.
fn change<T: Component + Default>(world: &mut World, entity: Entity, edit: impl FnOnce(&mut T)) {
    if let Ok(component) = world.query_one_mut::<&mut T>(entity) {
        edit(component);
    } else {
        let mut component = T::default();
        edit(&mut component);
        _ = world.insert_one(entity, component);
    }
}
