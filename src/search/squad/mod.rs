//! Holding and searching for eight neighbouring selectors at once, one in each lane.
//!
//! This is the path of most selectors: those with one slot and a [plain](crate::rules::plan::Shortcuts::plain)
//! profile. It reads nothing but the index's own columns, in their order, and has almost no branch that depends
//! on one selector.
//!
//! 1. Each lane's held target is scored exactly. That gives a floor, and from that a [box](super::vicinity).
//! 2. Eight squads share one walk that lists the blocks in their boxes.
//! 3. Each squad passes the targets in its box through its lanes one by one, and keeps each lane's two highest
//!    [hopes](super::hope).
//! 4. The favourite is scored exactly. A lane is settled if not even the runner-up's hope matches its best.
//!
//! A lane that is still in doubt goes to a [scout](super::scout). One whose held target is no longer valid, or whose
//! scout gives up, is left [`Settled::Open`] for the judge.

mod contenders;
mod drill;
mod platoon;
mod standings;
mod verdict;

use std::ops::Range;

use bytemuck::{Zeroable, cast};

use self::drill::{Drill, Drills};
use self::platoon::Scratch;
use self::standings::Standings;
use super::lanes::{LANE_COUNTS, LANES, lanes};
use super::pack::{Badge, Crew, Pack};
use super::scene::{Meter, Scene, Tally};
use super::settled::{Offers, Settled, Settlements};
use super::table::Duty;
use crate::base::parallel::Workers;
use crate::base::prefetch::prefetch;
use crate::rules::plan::Plan;
use crate::space::simd::{Kernel, Simd, run_widest};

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
    pack: &'a Pack,
    crew: &'a Crew,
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
            for offers in offers.get_mut(at).into_iter().flatten() {
                (offers.lanes, offers.unrivalled) = (0, 0);
            }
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
            let varying = Badge::of_duty(Duty::SCANS).splat::<S>() | Badge::of_duty(Duty::BID).splat();
            let (kind, mut first) = (cast::<_, S>(crew.badges) | varying, drills.len());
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
