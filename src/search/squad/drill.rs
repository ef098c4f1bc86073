//! Groups the lanes of a pack by how they score.

use smallvec::SmallVec;
use wide::f32x8;

use super::{Squads, Standings};
use crate::rules::plan::Plan;
use crate::rules::relation::Sides;
use crate::search::hope::Taper;
use crate::search::lanes::{LANES, highest, lanes, mask};
use crate::search::nearby::Space;
use crate::search::pack::{Crew, Pack};
use crate::search::settled::Settled;
use crate::search::table::Duty;

/// How some lanes of a pack are to be judged. Neighbouring packs mostly share one.
#[derive(Clone, Copy)]
pub(super) struct Drill<'a> {
    pub plan: &'a Plan,
    pub radius: f32x8,
    pub margin: f32x8,
    pub wanted: Sides,
    /// The places of the targets that every lane wants, if those are one layer that holds none of the lanes.
    pub layer: Option<[u32; 2]>,
    pub space: Space,
    pub members: u8,
    pub scanning: u8,
}

/// The drills of one bottom block.
pub(super) type Drills<'a> = SmallVec<[Drill<'a>; LANES * LANES]>;

impl<'a> Squads<'a> {
    /// Groups a pack's lanes by how they score, and leaves open those that no squad can serve.
    #[inline(never)]
    pub(super) fn add_drills(&self, pack: &Pack, crew: &Crew, drills: &mut Drills<'a>) {
        let (crowd, up) = (self.scene.crowd, self.scene.up);
        let (mut left, mut open) = (crew.lanes_where(Duty::is_some) & pack.used_lanes(), pack.used_lanes());
        while let Some(first) = lanes(left).next() {
            let (duty, plan) = (crew.duties[first], (self.plans)(crew.duties[first].plan()));
            let mut members = crew.lanes_where(|other| other.plan() == duty.plan()) & left;
            let (mut radius, mut margin) = (f32x8::splat(plan.band.max), f32x8::splat(plan.switch_margin));
            for lane in lanes(left & !members) {
                let other = (self.plans)(crew.duties[lane].plan());
                if plan.scores_like(other) {
                    (radius.as_mut_array()[lane], margin.as_mut_array()[lane]) =
                        (other.band.max, other.switch_margin);
                    members |= 1 << lane;
                }
            }
            left &= !members;
            if plan.metric.edge_to_edge && crowd.table.has_boxes
                || plan.shortcuts.aims && crowd.index.oddities.several_aims
            {
                continue;
            }
            open &= !members;
            let wanted_by = |lane: usize| self.scene.diplomacy.wanted(crew.sides[lane], plan.teams);
            let is_one_side = crew.sides == [crew.sides[0]; LANES];
            let wanted = if is_one_side {
                wanted_by(0)
            } else {
                lanes(members).map(wanted_by).fold(Sides::NONE, Sides::union)
            };
            drills.push(Drill {
                plan,
                radius,
                margin: if self.picks_afresh { f32x8::ZERO } else { margin },
                wanted,
                layer: crowd
                    .index
                    .layer_of(wanted)
                    .filter(|_| is_one_side && !wanted.contains(crew.sides[0])),
                space: if plan.metric.flat.is_some() || crowd.index.is_level {
                    Space::Flat(up)
                } else {
                    Space::Solid
                },
                members,
                scanning: crew.lanes_where(Duty::scans) & members,
            });
        }
        lanes(open).for_each(|lane| self.settlements.set(pack.rows[lane], Settled::Open));
    }
}

impl Drill<'_> {
    /// The reach of the most hopeful lane, as a line over a target's health. `None` if distance may not matter.
    #[inline(always)]
    pub(super) fn taper(&self, standings: &Standings) -> Option<Taper> {
        let sketch = &self.plan.sketch;
        // Beyond a `max` of its own a distance term costs no more, so only the radius is sure to end the line.
        if sketch.health_slope == 0.0 || self.plan.metric.edge_to_edge || sketch.near_max.is_some() {
            return None;
        }
        let per_score = highest(self.radius) * sketch.inverse_near_share;
        let floor = -highest(mask(standings.searching).select(-standings.floor, f32x8::splat(f32::MIN)));
        let spare = (sketch.base + sketch.near_share + sketch.angle_share) - floor;
        (per_score < 1e30)
            .then_some(Taper { at_zero: spare * per_score, slope: sketch.health_slope * per_score })
    }
}
