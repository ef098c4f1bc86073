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
use smallvec::SmallVec;

use self::trail::Trail;
use super::hope::{Form, Leaders, NUMBERS, numbered};
use super::lanes::{LANES, Roll, highest};
use super::ledger::Ledger;
use super::nearby::{MOST_BOXES, Nearby, Walk, box_and_number};
use super::scene::{Crowd, Meter, Scene};
use super::vicinity::{Ruler, Space};
use crate::rules::plan::Plan;
use crate::space::simd::{Kernel, Simd, run_widest};

/// The most quests that go together.
pub(crate) const PARTY: usize = MOST_BOXES;
/// For each of them.
const MOST_PACKS: usize = (NUMBERS - LANES) / PARTY;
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
        let form = |plan: &Plan| Form::of(plan, plan.band.min, plan.band.max);
        crowd.index.badge_at(self.place).side == crowd.index.badge_at(first.place).side
            && (std::ptr::eq(self.plan, first.plan)
                || self.plan.scores_like(first.plan) && form(self.plan) == form(first.plan))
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

struct Attempt<'a, 'b>(&'b mut Scout, Country<'a>, &'b mut [Trail<'a>]);

impl Kernel for Attempt<'_, '_> {
    type Output = bool;

    #[inline(always)]
    fn run<S: Simd>(self) -> bool {
        self.0.attempt_with::<S>(self.1, self.2)
    }
}

