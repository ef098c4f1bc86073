//! One [quest](super::Quest) under way.

use std::hint::select_unpredictable;

use bytemuck::{Zeroable, cast};
use wide::f32x8;

use super::{Country, Find, Quest};
use crate::rules::plan::Plan;
use crate::rules::relation::{Side, Sides};
use crate::search::exact::{self, Pairs};
use crate::search::hope::{Form, Optimist, heading};
use crate::search::lanes::{LANE_COUNTS, LANES, highest, lanes};
use crate::search::ledger::Ledger;
use crate::search::pack::Pack;
use crate::search::rank::{Choice, Rank, Tiebreak};
use crate::search::scene::Crowd;
use crate::search::vicinity::{Lookout, Space};
use crate::space::real::Real;
use crate::space::simd::{Simd, splat_axes};

/// After so many candidates out of sight, looking for the wall is quicker.
const MOST_UNSEEN: u32 = 6;

/// What the quests of a party share.
#[derive(Clone, Copy)]
pub(super) struct Brief<'a> {
    pub country: Country<'a>,
    pub plan: &'a Plan,
    pub space: Space,
    pub form: Form,
    pub wanted: Sides,
    side: Side,
    /// The lowest and the highest fraction in the crowd.
    health: [f32; 2],
}

impl<'a> Brief<'a> {
    #[inline(always)]
    pub fn new(country: Country<'a>, Quest { plan, place, .. }: Quest<'a>) -> Self {
        let (scene, index) = (country.scene, &country.scene.crowd.index);
        let (side, space) = (index.badge_at(place).side, Space::of(plan, index.is_level, scene.up));
        let (form, wanted) =
            (Form::of(plan, plan.band.min, plan.band.max), scene.diplomacy.wanted(side, plan.teams));
        Self { country, plan, space, form, wanted, side, health: index.health }
    }

    #[inline(always)]
    fn reach(&self, score: f32) -> f32 {
        self.plan.reach(score, self.plan.band.max, self.health)
    }
}

#[derive(Clone, Copy, Zeroable)]
pub(super) struct Trail {
    /// Both are [picked](Space::pick).
    pub origin: [f32; 3],
    pub heading: [f32; 3],
    facing: [f32; 3],
    pub extent: f32,
    pub best: Find,
    /// Nothing farther beats the best.
    reach: f32,
    /// Everything that scores this much has been looked at.
    pub covered: f32,
    /// How [deep](crate::rules::sketch::Sketch::depth) the next attempt should look, and down to which score that is.
    guess: f32,
    pub limit: f32,
    place: u32,
    unseen: u32,
}

impl Trail {
    #[inline(always)]
    pub fn new(brief: &Brief<'_>, Quest { place, floor, .. }: Quest<'_>, usual_depth: f32) -> Self {
        let (plan, index) = (brief.plan, &brief.country.scene.crowd.index);
        let (number, lane) = (place / LANES as u32, place as usize % LANES);
        let (pack, own) = (index.pack(number), |axes: &[f32x8; 3]| {
            [axes[0].as_array()[lane], axes[1].as_array()[lane], axes[2].as_array()[lane]]
        });
        let mut trail = Self {
            origin: brief.space.pick(&own(&pack.position)),
            extent: if plan.metric.edge_to_edge { pack.extent.as_array()[lane] } else { 0.0 },
            best: floor,
            reach: brief.reach(floor.score),
            covered: f32::INFINITY,
            place,
            ..Self::zeroed()
        };
        if plan.shortcuts.angles {
            trail.facing = own(index.facings_of(number));
            trail.heading = heading(plan, brief.space, trail.facing);
        }
        trail.aim(
            brief,
            if usual_depth > 0.0 { 0.75 * brief.form.leeway() * usual_depth } else { f32::INFINITY },
        );
        trail
    }

    /// Sets the next attempt's depth: all the way, if that is not much more than the guess.
    #[inline(always)]
    fn aim(&mut self, brief: &Brief<'_>, guess: f32) {
        let (plan, floor) = (brief.plan, self.best.score);
        let limited = plan.sketch.score_at(guess, plan.band.max, brief.health).at_least(floor);
        (self.guess, self.limit) =
            (guess, select_unpredictable(self.depth(brief) <= 1.3 * guess, floor, limited));
    }

    /// After an attempt that did not settle it.
    pub fn look_deeper(&mut self, brief: &Brief<'_>) {
        self.aim(brief, 3.0 * self.guess);
    }

