//! The bounded search.
//!
//! It must find exactly what [brute force](super::reference) would, while judging as few targets as it can.
//!
//! - A *floor* is the rank to beat: at first the held target's, then the best found. It gives a *reach*, beyond
//!   which even perfect ratings could not make up for the distance.
//! - Classes outrank scores, so each class gets a pass of its own, the highest first.
//! - A pass first scans the [shortlist](super::group) drawn from the packs that its [neighbours share](super::nearby).
//!   If the reach extends beyond those,
//!   it descends the blocks, the most promising first, and skips each whose [ceiling](super::ceiling) is too low.
//! - Whatever survives is judged, best first, so that costly vetoes are asked of few.

use bytemuck::Zeroable;
use wide::{f32x8, u32x8};

use super::ceiling::Ceilings;
use super::group::Shortlist;
use super::hope::Form;
use super::index::Index;
use super::judge::{Occasion, Rejection};
use super::lanes::{LANES, bits, lanes};
use super::ledger::Ledger;
use super::pack::Pack;
use super::rank::{Choice, Class, Rank, Ranks, Tiebreak};
use super::seeker::Seeker;
use super::shadow::Shadow;
use super::table::NONE;
use crate::space::real::Real;

const MOST_BATCHES: usize = 4;

/// Targets that a search passes over although they are candidates.
#[derive(Clone, Copy)]
pub(crate) struct Exclusions<'a> {
    /// The target that set the floor.
    pub held: u32,
    /// Excludes those that it finds saturated.
    pub ledger: Option<&'a Ledger>,
    pub others: Option<&'a dyn Fn(u32) -> bool>,
}

impl Exclusions<'_> {
    pub const NONE: Self = Self { held: NONE, ledger: None, others: None };

    #[inline(always)]
    pub fn excludes(&self, seeker: &Seeker<'_>, row: u32) -> bool {
        row == self.held
            || self.ledger.is_some_and(|ledger| {
                seeker.plan.claims.is_some_and(|claims| ledger.is_saturated(seeker.scene.crowd, row, claims))
            })
            || self.others.is_some_and(|excludes| excludes(row))
    }
}

pub(crate) struct Search<'a> {
    seeker: &'a Seeker<'a>,
    index: &'a Index,
    exclusions: Exclusions<'a>,
    floor: Rank,
    /// The best so far, unordered until there are enough, and how many are wanted.
    podium: Option<(&'a mut Ranks, usize)>,
    found: bool,
    class: Class,
    max_distance: f32,
    categories: Option<u64>,
    /// How many candidates have been out of sight, and what the last wall found among them hides.
    unseen: u32,
    shadow: Option<Shadow>,
}

impl<'a> Search<'a> {
    #[inline(always)]
    pub fn new(seeker: &'a Seeker<'a>, floor: Rank, exclusions: Exclusions<'a>) -> Self {
        let index = &seeker.scene.crowd.index;
        let (class, max_distance) = (Class::best_of(seeker.plan), 0.0);
        Self {
            seeker,
            index,
            exclusions,
            floor,
            podium: None,
            found: false,
            class,
            max_distance,
            categories: None,
            unseen: 0,
            shadow: None,
        }
    }

    /// The best candidate that beats the floor.
    pub fn best(mut self) -> Option<Rank> {
        self.each_class(|search| search.descend_roots());
        self.found.then_some(self.floor)
    }

    /// As [`best`](Self::best), where `shortlist` holds every target within `covered` that could win.
    #[inline(always)]
    pub(super) fn best_among(&mut self, shortlist: &Shortlist, form: Form, covered: f32) -> Option<&Rank> {
        self.each_class(|search| {
            if !search.scan(shortlist, form) || search.reach() > covered {
                search.descend_roots();
            }
        });
        self.found.then_some(&self.floor)
    }

    /// Fills `podium` with up to `count` candidates, the best first.
    pub fn best_n(self, count: usize, podium: &mut Ranks) {
        podium.clear();
        if count > 0 {
            Search { podium: Some((podium, count)), ..self }.each_class(|search| search.descend_roots());
            podium.sort_unstable_by(Rank::best_first);
            podium.truncate(count);
        }
    }

