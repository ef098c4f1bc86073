//! Which way targets head, and how they move.

use std::hash::{Hash, Hasher};
use std::time::Duration;

use glam::Vec3;
use hecs::World;

use super::dice::Dice;
use super::settings::check_point;
use super::state::Books;
use crate::base::checksum::HashFloats;
use crate::base::error::Checker;
use crate::base::keyword::keywords;
use crate::space::real::length;
use crate::world::components::Velocity;
use crate::world::setup::Setup;

keywords! {
    /// How a directed target is moved by its [`Velocity`], which the game may change at any time.
    #[non_exhaustive]
    pub enum TargetMotion as "motion" {
        /// Its centre bounces off the sides of the present volume.
        Bounce = "bounce",
        /// It goes straight on, out of the volume too.
        Free = "free",
        /// The director sets the velocity, and the game does the moving.
        Game = "game",
    }
}

/// The direction in which a directed target sets off.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Heading {
    /// Any direction that keeps to the wall, floor or box.
    Random,
    /// This direction, of any length but 0.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::base::list::array"))]
    Along([f32; 3]),
    /// At this point, from wherever the target is.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::base::list::array"))]
    Toward([f32; 3]),
    /// Back the way it was going. For responses only.
    Reverse,
}

impl HashFloats for Heading {
    fn hash_floats<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        if let Self::Along(vector) | Self::Toward(vector) = self {
            vector.hash_floats(state);
        }
    }
}

impl Heading {
    pub(super) fn check(self, checker: &mut Checker) {
        checker.inside("heading", |checker| match self {
            Self::Along([0.0, 0.0, 0.0]) => checker.report("along", "it points nowhere; give it some length"),
            Self::Along(direction) => check_point(checker, "along", direction.into()),
            Self::Toward(point) => check_point(checker, "toward", point.into()),
            Self::Random | Self::Reverse => {}
        });
    }

    /// Of length 1, or 0 if there is nowhere to go.
    pub(super) fn direction(self, from: Vec3, present: Vec3, volume_size: Vec3, dice: &mut Dice) -> Vec3 {
        let vector = match self {
            Self::Along(direction) => direction.into(),
            Self::Toward(point) => Vec3::from(point) - from,
            Self::Reverse => -present,
            // A point of the ball, since one of the cube would favour the diagonals.
            Self::Random => loop {
                let point = Vec3::select(volume_size.cmpgt(Vec3::ZERO), dice.in_cube(), Vec3::ZERO);
                if length(point.to_array()) <= 1.0 {
                    break point;
                }
            },
        };
        direction_of(vector).unwrap_or_default()
    }
}

/// `None` for a vector that has no length or is not finite.
pub(super) fn direction_of(vector: Vec3) -> Option<Vec3> {
    let scaled = vector / vector.abs().max_element();
    Some(scaled / length(scaled.to_array())).filter(|direction| direction.is_finite())
}

impl Books {
    pub fn move_targets(&mut self, world: &mut World, setup: &Setup, dt: Duration) {
        let motion = self.settings.target.motion;
        if motion == TargetMotion::Game {
            return;
        }
        let corners = self.corners();
        for target in &mut self.roster.targets {
            let velocity = world.query_one_mut::<&Velocity>(target.entity).map(|velocity| velocity.0);
            let Some(mut velocity) = velocity.ok().filter(|&velocity| velocity != Vec3::ZERO) else {
                continue;
            };
            let pose = world.entity(target.entity).ok().and_then(|entity| setup.adapters.pose.read(entity));
            let Some(from) = pose.map(|pose| pose.position) else { continue };
            let mut to = from + velocity * dt.as_secs_f32();
            if motion == TargetMotion::Bounce && to.is_finite() {
                for axis in 0..3 {
                    let sides = corners.map(|corner| corner[axis]);
                    (to[axis], velocity[axis]) = bounce(from[axis], to[axis], velocity[axis], sides);
                }
            }
            if to.is_finite() && setup.adapters.pose.write(world, target.entity, to) {
                target.sphere.centre = to;
                _ = world.query_one_mut::<&mut Velocity>(target.entity).map(|own| own.0 = velocity);
            }
        }
    }
}

/// The place and speed along one axis after a step. A target that a shrinking volume has left outside
/// turns back toward it, and does not jump.
fn bounce(from: f32, to: f32, speed: f32, [low, high]: [f32; 2]) -> (f32, f32) {
    let (low, high) = (low.min(from), high.max(from));
    if (low..=high).contains(&to) {
        return (to, speed);
    }
    let width = high - low;
    if width == 0.0 {
        return (from, speed);
    }
    let round_trip = (to - low).rem_euclid(2.0 * width);
    let (place, speed) =
        if round_trip <= width { (round_trip, speed) } else { (2.0 * width - round_trip, -speed) };
    ((low + place).clamp(low, high), speed)
}
