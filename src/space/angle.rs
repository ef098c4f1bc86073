//! Portable angles, true to within 0.002 degrees.

use glam::Vec3;

use super::{Metric, Real, Simd, Up, dot, length};

/// std does not promise the precision of `to_radians` and `to_degrees`, so angles are multiplied by these.
pub(crate) const RADIANS_PER_DEGREE: f32 = std::f32::consts::PI / 180.0;
/// Divided in `f64`, since in `f32` the last bit comes out wrong.
pub(crate) const DEGREES_PER_RADIAN: f32 = (180.0 / std::f64::consts::PI) as f32;

/// Lets a target at exactly the limit pass, whatever rounding its coordinates suffered.
const LIMIT_TOLERANCE_DEGREES: f32 = 0.01;

/// Covers the error of the angle function at both a bound and the candidate.
pub(crate) const ANGLE_SLACK_DEGREES: f32 = 0.01;

/// The squared lengths of directions that are used as they are.
const ORDINARY: (f32, f32) = (1e-6, 1e6);

#[inline(always)]
pub(crate) fn widest_within(max_degrees: f32) -> f32 {
    max_degrees + LIMIT_TOLERANCE_DEGREES
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Axis<R = f32> {
    pub direction: [R; 3],
    metric: Metric,
}

impl Axis {
    #[inline(always)]
    pub fn new(direction: Vec3, flat: Option<Up>) -> Self {
        let metric = Metric { flat, edge_to_edge: false };
        let mut direction = metric.project(direction.to_array());
        // Only extreme lengths are scaled: they would overflow, and scaling the rest would only add rounding.
        if !(ORDINARY.0..=ORDINARY.1).contains(&dot(direction, direction)) {
            let largest = Vec3::from(direction).abs().max_element();
            direction = direction.map(|part| if largest > 0.0 { part / largest } else { 0.0 });
        }
        Self { direction, metric }
    }

    #[inline(always)]
    pub fn splat<R: Real>(&self) -> Axis<R> {
        let [x, y, z] = self.direction;
        Axis { direction: [R::of(x), R::of(y), R::of(z)], metric: self.metric }
    }

    /// It leaves out what angles from this axis do.
    #[inline(always)]
    pub fn metric(&self) -> Metric {
        self.metric
    }

    #[inline(always)]
    pub fn degrees_to(&self, offset: Vec3) -> f32 {
        self.bearing(offset.to_array()).degrees()
    }
}

impl<S: Simd> Axis<S> {
    #[inline(always)]
    pub fn cast<T: Simd>(self) -> Axis<T> {
        Axis { direction: bytemuck::cast(self.direction), metric: self.metric }
    }

    /// Eight directions, and the mask of those that are what [`Axis::new`] would make of them.
    #[inline(always)]
    pub fn of_lanes(direction: [S; 3], flat: Option<Up>) -> (Self, S) {
        let metric = Metric { flat, edge_to_edge: false };
        let direction = metric.project(direction);
        let squared = dot(direction, direction);
        (Self { direction, metric }, squared.simd_ge(S::of(ORDINARY.0)) & squared.simd_le(S::of(ORDINARY.1)))
    }
}

impl<R: Real> Axis<R> {
    #[inline(always)]
    pub fn bearing(&self, offset: [R; 3]) -> Bearing<R> {
        let [ax, ay, az] = self.direction;
        let [x, y, z] = self.metric.project(offset);
        Bearing {
            along: dot([ax, ay, az], [x, y, z]),
            across: length([ay * z - az * y, az * x - ax * z, ax * y - ay * x]),
        }
    }
}

/// An offset split into its parts along and across an [`Axis`]. Both are 0 if either has no length.
#[derive(Clone, Copy)]
pub(crate) struct Bearing<R> {
    pub along: R,
    pub across: R,
}

impl<R: Real> Bearing<R> {
    /// From 0 to 180. An arc tangent, because an arc cosine loses its precision near 0.
    #[inline(always)]
    pub fn degrees(self) -> R {
        let ahead = self.along.magnitude();
        let larger = ahead.at_least(self.across).at_least(R::of(f32::MIN_POSITIVE));
        let t = (ahead.at_most(self.across) / larger).at_most(R::of(1.0));
        // A least-squares fit of atan on 0..=1, in a form that is exact at 0 and 45 degrees.
        let t2 = t * t;
        let fit = (R::of(12.268_514) + R::of(12.775_258) * t)
            + t2 * ((R::of(-9.381_749) + R::of(-1.520_940_7) * t) + R::of(2.235_395) * t2);
        let octant = t * (R::of(45.0) + (R::of(1.0) - t) * fit);
        let quadrant = ahead.if_less(self.across, R::of(90.0) - octant, octant);
        self.along.if_less(R::of(0.0), R::of(180.0) - quadrant, quadrant)
    }

    #[inline(always)]
    pub fn cosine(self) -> R {
        let full = (self.along * self.along + self.across * self.across).root();
        R::of(0.0).if_less(full, self.along / full, R::of(1.0))
    }
}

/// The sine and cosine of an angle in degrees, exact at right angles.
pub(crate) fn sin_cos_degrees(degrees: f32) -> (f32, f32) {
    let (sin, cos) = libm::sincos(f64::from(degrees) * (std::f64::consts::PI / 180.0));
    let snapped = |value: f64| if value.abs() < 1e-12 { 0.0 } else { value as f32 };
    (snapped(sin), snapped(cos))
}

#[cfg(test)]
#[path = "angle_tests.rs"]
mod tests;
