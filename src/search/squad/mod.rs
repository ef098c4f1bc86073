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

mod drill;
mod exact;

use bytemuck::{Zeroable, cast};
use wide::{f32x8, u32x8};

use self::drill::{Drill, Drills};
use super::hope::{Contenders, Optimist};
use super::index::Index;
use super::lanes::{LANE_COUNTS, LANES, bits, lanes, mask};
use super::nearby::{MOST_PACKS, Nearby, Vicinity};
use super::pack::Octet;
use super::scene::{Meter, Scene, Tally};
use super::settled::{Settled, Settlements};
use super::table::NONE;
use crate::base::parallel::Workers;
use crate::rules::plan::Plan;
use crate::rules::relation::Sides;
use crate::space::real::Real;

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
            let (mut drills, mut roll) = (Drills::new(), [(0, 0); LANES * LANES]);
            for block in blocks {
                let count = self.call_roll(block, &mut drills, &mut roll);
                let squads = roll[..count].iter().map(|&(number, drill)| Squad {
                    drill: &drills[drill],
                    number,
                    octet: &index.octets()[number as usize],
                });
                most_covered = self.settle_block(squads, most_covered, &mut scratch, &meter);
            }
            meter.tally()
        })
    }

    /// Lists a block's squads, each as its pack and drill, and returns how many they are.
    #[inline(always)]
    fn call_roll(&self, block: usize, drills: &mut Drills<'a>, roll: &mut [(u32, usize)]) -> usize {
        let (index, mut last, mut count) = (&self.scene.crowd.index, None, 0);
        drills.clear();
        for number in lanes(index.blocks[block].children).map(|child| (block * LANES + child) as u32) {
            index.prefetch_after(number);
            let Octet { pack, crew } = &index.octets()[number as usize];
            let (kind, first) = (Some((crew.duties, crew.sides, pack.used_lanes())), drills.len());
            // One drill that served a whole pack serves the next one like it.
            let own = if kind == last {
                first - 1..first
            } else {
                self.add_drills(pack, crew, drills);
                last = kind.filter(|_| drills.len() > first && drills[first].members == u8::MAX);
                first..drills.len()
            };
            for drill in own {
                roll[count] = (number, drill);
                count += 1;
            }
        }
        count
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
