//! Holding and searching for eight neighbouring selectors at once, one in each lane.
//!
//! This is the path of most selectors: those with one slot and a [plain](crate::rules::plan::Shortcuts::plain)
//! profile. It reads nothing but the index's own columns, in their order, and has almost no branch that depends
//! on one selector. It settles only what is beyond doubt, and leaves the rest [`Settled::Open`] for the judge.
//!
//! 1. Each lane's held target is scored exactly. That gives a floor, and from that a reach.
//! 2. Eight squads share one walk that lists the packs within their reach.
//! 3. Each squad passes the targets near it through its lanes one by one, and keeps each lane's two highest
//!    [hopes](super::hope).
//! 4. The favourite is scored exactly. A lane is settled if not even the runner-up's hope matches its best.

use std::ops::Range;

use bytemuck::{Zeroable, cast};
use glam::Vec3;
use smallvec::SmallVec;
use wide::{f32x8, u32x8};

use super::ceiling::{Scorer, Spans};
use super::hope::{Contenders, Optimist, Taper};
use super::index::{Index, LANE_COUNTS, LANES, bits, highest, lanes};
use super::nearby::{MOST_PACKS, Nearby, Space, Vicinity};
use super::pack::{Crew, Octet, Pack};
use super::rating;
use super::scene::{Asker, Meter, Scene, Tally};
use super::settled::{Settled, Settlements};
use super::table::{Duty, NONE};
use crate::base::parallel::Workers;
use crate::rules::plan::Plan;
use crate::rules::relation::Sides;
use crate::rules::term::Measure;
use crate::space::angle::Axis;
use crate::space::range::{Body, less_radii};
use crate::space::real::{Real, length};
use crate::space::sight_end::SightEnd;

/// Bottom blocks to one piece of parallel work.
const BATCH: usize = 32;

#[derive(Clone, Copy)]
pub(crate) struct Squads<'a> {
    pub scene: &'a Scene<'a>,
    /// The plan that a [`Duty`] names.
    pub plans: &'a (dyn Fn(usize) -> &'a Plan + Sync),
    /// Whether the best wins outright, so that a held target gets no margin and ties go by key.
    pub picks_afresh: bool,
    pub settlements: &'a Settlements,
}

/// How some lanes of a pack are to be judged. Neighbouring packs mostly share one.
#[derive(Clone, Copy)]
struct Drill<'a> {
    plan: &'a Plan,
    radius: f32x8,
    margin: f32x8,
    wanted: Sides,
    /// The places of the targets that every lane wants, if those are one layer that holds none of the lanes.
    layer: Option<[u32; 2]>,
    space: Space,
    members: u8,
    scanning: u8,
}

/// The lanes of one pack whose plans score alike.
#[derive(Clone, Copy)]
struct Squad<'a> {
    drill: &'a Drill<'a>,
    number: u32,
    octet: &'a Octet,
}

/// Where a squad's lanes stand.
#[derive(Clone, Copy, Zeroable)]
struct Standings {
    /// Places in the index.
    held: [u32; LANES],
    score: f32x8,
    distance: f32x8,
    /// The score that a challenger must exceed, and how far away one could be.
    floor: f32x8,
    reach: f32x8,
    vicinity: Vicinity,
    /// The lanes that can still be settled, and those of them that must look for challengers.
    sure: u8,
    searching: u8,
}

/// Exact results for one target in each lane.
struct Scores {
    score: f32x8,
    distance: f32x8,
    valid: u8,
}

/// One thread's working memory.
#[derive(Zeroable)]
struct Scratch {
    nearby: Nearby,
    contenders: Contenders,
    standings: [Standings; LANES * LANES],
}

