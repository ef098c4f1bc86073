//! Searches by the full rules for a few neighbours at a time.
//!
//! They share a list of [nearby](super::nearby) packs, from which each draws a shortlist by its
//! [hopes](super::hope). One whose reach is far above what its neighbours turned out to need is covered only in
//! part, and falls back to its own descent if it finds nothing good enough in that part.

use bytemuck::{Zeroable, cast};
use wide::{f32x8, u32x8};

use super::hope::{Form, Optimist};
use super::index::Index;
use super::kernel::{Exclusions, Search};
use super::lanes::{LANES, bits, lanes};
use super::ledger::Ledger;
use super::nearby::{Nearby, Space, Vicinity, in_each_space};
use super::rank::{Class, Rank};
use super::seeker::Seeker;
use crate::rules::relation::Sides;
use crate::space::real::Real;
use crate::space::up::Up;

/// How many seekers share a walk.
pub(crate) const GROUP: usize = 16;
/// With more packs than this nearby, a descent with its tighter bounds is quicker.
const MOST_PACKS: usize = 48;

#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub seeker: Seeker<'a>,
    pub floor: Rank,
    /// The row that set the floor, which is not searched for.
    pub held: u32,
}

impl Seeker<'_> {
    /// The score to match in order to beat `floor`; negative if a higher class could still be found.
    #[inline(always)]
    fn score_to_match(&self, floor: &Rank) -> f32 {
        if floor.choice.class < Class::best_of(self.plan) { -1.0 } else { floor.choice.score }
    }

    /// No candidate farther than this scores as much as `score`. Negative if none does.
    #[inline(always)]
    pub(super) fn reach(&self, score: f32) -> f32 {
        let limit = self.band.max.at_most(self.plan.shortcuts.veto_distance);
        limit.at_most(self.plan.sketch.reach(score, self.band.max, self.scene.crowd.index.health))
    }

    #[inline(always)]
    fn extent(&self) -> f32 {
        if self.plan.metric.edge_to_edge { self.unit.body().extent() } else { 0.0 }
    }

    #[inline(always)]
    fn vicinity(&self, reach: f32) -> Vicinity {
        Vicinity::of_point(self.origin, reach + self.extent(), self.plan.metric)
    }
}

/// Scratch space for one thread's groups.
pub(crate) struct GroupSearch<'a> {
    index: &'a Index,
    ledger: Option<&'a Ledger>,
    nearby: Nearby,
    shortlist: Shortlist,
    most_covered: f32,
}

impl<'a> GroupSearch<'a> {
    pub fn new(index: &'a Index, ledger: Option<&'a Ledger>) -> Self {
        Self {
            index,
            ledger,
            nearby: Nearby::zeroed(),
            shortlist: Shortlist::zeroed(),
            most_covered: f32::INFINITY,
        }
    }

    /// Tells `found` of each of up to [`GROUP`] jobs whose floor is beaten.
    pub fn run(&mut self, jobs: &[Job<'_>], found: &mut dyn FnMut(usize, &Rank)) {
        let mut reaches = [-1.0; GROUP];
        for (job, reach) in jobs.iter().zip(&mut reaches) {
            *reach = job.seeker.reach(job.seeker.score_to_match(&job.floor));
        }
        let searching = || jobs.iter().zip(reaches).enumerate().filter(|(_, (_, reach))| *reach >= 0.0);
        let wanted = jobs.iter().fold(Sides::NONE, |wanted, job| wanted.union(job.seeker.wanted));
        let vicinities =
            searching().map(|(_, (job, reach))| job.seeker.vicinity(reach.at_most(self.most_covered)));
        let Some(vicinity) = vicinities.reduce(Vicinity::union) else { return };
        let is_listed = self.nearby.list(self.index, &vicinity, wanted, MOST_PACKS, self.ledger);
        let mut total_reach = 0.0;
        for (at, (Job { seeker, floor, held }, reach)) in searching() {
            let covered = if is_listed { reach.at_most(self.most_covered) } else { -1.0 };
            let (score, known) = (seeker.score_to_match(floor), [seeker.row, *held]);
            let optimist = seeker.optimist();
            self.shortlist.len = 0;
            if is_listed {
                self.shortlist.draw(seeker, &optimist, &self.nearby, score, covered, known, self.ledger);
            }
            total_reach += if covered == reach && self.shortlist.len == 0 {
                reach
            } else {
                let mut search = Search::new(
                    seeker,
                    *floor,
                    Exclusions { held: *held, ledger: self.ledger, others: None },
                );
                let best =
                    search.best_among(&self.shortlist, &optimist, covered).inspect(|best| found(at, best));
                seeker.reach(seeker.score_to_match(best.unwrap_or(floor))).at_least(0.0)
            };
        }
        self.most_covered = 2.5 * total_reach / searching().count() as f32;
    }
}

impl<'a> Seeker<'a> {
    #[inline(always)]
    fn optimist(&self) -> Optimist<'a> {
        let of = f32x8::splat;
        let (origin, facing) = (self.origin.to_array().map(of), self.facing.to_array().map(of));
        // An origin that a slot has moved may be above or below a level crowd.
        let is_level = self.scene.crowd.index.is_level && self.outlook.is_none();
        let space = if is_level || self.plan.metric.flat.is_some() {
            Space::Flat(self.scene.up)
        } else {
            Space::Solid
        };
        Optimist::new(self.plan, space, origin, &facing, of(self.extent()), of(self.band.max), self.band.min)
    }
}

