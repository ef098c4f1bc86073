//! Holding and searching for eight neighbouring selectors at once, one in each lane.
//!
//! This is the path of most selectors: those with one slot and a [plain](crate::rules::plan::Shortcuts::plain)
//! profile. It reads nothing but the index's own columns, in their order, and has almost no branch that depends
//! on one selector. It settles only what is beyond doubt, and leaves the rest [`Settled::Open`] for the judge.
//!
//! 1. Each lane's held target is scored exactly. That gives a floor, and from that a reach.
//! 2. Eight squads share one walk that lists the blocks within their reach.
//! 3. Each squad passes the targets near it through its lanes one by one, and keeps each lane's two highest
//!    [hopes](super::hope).
//! 4. The favourite is scored exactly. A lane is settled if not even the runner-up's hope matches its best.

mod contenders;
mod drill;
mod standings;
mod verdict;

use std::ops::Range;

use bytemuck::{Zeroable, cast};

use self::contenders::Contenders;
use self::drill::{Drill, Drills};
use self::standings::Standings;
use super::hope::Optimist;
use super::lanes::{LANE_COUNTS, LANES, highest, lanes};
use super::nearby::{Nearby, Walk};
use super::pack::{Badge, Crew, Pack};
use super::scene::{Meter, Scene, Tally};
use super::scout::Scout;
use super::settled::{Offers, Settled, Settlements};
use super::table::Duty;
use super::vicinity::Vicinity;
use crate::base::parallel::Workers;
use crate::base::prefetch::prefetch;
use crate::rules::plan::Plan;
use crate::rules::relation::Sides;
use crate::space::simd::{Kernel, Simd, run_widest};

/// Bottom blocks to one piece of parallel work.
const BATCH: usize = 32;
/// With more bottom blocks than this near a platoon, it looks less far.
const MOST_BLOCKS: usize = 120;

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
    pack: &'a Pack,
    crew: &'a Crew,
}

/// One thread's working memory.
#[derive(Zeroable)]
struct Scratch<S> {
    nearby: Nearby,
    contenders: Contenders,
    scout: Scout,
    standings: [Standings<S>; LANES],
}

/// Some bottom blocks to settle.
struct Batch<'a, 'b>(Squads<'a>, Range<usize>, &'b mut [[Offers; LANES]]);

impl Kernel for Batch<'_, '_> {
    type Output = Tally;

    #[inline(always)]
    fn run<S: Simd>(self) -> Tally {
        let Self(squads, blocks, offers) = self;
        let (meter, mut scratch, mut depth) = (Meter::default(), Scratch::<S>::zeroed(), f32::INFINITY);
        let (mut drills, mut roll) = (Drills::new(), [(0, 0); LANES * LANES]);
        for (at, block) in blocks.enumerate() {
            offers
                .get_mut(at)
                .into_iter()
                .flatten()
                .for_each(|offers| (offers.lanes, offers.unrivalled) = (0, 0));
            let count = squads.call_roll::<S>(block, &mut drills, &mut roll);
            for roll in roll[..count].chunks(LANES) {
                let mut platoon = [squads.squad(roll[0].0, &drills[roll[0].1]); LANES];
                for (squad, &(number, drill)) in platoon.iter_mut().zip(roll) {
                    *squad = squads.squad(number, &drills[drill]);
                }
                let platoon = &platoon[..roll.len()];
                depth = squads.search_platoon(platoon, depth, &mut scratch, &meter);
                for (squad, standings) in platoon.iter().zip(&scratch.standings) {
                    if squad.drill.plan.claims.is_some() {
                        standings.offer(&mut offers[at][squad.number as usize % LANES]);
                    } else {
                        squads.settle(*squad, standings);
                    }
                    let open = lanes(squad.drill.members & !standings.sure);
                    open.for_each(|lane| squads.settlements.set(squad.pack.rows[lane], Settled::Open));
                    meter.count_searches(LANE_COUNTS[usize::from(standings.sure & standings.due)].into());
                }
            }
        }
        meter.tally()
    }
}

impl<'a> Squads<'a> {
    /// Gives every row a settlement, or an offer if it claims. There are `offers` for each bottom block if any does.
    pub fn settle_all(&self, offers: &mut [[Offers; LANES]], workers: Workers) -> Tally {
        profiling::scope!("swarmlock::search");
        let crowd = self.scene.crowd;
        workers.sum_stretches((0..crowd.index.bottom_blocks(), offers), BATCH, &|(blocks, offers)| {
            run_widest(Batch(*self, blocks, offers), crowd.table.rows.len())
        })
    }

