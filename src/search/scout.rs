//! The search of one seeker with a plain plan, eight targets at a time, from the index's columns alone.
//!
//! It serves the lanes that a [squad](super::squad) leaves in doubt, and claimants whose choice has been taken. It
//! looks only as far as recent searches needed to, and then farther if it must. Where targets are so many that the
//! [kernel](super::kernel)'s tighter bounds will do better, it gives up.

use bytemuck::{Zeroable, cast, cast_mut};
use wide::f32x8;

use super::exact::{self, Pairs};
use super::hope::{Form, NUMBERS, Optimist, heading, numbered};
use super::index::Index;
use super::lanes::{LANE_COUNTS, LANES, Roll, highest, lanes};
use super::ledger::Ledger;
use super::nearby::Nearby;
use super::pack::Pack;
use super::rank::{Choice, Rank, Tiebreak};
use super::scene::{Meter, Scene};
use super::vicinity::{Lookout, Ruler, Space};
use crate::rules::plan::Plan;
use crate::rules::relation::{Side, Sides};
use crate::space::real::Real;
use crate::space::simd::{Kernel, Simd, run_widest};

const MOST_PACKS: usize = 56;
const MOST_ATTEMPTS: usize = 7;
const PATIENCE: u32 = 4;
/// After so many candidates out of sight, looking for the wall is quicker.
const MOST_UNSEEN: u32 = 6;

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
    pub scene: &'a Scene<'a>,
    pub meter: &'a Meter,
    /// Excludes those that it finds saturated.
    pub ledger: Option<&'a Ledger>,
    pub plan: &'a Plan,
    /// The seeker's.
    pub place: u32,
}

/// One thread's working memory.
#[derive(Zeroable)]
pub(crate) struct Scout {
    nearby: Nearby,
    packs: Roll<{ MOST_PACKS + LANES }>,
    /// For each of the packs, with its number in their lowest bits.
    hopes: [f32x8; MOST_PACKS],
    /// How far recent searches had to look; 0 before the first.
    usual_reach: f32,
    /// How many searches in a row have been given up.
    failures: u32,
}

/// A quest under way.
struct Trail<'a, S> {
    quest: Quest<'a>,
    side: Side,
    wanted: Sides,
    lookout: Lookout<'a, f32>,
    facing: [f32; 3],
    optimist: Optimist<'a, S>,
    best: Find,
    unseen: u32,
}

struct Errand<'a>(&'a mut Scout, Quest<'a>, Find);

impl Kernel for Errand<'_> {
    type Output = Option<Find>;

    #[inline(always)]
    fn run<S: Simd>(self) -> Option<Find> {
        self.0.search_with::<S>(self.1, self.2)
    }
}

impl Scout {
    /// The best target, or `floor` if none beats that. `None` if it gives up.
    #[inline]
    pub fn search(&mut self, quest: Quest<'_>, floor: Find) -> Option<Find> {
        // Where it keeps failing, as among stacked units, it tries only now and then.
        let tries = self.failures < PATIENCE || self.failures.is_multiple_of(4 * PATIENCE);
        let best = if tries {
            run_widest(Errand(self, quest, floor), quest.scene.crowd.table.rows.len())
        } else {
            None
        };
        self.failures = if best.is_some() { 0 } else { self.failures + 1 };
        best
    }

    #[inline(always)]
    fn search_with<S: Simd>(&mut self, quest: Quest<'_>, floor: Find) -> Option<Find> {
        let mut trail = Trail::<S>::new(quest, floor);
        let is_bounded = self.usual_reach > 0.0 && quest.plan.sketch.near_share > 0.0;
        let mut covered = if is_bounded { 2.0 * self.usual_reach } else { f32::INFINITY };
        // The least reach within which there were too many, and the floor at that time.
        let mut crowded = (f32::INFINITY, f32::NEG_INFINITY);
        for _ in 0..MOST_ATTEMPTS {
            let needed = trail.lookout.reach;
            if needed < 0.0 {
                return Some(trail.best);
            }
            covered = if needed <= 1.5 * covered { needed } else { covered };
            if covered >= crowded.0 && trail.best.score <= crowded.1 {
                break;
            }
            if !self.list(&trail, covered) {
                (crowded, covered) = ((covered, trail.best.score), 0.3 * covered);
                continue;
            }
            self.judge_the_hopeful(&mut trail)?;
            let needed = trail.lookout.reach;
            if needed <= covered {
                let last = if is_bounded { self.usual_reach } else { needed };
                self.usual_reach = 0.875 * last + 0.125 * needed.at_least(0.0);
                return Some(trail.best);
            }
            covered *= 3.0;
        }
        None
    }

