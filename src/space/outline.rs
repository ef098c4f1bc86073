//! Shapes that rule out whole boxes of bodies: a ball, a cone, a beam and a limit on height.
//!
//! Each bound rounds outward, so it never rules out what the exact test of its shape would catch.

use glam::Vec3;

use super::angle::{ANGLE_SLACK_DEGREES, Axis, Bearing, sin_cos_degrees, widest_within};
use super::{HeightLimit, Metric, OVERFLOWING_LENGTH, Real, Up, length, outward, reach_at};

/// Beyond this, the exact test of an angle may overflow, and then gives a right angle.
const FARTHEST_ANGLE: f32 = 1e15;
/// Nearer to the axis than this, the squares in the exact test may vanish, and it then gives no angle.
const NEAREST_ANGLE: f32 = 1e-14;
/// As a share of the distance: three times the error of an angle, and far more than that of a direction.
const SIDEWAYS_SLACK: f32 = 1e-4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Outline {
    origin: Vec3,
    metric: Metric,
    form: Form,
}

#[derive(Clone, Copy, Debug)]
enum Form {
    Ball {
        reach: f32,
    },
    BallByHeight {
        reach: f32,
        range_per_height: f32,
        up: Up,
        own_extent: f32,
    },
    Height(HeightLimit, Up),
    OutsideBall {
        reach: f32,
    },
    /// The outward normals of planes through the apex of an acute cone: behind it, and beside it on up to four sides.
    Pyramid {
        reach: f32,
        normals: [Vec3; 5],
    },
    Cone {
        reach: f32,
        axis: Axis,
        sin: f32,
        cos: f32,
    },
    Beam {
        reach: f32,
        axis: Axis,
    },
}

impl Outline {
    pub fn ball(metric: Metric, origin: Vec3, reach: f32) -> Self {
        Self { origin, metric, form: Form::Ball { reach } }
    }

    /// The bodies within a weapon's `reach`, which grows downward, of a body of `own_extent` at a point.
    pub fn reach(
        metric: Metric,
        origin: Vec3,
        [reach, own_extent]: [f32; 2],
        range_per_height: f32,
        up: Up,
    ) -> Self {
        if range_per_height == 0.0 {
            return Self::ball(metric, origin, reach + own_extent);
        }
        Self { origin, metric, form: Form::BallByHeight { reach, range_per_height, up, own_extent } }
    }

    /// The bodies whose centres a limit admits.
    pub fn height(limit: HeightLimit, origin: Vec3, up: Up) -> Self {
        Self { origin, metric: Metric::new(up, true, false), form: Form::Height(limit, up) }
    }

    /// The bodies whose centres are no nearer than `reach` to a point.
    pub fn outside_ball(metric: Metric, origin: Vec3, reach: f32) -> Self {
        Self { origin, metric, form: Form::OutsideBall { reach } }
    }

    /// Those of a ball whose centres are within `half_degrees` of `facing`.
    pub fn cone(metric: Metric, origin: Vec3, reach: f32, facing: Vec3, half_degrees: f32) -> Self {
        let widest = widest_within(half_degrees);
        if widest >= 180.0 {
            return Self::ball(metric, origin, reach);
        }
        let (sin, cos) = sin_cos_degrees(widest);
        let ahead = unit(metric, facing);
        if widest >= 89.0 || ahead == Vec3::ZERO {
            let axis = Axis::new(ahead, metric.flat);
            return Self { origin, metric, form: Form::Cone { reach, axis, sin, cos } };
        }
        let left = metric.flat.map_or_else(|| ahead.any_orthonormal_vector(), |up| up.unit().cross(ahead));
        let [a, b, c, d] =
            [left, -left, ahead.cross(left), left.cross(ahead)].map(|side| side * cos - ahead * sin);
        Self { origin, metric, form: Form::Pyramid { reach, normals: [-ahead, a, b, c, d] } }
    }

    /// The bodies whose edges are within `reach` of an endless line.
    pub fn beam(metric: Metric, origin: Vec3, reach: f32, direction: Vec3) -> Self {
        let axis = Axis::new(unit(metric, direction), metric.flat);
        Self { origin, metric, form: Form::Beam { reach, axis } }
    }

