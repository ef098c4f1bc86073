//! The one range rule, shared by picking, holding and ability validation.

use glam::Vec3;

use super::{Real, Solid, Up, length};

/// A length that overflows is at least this.
pub(crate) const OVERFLOWING_LENGTH: f32 = 1e19;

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

    #[inline(always)]
    pub fn project<R: Real>(self, [x, y, z]: [R; 3]) -> [R; 3] {
        match self.flat {
            None => [x, y, z],
            Some(Up::Y) => [x, R::of(0.0), z],
            Some(Up::Z) => [x, y, R::of(0.0)],
        }
    }

    #[inline(always)]
    pub fn flatten(self, offset: Vec3) -> Vec3 {
        self.project(offset.to_array()).into()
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
    pub fn distance(self, offset: Vec3, source: &Solid, target: &Solid) -> f32 {
        if !self.edge_to_edge {
            return length(self.project(offset.to_array()));
        }
        if let Some(up) = source.turned_about().or(target.turned_about()) {
            return self.between_turned(up, offset, *source, *target);
        }
        let gaps = (offset.abs() - source.half_size - target.half_size).to_array();
        let gap = length(self.project(gaps.map(|gap| gap.at_least(0.0))));
        less_radii(gap, source.radius, target.radius)
    }

    #[inline(never)]
    fn between_turned(self, up: Up, offset: Vec3, source: Solid, target: Solid) -> f32 {
        let on_ground = source.rectangle(up, Vec3::ZERO).distance_to(&target.rectangle(up, offset));
        let in_height = up.height(offset.abs() - source.half_size - target.half_size).at_least(0.0);
        let gap = length([on_ground as f32, if self.flat.is_some() { 0.0 } else { in_height }, 0.0]);
        // Bounds rely on a gap being no longer than the distance between centres, even after rounding.
        let between_centres = length(self.project(offset.to_array()));
        let gap = if offset.is_finite() { gap.at_most(between_centres) } else { between_centres };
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
