//! The judge's verdict on one target in each lane, with the judge's own bits.

use bytemuck::cast;
use glam::Vec3;
use wide::{f32x8, u32x8};

use super::{Squad, Squads};
use crate::rules::term::Measure;
use crate::search::ceiling::{Scorer, Spans};
use crate::search::lanes::{LANE_COUNTS, LANES, bits, lanes, mask};
use crate::search::nearby::Space;
use crate::search::pack::{Octet, Pack};
use crate::search::rating;
use crate::search::scene::{Asker, Meter};
use crate::space::angle::Axis;
use crate::space::range::{Body, less_radii};
use crate::space::real::{Real, length};
use crate::space::sight_end::SightEnd;

/// Exact results for one target in each lane.
pub(super) struct Scores {
    pub score: f32x8,
    pub distance: f32x8,
    pub valid: u8,
}

impl Squads<'_> {
    /// Judges the targets at `places` in the lanes that are `asked`, by all but the costly vetoes.
    #[inline(always)]
    pub(super) fn score(&self, squad: Squad<'_>, places: &[u32; LANES], asked: u8, meter: &Meter) -> Scores {
        let (crowd, plan, Octet { pack: own, crew }) = (self.scene.crowd, squad.drill.plan, squad.octet);
        let places = cast::<_, u32x8>(mask(asked)).select(u32x8::from_array(*places), squad.places());
        let (octets, mut targets) = (crowd.index.octets(), [(own, 0); LANES]);
        for (target, place) in targets.iter_mut().zip(places.to_array()) {
            *target = (&octets[place as usize / LANES].pack, place as usize % LANES);
        }
        let mut valid = asked
            & match squad.drill.layer {
                Some([first, end]) => {
                    bits(cast(places.simd_ge(u32x8::splat(first)) & places.simd_lt(u32x8::splat(end))))
                }
                None => self.wanted_lanes(squad, places),
            };
        if crowd.index.oddities.fog {
            let seen_by = |(pack, lane): (&Pack, usize)| crowd.table.unit(pack.rows[lane]).details.seen_by;
            lanes(valid)
                .filter(|lane| !crew.sides[*lane].sees(seen_by(targets[*lane])))
                .for_each(|lane| valid ^= 1 << lane);
        }
        meter.count_pairs(LANE_COUNTS[usize::from(valid)].into());
        let along = |axis: usize| match squad.drill.space {
            Space::Flat(up) if up.axis() == axis => f32x8::ZERO,
            _ => column(&targets, |pack| &pack.position[axis]) - own.position[axis],
        };
        let offset = [along(0), along(1), along(2)];
        let mut distance = length(offset);
        if plan.metric.edge_to_edge {
            distance = less_radii(distance, own.extent, column(&targets, |pack| &pack.extent));
        }
        let radius = squad.drill.radius;
        let max = radius.at_most(f32x8::splat(plan.shortcuts.veto_distance));
        valid &= bits(distance.simd_ge(f32x8::splat(plan.band.min)) & distance.simd_le(max));
        if plan.terms.is_empty() {
            return Scores { score: rating::score(f32x8::ZERO, 0.0, distance, radius), distance, valid };
        }
        let axis = plan.shortcuts.angles.then(|| Axis::of_lanes(crew.facing, plan.metric.flat));
        let health = [column(&targets, |pack| &pack.health); 2];
        let spans = Spans { distance: [distance; 2], health, centre: offset, spread_degrees: f32x8::ZERO };
        let exact =
            Scorer { plan, radius, axis }.ceilings(&spans, valid, 0.0, |_| [f32x8::ZERO; 2], |_| f32x8::ONE);
        Scores { score: exact.score, distance, valid: exact.alive }
    }

    /// The lanes that have another unit at `places`, which is a target of a side that they want.
    #[inline(never)]
    fn wanted_lanes(&self, squad: Squad<'_>, places: u32x8) -> u8 {
        let index = &self.scene.crowd.index;
        let is_wanted = |lane: usize, place: u32| {
            let side = index.crew(place / LANES as u32).sides[place as usize % LANES];
            index.is_target(place)
                & self
                    .scene
                    .diplomacy
                    .wanted(squad.octet.crew.sides[lane], squad.drill.plan.teams)
                    .contains(side)
        };
        let wanted =
            (0..LANES).fold(0, |all, lane| all | u8::from(is_wanted(lane, places.as_array()[lane])) << lane);
        wanted & !bits(cast(places.simd_eq(squad.places())))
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
            let (from, to) =
                (end(squad.number * LANES as u32 + *lane as u32, true), end(places[*lane], false));
            let (asker, target) = (
                Asker { row: squad.octet.pack.rows[*lane], origin: from.centre },
                index.row_at(places[*lane]),
            );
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

/// One column of eight targets, each given as its pack and lane.
#[inline(always)]
fn column(targets: &[(&Pack, usize); LANES], of: impl Fn(&Pack) -> &f32x8) -> f32x8 {
    let mut column = [0.0; LANES];
    for (value, (pack, lane)) in column.iter_mut().zip(targets) {
        *value = of(pack).as_array()[lane % LANES];
    }
    f32x8::from_array(column)
}
