//! The judge's verdict on one target in each lane, with the judge's own bits.

use glam::Vec3;

use super::{Squad, Squads};
use crate::rules::term::Measure;
use crate::search::ceiling::{Scorer, Spans};
use crate::search::lanes::{LANE_COUNTS, LANES, lanes};
use crate::search::pack::Scattered;
use crate::search::rating;
use crate::search::scene::{Asker, Meter};
use crate::space::angle::Axis;
use crate::space::range::{Body, less_radii};
use crate::space::real::length;
use crate::space::sight_end::SightEnd;
use crate::space::simd::Simd;

/// Exact results for one target in each lane.
pub(super) struct Scores<S> {
    pub score: S,
    pub distance: S,
    pub valid: u8,
}

impl Squads<'_> {
    /// Judges the targets at `places` in the lanes that are `asked`, by all but the costly vetoes.
    #[inline(always)]
    pub(super) fn score<S: Simd>(&self, squad: Squad<'_>, places: S, asked: u8, meter: &Meter) -> Scores<S> {
        let (crowd, Squad { drill, pack: own, .. }) = (self.scene.crowd, squad);
        let (plan, packs) = (drill.plan, crowd.index.packs());
        let places = S::mask(asked).select(places, squad.places());
        let mut valid = asked;
        match drill.layer {
            Some([first, end]) if !crowd.index.oddities.fog => {
                // A difference's sign is the bit that a mask is read by.
                let before_first = places.plus_words(S::of_word(first.wrapping_neg())).bits();
                valid &= places.plus_words(S::of_word(end.wrapping_neg())).bits() & !before_first;
            }
            _ => valid = self.recognised(squad, places.words(), asked),
        }
        meter.count_pairs(LANE_COUNTS[usize::from(valid)].into());
        let (targets, [_, v, height]) = (Scattered::at(packs, places), drill.space.axes());
        let across = targets.position::<S>(0) - S::load(&own.position[0]);
        let along = targets.position::<S>(v) - S::load(&own.position[v]);
        let rise = if drill.space.is_solid {
            targets.position::<S>(height) - S::load(&own.position[height])
        } else {
            S::of(0.0)
        };
        let offset = if v == 1 { [across, along, rise] } else { [across, rise, along] };
        let mut distance = length(offset);
        if plan.metric.edge_to_edge {
            distance = less_radii(distance, S::load(&own.extent), targets.extent());
        }
        let (radius, zero) = (S::load(&drill.radius), S::of(0.0));
        let max = radius.at_most(S::of(plan.shortcuts.veto_distance));
        valid &= (distance.simd_ge(S::of(plan.band.min)) & distance.simd_le(max)).bits();
        if plan.terms.is_empty() {
            return Scores { score: rating::score(zero, 0.0, distance, radius), distance, valid };
        }
        let mut axis = None;
        if plan.shortcuts.angles {
            axis = Some(Axis::of_lanes(self.facing(squad), plan.metric.flat));
        }
        let health = [targets.health(); 2];
        let spans = Spans { distance: [distance; 2], health, centre: offset, spread_degrees: zero };
        let exact = Scorer { plan, radius, axis }.ceilings(&spans, valid, 0.0, |_| [zero; 2], |_| zero);
        Scores { score: exact.score, distance, valid: exact.alive }
    }

    /// Only for a plan with angles.
    #[inline(always)]
    pub(super) fn facing<S: Simd>(&self, squad: Squad<'_>) -> [S; 3] {
        S::load_axes(&self.scene.crowd.index.facings()[squad.number as usize])
    }

    /// Those of the lanes that are `asked` that have another unit at `places`, a target that they want and see.
    #[inline(never)]
    fn recognised(&self, squad: Squad<'_>, places: [u32; LANES], asked: u8) -> u8 {
        let (index, table) = (&self.scene.crowd.index, &self.scene.crowd.table);
        let is_recognised = |lane: usize| {
            let (place, side) = (places[lane], squad.crew.badges[lane].side);
            let theirs = index.crew(place / LANES as u32).badges[place as usize % LANES].side;
            index.is_target(place)
                & (place != squad.place(lane))
                & self.scene.diplomacy.wanted(side, squad.drill.plan.teams).contains(theirs)
                && (!index.oddities.fog || side.sees(table.unit(index.row_at(place)).details.seen_by))
        };
        lanes(asked).fold(0, |all, lane| all | u8::from(is_recognised(lane)) << lane)
    }

    /// Those of the lanes that are `asked` whose target at `places` is in sight.
    #[inline(always)]
    pub(super) fn seen(&self, squad: Squad<'_>, places: &[u32; LANES], asked: u8, meter: &Meter) -> u8 {
        if squad.drill.plan.shortcuts.costly_vetoes { self.trace(squad, places, asked, meter) } else { asked }
    }

    #[inline(never)]
    fn trace(&self, squad: Squad<'_>, places: &[u32; LANES], asked: u8, meter: &Meter) -> u8 {
        let (index, table) = (&self.scene.crowd.index, &self.scene.crowd.table);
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
        let is_seen = |lane: &usize| {
            let (from, to) = (end(squad.place(*lane), true), end(places[*lane], false));
            let (asker, target) =
                (Asker { row: squad.pack.rows[*lane], origin: from.centre }, index.row_at(places[*lane]));
            squad.drill.plan.terms.iter().all(|term| match term.measure {
                Measure::Sight { channel, .. } => {
                    meter.count_sight_test();
                    !self.scene.host.is_blocked(asker, target, &from, &to, channel)
                }
                _ => true,
            })
        };
        lanes(asked).filter(is_seen).fold(0, |seen, lane| seen | 1 << lane)
    }
}
