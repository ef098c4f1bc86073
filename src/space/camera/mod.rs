#[cfg(feature = "serde")]
mod saved;

use std::hash::{Hash, Hasher};

use glam::{Vec2, Vec3};

use super::{Up, sin_cos_degrees};
use crate::base::HashFloats;

/// A perspective or orthographic camera. On its screen x runs right and y up, each from -1 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "saved::SavedCamera", into = "saved::SavedCamera")
)]
pub struct Camera {
    pub(crate) position: Vec3,
    pub(crate) forward: Vec3,
    right: Vec3,
    up: Vec3,
    /// Half the screen's width and height, one unit in front of a perspective camera.
    pub(crate) half_screen: Vec2,
    is_orthographic: bool,
}

impl Hash for Camera {
    /// Perspective adds nothing, so its checksums stay those of format version 1.
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { position, forward, right, up, half_screen, is_orthographic } = self;
        [position, forward, right, up].iter().for_each(|vector| vector.hash_floats(state));
        half_screen.hash_floats(state);
        if *is_orthographic {
            state.write_u8(1);
        }
    }
}

impl Camera {
    /// A right-handed camera that sees 60 degrees vertically at 16:9.
    ///
    /// `up` is the top of the screen. The world's up will do, unless the camera looks straight down.
    pub fn new(position: impl Into<[f32; 3]>, forward: impl Into<[f32; 3]>, up: impl Into<[f32; 3]>) -> Self {
        let forward = Vec3::from(forward.into()).normalize_or_zero();
        let right = forward.cross(Vec3::from(up.into())).try_normalize();
        let right = right.unwrap_or_else(|| (Vec3::X - forward * forward.x).normalize_or(Vec3::Y));
        let position = Vec3::from(position.into());
        Self {
            position,
            forward,
            right,
            up: right.cross(forward),
            half_screen: Vec2::ONE,
            is_orthographic: false,
        }
        .field_of_view(60.0, 16.0 / 9.0)
    }

    /// Makes it a perspective camera. Sets the full vertical angle, and the screen's width over its height.
    #[must_use]
    pub fn field_of_view(mut self, vertical_degrees: f32, aspect: f32) -> Self {
        let (sin, cos) = sin_cos_degrees(vertical_degrees / 2.0);
        self.half_screen = Vec2::new(aspect, 1.0) * (sin / cos);
        self.is_orthographic = false;
        self
    }

    /// Makes it orthographic, as in a 2D game. Sets the screen's full height in world units, and its width over that.
    ///
    /// It has [no near plane](crate::topics::players#2d-and-orthographic-cameras).
    #[must_use]
    pub fn orthographic(self, height: f32, aspect: f32) -> Self {
        // Its stored form tells it apart by the length of `up`. One with no direction is invalid either way.
        let up = self.up.normalize_or_zero();
        Self {
            half_screen: Vec2::new(aspect, 1.0) * (height / 2.0),
            up,
            is_orthographic: up != Vec3::ZERO,
            ..self
        }
    }

    /// Swaps left and right, for engines whose axes are left-handed.
    #[must_use]
    pub fn left_handed(mut self) -> Self {
        self.right = self.forward.cross(self.up) * -1.0;
        self
    }

    /// Where `point` is on screen, or `None` if it is not in front of a perspective camera.
    pub fn to_screen(&self, point: impl Into<[f32; 3]>) -> Option<Vec2> {
        let offset = Vec3::from(point.into()) - self.position;
        let scale = if self.is_orthographic { 1.0 } else { offset.dot(self.forward) };
        (scale > 0.0)
            .then(|| Vec2::new(offset.dot(self.right), offset.dot(self.up)) / (self.half_screen * scale))
    }

    /// The point `depth` in front of the camera that appears at `screen`.
    pub(crate) fn to_world(self, screen: Vec2, depth: f32) -> Vec3 {
        let side = screen * self.half_screen;
        if self.is_orthographic {
            return self.position + self.forward * depth + self.right * side.x + self.up * side.y;
        }
        self.position + (self.forward + self.right * side.x + self.up * side.y) * depth
    }

    /// Where the ray that shows `point` starts. An orthographic camera's rays are parallel.
    pub(crate) fn ray_origin(&self, point: Vec3) -> Vec3 {
        if self.is_orthographic {
            point - self.forward * (point - self.position).dot(self.forward)
        } else {
            self.position
        }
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