    /// Lists a block's squads, each as its pack and drill, and returns how many they are.
    #[inline(always)]
    fn call_roll<S: Simd>(&self, block: usize, drills: &mut Drills<'a>, roll: &mut [(u32, usize)]) -> usize {
        let (index, mut last, mut count) = (&self.scene.crowd.index, None, 0);
        drills.clear();
        index.blocks.get(block + 2).inspect(|later| prefetch(std::slice::from_ref(&later.children), 0));
        for child in lanes(index.blocks[block].children) {
            let number = (block * LANES + child) as u32;
            let crew = index.crew(number);
            let (kind, mut first) = (
                cast::<_, S>(crew.badges)
                    | Badge::of_duty(Duty::SCANS).splat()
                    | Badge::of_duty(Duty::BID).splat(),
                drills.len(),
            );
            // One drill that served a whole pack serves the next one like it.
            if let Some(last) = last
                && kind.same_words(last).bits() == u8::MAX
            {
                first -= 1;
            } else {
                self.add_drills(index.pack(number), crew, drills);
                last = (drills.len() > first && drills[first].members == u8::MAX).then_some(kind);
            }
            for drill in first..drills.len() {
                roll[count] = (number, drill);
                count += 1;
            }
        }
        count
    }

    #[inline(always)]
    fn squad<'b>(&'b self, number: u32, drill: &'b Drill<'b>) -> Squad<'b> {
        let index = &self.scene.crowd.index;
        Squad { drill, number, pack: index.pack(number), crew: index.crew(number) }
    }

    /// Fetches a later pack, and the first and last target of a sooner one.
    #[inline(always)]
    fn prefetch_after(&self, number: u32) {
        let index = &self.scene.crowd.index;
        index.prefetch_seekers(number + 2 * LANES as u32);
        if let Some(soon) = index.crews().get(number as usize + LANES) {
            for row in [soon.held[0], soon.held[LANES - 1]] {
                index.packs().get(index.place_of(row) as usize / LANES).inspect(|pack| pack.prefetch());
            }
        }
    }

    /// Looks no [deeper](crate::rules::sketch::Sketch::depth) than `depth` at first, and returns how deep the next
    /// squads should.
    ///
    /// Each step is taken for all the squads before the next, so that their waits for memory and roots overlap.
    #[inline(always)]
    fn search_platoon<S: Simd>(
        &self,
        squads: &[Squad<'_>],
        depth: f32,
        scratch: &mut Scratch<S>,
        meter: &Meter,
    ) -> f32 {
        for (squad, standings) in squads.iter().zip(&mut scratch.standings) {
            self.prefetch_after(squad.number);
            self.muster(*squad, standings);
            self.settlements.prefetch(&squad.pack.rows);
        }
        let (mut searching, mut searchers) = (0, 0);
        for (at, (squad, standings)) in squads.iter().zip(&mut scratch.standings).enumerate() {
            self.hold(*squad, standings, meter);
            searching |= u8::from(standings.searching != 0) << at;
            searchers += u16::from(LANE_COUNTS[usize::from(standings.searching)]);
        }
        let mut depths = S::of(0.0);
        if searching != 0 {
            let listed = S::outlined(
                #[inline(always)]
                || self.list_blocks(squads, searching, depth, scratch),
            );
            let contested = S::outlined(
                #[inline(always)]
                || self.list_contenders(squads, listed, scratch),
            );
            let hopeful = S::outlined(
                #[inline(always)]
                || self.find_favourites(squads, contested, scratch),
            );
            for at in lanes(hopeful) {
                self.challenge(squads[at], &mut scratch.standings[at], meter);
            }
            for at in lanes(searching) {
                let standings = &mut scratch.standings[at];
                standings.doubtful |= standings.searching & standings.floor.simd_lt(standings.limit).bits();
                self.send_scouts(squads[at], standings, &mut scratch.scout, meter);
                depths = depths + self.depths(squads[at].drill, standings);
            }
        }
        let total: f32 = depths.numbers().iter().sum();
        if total > 0.0 { squads[0].drill.form.leeway() * total / f32::from(searchers) } else { f32::INFINITY }
    }

    /// Lists the blocks near the squads that are `searching`, and returns those; none if the blocks are too many.
    /// Before it gives up it tries to look less deep, which serves all who find a good target nearby.
    #[inline(always)]
    fn list_blocks<S: Simd>(
        &self,
        squads: &[Squad<'_>],
        searching: u8,
        mut depth: f32,
        scratch: &mut Scratch<S>,
    ) -> u8 {
        let index = &self.scene.crowd.index;
        for _ in 0..4 {
            let (mut all, mut wanted) = (Vicinity::NOWHERE, Sides::NONE);
            for at in lanes(searching) {
                let (standings, drill) = (&mut scratch.standings[at], squads[at].drill);
                standings.limit =
                    drill.plan.sketch.score_at(S::of(depth), S::load(&drill.radius), index.health);
                standings.vicinity = self.lookout(squads[at], standings).vicinity_of(standings.searching);
                (all, wanted) = (all.union(standings.vicinity), wanted.union(drill.wanted));
            }
            let ruler = all.ruler::<S>(self.scene.up);
            if scratch.nearby.list(Walk::new(index, None), wanted, 1, |_| ruler, MOST_BLOCKS) {
                scratch.nearby.prefetch(index);
                return searching;
            }
            let mut deepest = S::of(0.0);
            for at in lanes(searching) {
                let standings = &scratch.standings[at];
                deepest = deepest.at_least(self.depths(squads[at].drill, standings));
            }
            depth = 0.4 * depth.min(highest(cast(deepest)));
        }
        lanes(searching).for_each(|at| _ = scratch.standings[at].take_list(None));
        0
    }

    /// Returns the squads that have any. One that has too many is left in doubt.
    #[inline(always)]
    fn list_contenders<S: Simd>(&self, squads: &[Squad<'_>], mut left: u8, scratch: &mut Scratch<S>) -> u8 {
        let (index, Scratch { nearby, contenders, standings, .. }) = (&self.scene.crowd.index, scratch);
        contenders.clear();
        for at in lanes(left) {
            let packs =
                contenders.list_packs(index, nearby, standings[at].vicinity.ruler::<S>(self.scene.up));
            left ^= u8::from(!standings[at].take_list(packs)) << at;
        }
        for at in lanes(left) {
            let (lookout, wanted) = (self.lookout(squads[at], &standings[at]), squads[at].drill.wanted);

            let targets = contenders.list_targets(index, &lookout, &standings[at], nearby.unless_all(wanted));
            left ^= u8::from(!standings[at].take_list(targets)) << at;
        }
        left
    }

    /// Returns the squads in which any lane has a hope.
    #[inline(always)]
    fn find_favourites<S: Simd>(&self, squads: &[Squad<'_>], contested: u8, scratch: &mut Scratch<S>) -> u8 {
        let mut hopeful = 0;
        for at in lanes(contested) {
            let (squad, drill, standings) = (squads[at], squads[at].drill, &mut scratch.standings[at]);
            let optimist = Optimist::new(&self.lookout(squad, standings), drill.form, drill.plan.band.min);
            let own = if drill.layer.is_none() { Some(squad.places()) } else { None };
            let leaders = scratch.contenders.leaders(
                &self.scene.crowd.index,
                standings.listed,
                optimist,
                standings.target,
                own,
            );
            (standings.favourites, standings.runner_up) = (leaders.first.words(), leaders.second);
            standings.hopeful =
                standings.searching & drill.form.may_match(leaders.first, standings.floor, standings.reach);
            hopeful |= u8::from(standings.hopeful != 0) << at;
        }
        for at in lanes(hopeful) {
            let standings = &mut scratch.standings[at];
            scratch.contenders.find_places(standings.listed, &mut standings.favourites);
        }
        hopeful
    }

    #[inline(always)]
    fn settle<S: Simd>(&self, squad: Squad<'_>, standings: &Standings<S>) {
        let (rows, members) = (&squad.pack.rows, squad.drill.members);
        let (score, distance) =
            ((standings.score + S::of(0.0)).numbers(), (standings.distance + S::of(0.0)).numbers());
        let keep = |lane: usize| {
            self.settlements.set(rows[lane], Settled::Kept { score: score[lane], distance: distance[lane] })
        };
        if members == u8::MAX {
            (0..LANES).for_each(keep)
        } else {
            lanes(members).for_each(keep)
        }
        for lane in lanes(standings.won) {
            let row = self.scene.crowd.index.row_at(standings.target.words()[lane]);
            self.settlements
                .set(rows[lane], Settled::Taken { row, score: score[lane], distance: distance[lane] });
        }
    }
}

impl Squad<'_> {
    #[inline(always)]
    fn place(self, lane: usize) -> u32 {
        self.number * LANES as u32 + lane as u32
    }

    #[inline(always)]
    fn places<S: Simd>(self) -> S {
        S::of_word(self.place(0)).plus_words(S::of_words([0, 1, 2, 3, 4, 5, 6, 7]))
    }
}
