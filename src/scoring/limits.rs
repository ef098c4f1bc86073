//! The SIMD twin of the judge's checks of a leash, an arc, and an ability's ranges and cones. It only rules out.

use glam::Vec3;

use super::group::{Group, rounded_down};
use super::policy_bounds;
use super::seeker::Seeker;
use crate::rules::gate::{Gate, Participant, Positions};
use crate::rules::term::Curve;
use crate::space::angle::Axis;
use crate::space::range::{Band, Metric, less_radii};
use crate::space::simd::Simd;

#[derive(Clone, Copy)]
enum Shape {
    Shell { band: Band, metric: Metric, own_extent: f32 },
    Cone { axis: Axis, max_degrees: f32 },
}

/// Shapes that a candidate must be in, and where each is. Any beyond these are left to the judge.
pub(crate) struct Limits(smallvec::SmallVec<[(Vec3, Shape); 6]>);

impl Limits {
    #[inline(always)]
    pub fn of(seeker: &Seeker<'_>) -> Self {
        let mut limits = Self(Default::default());
        if seeker.overrides.is_some() || seeker.plan.ability.is_some() {
            limits.add_all(seeker);
        }
        limits
    }

    #[inline(never)]
    fn add_all(&mut self, seeker: &Seeker<'_>) {
        if let Some(leash) = seeker.overrides.and_then(|overrides| overrides.leash) {
            let (band, metric) = (Band { min: 0.0, max: leash.length }, seeker.plan.metric.between_centres());
            self.add(Some(leash.post), Shape::Shell { band, metric, own_extent: 0.0 });
        }
        if let Some(max_degrees) = seeker.half_arc_degrees() {
            self.add(Some(seeker.origin), Shape::Cone { axis: seeker.arc_axis(), max_degrees });
        }
        let Some(rules) = &seeker.plan.ability else { return };
        let source = seeker.armed_party();
        for (_, gate) in &rules.gates {
            match *gate {
                // The index knows nothing of where actors are.
                Gate::Range { band, metric, positions } if positions != Positions::Actor => {
                    let (band, own_extent) = (source.ranges.apply(band), source.body.extent());
                    self.add(source.place(positions), Shape::Shell { band, metric, own_extent });
                }
                Gate::Cone { max_degrees, flat } => {
                    let axis = Axis::new(source.facing, flat);
                    self.add(source.place(Positions::TransformOrActor), Shape::Cone { axis, max_degrees });
                }
                _ => {}
            }
        }
    }

    fn add(&mut self, origin: Option<Vec3>, shape: Shape) {
        if self.0.len() < self.0.inline_size() {
            self.0.extend(origin.filter(|origin| origin.is_finite()).map(|origin| (origin, shape)));
        }
    }

    /// Those of these lanes that may be within all.
    #[inline(always)]
    pub fn admit<S: Simd>(&self, group: Group<'_>, mut lanes: u8) -> u8 {
        for (origin, shape) in &self.0 {
            let offsets = group.boxes::<S>().offset_from(*origin);
            let is_within = match *shape {
                Shape::Shell { band, metric, own_extent } => {
                    let offsets = offsets.projected(metric);
                    let mut nearest = offsets.nearest();
                    if metric.edge_to_edge {
                        nearest =
                            less_radii(rounded_down(nearest), S::of(own_extent), S::load(group.extent()));
                    }
                    nearest.simd_le(S::of(band.max)) & offsets.farthest().simd_ge(S::of(band.min))
                }
                Shape::Cone { axis, max_degrees } => {
                    let balls = offsets.projected(axis.metric()).as_balls();
                    policy_bounds::angle(&axis.splat(), balls, Curve::Linear { max_degrees }).may_pass
                }
            };
            lanes &= is_within.bits();
        }
        lanes
    }
}