    /// Returns false if the packs within `reach` are too many.
    #[inline(always)]
    fn list<S: Simd>(&mut self, trail: &Trail<'_, S>, reach: f32) -> bool {
        let (Quest { scene, ledger, .. }, index) = (trail.quest, &trail.quest.scene.crowd.index);
        let ruler = Lookout { reach, ..trail.lookout }.vicinity().ruler::<S>(scene.up);
        self.packs.clear();
        match ledger {
            Some(ledger) if ruler.is_simple() => {
                self.list_by(index, &ruler.simple(), trail.wanted, Some(ledger))
            }
            _ => self.list_by(index, &ruler, trail.wanted, ledger),
        }
    }

    #[inline(always)]
    fn list_by<S: Simd>(
        &mut self,
        index: &Index,
        ruler: &Ruler<S>,
        wanted: Sides,
        ledger: Option<&Ledger>,
    ) -> bool {
        self.nearby.list(index, ruler, wanted, ledger)
            && self.nearby.packs(index, ruler, ledger, &mut self.packs).is_some()
    }

    /// Takes the listed packs by their highest hope, for as long as any has one.
    #[inline(always)]
    fn judge_the_hopeful<S: Simd>(&mut self, trail: &mut Trail<'_, S>) -> Option<()> {
        let (optimist, count) = (trail.optimist, self.packs.as_slice().len());
        if count == 0 {
            return Some(());
        }
        let mut highest_hopes = match (optimist.form, optimist.space.is_solid) {
            (Form::Nearest, false) => self.hope(trail, optimist.known_as(Form::Nearest, false)),
            (Form::Weighted, false) => self.hope(trail, optimist.known_as(Form::Weighted, false)),
            _ => self.hope(trail, optimist),
        };
        for _ in 0..count {
            if trail.may_match(highest_hopes) == 0 {
                break;
            }
            let at = highest(cast(highest_hopes)).to_bits() as usize % NUMBERS;
            let hopes = S::load(&self.hopes[at]);
            *cast_mut(&mut self.hopes[at]) = S::of(f32::MIN);
            trail.judge(self.packs.as_slice()[at], trail.may_match(hopes))?;
            highest_hopes = S::of(f32::MIN);
            for hopes in &self.hopes[..count] {
                highest_hopes = S::load(hopes).at_least(highest_hopes);
            }
        }
        (trail.may_match(highest_hopes) == 0).then_some(())
    }

    /// Returns the highest in each lane.
    #[inline(always)]
    fn hope<S: Simd>(&mut self, trail: &Trail<'_, S>, optimist: Optimist<'_, S>) -> S {
        let (index, ledger) = (&trail.quest.scene.crowd.index, trail.quest.ledger);
        let is_mixed = self.nearby.sides.union(trail.wanted) != trail.wanted;
        let (mut highest, mut at) = (S::of(f32::MIN), S::of_word(0));
        for (&number, hopes) in self.packs.as_slice().iter().zip(&mut self.hopes) {
            let mut barred = if let Some(ledger) = ledger { ledger.closed_lanes(number) } else { 0 };
            if is_mixed {
                barred |= !index.crew(number).lanes_of(trail.wanted);
            }
            let pack = index.pack(number);
            let (mut barred, across) = (S::mask(barred), S::load(&pack.position[0]));
            if optimist.form != Form::Nearest {
                // Only in that form is the hope of an unused lane NaN by itself.
                barred = barred | !across.simd_eq(across);
            }
            let hopes: &mut S = cast_mut(hopes);
            *hopes = numbered(optimist.hopes(pack), at, barred);
            (highest, at) = (hopes.at_least(highest), at.plus_words(S::of_word(1)));
        }
        highest
    }
}

