//! The judge's verdict on eight pairs by a plain plan, with the judge's own bits, from the index's columns alone.

use glam::Vec3;

use super::ceiling::{Scorer, Spans};
use super::lanes::LANES;
use super::rating;
use super::scene::{Asker, Meter, Scene};
use super::vicinity::Space;
use crate::rules::plan::Plan;
use crate::rules::relation::Side;
use crate::rules::term::Measure;
use crate::space::angle::Axis;
use crate::space::range::{Body, less_radii};
use crate::space::real::length;
use crate::space::sight_end::SightEnd;
use crate::space::simd::Simd;

/// A seeker and a target in each lane. A plan asks only for the columns that it needs.
pub(super) trait Pairs<S> {
    /// From seeker to target, along an axis of the world.
    fn offset(&self, axis: usize) -> S;
    /// The seeker's and the target's.
    fn extents(&self) -> [S; 2];
    fn facing(&self) -> [S; 3];
    fn health(&self) -> S;
}

pub(super) struct Scores<S> {
    pub score: S,
    pub distance: S,
    pub valid: u8,
}

/// Judges the lanes that are `asked` by range and policies, but for the costly vetoes.
#[inline(always)]
pub(super) fn score<S: Simd>(
    plan: &Plan,
    space: Space,
    radius: S,
    pairs: &impl Pairs<S>,
    asked: u8,
) -> Scores<S> {
    let ([u, v, height], zero) = (space.axes(), S::of(0.0));
    let (across, along) = (pairs.offset(u), pairs.offset(v));
    let rise = if space.is_solid { pairs.offset(height) } else { zero };
    let offset = if v == 1 { [across, along, rise] } else { [across, rise, along] };
    let mut distance = length(offset);
    if plan.metric.edge_to_edge {
        let [own, theirs] = pairs.extents();
        distance = less_radii(distance, own, theirs);
    }
    let max = radius.at_most(S::of(plan.shortcuts.veto_distance));
    let valid = asked & (distance.simd_ge(S::of(plan.band.min)) & distance.simd_le(max)).bits();
    if plan.terms.is_empty() {
        return Scores { score: rating::score(zero, 0.0, distance, radius), distance, valid };
    }
    let axis =
        if plan.shortcuts.angles { Some(Axis::of_lanes(pairs.facing(), plan.metric.flat)) } else { None };
    let spans =
        Spans { distance: [distance; 2], health: [pairs.health(); 2], centre: offset, spread_degrees: zero };
    let exact = Scorer { plan, radius, axis }.ceilings(&spans, valid, 0.0, |_| [zero; 2], |_| zero);
    Scores { score: exact.score, distance, valid: exact.alive }
}

impl Scene<'_> {
    /// Whether fog lets `side` see the target at a place.
    #[inline(always)]
    pub(super) fn shows(&self, place: u32, side: Side) -> bool {
        let (index, table) = (&self.crowd.index, &self.crowd.table);
        !index.oddities.fog || side.sees(table.unit(index.row_at(place)).details.seen_by)
    }

    /// Whether the target at `place` passes a plain plan's vetoes by sight, for the seeker at `own`.
    #[inline(never)]
    pub(super) fn is_in_sight(&self, plan: &Plan, own: u32, place: u32, meter: &Meter) -> bool {
        let (index, table) = (&self.crowd.index, &self.crowd.table);
        let end = |place: u32, is_eye: bool| {
            let (pack, lane) = (index.pack(place / LANES as u32), place as usize % LANES);
            let centre = Vec3::from(pack.position.map(|axis| axis.as_array()[lane]));
            if table.details.is_empty() {
                return SightEnd { point: centre, centre, body: Body::round(pack.extent.as_array()[lane]) };
            }
            let unit = table.unit(pack.rows[lane]);
            let point = if is_eye {
                centre + unit.details.eye_offset
            } else {
                unit.details.aims.as_aims().point(0, centre)
            };
            SightEnd { point, centre, body: unit.body() }
        };
        let (from, to) = (end(own, true), end(place, false));
        let (asker, target) = (Asker { row: index.row_at(own), origin: from.centre }, index.row_at(place));
        plan.terms.iter().all(|term| match term.measure {
            Measure::Sight { channel, .. } => {
                meter.count_sight_test();
                !self.host.is_blocked(asker, target, &from, &to, channel)
            }
            _ => true,
        })
    }
}
