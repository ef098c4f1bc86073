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

use bytemuck::{Zeroable, cast};
use glam::Vec3;
use wide::{f32x8, u32x8};

use super::ceiling::{Scorer, Spans};
use super::hope::{Contenders, Optimist, Taper};
use super::index::{Index, LANES, bits, lanes};
use super::nearby::{Nearby, Vicinity, highest};
use super::pack::{Crew, Pack};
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
const BATCH: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct Squads<'a> {
    pub scene: &'a Scene<'a>,
    /// The plan that a [`Duty`] names.
    pub plans: &'a (dyn Fn(usize) -> &'a Plan + Sync),
    /// Whether the best wins outright, so that a held target gets no margin and ties go by key.
    pub picks_afresh: bool,
    pub settlements: &'a Settlements,
}

/// The lanes of one pack whose plans score alike.
#[derive(Clone, Copy)]
struct Squad<'a> {
    plan: &'a Plan,
    number: u32,
    pack: &'a Pack,
    crew: &'a Crew,
    radius: f32x8,
    margin: f32x8,
    wanted: Sides,
    /// The places of the targets that every lane wants, if those are one layer.
    layer: Option<[u32; 2]>,
    vicinity: Vicinity,
    /// The lanes that can still be settled, and those of them that search.
    sure: u8,
    searching: u8,
    /// Places in the index.
    held: [u32; LANES],
    score: f32x8,
    distance: f32x8,
    /// The score that a challenger must exceed.
    floor: f32x8,
    reach: f32x8,
}

/// The squads of one bottom block.
type Company<'a> = smallvec::SmallVec<[Squad<'a>; LANES * LANES]>;

/// Exact results for one target in each lane.
struct Scores {
    score: f32x8,
    distance: f32x8,
    valid: u8,
}

impl<'a> Squads<'a> {
    /// Writes a settlement for every row.
    pub fn settle_all(&self, workers: Workers) -> Tally {
        profiling::scope!("swarmlock::search");
        let index = &self.scene.crowd.index;
        workers.sum_ranges(0..index.packs.len(), BATCH, &|blocks| {
            let (meter, mut nearby, mut contenders) =
                (Meter::default(), Nearby::zeroed(), Contenders::zeroed());
            let mut squads = Company::new();
            let mut most_covered = f32::INFINITY;
            for block in blocks {
                squads.clear();
                for number in lanes(index.blocks[block].children).map(|child| (block * LANES + child) as u32)
                {
                    self.form_squads(number, &meter, &mut squads);
                }
                let covered = list(index, &squads, most_covered, &mut nearby);
                let (mut total_reach, mut searchers) = (0.0, 0);
                for squad in &mut squads {
                    total_reach += self.search(squad, &nearby, covered, &mut contenders, &meter);
                    searchers += squad.searching.count_ones();
                }
                most_covered =
                    if total_reach > 0.0 { 4.0 * total_reach / searchers as f32 } else { f32::INFINITY };
            }
            meter.tally()
        })
    }

