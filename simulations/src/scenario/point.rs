//! Places and directions as files give them.

use serde::{Deserialize, Deserializer, de};
use swarmlock::Up;
use swarmlock::glam::Vec3;

/// Two numbers on the ground plane, or three along the world's axes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Point {
    Ground([f32; 2]),
    Space([f32; 3]),
}

impl Point {
    pub fn in_world(self, up: Up) -> Vec3 {
        match self {
            Self::Ground(ground) => up.point(ground, 0.0),
            Self::Space(point) => point.into(),
        }
    }

    pub fn numbers(&self) -> &[f32] {
        match self {
            Self::Ground(numbers) => numbers,
            Self::Space(numbers) => numbers,
        }
    }

    pub fn is_finite(&self) -> bool {
        self.numbers().iter().all(|number| number.is_finite())
    }
}

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match *Vec::deserialize(deserializer)? {
            [u, v] => Ok(Self::Ground([u, v])),
            [x, y, z] => Ok(Self::Space([x, y, z])),
            ref other => {
                let wanted = "2 or 3 numbers, and write decimals with a point, as in 1.5";
                Err(de::Error::invalid_length(other.len(), &wanted))
            }
        }
    }
}
