//! A player's camera: where things are on screen, and where a stick points in the world.

use glam::{Vec2, Vec3};

use super::angle::sin_cos_degrees;
use super::up::Up;
use crate::base::checksum::impl_hash;

/// A perspective camera. On its screen x runs right and y up, each from -1 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Camera {
    pub(crate) position: Vec3,
    pub(crate) forward: Vec3,
    right: Vec3,
    up: Vec3,
    /// Half the screen's width and height, one unit in front of the camera.
    pub(crate) half_screen: Vec2,
}

impl_hash!(Camera { floats: position, forward, right, up, half_screen });

impl Camera {
    /// A right-handed camera that sees 60 degrees vertically at 16:9.
    ///
    /// `up` is the top of the screen. The world's up will do, unless the camera looks straight down.
    pub fn new(position: impl Into<[f32; 3]>, forward: impl Into<[f32; 3]>, up: impl Into<[f32; 3]>) -> Self {
        let forward = Vec3::from(forward.into()).normalize_or_zero();
        let right = forward.cross(Vec3::from(up.into())).try_normalize();
        let right = right.unwrap_or_else(|| (Vec3::X - forward * forward.x).normalize_or(Vec3::Y));
        let position = Vec3::from(position.into());
        Self { position, forward, right, up: right.cross(forward), half_screen: Vec2::ONE }
            .field_of_view(60.0, 16.0 / 9.0)
    }

    /// Sets the full vertical angle, and the screen's width over its height.
    #[must_use]
    pub fn field_of_view(mut self, vertical_degrees: f32, aspect: f32) -> Self {
        let (sin, cos) = sin_cos_degrees(vertical_degrees / 2.0);
        self.half_screen = Vec2::new(aspect, 1.0) * (sin / cos);
        self
    }

    /// Swaps left and right, for engines whose axes are left-handed.
    #[must_use]
    pub fn left_handed(mut self) -> Self {
        self.right = self.forward.cross(self.up) * -1.0;
        self
    }

    /// Where `point` is on screen, or `None` if it is not in front of the camera.
    pub fn to_screen(&self, point: impl Into<[f32; 3]>) -> Option<Vec2> {
        let offset = Vec3::from(point.into()) - self.position;
        let depth = offset.dot(self.forward);
        (depth > 0.0)
            .then(|| Vec2::new(offset.dot(self.right), offset.dot(self.up)) / (self.half_screen * depth))
    }

    /// The point `depth` in front of the camera that appears at `screen`.
    pub(crate) fn to_world(self, screen: Vec2, depth: f32) -> Vec3 {
        let side = screen * self.half_screen;
        self.position + (self.forward + self.right * side.x + self.up * side.y) * depth
    }

    /// The direction on the ground in which a stick points: y is away from the camera, and x to its right.
    pub(crate) fn stick_to_ground(&self, up: Up, stick: Vec2) -> Vec3 {
        let level = up.flatten(self.forward);
        // Looking straight down or up, only the top of the screen tells which way is ahead.
        let ahead = if level.length_squared() > 1e-6 {
            level
        } else {
            up.flatten(self.up) * -up.height(self.forward)
        };
        ahead.normalize_or_zero() * stick.y + up.flatten(self.right).normalize_or_zero() * stick.x
    }

    /// A direction that is not finite has become zero by now.
    pub(crate) fn is_valid(&self) -> bool {
        self.position.is_finite()
            && self.forward != Vec3::ZERO
            && self.half_screen.is_finite()
            && self.half_screen.min_element() > 0.0
    }
}