    /// After one that met too many targets.
    pub fn look_less_deep(&mut self, brief: &Brief<'_>) {
        self.aim(brief, 0.3 * self.guess.min(self.depth(brief)));
    }

    #[inline(always)]
    pub fn is_complete(&self) -> bool {
        (self.best.score >= self.covered || self.reach < 0.0) && !self.is_walled_in()
    }

    #[inline(always)]
    pub fn is_walled_in(&self) -> bool {
        self.unseen >= MOST_UNSEEN
    }

    #[inline(always)]
    pub fn depth(&self, brief: &Brief<'_>) -> f32 {
        brief.plan.sketch.depth(self.best.score, brief.plan.band.max, brief.health)
    }

    /// For the next attempt.
    #[inline(always)]
    pub fn lookout<'a>(&self, brief: &Brief<'a>) -> Lookout<'a, f32> {
        let (Brief { plan, space, health, .. }, Self { origin, heading, extent, limit, .. }) =
            (*brief, *self);
        Lookout {
            plan,
            space,
            origin,
            heading,
            extent,
            radius: plan.band.max,
            floor: limit,
            reach: brief.reach(limit),
            health,
        }
    }

    #[inline(always)]
    pub fn optimist<'a, S: Simd>(&self, brief: &Brief<'a>) -> Optimist<'a, S> {
        Optimist::new(&self.lookout(brief), brief.form, brief.plan.band.min).splat()
    }

    #[inline(always)]
    pub fn may_match<S: Simd>(&self, brief: &Brief<'_>, hopes: S) -> u8 {
        brief.form.may_match(hopes, S::of(self.best.score), S::of(self.reach))
    }

    /// Offers the lanes of a pack that are `asked`, the best first.
    #[inline(always)]
    pub fn judge<S: Simd>(&mut self, brief: &Brief<'_>, number: u32, mut asked: u8) {
        let (Brief { country: Country { scene, meter, ledger }, plan, space, side, .. }, own) =
            (*brief, self.place);
        for known in [own, self.best.place] {
            asked &= !(u8::from(known / LANES as u32 == number) << (known as usize % LANES));
        }
        if asked == 0 || self.is_walled_in() {
            return;
        }
        meter.count_pairs(LANE_COUNTS[usize::from(asked)].into());
        let sighting = Sighting { trail: self, space, pack: scene.crowd.index.pack(number) };
        let scores = exact::score(plan, space, S::of(plan.band.max), &sighting, asked);
        let mut left = scores.valid;
        loop {
            left &= scores.score.simd_ge(S::of(self.best.score)).bits();
            if left == 0 || self.is_walled_in() {
                return;
            }
            let top = highest(cast(S::mask(left).select(scores.score, S::of(-1.0))));
            let Some(lane) = lanes(left & scores.score.simd_eq(S::of(top)).bits()).next() else { return };
            left ^= 1 << lane;
            let place = number * LANES as u32 + lane as u32;
            let find = Find { place, score: top, distance: scores.distance.numbers()[lane] };
            let is_saturated = |ledger: &Ledger| {
                plan.claims.is_some_and(|claims| ledger.is_saturated_at(scene.crowd, place, claims))
            };
            if !self.is_beaten_by(scene.crowd, find)
                || !scene.shows(place, side)
                || ledger.is_some_and(is_saturated)
            {
                continue;
            }
            if plan.shortcuts.costly_vetoes && !scene.is_in_sight(plan, own, place, meter) {
                self.unseen += 1;

                continue;
            }
            (self.best, self.reach) = (find, brief.reach(top));
        }
    }

    /// By [`Rank`], whose keys are fetched only for a tie.
    #[inline(always)]
    fn is_beaten_by(&self, crowd: &Crowd, find: Find) -> bool {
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
    trail: &'a Trail,
    space: Space,
    pack: &'a Pack,
}

impl<S: Simd> Pairs<S> for Sighting<'_> {
    #[inline(always)]
    fn offset(&self, axis: usize) -> S {
        // Picking twice gives back the world's order.
        S::load(&self.pack.position[axis]) - S::of(self.space.pick(&self.trail.origin)[axis])
    }

    #[inline(always)]
    fn extents(&self) -> [S; 2] {
        [S::of(self.trail.extent), S::load(&self.pack.extent)]
    }

    #[inline(always)]
    fn facing(&self) -> [S; 3] {
        splat_axes(self.trail.facing)
    }

    #[inline(always)]
    fn health(&self) -> S {
        S::load(&self.pack.health)
    }
}