impl<'a, S: Simd> Trail<'a, S> {
    #[inline(always)]
    fn new(quest: Quest<'a>, floor: Find) -> Self {
        let Quest { scene, plan, place, .. } = quest;
        let (index, number, lane) = (&scene.crowd.index, place / LANES as u32, place as usize % LANES);
        let (pack, side, space) =
            (index.pack(number), index.badge_at(place).side, Space::of(plan, index.is_level, scene.up));
        let own = |axes: &[f32x8; 3]| {
            [axes[0].as_array()[lane], axes[1].as_array()[lane], axes[2].as_array()[lane]]
        };
        let facing = if plan.shortcuts.angles { own(index.facings_of(number)) } else { [0.0; 3] };
        let lookout = Lookout {
            plan,
            space,
            origin: space.pick(&own(&pack.position)),
            heading: if plan.shortcuts.angles { heading(plan, space, facing) } else { facing },
            extent: if plan.metric.edge_to_edge { pack.extent.as_array()[lane] } else { 0.0 },
            radius: plan.band.max,
            floor: floor.score,
            reach: plan.reach(floor.score, plan.band.max, index.health),
            health: index.health,
        };
        let optimist =
            Optimist::new(&lookout.splat(), Form::of(plan, plan.band.min, plan.band.max), plan.band.min);
        let wanted = scene.diplomacy.wanted(side, plan.teams);
        Self { quest, side, wanted, lookout, facing, optimist, best: floor, unseen: 0 }
    }

    #[inline(always)]
    fn may_match(&self, hopes: S) -> u8 {
        self.optimist.form.may_match(hopes, S::of(self.lookout.floor), S::of(self.lookout.reach))
    }

    /// Offers the lanes of a pack that are `asked`, the best first. `None` if too many are out of sight.
    #[inline(always)]
    fn judge(&mut self, number: u32, mut asked: u8) -> Option<()> {
        let Quest { scene, meter, ledger, plan, place: own } = self.quest;
        for known in [own, self.best.place] {
            asked &= !(u8::from(known / LANES as u32 == number) << (known as usize % LANES));
        }
        if asked == 0 {
            return Some(());
        }
        meter.count_pairs(LANE_COUNTS[usize::from(asked)].into());
        let sighting =
            Sighting { lookout: &self.lookout, facing: self.facing, pack: scene.crowd.index.pack(number) };
        let scores = exact::score(plan, self.lookout.space, S::of(plan.band.max), &sighting, asked);
        let mut left = scores.valid;
        loop {
            left &= scores.score.simd_ge(S::of(self.best.score)).bits();
            let top = highest(cast(S::mask(left).select(scores.score, S::of(-1.0))));
            let Some(lane) = lanes(left & scores.score.simd_eq(S::of(top)).bits()).next() else {
                return Some(());
            };
            left ^= 1 << lane;
            let place = number * LANES as u32 + lane as u32;
            let find = Find { place, score: top, distance: scores.distance.numbers()[lane] };
            let is_saturated = |ledger: &Ledger| {
                plan.claims.is_some_and(|claims| ledger.is_saturated_at(scene.crowd, place, claims))
            };
            if !self.is_beaten_by(find) || !scene.shows(place, self.side) || ledger.is_some_and(is_saturated)
            {
                continue;
            }
            if plan.shortcuts.costly_vetoes && !scene.is_in_sight(plan, own, place, meter) {
                self.unseen += 1;
                (self.unseen < MOST_UNSEEN).then_some(())?;
                continue;
            }
            (self.best, self.lookout.floor) = (find, top);
            self.lookout.reach = plan.reach(top, plan.band.max, self.lookout.health);
        }
    }

    /// By [`Rank`], whose keys are fetched only for a tie.
    #[inline(always)]
    fn is_beaten_by(&self, find: Find) -> bool {
        let crowd = self.quest.scene.crowd;
        let is_tie = (find.score, find.distance) == (self.best.score, self.best.distance);
        let rank = |Find { place, score, distance }| Rank {
            choice: Choice { score, distance, ..Choice::NONE },
            tiebreak: if is_tie { crowd.table.tiebreak(crowd.index.row_at(place)) } else { Tiebreak::FIRST },
        };
        rank(find).beats(&rank(self.best))
    }
}

/// One seeker and a pack.
struct Sighting<'a> {
    lookout: &'a Lookout<'a, f32>,
    facing: [f32; 3],
    pack: &'a Pack,
}

impl<S: Simd> Pairs<S> for Sighting<'_> {
    #[inline(always)]
    fn offset(&self, axis: usize) -> S {
        // Picking twice gives back the world's order.
        S::load(&self.pack.position[axis]) - S::of(self.lookout.space.pick(&self.lookout.origin)[axis])
    }

    #[inline(always)]
    fn extents(&self) -> [S; 2] {
        [S::of(self.lookout.extent), S::load(&self.pack.extent)]
    }

    #[inline(always)]
    fn facing(&self) -> [S; 3] {
        [S::of(self.facing[0]), S::of(self.facing[1]), S::of(self.facing[2])]
    }

    #[inline(always)]
    fn health(&self) -> S {
        S::load(&self.pack.health)
    }
}
