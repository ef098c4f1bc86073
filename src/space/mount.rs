use glam::{Vec2, Vec3};

use super::{Up, sin_cos_degrees};
use crate::base::impl_hash;

/// A weapon's place on its unit. It turns with the unit's facing on the ground plane.
///
/// "Left" is counter-clockwise seen from above, in right-handed axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Mount {
    /// Ahead, left and up.
    offset: Vec3,
    /// Ahead and left.
    heading: Vec2,
    pub(crate) half_arc_degrees: Option<f32>,
}

impl_hash!(Mount { floats: offset, heading, half_arc_degrees });

impl Mount {
    /// A weapon this far from its unit's position, free to turn all the way round.
    pub fn at(ahead: f32, left: f32, up: f32) -> Self {
        Self { offset: Vec3::new(ahead, left, up), heading: Vec2::X, half_arc_degrees: None }
    }

    /// Points the weapon `left_degrees` from the unit's facing, and limits it to an arc of this full width.
    #[must_use]
    pub fn arc(mut self, left_degrees: f32, width_degrees: f32) -> Self {
        let (sin, cos) = sin_cos_degrees(left_degrees);
        self.heading = Vec2::new(cos, sin);
        self.half_arc_degrees = Some(width_degrees / 2.0);
        self
    }

    #[inline]
    pub(crate) fn place(&self, up: Up, facing: Vec3) -> (Vec3, Vec3) {
        let ahead = up.flatten(facing).normalize_or(Vec3::X);
        let left = up.unit().cross(ahead);
        let offset = ahead * self.offset.x + left * self.offset.y + up.unit() * self.offset.z;
        let turned = self.half_arc_degrees.map(|_| ahead * self.heading.x + left * self.heading.y);
        (offset, turned.unwrap_or(facing))
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.offset.is_finite()
            && self.heading.is_finite()
            && self.half_arc_degrees.is_none_or(f32::is_finite)
    }
}