    /// Above 0 only if the shape misses every body of up to `extent` whose centre is in `aabb`. It may be NaN.
    #[inline(always)]
    pub fn clearance<R: Real>(&self, mut aabb: [[R; 2]; 3], extent: R) -> R {
        // Rounding keeps their order, so these hold the offsets that the exact tests compute.
        for (ends, origin) in aabb.iter_mut().zip(self.origin.to_array()) {
            *ends = [ends[0] - R::of(origin), ends[1] - R::of(origin)];
        }
        let offsets = aabb;
        match self.form {
            Form::Ball { reach } => self.beyond_reach(offsets, reach, extent),
            Form::BallByHeight { reach, range_per_height, up, own_extent } => {
                let reach =
                    reach_at(R::of(reach), range_per_height, offsets[up.axis()][0]).at_least(R::of(0.0));
                self.beyond(offsets, reach + R::of(own_extent), extent)
            }
            Form::Height(limit, up) => {
                let slack = if matches!(limit, HeightLimit::Pitch(_)) { ANGLE_SLACK_DEGREES } else { 0.0 };
                limit.excess([self.nearest(offsets), length(self.farthest(offsets))], offsets[up.axis()])
                    - R::of(slack)
            }
            Form::OutsideBall { reach } => R::of(reach) - length(self.farthest(offsets)),
            Form::Pyramid { reach, ref normals } => {
                let normals = &normals[..if self.metric.flat.is_some() { 3 } else { 5 }];
                self.beyond_planes(offsets, normals).at_least(self.beyond_reach(offsets, reach, extent))
            }
            Form::Cone { reach, axis, sin, cos } => {
                let (Bearing { along, across }, radius, farthest) = self.bounding_ball(offsets, &axis);
                let outside = across * R::of(cos) - along * R::of(sin);
                let by_angle = farthest.if_less(R::of(FARTHEST_ANGLE), outside - radius, R::of(0.0));
                by_angle.at_least(self.beyond_reach(offsets, reach, extent))
            }
            Form::Beam { reach, axis } => {
                let (bearing, radius, _) = self.bounding_ball(offsets, &axis);
                bearing.across.at_most(R::of(OVERFLOWING_LENGTH)) - radius - outward(R::of(reach) + extent)
            }
        }
    }

    #[inline(always)]
    fn beyond_reach<R: Real>(&self, offsets: [[R; 2]; 3], reach: f32, extent: R) -> R {
        if reach == f32::INFINITY { R::of(0.0) } else { self.beyond(offsets, R::of(reach), extent) }
    }

    #[inline(always)]
    fn beyond<R: Real>(&self, offsets: [[R; 2]; 3], reach: R, extent: R) -> R {
        let nearest = self.nearest(offsets).at_most(R::of(OVERFLOWING_LENGTH));
        nearest - outward(reach + if self.metric.edge_to_edge { extent } else { R::of(0.0) })
    }

    #[inline(always)]
    fn nearest<R: Real>(&self, offsets: [[R; 2]; 3]) -> R {
        length(self.metric.project(by_axis(
            offsets,
            #[inline(always)]
            |[low, high]| low.at_least(R::of(0.0) - high).at_least(R::of(0.0)),
        )))
    }

    /// Along each axis that the metric has.
    #[inline(always)]
    fn farthest<R: Real>(&self, offsets: [[R; 2]; 3]) -> [R; 3] {
        self.metric.project(by_axis(
            offsets,
            #[inline(always)]
            |[low, high]| high.at_least(R::of(0.0) - low),
        ))
    }

    #[inline(always)]
    fn beyond_planes<R: Real>(&self, offsets: [[R; 2]; 3], normals: &[Vec3]) -> R {
        let [x, y, z] = self.farthest(offsets);
        let (farthest, mut outside) = (x + y + z, R::of(0.0));
        for normal in normals {
            let mut least = R::of(0.0);
            for ([low, high], part) in offsets.into_iter().zip(normal.to_array()) {
                least = least + (low * R::of(part)).at_most(high * R::of(part));
            }
            outside = least.at_least(outside);
        }
        let slack = farthest * R::of(SIDEWAYS_SLACK) + R::of(NEAREST_ANGLE);
        farthest.if_less(R::of(FARTHEST_ANGLE), outside - slack, R::of(0.0))
    }

    /// A ball around the offsets: the bearing of its centre, its radius with all slack, and its farthest distance.
    #[inline(always)]
    fn bounding_ball<R: Real>(&self, offsets: [[R; 2]; 3], axis: &Axis) -> (Bearing<R>, R, R) {
        let centre = self.metric.project(by_axis(
            offsets,
            #[inline(always)]
            |[low, high]| (low + high) * R::of(0.5),
        ));
        let radius = length(self.metric.project(by_axis(
            offsets,
            #[inline(always)]
            |[low, high]| (high - low) * R::of(0.5),
        )));
        let farthest = centre[0].magnitude() + centre[1].magnitude() + centre[2].magnitude() + radius;
        (
            axis.splat().bearing(centre),
            outward(radius) + farthest * R::of(SIDEWAYS_SLACK) + R::of(NEAREST_ANGLE),
            farthest,
        )
    }
}

/// As `map`, which is not always inlined, and would then be compiled without AVX2.
#[inline(always)]
fn by_axis<R: Real>([x, y, z]: [[R; 2]; 3], of_ends: impl Fn([R; 2]) -> R) -> [R; 3] {
    [of_ends(x), of_ends(y), of_ends(z)]
}

/// Of length 1, so that a bearing holds distances, or else of length 0, which rules nothing out.
fn unit(metric: Metric, direction: Vec3) -> Vec3 {
    metric.flatten(direction).as_dvec3().normalize_or_zero().as_vec3()
}
