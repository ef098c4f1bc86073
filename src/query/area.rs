use glam::Vec3;

use crate::index::{Table, Unit};
use crate::rules::{Side, Sides};
use crate::scoring::{Candidate, Class, Occasion, Pick, Picks, Seeker, judge};
use crate::search::{Crowd, Volume};
use crate::space::{Axis, Band, Body, Metric, Outline, Solid, widest_within};

/// A shape for [`Targeting::in_area`](crate::Targeting::in_area), placed at the query's origin.
///
/// It is flat under a planar profile, and catches bodies by their edge under an edge-to-edge one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area(Shape);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Cone { radius: f32, half_degrees: f32 },
    Box { half_size: Vec3 },
    Segment { end: Vec3, radius: f32 },
}

#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub origin: Vec3,
    pub facing: Vec3,
    pub metric: Metric,
    /// How far a body at the origin adds to its radius.
    pub extent: f32,
}

impl Placement {
    fn of(seeker: &Seeker<'_>) -> Self {
        let (origin, metric) = (seeker.origin, seeker.plan.metric);
        Self { origin, facing: seeker.facing(), metric, extent: seeker.extent() }
    }
}

impl Area {
    /// A sphere, or under a planar profile a circle.
    pub fn sphere(radius: f32) -> Self {
        Self::cone(radius, 360.0)
    }

    /// The part of a sphere that is within half of `width_degrees` of the query's facing.
    /// The angle is always to a body's centre.
    pub fn cone(radius: f32, width_degrees: f32) -> Self {
        Self(Shape::Cone { radius, half_degrees: width_degrees / 2.0 })
    }

    /// A box that reaches `half_size` from the origin along each world axis.
    pub fn boxed(half_size: impl Into<[f32; 3]>) -> Self {
        Self(Shape::Box { half_size: half_size.into().into() })
    }

    /// A beam of this radius from the origin to `end`. It always hits bodies by their edge, and a hit's distance
    /// is how far along the beam it is first touched.
    pub fn segment(end: impl Into<[f32; 3]>, radius: f32) -> Self {
        Self(Shape::Segment { end: end.into().into(), radius })
    }

    /// Holds every target of `sides` that the area catches, and `viewer` sees.
    pub(crate) fn volume(&self, placement: &Placement, sides: Sides, viewer: Side) -> Volume {
        let Placement { origin, facing, metric, extent } = *placement;
        let (corners, outline) = match self.0 {
            Shape::Cone { radius, half_degrees } => {
                let reach = radius + extent;
                let cone = Outline::cone(metric, origin, reach, facing, half_degrees);
                (metric.box_around(origin, reach), Some(cone))
            }
            Shape::Box { half_size } => {
                let [x, y, z] = half_size.to_array().map(|reach| metric.box_around(origin, reach));
                ([0, 1].map(|end| Vec3::new(x[end].x, y[end].y, z[end].z)), None)
            }
            Shape::Segment { end, radius } => {
                // A box is widened by the beam's radius along all three axes at once.
                return Volume::along(metric, [origin, end], radius * 2.0, sides, viewer);
            }
        };
        Volume { corners, outline, sides, viewer }
    }

    pub(crate) fn catches(&self, placement: &Placement, target: Unit<'_>, distance: f32) -> Option<f32> {
        let (metric, offset) = (placement.metric, target.row.position - placement.origin);
        match self.0 {
            Shape::Cone { radius, half_degrees } => {
                let degrees = Axis::new(placement.facing, metric.flat).degrees_to(offset);
                (distance <= radius && degrees <= widest_within(half_degrees)).then_some(distance)
            }
            Shape::Box { half_size } => {
                let area = Body::boxed(half_size).into();
                let body = if metric.edge_to_edge { target.body() } else { Solid::POINT };
                let gap = Metric { edge_to_edge: true, ..metric }.distance(offset, &area, &body);
                (area.is_valid() && gap == 0.0).then_some(distance)
            }
            Shape::Segment { end, radius } => {
                let (path, centre) = (metric.flatten(end - placement.origin), metric.flatten(offset));
                let [enter, leave] = target.body().span_along(path, centre, radius)?;
                (radius >= 0.0 && enter <= path.as_dvec3().length() && leave >= 0.0)
                    .then(|| enter.max(0.0) as f32 + 0.0)
            }
        }
    }

    /// Fills `hits` with the candidates inside, the nearest first. The area takes the place of the range.
    pub(crate) fn collect(
        &self,
        crowd: &Crowd,
        mut seeker: Seeker<'_>,
        excluded: &dyn Fn(u32) -> bool,
        hits: &mut Picks,
    ) {
        hits.clear();
        seeker.drops_zero_score = false;
        let (mut unlimited, occasion) = (seeker, Occasion::Acquiring);
        unlimited.band = Band { min: 0.0, max: f32::MAX };
        let placement = Placement::of(&seeker);
        crowd.for_each_in(&self.volume(&placement, seeker.wanted, seeker.viewer), |row| {
            let candidate = Candidate::new(&seeker, row);
            if let Some(distance) = self.catches(&placement, candidate.unit, candidate.distance)
                && let Ok(class) = judge::admit(&unlimited, &candidate, occasion)
                && !excluded(row)
                && let Ok(pick) = judge::rank(&seeker, &candidate, class, occasion, &Pick::NONE)
            {
                hits.push(Pick { class: class.with(Class::HITTABLE, true), distance, ..pick });
            }
        });
        hits.sort_unstable_by(|a, b| nearest_first(&crowd.table, (a.distance, a.row), (b.distance, b.row)));
    }
}

/// The order of two hits, each a distance and a row.
#[inline]
pub(crate) fn nearest_first(table: &Table, a: (f32, u32), b: (f32, u32)) -> std::cmp::Ordering {
    a.0.total_cmp(&b.0).then_with(|| table.tiebreak(a.1).cmp(&table.tiebreak(b.1)))
}

#[cfg(test)]
#[path = "area_tests.rs"]
mod tests;
