//! The stored form of a camera. Some formats find its fields by position, so the projection has no field of its own.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::Camera;

/// The length of an orthographic camera's stored `up`. A power of two, so that scaling is exact.
const ORTHOGRAPHIC_UP: f32 = 2.0;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Camera")]
pub(super) struct SavedCamera {
    position: Vec3,
    forward: Vec3,
    right: Vec3,
    /// At most 1 long for a perspective camera.
    up: Vec3,
    half_screen: Vec2,
}

impl From<Camera> for SavedCamera {
    fn from(Camera { position, forward, right, up, half_screen, is_orthographic }: Camera) -> Self {
        let up = if is_orthographic { up * ORTHOGRAPHIC_UP } else { up };
        Self { position, forward, right, up, half_screen }
    }
}

impl From<SavedCamera> for Camera {
    fn from(SavedCamera { position, forward, right, up, half_screen }: SavedCamera) -> Self {
        let is_orthographic = up.length() > ORTHOGRAPHIC_UP.midpoint(1.0);
        let up = if is_orthographic { up / ORTHOGRAPHIC_UP } else { up };
        Self { position, forward, right, up, half_screen, is_orthographic }
    }
}