    #[inline(always)]
    fn each_class(&mut self, mut pass: impl FnMut(&mut Self)) {
        let seeker = self.seeker;
        let limit = seeker.band.max.at_most(seeker.plan.shortcuts.veto_distance);
        let rule = &seeker.plan.categories;
        while self.class >= self.floor.choice.class {
            let (tier, hittable) = (self.class.tier(), self.class.has(Class::HITTABLE));
            self.max_distance = if hittable { limit.at_most(seeker.weapon_range) } else { limit };
            if seeker.plan.shortcuts.filters {
                let names = tier.checked_sub(1).map_or(&rule.allow, |below| &rule.tiers[usize::from(below)]);
                self.categories = Some(names.summary()).filter(|_| tier > 0 || !names.as_slice().is_empty());
            }
            if seeker.only_attacker {
                (seeker.attacker != NONE).then(|| self.offer(seeker.attacker));
            } else {
                pass(self);
            }
            self.class = match tier {
                1.. => Class(self.class.0 - 1),
                0 if hittable && seeker.weapon_range < limit => {
                    Class::best_of(seeker.plan).with(Class::HITTABLE, false)
                }
                0 => return,
            };
        }
    }

    /// The score to match in this pass.
    #[inline(always)]
    fn floor_score(&self) -> f32 {
        if self.class == self.floor.choice.class { self.floor.choice.score } else { -1.0 }
    }

    #[inline(always)]
    fn reach(&self) -> f32 {
        self.max_distance.at_most(self.seeker.reach(self.floor_score()))
    }

    #[inline(always)]
    fn may_win(&self, ceilings: &Ceilings, lane: usize, tiebreak: Tiebreak) -> bool {
        self.bound(ceilings, lane, tiebreak).beats(&self.floor)
    }

    #[inline(always)]
    fn bound(&self, ceilings: &Ceilings, lane: usize, tiebreak: Tiebreak) -> Rank {
        let (score, distance) = (ceilings.score.as_array()[lane], ceilings.distance.as_array()[lane]);
        Rank { choice: Choice { row: NONE, class: self.class, aim: 0, score, distance }, tiebreak }
    }

    /// Judges the favourite, which mostly settles it, and then scores whoever still has a hope. Gives up,
    /// returning false, if those are so many that the blocks' tighter bounds will do better.
    #[inline(always)]
    fn scan(&mut self, shortlist: &Shortlist, form: Form) -> bool {
        let (seeker, index, categories) = (self.seeker, self.index, self.categories);
        let is_wanted = |pack| index.census(pack).may_hold(seeker.unit.row.side, seeker.wanted, categories);
        let Some(favourite) = shortlist.favourite(is_wanted) else { return true };
        self.offer(index.row_at(favourite));
        let (mut batch, mut len, mut batches) = (None, 0, 0);
        for (number, hopes, listed) in shortlist.iter().filter(|(pack, ..)| is_wanted(*pack)) {
            let hopeful = form.may_match(hopes, f32x8::splat(self.floor_score()), f32x8::splat(self.reach()));
            let judged = u8::from(number == favourite / LANES as u32) << (favourite as usize % LANES);
            for lane in lanes(listed & hopeful & !judged) {
                let batch = batch.get_or_insert_with(Pack::zeroed);
                batch.copy_lane(len, index.pack(number), lane);
                len += 1;
                if len == LANES {
                    self.score(batch, u8::MAX);
                    (len, batches) = (0, batches + 1);
                    if batches == MOST_BATCHES {
                        return false;
                    }
                }
            }
        }
        match batch {
            Some(batch) if len == 1 => self.offer(batch.rows[0]),
            Some(batch) if len > 1 => self.score(&batch, u8::MAX >> (LANES - len)),
            _ => {}
        }
        true
    }

    /// The lanes of a pack that are neither the seeker, nor held, nor known to be saturated.
    #[inline(always)]
    fn open_lanes(&self, number: u32, pack: &Pack) -> u8 {
        let rows = u32x8::from_array(pack.rows);
        let known =
            rows.simd_eq(u32x8::splat(self.seeker.row)) | rows.simd_eq(u32x8::splat(self.exclusions.held));
        !(bits(bytemuck::cast(known))
            | self.exclusions.ledger.map_or(0, |ledger| ledger.closed_lanes(number)))
    }

