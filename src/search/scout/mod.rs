//! Searches for seekers with plain plans that stand too far apart for a [squad](super::squad), eight targets at a
//! time, from the index's columns alone.
//!
//! It serves the lanes that a squad leaves in doubt, and claimants whose choice has been taken. It looks only as far
//! as recent searches needed to, and then farther if it must. Where targets are so many that the
//! [kernel](super::kernel)'s tighter bounds will do better, it gives up.
//!
//! One search is a chain of short waits. So several go through each step together, in one loop.

mod trail;

use bytemuck::{Zeroable, cast};

use self::trail::{Brief, Trail};
use super::hope::{Form, Leaders, NUMBERS, numbered};
use super::lanes::{LANES, Roll, highest};
use super::ledger::Ledger;
use super::nearby::{MOST_BOXES, Nearby, Walk, box_and_number};
use super::scene::{Crowd, Meter, Scene};
use super::vicinity::{Ruler, Space, Vicinity};
use crate::rules::plan::Plan;
use crate::rules::relation::Sides;
use crate::space::simd::{Kernel, Simd, run_widest};

/// The most quests that go together.
pub(crate) const PARTY: usize = MOST_BOXES;
/// For each of them.
const MOST_PACKS: usize = (NUMBERS - LANES) / PARTY;
/// How many packs ahead they are fetched.
const AHEAD: usize = 12;
const MOST_ATTEMPTS: usize = 6;
/// After so many searches in a row are given up, as among stacked units, it tries only now and then.
const PATIENCE: u32 = 4;

/// A target by its place in the index.
#[derive(Clone, Copy, Debug, PartialEq, Zeroable)]
pub(crate) struct Find {
    pub place: u32,
    pub score: f32,
    pub distance: f32,
}

impl Find {
    /// Only a strictly higher score beats this. `held` is a place that need not be looked at.
    #[inline(always)]
    pub fn bar(held: u32, score: f32) -> Self {
        Self { place: held, score, distance: -1.0 }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Quest<'a> {
    pub plan: &'a Plan,
    /// The seeker's.
    pub place: u32,
    pub floor: Find,
}

impl Quest<'_> {
    #[inline(always)]
    pub fn can_join(&self, first: &Self, crowd: &Crowd) -> bool {
        std::ptr::eq(self.plan, first.plan)
            && crowd.index.badge_at(self.place).side == crowd.index.badge_at(first.place).side
    }
}

/// Where quests are made.
#[derive(Clone, Copy)]
pub(crate) struct Country<'a> {
    pub scene: &'a Scene<'a>,
    pub meter: &'a Meter,
    /// Excludes those that it finds saturated.
    pub ledger: Option<&'a Ledger>,
}

/// One thread's working memory.
#[derive(Zeroable)]
pub(crate) struct Scout {
    nearby: Nearby,
    packs: Roll<NUMBERS>,
    /// How deep recent searches had to look; 0 before the first.
    usual_depth: f32,
    /// How many searches in a row have been given up.
    failures: u32,
}

struct Attempt<'a>(&'a mut Scout, &'a Brief<'a>, &'a mut [Trail]);

impl Kernel for Attempt<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<S: Simd>(self) -> bool {
        self.0.attempt_with::<S>(self.1, self.2)
    }
}

impl Scout {
    /// The best target, or the floor if none beats that. `None` if it gives up.
    pub fn search(&mut self, country: Country<'_>, quest: Quest<'_>) -> Option<Find> {
        let brief = Brief::new(country, quest);
        self.finish(&brief, &mut Trail::new(&brief, quest, self.usual_depth))
    }

