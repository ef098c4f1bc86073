//! The SIMD twin of the judge's checks of a leash, an arc, and an ability's ranges and cones. It only rules out.

use smallvec::SmallVec;

use super::group::{Boxes, Group};
use super::seeker::Seeker;
use crate::rules::gate::{Gate, Participant, Positions};
use crate::space::outline::Outline;
use crate::space::range::Metric;
use crate::space::simd::Simd;

/// Shapes that a candidate must be in. Any beyond these are left to the judge.
pub(crate) struct Limits(SmallVec<[Outline; 5]>);

impl Limits {
    #[inline(always)]
    pub fn of(seeker: &Seeker<'_>) -> Self {
        let mut limits = Self(SmallVec::new());
        if seeker.may_have_limits() {
            limits.add_all(seeker);
        }
        limits
    }

    #[inline(never)]
    fn add_all(&mut self, seeker: &Seeker<'_>) {
        let cone = |flat, origin, facing, half_degrees| {
            Outline::cone(Metric { flat, edge_to_edge: false }, origin, f32::INFINITY, facing, half_degrees)
        };
        if let Some(leash) = seeker.leash() {
            self.add(Outline::ball(seeker.plan.metric.between_centres(), leash.post, leash.length));
        }
        if let Some(half_arc) = seeker.half_arc_degrees() {
            self.add(cone(Some(seeker.scene.up), seeker.origin, seeker.facing(), half_arc));
        }
        let Some(rules) = &seeker.plan.ability else { return };
        let source = seeker.armed_party();
        let Some(origin) = source.place(Positions::Transform) else { return };
        for (_, gate) in &rules.gates {
            match *gate {
                // The index knows nothing of where actors are.
                Gate::Range { band, metric, positions } if positions != Positions::Actor => {
                    let (band, own) = (
                        source.ranges.apply(band),
                        if metric.edge_to_edge { source.body.extent() } else { 0.0 },
                    );
                    self.add(Outline::ball(metric, origin, band.max + own));
                    if band.min > 0.0 {
                        self.add(Outline::outside_ball(metric, origin, band.min));
                    }
                }
                Gate::Cone { max_degrees, flat } => self.add(cone(flat, origin, source.facing, max_degrees)),
                _ => {}
            }
        }
    }

    fn add(&mut self, outline: Outline) {
        if self.0.len() < self.0.inline_size() {
            self.0.push(outline);
        }
    }

    /// Those of these lanes that may be within all.
    #[inline(always)]
    pub fn admit<S: Simd>(&self, group: Group<'_>, mut lanes: u8) -> u8 {
        if self.0.is_empty() || lanes == 0 {
            return lanes;
        }
        S::outlined(
            #[inline(always)]
            || {
                let (Boxes { min, max }, extent) = (group.boxes::<S>(), S::load(group.extent()));
                let aabb = [[min[0], max[0]], [min[1], max[1]], [min[2], max[2]]];
                for outline in &self.0 {
                    lanes &= !outline.clearance(aabb, extent).simd_gt(S::of(0.0)).bits();
                }
                lanes
            },
        )
    }
}
