use std::ops::Deref;

use glam::{DVec2, DVec3, Vec2, Vec3};
use wide::u32x4;

use super::Up;
use super::rectangle::Rectangle;
use crate::base::impl_hash;

/// Component: the size of an entity, for ranges measured from edge to edge. Without one it is a point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Body {
    pub(crate) radius: f32,
    pub(crate) half_size: Vec3,
}

impl_hash!(Body { floats: radius, half_size });

impl Body {
    pub(crate) const POINT: Self = Self::round(0.0);

    /// A sphere, or a circle for planar ranges.
    pub const fn round(radius: f32) -> Self {
        Self { radius, half_size: Vec3::ZERO }
    }

    /// A box that reaches `half_size` from its centre along each world axis, unless it [`Turns`].
    pub fn boxed(half_size: impl Into<[f32; 3]>) -> Self {
        Self { radius: 0.0, half_size: Vec3::from(half_size.into()) }
    }

    /// 0 for a box.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Zero for a round body.
    pub fn half_size(&self) -> Vec3 {
        self.half_size
    }

    #[inline]
    pub(crate) fn is_valid(&self) -> bool {
        self.radius >= 0.0 && self.half_size.cmpge(Vec3::ZERO).all() && self.extent().is_finite()
    }

    /// Whether all are surely valid, and none is a box.
    #[inline(always)]
    pub(crate) fn are_round(bodies: &[Self]) -> bool {
        // The bits of negative numbers and of NaN are above those of infinity.
        let mut highest = u32x4::ZERO;
        for &Self { radius, half_size: Vec3 { x, y, z } } in bodies {
            highest = highest.max(u32x4::from([radius, x, y, z].map(f32::to_bits)));
        }
        let [radius, sizes @ ..] = highest.to_array();
        radius < f32::INFINITY.to_bits() && sizes == [0; 3]
    }

    #[inline]
    pub(crate) fn is_box(&self) -> bool {
        self.half_size != Vec3::ZERO
    }

    /// The radius of a sphere that holds the body: exact for a round one, rounded outward for a box.
    #[inline]
    pub(crate) fn extent(&self) -> f32 {
        if self.is_box() { (self.radius + self.half_size.length()) * 1.0001 + 1e-18 } else { self.radius }
    }
}

/// Component: makes the x axis of a [boxed](Body::boxed) body follow the entity's facing on the ground plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Turns;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Solid {
    body: Body,
    /// For a box that turns: the axis that it turns about, and its x axis on the ground plane.
    turn: Option<(Up, Vec2)>,
}

impl From<Body> for Solid {
    #[inline(always)]
    fn from(body: Body) -> Self {
        Self { body, turn: None }
    }
}

impl Deref for Solid {
    type Target = Body;

    #[inline(always)]
    fn deref(&self) -> &Body {
        &self.body
    }
}

impl Solid {
    pub const POINT: Self = Self { body: Body::POINT, turn: None };

    /// `facing` gives that of an entity that [`Turns`]. It is asked only for a box.
    #[inline(always)]
    pub fn new(body: Body, up: Up, facing: impl FnOnce() -> Option<Vec3>) -> Self {
        let facing = if body.is_box() { facing() } else { None };
        Self {
            body,
            turn: facing.map(|facing| (up, up.ground(facing).as_dvec2().normalize_or(DVec2::X).as_vec2())),
        }
    }

    #[inline(always)]
    pub fn turned_about(&self) -> Option<Up> {
        self.turn.map(|(up, _)| up)
    }

    /// Its box on the ground plane, without its radius.
    pub fn rectangle(&self, up: Up, centre: Vec3) -> Rectangle {
        let ahead = self.turn.map_or(DVec2::X, |(_, ahead)| ahead.as_dvec2());
        Rectangle {
            centre: up.ground(centre).as_dvec2(),
            half_size: up.ground(self.half_size).as_dvec2(),
            ahead,
        }
    }

    /// How far along a line a ball of `radius` starts and stops touching this body at `centre`, if it does.
    ///
    /// The line starts at zero and heads along `path`. A box is widened with square corners.
    pub fn span_along(&self, path: Vec3, centre: Vec3, radius: f32) -> Option<[f64; 2]> {
        let (centre, radius) = (self.in_own_axes(centre), f64::from(radius + self.radius));
        let direction = self.in_own_axes(path).normalize_or(DVec3::X);
        let [enter, leave] = if self.is_box() {
            let half_size = self.half_size.as_dvec3() + radius;
            (0..3).try_fold([f64::MIN, f64::MAX], |[enter, leave], axis| {
                if direction[axis] == 0.0 {
                    return (centre[axis].abs() <= half_size[axis]).then_some([enter, leave]);
                }
                let (middle, half) =
                    (centre[axis] / direction[axis], half_size[axis] / direction[axis].abs());
                Some([enter.max(middle - half), leave.min(middle + half)])
            })?
        } else {
            let along = centre.dot(direction);
            let half_chord = (radius * radius - (centre - direction * along).length_squared()).sqrt();
            [along - half_chord, along + half_chord]
        };
        (enter <= leave).then_some([enter, leave])
    }

    /// Whether such a line runs along a face of its box.
    pub fn has_face_along(&self, path: Vec3, centre: Vec3) -> bool {
        let (path, gaps) = (self.in_own_axes(path), self.in_own_axes(centre).abs());
        let half_size = self.half_size.as_dvec3() + f64::from(self.radius);
        (0..3).any(|axis| path[axis] == 0.0 && half_size[axis] > 0.0 && gaps[axis] == half_size[axis])
    }

    fn in_own_axes(&self, vector: Vec3) -> DVec3 {
        let mut own = vector.as_dvec3();
        if let Some(up) = self.turned_about() {
            let ground = self.rectangle(up, Vec3::ZERO).in_own_axes(up.ground(vector).as_dvec2());
            (own.x, own[up.axes()[1]]) = ground.into();
        }
        own
    }
}
