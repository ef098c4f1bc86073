use glam::{Vec2, Vec3};

use crate::base::impl_hash;
use crate::base::setters::setters;
use crate::space::{Camera, Up};

/// A stick that is pushed less than this rests.
pub(crate) const DEAD_ZONE: f32 = 0.1;

/// A camera, a stick, and anything of the character's that the game overrides. Set it each frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Viewpoint {
    pub(crate) origin: Option<Vec3>,
    pub(crate) facing: Option<Vec3>,
    pub(crate) eyes: Option<Vec3>,
    pub(crate) camera: Option<Camera>,
    stick: Vec2,
    starts_at_camera: bool,
}

impl_hash!(Viewpoint { floats: origin, facing, eyes, stick; others: camera, starts_at_camera });

impl Viewpoint {
    pub(crate) const NONE: Self = Self {
        origin: None,
        facing: None,
        eyes: None,
        camera: None,
        stick: Vec2::ZERO,
        starts_at_camera: false,
    };

    /// The character's own position, facing and eyes, a camera at the eyes, and a resting stick.
    pub fn new() -> Self {
        Self::NONE
    }

    /// The player's camera.
    pub fn camera(self, camera: Camera) -> Self {
        let origin = if self.starts_at_camera { Some(camera.position) } else { self.origin };
        Self { camera: Some(camera), origin, ..self }
    }

    setters! {
        /// The stick, from -1 to 1 with y forward; it rests below 0.1. With no camera it is
        /// [in the world's axes](crate::topics::players#viewpoint-and-aim-points).
        stick(stick: impl Into<[f32; 2]>) => stick = stick.into().into();
        /// Replaces the character's facing.
        facing(direction: impl Into<[f32; 3]>) => facing = Some(direction.into().into());
        /// Replaces the point in the world that the character sees from.
        eyes(eyes: impl Into<[f32; 3]>) => eyes = Some(eyes.into().into());
    }

    /// Starts the search here, such as at a reticle, in place of the character's position.
    pub fn origin(self, origin: impl Into<[f32; 3]>) -> Self {
        Self { origin: Some(origin.into().into()), starts_at_camera: false, ..self }
    }

    /// Starts the search at the camera, if one is given, in place of the character's position.
    pub fn origin_at_camera(self) -> Self {
        Self { origin: self.camera.map(|camera| camera.position), starts_at_camera: true, ..self }
    }

    pub(crate) fn stick_direction(&self, up: Up) -> Option<Vec3> {
        (self.stick.length() >= DEAD_ZONE).then(|| match &self.camera {
            Some(camera) => camera.stick_to_ground(up, self.stick),
            None => up.point(self.stick, 0.0),
        })
    }

    pub(crate) fn is_finite(&self) -> bool {
        [self.origin, self.facing, self.eyes].iter().flatten().all(|vector| vector.is_finite())
            && self.camera.is_none_or(|camera| camera.is_valid())
            && self.stick.is_finite()
    }
}