/// The nearby targets whose hopes match one seeker's floor.
#[derive(Zeroable)]
pub(super) struct Shortlist {
    packs: [u32; MOST_PACKS],
    hopes: [f32x8; MOST_PACKS],
    lanes: [u8; MOST_PACKS],
    len: usize,
}

impl Shortlist {
    #[inline(always)]
    #[expect(clippy::too_many_arguments, reason = "inlined into its one caller")]
    fn draw(
        &mut self,
        seeker: &Seeker<'_>,
        optimist: &Optimist<'_>,
        nearby: &Nearby,
        score: f32,
        reach: f32,
        known: [u32; 2],
        ledger: Option<&Ledger>,
    ) {
        let (index, vicinity, known) =
            (&seeker.scene.crowd.index, seeker.vicinity(reach), known.map(u32x8::splat));
        let space = optimist.space;
        in_each_space!(space => nearby.for_each_pack(&vicinity.ruler(space), #[inline(always)] |number| {
            let pack = index.pack(number);
            let hopes = match optimist.form {
                Form::Nearest => {
                    optimist.hope(Form::Nearest, space, pack.position, f32x8::ZERO, pack.extent)
                }
                _ => optimist.hope(
                    Form::Full,
                    optimist.space,
                    pack.position,
                    optimist.merit(pack.health),
                    pack.extent,
                ),
            };
            let rows = u32x8::from_array(pack.rows);
            let is_known = bits(cast(rows.simd_eq(known[0]) | rows.simd_eq(known[1])));
            let closed =
                is_known | !pack.used_lanes() | ledger.map_or(0, |ledger| ledger.closed_lanes(number));
            let lanes = optimist.may_match(hopes, f32x8::splat(score), f32x8::splat(reach)) & !closed;
            // No branch on `lanes`, which no CPU could predict.
            let at = self.len.min(MOST_PACKS - 1);
            (self.packs[at], self.hopes[at], self.lanes[at]) = (number, hopes, lanes);
            self.len += usize::from(lanes != 0);
        }));
    }

    /// Each pack's number, hopes and lanes.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (u32, f32x8, u8)> {
        (0..self.len).map(|at| (self.packs[at], self.hopes[at], self.lanes[at]))
    }

    /// The place of the most hopeful target in the packs that are `wanted`.
    #[inline(always)]
    pub fn favourite(&self, wanted: impl Fn(u32) -> bool) -> Option<u32> {
        // Each hope carries its place in its lower half, so that finding the highest needs no branch.
        let mut best = 0u64;
        for (pack, hopes, hopeful) in self.iter().filter(|(pack, ..)| wanted(*pack)) {
            for lane in lanes(hopeful) {
                let bits = hopes.as_array()[lane].to_bits();
                let rising = bits ^ ((bits as i32 >> 31) as u32 | 1 << 31);
                best = best.max(u64::from(rising) << 32 | u64::from(pack * LANES as u32 + lane as u32));
            }
        }
        (best != 0).then_some(best as u32)
    }
}
