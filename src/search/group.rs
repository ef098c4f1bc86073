//! Searches by the full rules for a few neighbours at a time.
//!
//! They share a list of [nearby](super::nearby) blocks, from which each draws a shortlist by its
//! [hopes](super::hope). One whose reach is far above what its neighbours turned out to need is covered only in
//! part, and falls back to its own descent if it finds nothing good enough in that part.

use bytemuck::{Zeroable, cast};
use smallvec::SmallVec;
use wide::{f32x8, u32x8};

use super::hope::{Form, Optimist, heading};
use super::index::Index;
use super::kernel::{Exclusions, Search};
use super::lanes::{LANES, Roll, bits, lanes};
use super::ledger::Ledger;
use super::nearby::{Nearby, Walk};
use super::rank::{Choice, Class, Rank};
use super::seeker::Seeker;
use super::vicinity::{Lookout, Space, Vicinity};
use crate::rules::relation::Sides;
use crate::space::real::Real;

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

impl Job<'_> {
    /// Searches alone for whatever takes over, by brute force if the scene asks for that.
    pub fn challenger(
        &self,
        ledger: Option<&Ledger>,
        others: Option<&dyn Fn(u32) -> bool>,
    ) -> Option<Choice> {
        let exclusions = Exclusions { held: self.held, ledger, others };
        let best = match self.seeker.scene.brute_force {
            Some(brute_force) => brute_force.best(&self.seeker, self.floor, exclusions),
            None => Search::new(&self.seeker, self.floor, exclusions).best(),
        };
        best.map(|rank| rank.choice)
    }
}

impl Seeker<'_> {
    /// The score to match in order to beat `floor`; negative if a higher class could still be found.
    #[inline(always)]
    fn score_to_match(&self, floor: &Rank) -> f32 {
        if floor.choice.class < Class::best_of(self.plan) { -1.0 } else { floor.choice.score }
    }

    #[inline(always)]
    pub(super) fn reach(&self, score: f32) -> f32 {
        self.plan.reach(score, self.band.max, self.scene.crowd.index.health)
    }
}

impl<'a> Seeker<'a> {
    #[inline(always)]
    fn lookout(&self, floor: &Rank, covered: f32) -> Lookout<'a, f32> {
        let (plan, index, floor) = (self.plan, &self.scene.crowd.index, self.score_to_match(floor));
        // An origin that a slot has moved may be above or below a level crowd.
        let is_level = index.is_level && self.outlook.is_none();
        let space = Space::of(plan, is_level, self.scene.up);
        Lookout {
            plan,
            space,
            origin: space.pick(&self.origin.to_array()),
            heading: if plan.shortcuts.angles {
                heading(plan, space, self.facing.to_array())
            } else {
                [0.0; 3]
            },
            extent: if plan.metric.edge_to_edge { self.unit.body().extent() } else { 0.0 },
            radius: self.band.max,
            floor,
            reach: self.reach(floor).at_most(covered),
            health: index.health,
        }
    }
}

/// Scratch space for one thread's groups.
pub(crate) struct GroupSearch<'a> {
    index: &'a Index,
    ledger: Option<&'a Ledger>,
    nearby: Nearby,
    packs: Roll<{ MOST_PACKS + LANES }>,
    shortlist: Shortlist,
    most_covered: f32,
}

impl<'a> GroupSearch<'a> {
    pub fn new(index: &'a Index, ledger: Option<&'a Ledger>) -> Self {
        Self {
            index,
            ledger,
            nearby: Nearby::zeroed(),
            packs: Roll::zeroed(),
            shortlist: Shortlist::zeroed(),
            most_covered: f32::INFINITY,
        }
    }

    /// Tells `found` of each of up to [`GROUP`] jobs whose floor is beaten.
    pub fn run(&mut self, jobs: &[Job<'_>], found: &mut dyn FnMut(usize, &Rank)) {
        let mut searching = SmallVec::<[_; GROUP]>::new();
        let (mut wanted, mut all) = (Sides::NONE, Vicinity::NOWHERE);
        for (at, job) in jobs.iter().enumerate() {
            let lookout = job.seeker.lookout(&job.floor, self.most_covered);
            if lookout.reach >= 0.0 {
                let vicinity = lookout.vicinity();
                (wanted, all) = (wanted.union(job.seeker.wanted), all.union(vicinity));
                searching.push((at, lookout, vicinity));
            }
        }
        let Some((_, first, _)) = searching.first() else { return };
        let (walk, ruler) = (Walk::new(self.index, self.ledger), all.ruler::<f32x8>(first.space.up));
        let is_listed = self.nearby.list(walk, wanted, 1, |_| ruler, MOST_PACKS);
        let mut total_reach = 0.0;
        for (at, lookout, vicinity) in &searching {
            let Job { seeker, floor, held } = &jobs[*at];
            let form = Form::of(seeker.plan, seeker.band.min, seeker.band.max);
            let optimist = Optimist::new(lookout, form, seeker.band.min).splat();
            self.shortlist.len = 0;
            let ruler = vicinity.ruler::<f32x8>(lookout.space.up);
            self.packs.clear();
            let is_drawn = is_listed && self.nearby.packs(walk, |_| ruler, &mut self.packs).is_some();
            if is_drawn {
                let known = [seeker.row, *held];
                self.shortlist.draw(
                    self.index,
                    &optimist,
                    self.packs.as_slice(),
                    lookout,
                    known,
                    self.ledger,
                );
            }
            let covered = if is_drawn { lookout.reach } else { -1.0 };
            total_reach += if covered == seeker.reach(lookout.floor) && self.shortlist.len == 0 {
                covered
            } else {
                let mut search = Search::new(
                    seeker,
                    *floor,
                    Exclusions { held: *held, ledger: self.ledger, others: None },
                );
                let best = search.best_among(&self.shortlist, form, covered).inspect(|best| found(*at, best));
                seeker.reach(seeker.score_to_match(best.unwrap_or(floor))).at_least(0.0)
            };
        }
        self.most_covered = 2.5 * total_reach / searching.len() as f32;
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
    fn draw(
        &mut self,
        index: &Index,
        optimist: &Optimist<'_, f32x8>,
        packs: &[u32],
        lookout: &Lookout<'_, f32>,
        known: [u32; 2],
        ledger: Option<&Ledger>,
    ) {
        let (known, score, reach) =
            (known.map(u32x8::splat), f32x8::splat(lookout.floor), f32x8::splat(lookout.reach));
        for &number in packs {
            let pack = index.pack(number);
            let hopes = optimist.hopes(pack);
            let rows = u32x8::from_array(pack.rows);
            let is_known = bits(cast(rows.simd_eq(known[0]) | rows.simd_eq(known[1])));
            let closed =
                is_known | !pack.used_lanes() | ledger.map_or(0, |ledger| ledger.closed_lanes(number));
            let lanes = optimist.form.may_match(hopes, score, reach) & !closed;
            // No branch on `lanes`, which no CPU could predict.
            let at = self.len.min(MOST_PACKS - 1);
            (self.packs[at], self.hopes[at], self.lanes[at]) = (number, hopes, lanes);
            self.len += usize::from(lanes != 0);
        }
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