    fn descend_roots(&mut self) {
        for root in self.index.roots.iter().filter(|root| root.sides.meets(self.seeker.wanted)) {
            self.descend(root.block);
        }
    }

    fn descend(&mut self, at: u32) {
        let (seeker, block) = (self.seeker, &self.index.blocks[at as usize]);
        let open = block.children & !self.exclusions.ledger.map_or(0, |ledger| ledger.closed_children(at));
        let ceilings = seeker.ceilings_of_block(block, open, self.max_distance, self.floor_score());
        let mut left = ceilings.alive;
        loop {
            left &= !self
                .shadow
                .as_ref()
                .map_or(0, |shadow| shadow.hides(&block.boxes.min, &block.boxes.max, block.boxes.extent));
            let Some(child) = self.take_best(&ceilings, &mut left, |child| block.census[child].tiebreak)
            else {
                break;
            };
            let number = block.first_child + child as u32;
            if !block.census[child].may_hold(seeker.unit.row.side, seeker.wanted, self.categories) {
                continue;
            }
            if self.index.is_bottom(at) {
                let pack = self.index.pack(number);
                self.score(pack, self.open_lanes(number, pack) & pack.used_lanes());
            } else {
                self.descend(number);
            }
        }
    }

    /// Removes the most promising lane from `left`, unless even that cannot win.
    #[inline(always)]
    fn take_best(
        &self,
        ceilings: &Ceilings,
        left: &mut u8,
        tiebreak: impl Fn(usize) -> Tiebreak,
    ) -> Option<usize> {
        *left &= bits(ceilings.score.simd_ge(f32x8::splat(self.floor_score())));
        let bound = |lane: usize| self.bound(ceilings, lane, tiebreak(lane));
        let best =
            lanes(*left).reduce(|best, lane| if bound(lane).beats(&bound(best)) { lane } else { best })?;
        *left &= !(1 << best);
        self.may_win(ceilings, best, tiebreak(best)).then_some(best)
    }

    #[inline(never)]
    fn score(&mut self, pack: &Pack, alive: u8) {
        let ceilings = self.seeker.ceilings_of_pack(pack, alive, self.max_distance, self.floor_score());
        let mut left = ceilings.alive;
        while left != 0 {
            left &= !self
                .shadow
                .as_ref()
                .map_or(0, |shadow| shadow.hides(&pack.position, &pack.position, pack.extent));
            let Some(lane) = self.take_best(&ceilings, &mut left, |_| Tiebreak::FIRST) else { break };
            self.offer(pack.rows[lane]);
        }
    }

    /// Finding a wall costs as much as a sight test, so it is tried ever less often.
    #[cold]
    fn note_unseen(&mut self, position: glam::Vec3) {
        self.unseen += 1;
        if self.unseen >= 2 && self.unseen.is_power_of_two() {
            self.shadow = Shadow::toward(self.seeker, position).or(self.shadow);
        }
    }

    #[inline(never)]
    fn offer(&mut self, row: u32) {
        let candidate = self.seeker.candidate(row);
        if self.seeker.admit(&candidate, Occasion::Acquiring) != Ok(self.class)
            || self.exclusions.excludes(self.seeker, row)
        {
            return;
        }
        let rank = match self.seeker.rank(candidate, self.class, Occasion::Acquiring, &self.floor) {
            Ok(rank) => rank,
            Err(Rejection::Veto(term)) if Some(term) == self.seeker.plan.shortcuts.sight_veto => {
                return self.note_unseen(candidate.unit.row.position);
            }
            Err(_) => return,
        };
        let Some((podium, count)) = &mut self.podium else {
            (self.floor, self.found) = (rank, true);
            return;
        };
        podium.push(rank);
        // Trimming now and then, not each time, keeps a large podium linear.
        if podium.len() >= count.saturating_add(*count / 4) {
            self.floor = *podium.select_nth_unstable_by(*count - 1, Rank::best_first).1;
            podium.truncate(*count);
        }
    }
}
