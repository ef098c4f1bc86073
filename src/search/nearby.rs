//! Lets a group of neighbouring seekers share one walk down the index.
//!
//! The walk lists the packs within reach of any of them, and each then tests that short list eight boxes at a
//! time. A seeker whose reach is far above what its neighbours turned out to need is covered only in part, and
//! falls back to its own descent if it finds nothing good enough in that part.

use bytemuck::Zeroable;
use glam::Vec3;
use wide::{f32x8, u32x8};

use super::index::{Boxes, Index, LANES, Pack, bits, lanes};
use super::kernel::{Exclusions, Search};
use super::ledger::Ledger;
use super::rank::Rank;
use super::seeker::Seeker;
use crate::rules::relation::Sides;
use crate::space::real::{Real, dot};

/// How many seekers share a walk.
pub(crate) const GROUP: usize = 16;
const MOST_PACKS: usize = 64;

/// One search of a group.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub seeker: Seeker<'a>,
    pub floor: Rank,
    /// The row that set the floor, which is not searched for.
    pub held: u32,
}

/// Scratch space for one thread's groups.
pub(crate) struct GroupSearch {
    nearby: Nearby,
    shortlist: Shortlist,
    /// The reach that the last group's seekers ended with, on average.
    usual_reach: f32,
}

impl GroupSearch {
    pub fn new() -> Self {
        Self { nearby: Nearby::zeroed(), shortlist: Shortlist::zeroed(), usual_reach: f32::INFINITY }
    }

    /// Calls `done` with the index of each job that something beats the floor of, and the best that does.
    #[inline]
    pub fn run(&mut self, jobs: &[Job<'_>], ledger: Option<&Ledger>, mut done: impl FnMut(usize, Rank)) {
        let Some(first) = jobs.first() else { return };
        let mut covered = [0.0; GROUP];
        let (mut min, mut max, mut sides, mut by_edges) =
            (Vec3::INFINITY, Vec3::NEG_INFINITY, Sides::NONE, false);
        for (Job { seeker, floor, .. }, covered) in jobs.iter().zip(&mut covered) {
            *covered = seeker.reach(floor).at_most(2.5 * self.usual_reach);
            let (low, high) = seeker.plan.metric.box_around(seeker.origin, seeker.between_centres(*covered));
            (min, max, sides) = (min.min(low), max.max(high), sides.union(seeker.wanted));
            by_edges |= seeker.plan.metric.edge_to_edge;
        }
        let is_listed = self.nearby.list(&first.seeker.scene.crowd.index, min, max, sides, by_edges);
        self.nearby.is_mixed = jobs.iter().any(|job| job.seeker.wanted != sides);

        let mut total_reach = 0.0;
        for (at, (job, covered)) in jobs.iter().zip(covered).enumerate() {
            let mut search =
                Search::new(&job.seeker, job.floor, Exclusions { held: job.held, ledger, others: None });
            let best = if is_listed {
                search.best_among(&self.nearby, covered, &mut self.shortlist)
            } else {
                search.best()
            };
            total_reach += job.seeker.reach(best.as_ref().unwrap_or(&job.floor)).at_least(0.0);
            best.inspect(|best| done(at, *best));
        }
        self.usual_reach = total_reach / jobs.len() as f32;
    }
}

#[derive(Zeroable)]
pub(super) struct Nearby {
    boxes: [Boxes; MOST_PACKS / LANES],
    packs: [u32; MOST_PACKS],
    len: usize,
    /// Whether the group's seekers want different sides.
    is_mixed: bool,
}

/// Tests distances by their squares, and so only to prefilter.
pub(super) struct WithinReach<'a> {
    seeker: &'a Seeker<'a>,
    reach: f32x8,
}

impl WithinReach<'_> {
    #[inline(always)]
    fn test(&self, offset: [f32x8; 3], extent: &f32x8) -> u8 {
        let by_edges = self.seeker.plan.metric.edge_to_edge;
        let reach = if by_edges { self.reach + *extent * f32x8::splat(1.001) } else { self.reach };
        bits(dot(offset, offset).simd_le(reach * reach))
    }

    #[inline(always)]
    pub fn of(&self, pack: &Pack) -> u8 {
        self.test(self.seeker.offsets(&pack.position), &pack.extent)
    }
}

impl Nearby {
    /// Returns false if the packs are too many for a list to pay.
    fn list(&mut self, index: &Index, min: Vec3, max: Vec3, sides: Sides, by_edges: bool) -> bool {
        self.len = 0;
        let margin = f32x8::splat(if by_edges { 1.001 } else { 0.0 });
        index.walk(sides, &|boxes| boxes.touching(min, max, boxes.extent * margin), &mut |block, packs| {
            lanes(packs).all(|child| {
                let Some(boxes) = self.boxes.get_mut(self.len / LANES) else { return false };
                boxes.copy_lane(self.len % LANES, &block.boxes, child);
                self.packs[self.len] = block.first_child + child as u32;
                self.len += 1;
                true
            })
        })
    }

    #[inline(always)]
    pub fn is_mixed(&self) -> bool {
        self.is_mixed
    }

    /// Visits each pack whose box is within `reach` of the seeker.
    #[inline(always)]
    pub fn for_each_pack(
        &self,
        seeker: &Seeker<'_>,
        reach: f32,
        mut visit: impl FnMut(u32, &WithinReach<'_>),
    ) {
        if self.len == 0 {
            return;
        }
        let within = WithinReach { seeker, reach: f32x8::splat(seeker.between_centres(reach)) };
        let origin = seeker.origin.to_array().map(f32x8::splat);
        let mut hits = 0u64;
        for (at, boxes) in self.boxes[..self.len.div_ceil(LANES)].iter().enumerate() {
            let nearest =
                std::array::from_fn(|axis| origin[axis].at_least(boxes.min[axis]).at_most(boxes.max[axis]));
            hits |= u64::from(within.test(seeker.offsets(&nearest), &boxes.extent)) << (at * LANES);
        }
        hits &= u64::MAX >> (MOST_PACKS - self.len);
        while hits != 0 {
            visit(self.packs[hits.trailing_zeros() as usize % MOST_PACKS], &within);
            hits &= hits - 1;
        }
    }
}

/// The targets within one seeker's reach, each as `pack * 8 + lane`.
#[derive(Zeroable)]
pub(super) struct Shortlist {
    places: [u32; MOST_PACKS * LANES],
    len: usize,
}

/// For each set of lanes, their numbers and their count.
static PACKED_LANES: ([[u32; LANES]; 256], [u8; 256]) = {
    let (mut numbers, mut counts) = ([[0; LANES]; 256], [0; 256]);
    let mut at = 0;
    while at < 256 * LANES {
        let (set, lane) = (at / LANES, at % LANES);
        if set >> lane & 1 == 1 {
            numbers[set][counts[set] as usize] = lane as u32;
            counts[set] += 1;
        }
        at += 1;
    }
    (numbers, counts)
};

impl Shortlist {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Has no branch on `lanes`, which no CPU could predict.
    #[inline(always)]
    pub fn push(&mut self, pack: u32, lanes: u8) {
        let places =
            u32x8::splat(pack * LANES as u32) + u32x8::from_array(PACKED_LANES.0[usize::from(lanes)]);
        self.places[self.len..][..LANES].copy_from_slice(places.as_array());
        self.len += usize::from(PACKED_LANES.1[usize::from(lanes)]);
    }

    #[inline(always)]
    pub fn places(&self) -> &[u32] {
        &self.places[..self.len]
    }
}