    /// Settles the lanes that need no search, and passes on the squads of those that do.
    #[inline(always)]
    fn form_squads(&self, number: u32, meter: &Meter, squads: &mut Company<'a>) {
        let index = &self.scene.crowd.index;
        let (pack, crew) = (index.pack(number), index.crew(number));
        index.prefetch_after(number);
        let mut left = crew.lanes_where(Duty::is_some) & pack.used_lanes();
        lanes(pack.used_lanes() & !left)
            .for_each(|lane| self.settlements.set(pack.rows[lane], Settled::Open));
        while let Some(first) = lanes(left).next() {
            let duty = crew.duties[first];
            let plan = (self.plans)(duty.plan());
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
            if plan.metric.edge_to_edge && self.scene.crowd.table.has_boxes
                || plan.shortcuts.aims && index.oddities.several_aims
            {
                lanes(members).for_each(|lane| self.settlements.set(pack.rows[lane], Settled::Open));
                continue;
            }
            let wanted = |lane: usize| self.scene.diplomacy.wanted(crew.sides[lane], plan.teams);
            let is_one_side = crew.sides == [crew.sides[0]; LANES];
            let mut squad = Squad {
                plan,
                number,
                pack,
                crew,
                radius,
                margin: if self.picks_afresh { f32x8::ZERO } else { margin },
                wanted: if is_one_side {
                    wanted(first)
                } else {
                    lanes(members).map(wanted).fold(Sides::NONE, Sides::union)
                },
                layer: index
                    .layer_of(wanted(first))
                    .filter(|_| is_one_side && !wanted(first).contains(crew.sides[0])),
                vicinity: Vicinity::NOWHERE,
                sure: members,
                searching: crew.lanes_where(Duty::scans) & members,
                held: [NONE; LANES],
                score: f32x8::ZERO,
                distance: f32x8::ZERO,
                floor: -f32x8::ONE,
                reach: f32x8::ZERO,
            };
            self.hold(&mut squad, meter);

            squad.searching &= squad.sure;
            meter.count_searches(squad.searching.count_ones());
            squad.reach = self.reach(&squad);
            let searching = squad.searching & bits(squad.reach.simd_ge(f32x8::ZERO));
            self.settle(&squad, members & !searching);
            if searching != 0 {
                let reach = squad.reach_between_centres();
                let vicinity = Vicinity::of_lanes(&pack.position, reach, mask(searching), plan.metric);
                squads.push(Squad { searching, sure: searching, vicinity, ..squad });
            }
        }
    }

    #[inline(always)]
    fn hold(&self, squad: &mut Squad<'_>, meter: &Meter) {
        let index = &self.scene.crowd.index;
        let mut holding = 0;
        for lane in 0..LANES {
            squad.held[lane] = index.place_of(squad.crew.held[lane]);
            holding |= u8::from(squad.held[lane] != NONE) << lane;
        }
        holding &= squad.sure;
        if holding != 0 {
            let held = self.score(squad, &squad.held, holding, meter);
            let seen = self.seen(squad, &squad.held, held.valid & squad.searching, meter);
            squad.sure &= !holding | held.valid & (seen | !squad.searching);
            let is_holding = mask(holding);
            (squad.score, squad.distance) = (held.score & is_holding, held.distance & is_holding);
            squad.floor = is_holding.select(held.score + squad.margin, squad.floor);
        }
    }

    /// Settles these lanes as they stand: kept if they are sure, and otherwise open.
    #[inline(always)]
    fn settle(&self, squad: &Squad<'_>, these: u8) {
        let (score, distance) = (squad.score.as_array(), squad.distance.as_array());
        for lane in lanes(these) {
            let kept = Settled::Kept { score: score[lane], distance: distance[lane] };
            self.settlements
                .set(squad.pack.rows[lane], if squad.sure >> lane & 1 == 1 { kept } else { Settled::Open });
        }
    }

    /// Negative where nothing can beat the floor.
    #[inline(always)]
    fn reach(&self, squad: &Squad<'_>) -> f32x8 {
        let limit = squad.radius.at_most(f32x8::splat(squad.plan.shortcuts.veto_distance));
        let reach =
            limit.at_most(squad.plan.sketch.reach(squad.floor, squad.radius, self.scene.crowd.index.health));
        if self.picks_afresh { reach } else { squad.floor.if_less(f32x8::ONE, reach, -f32x8::ONE) }
    }