impl Scout {
    /// The best target, or the floor if none beats that. `None` if it gives up.
    pub fn search<'a>(&mut self, country: Country<'a>, quest: Quest<'a>) -> Option<Find> {
        self.finish(country, &mut Trail::new(country.scene, quest, self.usual_depth))
    }

    /// As [`search`](Self::search), for up to a [`PARTY`] that [can join](Quest::can_join) the first.
    pub fn search_together<'a>(
        &mut self,
        country: Country<'a>,
        quests: &[Quest<'a>],
        mut found: impl FnMut(usize, Option<Find>),
    ) {
        let mut trails = SmallVec::<[_; PARTY]>::new();
        for quest in quests {
            trails.push(Trail::new(country.scene, *quest, self.usual_depth));
        }
        if self.failures < PATIENCE && trails.len() > 1 {
            self.attempt(country, &mut trails);
        }
        for (at, trail) in trails.iter_mut().enumerate() {
            found(at, self.finish(country, trail));
        }
    }

    #[inline(always)]
    fn finish<'a>(&mut self, country: Country<'a>, trail: &mut Trail<'a>) -> Option<Find> {
        if !trail.is_complete() && (self.failures < PATIENCE || self.failures.is_power_of_two()) {
            self.go_on_alone(country, trail);
        }
        if !trail.is_complete() {
            self.failures += 1;
            return None;
        }
        let needed = trail.depth();
        let usual = if self.usual_depth > 0.0 { self.usual_depth } else { needed };
        (self.usual_depth, self.failures) = (0.875 * usual + 0.125 * needed, 0);
        Some(trail.best)
    }

    fn go_on_alone<'a>(&mut self, country: Country<'a>, trail: &mut Trail<'a>) {
        // The last limit down to which there were too many.
        let mut crowded = f32::NEG_INFINITY;
        let mut is_covered = trail.covered.is_finite();
        for _ in 0..MOST_ATTEMPTS {
            if trail.is_complete() || trail.is_walled_in() {
                break;
            }
            if is_covered {
                trail.look_deeper();
            }
            if trail.limit <= crowded {
                break;
            }
            is_covered = self.attempt(country, std::slice::from_mut(trail));
            if !is_covered {
                crowded = trail.limit;
                trail.look_less_deep();
            }
        }
    }

    /// Takes each trail down to its limit. Returns false if the packs for that are too many.
    fn attempt<'a>(&mut self, country: Country<'a>, trails: &mut [Trail<'a>]) -> bool {
        run_widest(Attempt(self, country, trails), country.scene.crowd.table.rows.len())
    }

    #[inline(always)]
    fn attempt_with<S: Simd>(&mut self, country: Country<'_>, trails: &mut [Trail<'_>]) -> bool {
        if !S::outlined(
            #[inline(always)]
            || self.list::<S>(country, trails),
        ) {
            return false;
        }
        let mut leaders = [Leaders::<S>::none(); PARTY];
        let (form, space) = (trails[0].optimist.form, trails[0].lookout.space);
        S::outlined(
            #[inline(always)]
            || match (form, space.is_solid) {
                (Form::Nearest, false) => {
                    self.hope(country, trails, Form::Nearest, space.flat(), &mut leaders)
                }
                (Form::Weighted, false) => {
                    self.hope(country, trails, Form::Weighted, space.flat(), &mut leaders)
                }
                _ => self.hope(country, trails, form, space, &mut leaders),
            },
        );
        for (number, (trail, leaders)) in trails.iter_mut().zip(&leaders).enumerate() {
            trail.covered = trail.limit;
            self.judge_the_hopeful(country, number, trail, leaders);
        }
        true
    }

    #[inline(always)]
    fn list<S: Simd>(&mut self, country: Country<'_>, trails: &[Trail<'_>]) -> bool {
        let mut rulers = [trails[0].ruler(); PARTY];
        for (ruler, trail) in rulers.iter_mut().zip(trails).skip(1) {
            *ruler = trail.ruler();
        }
        let (index, first) = (&country.scene.crowd.index, rulers[0].splat::<S>());
        match country.ledger {
            Some(ledger) if first.is_simple() => self.list_by(
                Walk::new(index, Some(ledger)),
                trails,
                #[inline(always)]
                |at| rulers[at % PARTY].splat::<S>().simple_in(first.space),
            ),
            ledger => self.list_by(
                Walk::new(index, ledger),
                trails,
                #[inline(always)]
                |at| rulers[at % PARTY].splat::<S>(),
            ),
        }
    }

    #[inline(always)]
    fn list_by<S: Simd>(
        &mut self,
        walk: Walk<'_>,
        trails: &[Trail<'_>],
        ruler: impl Fn(usize) -> Ruler<S> + Copy,
    ) -> bool {
        let most = MOST_PACKS * trails.len();
        self.packs.clear();
        self.nearby.list(walk, trails[0].wanted, trails.len(), ruler, most)
            && self.nearby.packs(walk, ruler, &mut self.packs).is_some_and(|packs| packs.len() <= most)
    }

    /// Finds each trail's highest hopes, numbered by their place in the list of packs.
    #[inline(always)]
    fn hope<S: Simd>(
        &self,
        country: Country<'_>,
        trails: &[Trail<'_>],
        form: Form,
        space: Space,
        leaders: &mut [Leaders<S>; PARTY],
    ) {
        let (index, mut at) = (&country.scene.crowd.index, S::of_word(0));
        let (packs, only) = (index.packs(), self.nearby.unless_all(trails[0].wanted));
        let closed = country.ledger.map(|ledger| &ledger.all_closed_lanes()[..packs.len()]);
        for &entry in self.packs.as_slice() {
            let (trail, number) = box_and_number(entry);
            let (pack, mut barred) = (&packs[number as usize], closed.map_or(0, |all| all[number as usize]));
            if let Some(wanted) = only {
                barred |= !index.crew(number).lanes_of(wanted);
            }
            let (mut barred, across) = (S::mask(barred), S::load(&pack.position[0]));
            if form != Form::Nearest {
                // Only in that form is the hope of an unused lane NaN by itself.
                barred = barred | !across.simd_eq(across);
            }
            let hopes = trails[trail].optimist.splat::<S>().known_as(form, space).hopes(pack);
            leaders[trail % PARTY].admit(numbered(hopes, at, barred));
            at = at.plus_words(S::of_word(1));
        }
    }

    /// Judges the leaders, the pack with the highest hope first, for as long as any has a hope.
    #[inline(always)]
    fn judge_the_hopeful<S: Simd>(
        &self,
        country: Country<'_>,
        own: usize,
        trail: &mut Trail<'_>,
        leaders: &Leaders<S>,
    ) {
        let (entries, mut first) = (self.packs.as_slice(), leaders.first);
        for _ in 0..LANES {
            let hopeful = trail.may_match(first);
            if hopeful == 0 {
                break;
            }
            let top = highest(cast(first)).to_bits() % NUMBERS as u32;
            let in_pack = (first & S::of_word(NUMBERS as u32 - 1)).same_words(S::of_word(top));
            trail.judge::<S>(country, box_and_number(entries[top as usize]).1, in_pack.bits() & hopeful);
            first = in_pack.select(S::of(f32::MIN), first);
        }
        if trail.may_match(first) | trail.may_match(leaders.second) != 0 {
            S::outlined(
                #[inline(always)]
                || self.judge_all::<S>(country, own, trail),
            );
        }
    }

    /// For ties and near misses, which one lane's two leaders cannot settle.
    #[inline(always)]
    fn judge_all<S: Simd>(&self, country: Country<'_>, own: usize, trail: &mut Trail<'_>) {
        let (index, optimist) = (&country.scene.crowd.index, trail.optimist.splat::<S>());
        for (of, number) in self.packs.as_slice().iter().copied().map(box_and_number) {
            if of == own {
                let closed = country.ledger.map_or(0, |ledger| ledger.closed_lanes(number));
                let wanted = self
                    .nearby
                    .unless_all(trail.wanted)
                    .map_or(u8::MAX, |sides| index.crew(number).lanes_of(sides));
                let hopeful = trail.may_match(optimist.hopes(index.pack(number)));
                trail.judge::<S>(country, number, hopeful & wanted & !closed);
            }
        }
    }
}
