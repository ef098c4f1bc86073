use std::hash::{Hash, Hasher};

use glam::Vec3;

use super::limits::check_point;
use crate::base::{Checker, HashFloats, keywords};
use crate::director::random::Random;
use crate::space::length;

keywords! {
    /// How a directed target is moved by its [`Velocity`](crate::Velocity), which the game may change at any time.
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
    pub(crate) fn check(self, checker: &mut Checker) {
        checker.inside("heading", |checker| match self {
            Self::Along([0.0, 0.0, 0.0]) => checker.report("along", "it points nowhere; give it some length"),
            Self::Along(direction) => check_point(checker, "along", direction.into()),
            Self::Toward(point) => check_point(checker, "toward", point.into()),
            Self::Random | Self::Reverse => {}
        });
    }

    /// Of length 1, or 0 if there is nowhere to go.
    pub(crate) fn direction(self, from: Vec3, present: Vec3, volume_size: Vec3, random: &mut Random) -> Vec3 {
        let vector = match self {
            Self::Along(direction) => direction.into(),
            Self::Toward(point) => Vec3::from(point) - from,
            Self::Reverse => -present,
            // A point of the ball, since one of the cube would favour the diagonals.
            Self::Random => loop {
                let point = Vec3::select(volume_size.cmpgt(Vec3::ZERO), random.in_cube(), Vec3::ZERO);
                if length(point.to_array()) <= 1.0 {
                    break point;
                }
            },
        };
        direction_of(vector).unwrap_or_default()
    }
}

/// `None` for a vector that has no length or is not finite.
pub(crate) fn direction_of(vector: Vec3) -> Option<Vec3> {
    let scaled = vector / vector.abs().max_element();
    Some(scaled / length(scaled.to_array())).filter(|direction| direction.is_finite())
}