    /// Settles a squad, given every pack within `covered` of it. Returns the sum of the reaches that it ends with.
    #[inline(always)]
    fn search(
        &self,
        squad: &mut Squad<'_>,
        nearby: &Nearby,
        covered: f32,
        contenders: &mut Contenders,
        meter: &Meter,
    ) -> f32 {
        let index = &self.scene.crowd.index;
        let is_gathered = covered >= 0.0
            && contenders.gather(
                index,
                nearby,
                &squad.vicinity.no_farther_than(covered),
                squad.taper(),
                squad.wanted,
            );
        let (mut winners, mut favourites) = (0, [NONE; LANES]);
        if !is_gathered {
            squad.sure = 0;
        } else if contenders.is_empty() {
            squad.sure &= bits(squad.reach_between_centres().simd_le(f32x8::splat(covered)));
        } else {
            let (pack, plan) = (squad.pack, squad.plan);
            let optimist = Optimist::new(
                plan,
                pack.position,
                &squad.crew.facing,
                pack.extent,
                squad.radius,
                plan.band.min,
            );
            let leaders = contenders.leaders(
                index,
                &optimist,
                &squad.held,
                squad.layer.is_none().then(|| squad.places()),
            );
            let hopeful = squad.sure & optimist.may_match(leaders.first, squad.floor, squad.reach);
            if hopeful != 0 {
                favourites = contenders.places_of(leaders.first);
                let favourite = self.score(squad, &favourites, hopeful, meter);
                let tied = if self.picks_afresh { bits(favourite.score.simd_eq(squad.floor)) } else { 0 };
                let better = favourite.valid & bits(favourite.score.simd_gt(squad.floor));
                winners = self.seen(squad, &favourites, better, meter);
                squad.sure &= !(favourite.valid & tied);
                let is_winner = mask(winners);
                squad.score = is_winner.select(favourite.score, squad.score);
                squad.distance = is_winner.select(favourite.distance, squad.distance);
                // Among challengers a tie goes by key, so their floor is one that a tie would exceed.
                squad.floor = is_winner.select(favourite.score - f32x8::splat(f32::EPSILON), squad.floor);
                squad.reach = self.reach(squad);
                squad.sure &= !optimist.may_match(leaders.second, squad.floor, squad.reach);
            }
            squad.sure &= bits(squad.reach_between_centres().simd_le(f32x8::splat(covered)));
        }
        self.settle(squad, squad.searching);
        for lane in lanes(winners & squad.sure) {
            let (score, distance) = (squad.score.as_array()[lane], squad.distance.as_array()[lane]);
            self.settlements.set(
                squad.pack.rows[lane],
                Settled::Taken { row: index.row_at(favourites[lane]), score, distance },
            );
        }
        let total_reach = (squad.reach_between_centres().at_least(f32x8::ZERO) & mask(squad.searching))
            .to_array()
            .iter()
            .sum();
        meter.uncount_searches((squad.searching & !squad.sure).count_ones());
        total_reach
    }

    /// Judges the targets at `places` in the lanes that are `asked`, by all but the costly vetoes.
    #[inline(always)]
    fn score(&self, squad: &Squad<'_>, places: &[u32; LANES], asked: u8, meter: &Meter) -> Scores {
        let (crowd, plan, own) = (self.scene.crowd, squad.plan, squad.pack);
        let places = cast::<_, u32x8>(mask(asked)).select(u32x8::from_array(*places), squad.places());
        let targets = crowd.index.gather(places.as_array());
        let mut valid = asked
            & match squad.layer {
                Some([first, end]) => {
                    bits(cast(places.simd_ge(u32x8::splat(first)) & places.simd_lt(u32x8::splat(end))))
                }
                None => self.wanted_lanes(squad, places),
            };
        if crowd.index.oddities.fog {
            let is_hidden = |lane: &usize| {
                !squad.crew.sides[*lane].sees(crowd.table.unit(targets.rows[*lane]).details.seen_by)
            };
            lanes(valid).filter(is_hidden).for_each(|lane| valid ^= 1 << lane);
        }
        meter.count_pairs(valid.count_ones() as usize);
        let (from, to) = (&own.position, &targets.position);
        let offset = plan.metric.project([to[0] - from[0], to[1] - from[1], to[2] - from[2]]);
        let between_centres = length(offset);
        let distance = if plan.metric.edge_to_edge {
            less_radii(between_centres, own.extent, targets.extent)
        } else {
            between_centres
        };
        let max = squad.radius.at_most(f32x8::splat(plan.shortcuts.veto_distance));
        valid &= bits(distance.simd_ge(f32x8::splat(plan.band.min)) & distance.simd_le(max));
        let axis = plan.shortcuts.angles.then(|| Axis::of_lanes(squad.crew.facing, plan.metric.flat));
        let spans = Spans {
            distance: [distance; 2],
            health: [targets.health; 2],
            centre: offset,
            spread_degrees: f32x8::ZERO,
        };
        let exact = Scorer { plan, radius: squad.radius, axis }.ceilings(
            &spans,
            valid,
            0.0,
            |_| [f32x8::ZERO; 2],
            |_| f32x8::ONE,
        );
        Scores { score: exact.score, distance, valid: exact.alive }
    }

