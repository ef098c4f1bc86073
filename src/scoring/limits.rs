//! The SIMD twin of the judge's checks of a leash, an arc, heights, a region and an ability's gates. It only rules out.

use smallvec::SmallVec;

use super::{Boxes, Class, Group, Seeker};
use crate::index::Table;
use crate::rules::value_columns::{EVERY_REGION, REGION};
use crate::rules::{Gate, Participant, Positions};
use crate::space::{Metric, Outline, Simd};

pub(crate) struct Limits {
    /// Shapes that a candidate must be in. Any beyond these are left to the judge.
    outlines: SmallVec<[Outline; 6]>,
    /// For this pass: the reach if height changes it, and the region.
    reach: Option<Outline>,
    region: Option<f32>,
}

impl Limits {
    #[inline(always)]
    pub fn of(seeker: &Seeker<'_>) -> Self {
        let mut limits = Self { outlines: SmallVec::new(), reach: None, region: None };
        if seeker.may_have_limits() {
            limits.add_all(seeker);
        }
        limits
    }

    /// Narrows them to the candidates of one class.
    #[inline(always)]
    pub fn set_pass(&mut self, seeker @ Seeker { plan, .. }: &Seeker<'_>, class: Class) {
        let has_weapon_range = seeker.weapon_range.is_finite();
        let is_in_weapon_range = has_weapon_range && class.has(Class::HITTABLE);
        self.region = seeker.region().filter(|_| !is_in_weapon_range);
        if plan.range_per_height > 0.0 {
            let reach = if has_weapon_range { seeker.weapon_range } else { seeker.band.max };
            let outline = Outline::reach(
                plan.metric,
                seeker.origin,
                [reach, seeker.extent()],
                plan.range_per_height,
                seeker.scene.up,
            );
            self.reach = class.has(Class::HITTABLE).then_some(outline);
        }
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
        for limit in &seeker.plan.height_limits {
            self.add(Outline::height(*limit, seeker.origin, seeker.scene.up));
        }
        let Some(rules) = &seeker.plan.ability else { return };
        let source = seeker.armed_party();
        let Some(origin) = source.place(Positions::Transform) else { return };
        for (_, gate) in &rules.gates {
            match *gate {
                // The index knows nothing of where actors are.
                Gate::Range { band, metric, positions, range_per_height, up }
                    if positions != Positions::Actor =>
                {
                    let (band, own) = (
                        source.ranges.apply(band),
                        if metric.edge_to_edge { source.body.extent() } else { 0.0 },
                    );
                    self.add(Outline::reach(metric, origin, [band.max, own], range_per_height, up));
                    if band.min > 0.0 {
                        self.add(Outline::outside_ball(metric, origin, band.min));
                    }
                }
                Gate::Cone { max_degrees, flat } => self.add(cone(flat, origin, source.facing, max_degrees)),
                Gate::Height(limit, up) => self.add(Outline::height(limit, origin, up)),
                _ => {}
            }
        }
    }

    fn add(&mut self, outline: Outline) {
        if self.outlines.len() < self.outlines.inline_size() {
            self.outlines.push(outline);
        }
    }

    /// Those of these lanes that may be within all.
    #[inline(always)]
    pub fn admit<S: Simd>(&self, table: &Table, group: Group<'_>, mut lanes: u8) -> u8 {
        if let Some(own) = self.region {
            let [low, high] = group.values(table, REGION);
            let (low, high, own) = (S::load(&low), S::load(&high), S::of(own));
            lanes &= (low.simd_eq(S::of(EVERY_REGION)) | low.simd_le(own) & high.simd_ge(own)).bits();
        }
        if self.outlines.is_empty() && self.reach.is_none() || lanes == 0 {
            return lanes;
        }
        S::outlined(
            #[inline(always)]
            || {
                let (Boxes { min, max }, extent) = (group.boxes::<S>(), S::load(group.extent()));
                let aabb = [[min[0], max[0]], [min[1], max[1]], [min[2], max[2]]];
                for outline in self.reach.iter().chain(&self.outlines) {
                    lanes &= !outline.clearance(aabb, extent).simd_gt(S::of(0.0)).bits();
                }
                lanes
            },
        )
    }
}