    /// As [`search`](Self::search), for up to a [`PARTY`] that [can join](Quest::can_join) the first.
    pub fn search_together(
        &mut self,
        country: Country<'_>,
        quests: &[Quest<'_>],
        mut found: impl FnMut(usize, Option<Find>),
    ) {
        let Some(brief) = quests.first().map(|first| Brief::new(country, *first)) else { return };
        let trails = &mut [Trail::zeroed(); PARTY][..quests.len()];
        for (trail, quest) in trails.iter_mut().zip(quests) {
            *trail = Trail::new(&brief, *quest, self.usual_depth);
        }
        if self.failures < PATIENCE && trails.len() > 1 {
            self.attempt(&brief, trails);
        }
        for (at, trail) in trails.iter_mut().enumerate() {
            found(at, self.finish(&brief, trail));
        }
    }

    #[inline(always)]
    fn finish(&mut self, brief: &Brief<'_>, trail: &mut Trail) -> Option<Find> {
        if !trail.is_complete() {
            if self.failures < PATIENCE || self.failures.is_power_of_two() {
                self.go_on_alone(brief, trail);
            }
            if !trail.is_complete() {
                self.failures += 1;
                return None;
            }
        }
        let needed = trail.depth(brief);
        let usual = if self.usual_depth > 0.0 { self.usual_depth } else { needed };
        (self.usual_depth, self.failures) = (0.875 * usual + 0.125 * needed, 0);
        Some(trail.best)
    }

    #[inline(never)]
    fn go_on_alone(&mut self, brief: &Brief<'_>, trail: &mut Trail) {
        // The last limit down to which there were too many.
        let (mut crowded, mut is_covered) = (f32::NEG_INFINITY, trail.covered.is_finite());
        for _ in 0..MOST_ATTEMPTS {
            if is_covered {
                trail.look_deeper(brief);
            }
            if trail.is_complete() || trail.is_walled_in() || trail.limit <= crowded {
                break;
            }
            is_covered = self.attempt(brief, std::slice::from_mut(trail));
            if !is_covered {
                crowded = trail.limit;
                trail.look_less_deep(brief);
            }
        }
    }

    /// Takes each trail down to its limit. Returns false if the packs for that are too many.
    fn attempt(&mut self, brief: &Brief<'_>, trails: &mut [Trail]) -> bool {
        run_widest(Attempt(self, brief, trails), brief.country.scene.crowd.table.rows.len())
    }

    #[inline(always)]
    fn attempt_with<S: Simd>(&mut self, brief: &Brief<'_>, trails: &mut [Trail]) -> bool {
        if !S::outlined(
            #[inline(always)]
            || self.list::<S>(*brief, trails),
        ) {
            return false;
        }
        let mut leaders = [Leaders::<S>::none(); PARTY];
        S::outlined(
            #[inline(always)]
            || {
                let Brief { form, space, wanted, country, .. } = *brief;
                match (form, country.ledger, self.nearby.unless_all(wanted)) {
                    (Form::Nearest, Some(ledger), None) if !space.is_solid => {
                        self.hope(
                            brief,
                            trails,
                            (Form::Nearest, space.flat(), Some(ledger), None),
                            &mut leaders,
                        );
                    }
                    (Form::Weighted, Some(ledger), None) if !space.is_solid => {
                        self.hope(
                            brief,
                            trails,
                            (Form::Weighted, space.flat(), Some(ledger), None),
                            &mut leaders,
                        );
                    }
                    (_, ledger, only) => self.hope(brief, trails, (form, space, ledger, only), &mut leaders),
                }
            },
        );
        for (number, (trail, leaders)) in trails.iter_mut().zip(&leaders).enumerate() {
            trail.covered = trail.limit;
            self.judge_the_hopeful(brief, number, trail, leaders);
        }
        true
    }

    #[inline(always)]
    fn list<S: Simd>(&mut self, brief: Brief<'_>, trails: &[Trail]) -> bool {
        let mut rulers = [Vicinity::NOWHERE.ruler::<f32>(brief.space.up); PARTY];
        for (ruler, trail) in rulers.iter_mut().zip(trails) {
            *ruler = trail.lookout(&brief).vicinity().ruler(brief.space.up);
        }
        let (index, wanted, count) = (&brief.country.scene.crowd.index, brief.wanted, trails.len());
        match brief.country.ledger {
            Some(ledger) if !brief.space.is_solid && !brief.plan.metric.edge_to_edge => self.list_by(
                Walk::new(index, Some(ledger)),
                wanted,
                count,
                #[inline(always)]
                |at| rulers[at % PARTY].splat::<S>().simple_in(brief.space),
            ),
            ledger => self.list_by(
                Walk::new(index, ledger),
                wanted,
                count,
                #[inline(always)]
                |at| rulers[at % PARTY].splat::<S>(),
            ),
        }
    }

    #[inline(always)]
    fn list_by<S: Simd>(
        &mut self,
        walk: Walk<'_>,
        wanted: Sides,
        trails: usize,
        ruler: impl Fn(usize) -> Ruler<S> + Copy,
    ) -> bool {
        let most = MOST_PACKS * trails;
        self.packs.clear();
        self.nearby.list(walk, wanted, trails, ruler, most)
            && self.nearby.packs(walk, ruler, &mut self.packs).is_some_and(|packs| packs.len() <= most)
    }

    /// Finds each trail's highest hopes, numbered by their place in the list of packs. The tuple repeats what the
    /// brief says, where the compiler can see it.
    #[inline(always)]
    fn hope<S: Simd>(
        &self,
        brief: &Brief<'_>,
        trails: &[Trail],
        (form, space, ledger, only): (Form, Space, Option<&Ledger>, Option<Sides>),
        leaders: &mut [Leaders<S>; PARTY],
    ) {
        let (index, mut at) = (&brief.country.scene.crowd.index, S::of_word(0));
        let optimist = trails[0].optimist::<S>(brief).known_as(form, space);
        let (packs, entries) = (index.packs(), self.packs.as_slice());
        let closed = ledger.map(|ledger| &ledger.all_closed_lanes()[..packs.len()]);
        for (step, &entry) in entries.iter().enumerate() {
            if let Some(later) = entries.get(step + AHEAD) {
                packs[box_and_number(*later).1 as usize].prefetch();
            }
            let (own, number) = box_and_number(entry);
            let (pack, Trail { origin, heading, extent, .. }) = (&packs[number as usize], trails[own]);
            // A ledger closes unused lanes too.
            let mut barred = closed.map_or_else(|| !pack.used_lanes(), |all| all[number as usize]);
            if let Some(wanted) = only {
                barred |= !index.crew(number).lanes_of(wanted);
            }
            let hopes = optimist.moved(origin, heading, extent).hopes(pack);
            leaders[own % PARTY].admit(numbered(hopes, at, S::mask(barred)));
            at = at.plus_words(S::of_word(1));
        }
    }

    /// Judges the leaders, the pack with the highest hope first, for as long as any has a hope.
    #[inline(always)]
    fn judge_the_hopeful<S: Simd>(
        &self,
        brief: &Brief<'_>,
        own: usize,
        trail: &mut Trail,
        leaders: &Leaders<S>,
    ) {
        let (entries, mut first) = (self.packs.as_slice(), leaders.first);
        let mut hopeful = trail.may_match(brief, first);
        for _ in 0..LANES {
            if hopeful == 0 {
                break;
            }
            let top = highest(cast(first)).to_bits() % NUMBERS as u32;
            let in_pack = (first & S::of_word(NUMBERS as u32 - 1)).same_words(S::of_word(top));
            trail.judge::<S>(brief, box_and_number(entries[top as usize]).1, in_pack.bits() & hopeful);
            first = in_pack.select(S::of(f32::MIN), first);
            hopeful = trail.may_match(brief, first);
        }
        if hopeful | trail.may_match(brief, leaders.second) != 0 {
            S::outlined(
                #[inline(always)]
                || self.judge_all::<S>(brief, own, trail),
            );
        }
    }

    /// For ties and near misses, which one lane's two leaders cannot settle.
    #[inline(always)]
    fn judge_all<S: Simd>(&self, brief: &Brief<'_>, own: usize, trail: &mut Trail) {
        let (index, optimist) = (&brief.country.scene.crowd.index, trail.optimist::<S>(brief));
        for (of, number) in self.packs.as_slice().iter().copied().map(box_and_number) {
            if of == own {
                let (pack, only) = (index.pack(number), self.nearby.unless_all(brief.wanted));
                let closed = brief.country.ledger.map_or(0, |ledger| ledger.closed_lanes(number));
                let wanted = only.map_or(u8::MAX, |sides| index.crew(number).lanes_of(sides));
                let hopeful = trail.may_match(brief, optimist.hopes(pack));
                trail.judge::<S>(brief, number, hopeful & wanted & pack.used_lanes() & !closed);
            }
        }
    }
}