impl<'a> Squads<'a> {
    /// Writes a settlement for every row.
    pub fn settle_all(&self, workers: Workers) -> Tally {
        profiling::scope!("swarmlock::search");
        let index = &self.scene.crowd.index;
        workers.sum_ranges(0..index.packs.len(), BATCH, &|blocks| {
            let (meter, mut scratch, mut most_covered) = (Meter::default(), Scratch::zeroed(), f32::INFINITY);
            let (mut drills, mut squads) =
                (SmallVec::<[Drill<'_>; LANES * LANES]>::new(), [(0, 0); LANES * LANES]);
            for block in blocks {
                // The last drill may serve again, if it was for a whole pack.
                let mut last = None;
                let mut count = 0;
                drills.clear();
                for number in lanes(index.blocks[block].children).map(|child| (block * LANES + child) as u32)
                {
                    index.prefetch_after(number);
                    let Octet { pack, crew } = &index.octets()[number as usize];
                    let (kind, first) = ((crew.duties, crew.sides, pack.used_lanes()), drills.len());
                    let own = match &last {
                        Some((last_kind, own))
                            if *last_kind == kind
                                && kind.0 == [kind.0[0]; LANES]
                                && kind.0[0].is_some()
                                && !Range::is_empty(own) =>
                        {
                            Range::clone(own)
                        }
                        _ => {
                            self.add_drills(pack, crew, &mut drills);
                            last.insert((kind, first..drills.len())).1.clone()
                        }
                    };
                    for drill in own {
                        squads[count] = (number, drill);
                        count += 1;
                    }
                }
                let squads = squads[..count].iter().map(|&(number, drill)| Squad {
                    drill: &drills[drill],
                    number,
                    octet: &index.octets()[number as usize],
                });
                most_covered = self.settle_block(squads, most_covered, &mut scratch, &meter);
            }
            meter.tally()
        })
    }

    /// Groups a pack's lanes by how they score, and leaves open those that no squad can serve.
    #[inline(never)]
    fn add_drills(&self, pack: &Pack, crew: &Crew, drills: &mut SmallVec<[Drill<'a>; LANES * LANES]>) {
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

    /// Looks no farther than `most_covered`, and returns how far the next block should.
    #[inline(always)]
    fn settle_block<'b>(
        &self,
        squads: impl Iterator<Item = Squad<'b>> + Clone,
        most_covered: f32,
        scratch: &mut Scratch,
        meter: &Meter,
    ) -> f32 {
        let (mut wanted, mut vicinity, mut searchers) = (Sides::NONE, Vicinity::NOWHERE, 0);
        for (squad, standings) in squads.clone().zip(&mut scratch.standings) {
            self.hold(squad, standings, meter);
            if standings.searching != 0 {
                (wanted, vicinity) = (wanted.union(squad.drill.wanted), vicinity.union(standings.vicinity));
                searchers += u16::from(LANE_COUNTS[usize::from(standings.searching)]);
            }
        }
        let covered = if searchers == 0 {
            -1.0
        } else {
            list(&self.scene.crowd.index, vicinity, wanted, most_covered, &mut scratch.nearby)
        };
        let mut reaches = f32x8::ZERO;
        for (squad, standings) in squads.zip(&mut scratch.standings) {
            let mut winners = Winners { lanes: 0, places: [0; LANES] };
            if standings.searching != 0 {
                self.search(
                    squad,
                    standings,
                    covered,
                    &scratch.nearby,
                    &mut scratch.contenders,
                    &mut winners,
                    meter,
                );
                reaches +=
                    squad.between_centres(standings.reach).at_least(f32x8::ZERO) & mask(standings.searching);
            }
            self.settle(squad, standings, &winners, meter);
        }
        let total: f32 = reaches.to_array().iter().sum();
        if total > 0.0 { 4.0 * total / f32::from(searchers) } else { f32::INFINITY }
    }

    #[inline(always)]
    fn hold(&self, squad: Squad<'_>, standings: &mut Standings, meter: &Meter) {
        let (index, drill) = (&self.scene.crowd.index, squad.drill);
        for lane in 0..LANES {
            standings.held[lane] = index.place_of(squad.octet.crew.held[lane]);
        }
        let holding =
            drill.members & !bits(cast(u32x8::from_array(standings.held).simd_eq(u32x8::splat(NONE))));
        (standings.score, standings.distance, standings.floor) = (f32x8::ZERO, f32x8::ZERO, -f32x8::ONE);
        standings.sure = drill.members;
        if holding != 0 {
            let held = self.score(squad, &standings.held, holding, meter);
            let seen = self.seen(squad, &standings.held, held.valid & drill.scanning, meter);
            standings.sure &= !holding | held.valid & (seen | !drill.scanning);
            let is_holding = mask(holding);
            (standings.score, standings.distance) = (held.score & is_holding, held.distance & is_holding);
            standings.floor = is_holding.select(held.score + drill.margin, standings.floor);
        }
        standings.searching = standings.sure & drill.scanning;
        if standings.searching != 0 {
            standings.reach = self.reach(drill, standings.floor);
            standings.searching &= bits(standings.reach.simd_ge(f32x8::ZERO));
            let (reach, searching) = (squad.between_centres(standings.reach), mask(standings.searching));
            standings.vicinity =
                Vicinity::of_lanes(&squad.octet.pack.position, reach, searching, drill.plan.metric);
        }
    }

    /// Negative where nothing can beat the floor.
    #[inline(always)]
    fn reach(&self, drill: &Drill<'_>, floor: f32x8) -> f32x8 {
        let limit = drill.radius.at_most(f32x8::splat(drill.plan.shortcuts.veto_distance));
        let reach =
            limit.at_most(drill.plan.sketch.reach(floor, drill.radius, self.scene.crowd.index.health));
        if self.picks_afresh { reach } else { floor.if_less(f32x8::ONE, reach, -f32x8::ONE) }
    }

    /// Finds the challengers that take over, given every pack within `covered` of the squad.
    #[inline(always)]
    #[expect(clippy::too_many_arguments, reason = "inlined into its one caller")]
    fn search(
        &self,
        squad: Squad<'_>,
        standings: &mut Standings,
        covered: f32,
        nearby: &Nearby,
        contenders: &mut Contenders,
        winners: &mut Winners,
        meter: &Meter,
    ) {
        let (index, drill, Octet { pack, crew }) = (&self.scene.crowd.index, squad.drill, squad.octet);
        let (vicinity, taper) = (standings.vicinity.no_farther_than(covered), drill.taper(standings));
        if covered < 0.0 || !contenders.gather(index, nearby, &vicinity, drill.space, taper, drill.wanted) {
            standings.sure &= !standings.searching;
            return;
        }
        let mut doubtful = 0;
        if !contenders.is_empty() {
            let optimist = Optimist::new(
                drill.plan,
                drill.space,
                pack.position,
                &crew.facing,
                pack.extent,
                drill.radius,
                drill.plan.band.min,
            );
            let leaders = contenders.leaders(
                index,
                &optimist,
                &standings.held,
                drill.layer.is_none().then(|| squad.places()),
            );
            let hopeful =
                standings.searching & optimist.may_match(leaders.first, standings.floor, standings.reach);
            if hopeful != 0 {
                winners.places = contenders.places_of(leaders.first);
                let favourite = self.score(squad, &winners.places, hopeful, meter);
                let tied = if self.picks_afresh { bits(favourite.score.simd_eq(standings.floor)) } else { 0 };
                let better = favourite.valid & bits(favourite.score.simd_gt(standings.floor));
                winners.lanes = self.seen(squad, &winners.places, better, meter);
                let is_winner = mask(winners.lanes);
                standings.score = is_winner.select(favourite.score, standings.score);
                standings.distance = is_winner.select(favourite.distance, standings.distance);
                // Among challengers a tie goes by key, so their floor is one that a tie would exceed.
                standings.floor =
                    is_winner.select(favourite.score - f32x8::splat(f32::EPSILON), standings.floor);
                standings.reach = self.reach(drill, standings.floor);
                doubtful = favourite.valid & tied
                    | optimist.may_match(leaders.second, standings.floor, standings.reach);
            }
        }
        doubtful |= !bits(squad.between_centres(standings.reach).simd_le(f32x8::splat(covered)));
        standings.sure &= !(doubtful & standings.searching);
    }

    #[inline(always)]
    fn settle(&self, squad: Squad<'_>, standings: &Standings, winners: &Winners, meter: &Meter) {
        let (rows, members) = (&squad.octet.pack.rows, squad.drill.members);
        let (score, distance) =
            ((standings.score + f32x8::ZERO).to_array(), (standings.distance + f32x8::ZERO).to_array());
        let keep = |lane: usize| {
            self.settlements.set(rows[lane], Settled::Kept { score: score[lane], distance: distance[lane] })
        };
        if members == u8::MAX {
            (0..LANES).for_each(keep)
        } else {
            lanes(members).for_each(keep)
        }
        for lane in lanes(winners.lanes) {
            let row = self.scene.crowd.index.row_at(winners.places[lane]);
            self.settlements
                .set(rows[lane], Settled::Taken { row, score: score[lane], distance: distance[lane] });
        }
        lanes(members & !standings.sure).for_each(|lane| self.settlements.set(rows[lane], Settled::Open));
        meter.count_searches(LANE_COUNTS[usize::from(standings.sure & squad.drill.scanning)].into());
    }

    /// Judges the targets at `places` in the lanes that are `asked`, by all but the costly vetoes.
    #[inline(always)]
    fn score(&self, squad: Squad<'_>, places: &[u32; LANES], asked: u8, meter: &Meter) -> Scores {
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
    fn seen(&self, squad: Squad<'_>, places: &[u32; LANES], asked: u8, meter: &Meter) -> u8 {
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

/// The lanes in which a challenger takes over, and the places of those.
struct Winners {
    lanes: u8,
    places: [u32; LANES],
}

impl Squad<'_> {
    #[inline(always)]
    fn places(self) -> u32x8 {
        u32x8::splat(self.number * LANES as u32) + u32x8::from_array([0, 1, 2, 3, 4, 5, 6, 7])
    }

    /// But for the target's own extent.
    #[inline(always)]
    fn between_centres(self, reach: f32x8) -> f32x8 {
        if self.drill.plan.metric.edge_to_edge { reach + self.octet.pack.extent } else { reach }
    }
}

impl Drill<'_> {
    /// The reach of the most hopeful lane, as a line over a target's health. `None` if distance may not matter.
    #[inline(always)]
    fn taper(&self, standings: &Standings) -> Option<Taper> {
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

/// One column of eight targets, each given as its pack and lane.
#[inline(always)]
fn column(targets: &[(&Pack, usize); LANES], of: impl Fn(&Pack) -> &f32x8) -> f32x8 {
    let mut column = [0.0; LANES];
    for (value, (pack, lane)) in column.iter_mut().zip(targets) {
        *value = of(pack).as_array()[lane % LANES];
    }
    f32x8::from_array(column)
}

/// Lists the packs in a vicinity, and returns the reach that the list covers; negative if none.
/// Where they are too many it tries a shorter reach, which serves all who find a good target nearby.
fn list(index: &Index, vicinity: Vicinity, wanted: Sides, mut covered: f32, nearby: &mut Nearby) -> f32 {
    for _ in 0..4 {
        if nearby.list(index, &vicinity.no_farther_than(covered), wanted, MOST_PACKS, None) {
            return covered;
        }
        covered = vicinity.reach().at_most(covered) * 0.4;
    }
    -1.0
}

/// All bits set in these lanes.
#[inline(always)]
fn mask(lanes: u8) -> f32x8 {
    let bits = u32x8::from_array([1, 2, 4, 8, 16, 32, 64, 128]);
    cast((u32x8::splat(lanes.into()) & bits).simd_eq(bits))
}
