//! The one range rule, shared by picking, holding and ability validation.

use glam::Vec3;
use wide::f32x4;

use super::real::{Real, length};
use super::up::Up;
use crate::base::checksum::impl_hash;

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

    /// A box that reaches `half_size` from its centre along each world axis. It does not turn.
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

    /// Whether all are valid and none is a box, in a few instructions each.
    #[inline(always)]
    pub(crate) fn are_round(bodies: &[Self]) -> bool {
        let most = f32x4::from([f32::MAX, 0.0, 0.0, 0.0]);
        let is_within = |all: f32x4, &Self { radius, half_size: Vec3 { x, y, z } }: &Self| {
            let numbers = f32x4::from([radius, x, y, z]);
            all & numbers.simd_ge(f32x4::ZERO) & numbers.simd_le(most)
        };
        bodies.iter().fold(most.simd_eq(most), is_within).all()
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

/// A length that overflows is at least this.
pub(crate) const OVERFLOWING_LENGTH: f32 = 1e19;

/// How a distance is measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Metric {
    /// The axis to leave out, for distances on the ground plane.
    pub flat: Option<Up>,
    pub edge_to_edge: bool,
}

impl Metric {
    pub fn new(up: Up, planar: bool, edge_to_edge: bool) -> Self {
        Self { flat: planar.then_some(up), edge_to_edge }
    }

    #[inline(always)]
    pub fn between_centres(self) -> Self {
        Self { edge_to_edge: false, ..self }
    }

    /// `offset` without its height, if the metric is planar.
    #[inline(always)]
    pub fn project<R: Real>(self, [x, y, z]: [R; 3]) -> [R; 3] {
        match self.flat {
            None => [x, y, z],
            Some(Up::Y) => [x, R::of(0.0), z],
            Some(Up::Z) => [x, y, R::of(0.0)],
        }
    }

    /// The corners of a box that holds every centre within `reach` of `centre`.
    #[inline(always)]
    pub fn box_around(self, centre: Vec3, reach: f32) -> [Vec3; 2] {
        // The first term keeps the corners from rounding inward where coordinates are large.
        let mut half_size = centre.abs() * (2.0 * f32::EPSILON) + outward(reach);
        match self.flat {
            None => {}
            Some(Up::Y) => half_size.y = f32::INFINITY,
            Some(Up::Z) => half_size.z = f32::INFINITY,
        }
        [centre - half_size, centre + half_size]
    }

    /// The distance between two bodies whose centres are `offset` apart. Infinite if it overflows.
    #[inline(always)]
    pub fn distance(self, offset: Vec3, source: &Body, target: &Body) -> f32 {
        if !self.edge_to_edge {
            return length(self.project(offset.to_array()));
        }
        let gaps = (offset.abs() - source.half_size - target.half_size).to_array();
        let gap = length(self.project(gaps.map(|gap| gap.at_least(0.0))));
        less_radii(gap, source.radius, target.radius)
    }
}

/// A little more than `reach`: enough to cover the rounding of any distance, and of its square.
#[inline(always)]
pub(crate) fn outward<R: Real>(reach: R) -> R {
    reach * R::of(1.001) + R::of(1e-18)
}

#[inline(always)]
pub(crate) fn less_radii<R: Real>(distance: R, source: R, target: R) -> R {
    (distance - source - target).at_least(R::of(0.0))
}

/// An inclusive range of distances.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Band {
    pub min: f32,
    pub max: f32,
}

/// The side on which a distance misses a [`Band`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Miss {
    TooNear,
    TooFar,
}

impl Band {
    #[inline(always)]
    pub fn check(self, distance: f32) -> Result<(), Miss> {
        if distance < self.min {
            Err(Miss::TooNear)
        } else if distance <= self.max {
            Ok(())
        } else {
            Err(Miss::TooFar)
        }
    }
}