    /// The lanes that have another unit at `places`, which is a target of a side that they want.
    #[inline(never)]
    fn wanted_lanes(&self, squad: &Squad<'_>, places: u32x8) -> u8 {
        let index = &self.scene.crowd.index;
        let is_wanted = |lane: usize, place: u32| {
            let side = index.crew(place / LANES as u32).sides[place as usize % LANES];
            index.is_target(place)
                & self.scene.diplomacy.wanted(squad.crew.sides[lane], squad.plan.teams).contains(side)
        };
        let wanted =
            (0..LANES).fold(0, |all, lane| all | u8::from(is_wanted(lane, places.as_array()[lane])) << lane);
        wanted & !bits(cast(places.simd_eq(squad.places())))
    }

    /// Those of the lanes that are `asked` whose target at `places` is in sight.
    #[inline(always)]
    fn seen(&self, squad: &Squad<'_>, places: &[u32; LANES], asked: u8, meter: &Meter) -> u8 {
        if squad.plan.shortcuts.costly_vetoes { self.trace(squad, places, asked, meter) } else { asked }
    }

    #[inline(never)]
    fn trace(&self, squad: &Squad<'_>, places: &[u32; LANES], asked: u8, meter: &Meter) -> u8 {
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
            let (asker, target) =
                (Asker { row: squad.pack.rows[*lane], origin: from.centre }, index.row_at(places[*lane]));
            squad.plan.terms.iter().all(|term| match term.measure {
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

impl Squad<'_> {
    #[inline(always)]
    fn places(&self) -> u32x8 {
        u32x8::splat(self.number * LANES as u32) + u32x8::from_array([0, 1, 2, 3, 4, 5, 6, 7])
    }

    /// But for the target's own extent.
    #[inline(always)]
    fn reach_between_centres(&self) -> f32x8 {
        if self.plan.metric.edge_to_edge { self.reach + self.pack.extent } else { self.reach }
    }

    /// The reach of its most hopeful lane, as a line over a target's health. `None` if distance may not matter.
    #[inline(always)]
    fn taper(&self) -> Option<Taper> {
        let (sketch, searching) = (&self.plan.sketch, mask(self.searching));
        if sketch.health_slope == 0.0 || self.plan.metric.edge_to_edge {
            return None;
        }
        // Beyond a `max` of its own a distance term costs no more, so only the radius is sure to end the line.
        let per_score = highest(self.radius, searching) * sketch.inverse_near_share;
        let spare = highest(-self.floor, searching) + sketch.base + sketch.near_share + sketch.angle_share;
        let taper = Taper { at_zero: spare * per_score, slope: sketch.health_slope * per_score };
        (sketch.near_max.is_none() && per_score < 1e30).then_some(taper)
    }
}

/// Lists the packs near a block's squads, and returns the reach that the list covers; negative if none.
/// Where they are too many it tries a shorter reach, which serves all who find a good target nearby.
fn list(index: &Index, squads: &[Squad<'_>], mut covered: f32, nearby: &mut Nearby) -> f32 {
    let (mut wanted, mut vicinity) = (Sides::NONE, Vicinity::NOWHERE);
    for squad in squads {
        (wanted, vicinity) = (wanted.union(squad.wanted), vicinity.union(squad.vicinity));
    }
    for _ in 0..if squads.is_empty() { 0 } else { 4 } {
        if nearby.list(index, &vicinity.no_farther_than(covered), wanted, None) {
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
