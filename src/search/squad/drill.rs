//! Groups the lanes of a pack by how they score.

use smallvec::SmallVec;
use wide::f32x8;

use super::Squads;
use crate::rules::plan::Plan;
use crate::rules::relation::Sides;
use crate::search::hope::Form;
use crate::search::lanes::{LANES, highest, lanes};
use crate::search::pack::{Badge, Crew, Pack};
use crate::search::settled::Settled;
use crate::search::table::Duty;
use crate::search::vicinity::Space;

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
    pub form: Form,
    pub members: u8,
}

/// The drills of one bottom block.
pub(super) type Drills<'a> = SmallVec<[Drill<'a>; LANES * LANES]>;

impl<'a> Squads<'a> {
    /// Groups a pack's lanes by how they score, and leaves open those that no squad can serve.
    #[inline(never)]
    pub(super) fn add_drills(&self, pack: &Pack, crew: &Crew, drills: &mut Drills<'a>) {
        let (crowd, up) = (self.scene.crowd, self.scene.up);
        let with_plan_of = |badge| crew.lanes_like::<f32x8>(badge, Badge::of_duty(Duty::PLAN));
        let (mut left, mut open) = (!with_plan_of(Badge::of_duty(Duty::NONE)), pack.used_lanes());
        while let Some(first) = lanes(left).next() {
            let plan = (self.plans)(crew.badges[first].duty.plan());
            let mut members = with_plan_of(crew.badges[first]) & left;
            let (mut radius, mut margin) = (f32x8::splat(plan.band.max), f32x8::splat(plan.switch_margin));
            for lane in lanes(left & !members) {
                let other = (self.plans)(crew.badges[lane].duty.plan());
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
            let wanted_by = |lane: usize| self.scene.diplomacy.wanted(crew.badges[lane].side, plan.teams);
            let is_one_side = crew.only_side().is_some();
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
                    .filter(|_| is_one_side && !wanted.contains(crew.badges[0].side)),
                space: Space::of(plan, crowd.index.is_level, up),
                form: Form::of(plan, plan.band.min, highest(radius)),
                members,
            });
        }
        lanes(open).for_each(|lane| self.settlements.set(pack.rows[lane], Settled::Open));
    }
}
