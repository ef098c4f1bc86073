//! One [quest](super::Quest) under way.

use std::hint::select_unpredictable;

use bytemuck::cast;
use wide::f32x8;

use super::{Country, Find, Quest};
use crate::rules::relation::{Side, Sides};
use crate::search::exact::{self, Pairs};
use crate::search::hope::{Form, Optimist, heading};
use crate::search::lanes::{LANE_COUNTS, LANES, highest, lanes};
use crate::search::ledger::Ledger;
use crate::search::pack::Pack;
use crate::search::rank::{Choice, Rank, Tiebreak};
use crate::search::scene::{Crowd, Scene};
use crate::search::vicinity::{Lookout, Ruler, Space};
use crate::space::real::Real;
use crate::space::simd::{Simd, splat_axes};

/// After so many candidates out of sight, looking for the wall is quicker.
const MOST_UNSEEN: u32 = 6;

pub(super) struct Trail<'a> {
    /// Its floor and its reach follow the best so far.
    pub lookout: Lookout<'a, f32>,
    pub optimist: Optimist<'a, f32>,
    pub wanted: Sides,
    pub best: Find,
    /// Everything that scores this much has been looked at.
    pub covered: f32,
    /// How [deep](crate::rules::sketch::Sketch::depth) the next attempt should look.
    guess: f32,
    /// The score down to which that is.
    pub limit: f32,
    place: u32,
    side: Side,
    facing: [f32; 3],
    unseen: u32,
}

impl<'a> Trail<'a> {
    #[inline(always)]
    pub fn new(scene: &Scene<'_>, Quest { plan, place, floor }: Quest<'a>, usual_depth: f32) -> Self {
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
        let form = Form::of(plan, plan.band.min, plan.band.max);
        let mut trail = Self {
            lookout,
            optimist: Optimist::new(&lookout, form, plan.band.min),
            wanted: scene.diplomacy.wanted(side, plan.teams),
            best: floor,
            covered: f32::INFINITY,
            guess: 0.0,
            limit: 0.0,
            place,
            side,
            facing,
            unseen: 0,
        };
        trail.aim(if usual_depth > 0.0 { 0.75 * form.leeway() * usual_depth } else { f32::INFINITY });
        trail
    }

    /// Sets the next attempt's depth: all the way, if that is not much more than the guess.
    #[inline(always)]
    fn aim(&mut self, guess: f32) {
        let Lookout { plan, radius, health, floor, .. } = self.lookout;
        let limited = plan.sketch.score_at(guess, radius, health).at_least(floor);
        (self.guess, self.limit) = (guess, select_unpredictable(self.depth() <= 1.3 * guess, floor, limited));
    }

    /// After an attempt that did not settle it.
    pub fn look_deeper(&mut self) {
        self.aim(3.0 * self.guess);
    }

    /// After one that met too many targets.
    pub fn look_less_deep(&mut self) {
        self.aim(0.3 * self.guess.min(self.depth()));
    }

    #[inline(always)]
    pub fn is_complete(&self) -> bool {
        (self.best.score >= self.covered || self.lookout.reach < 0.0) && !self.is_walled_in()
    }

    #[inline(always)]
    pub fn is_walled_in(&self) -> bool {
        self.unseen >= MOST_UNSEEN
    }

    #[inline(always)]
    pub fn depth(&self) -> f32 {
        self.lookout.plan.sketch.depth(self.best.score, self.lookout.radius, self.lookout.health)
    }

    #[inline(always)]
    pub fn ruler(&self) -> Ruler<f32> {
        let (Lookout { plan, radius, health, space, .. }, floor) = (self.lookout, self.limit);
        Lookout { floor, reach: plan.reach(floor, radius, health), ..self.lookout }.vicinity().ruler(space.up)
    }

    #[inline(always)]
    pub fn may_match<S: Simd>(&self, hopes: S) -> u8 {
        self.optimist.form.may_match(hopes, S::of(self.lookout.floor), S::of(self.lookout.reach))
    }

    /// Offers the lanes of a pack that are `asked`, the best first.
    #[inline(always)]
    pub fn judge<S: Simd>(
        &mut self,
        Country { scene, meter, ledger }: Country<'_>,
        number: u32,
        mut asked: u8,
    ) {
        let (plan, own) = (self.lookout.plan, self.place);
        for known in [own, self.best.place] {
            asked &= !(u8::from(known / LANES as u32 == number) << (known as usize % LANES));
        }
        if asked == 0 || self.is_walled_in() {
            return;
        }
        meter.count_pairs(LANE_COUNTS[usize::from(asked)].into());
        let sighting =
            Sighting { lookout: &self.lookout, facing: self.facing, pack: scene.crowd.index.pack(number) };
        let scores = exact::score(plan, self.lookout.space, S::of(plan.band.max), &sighting, asked);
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
                || !scene.shows(place, self.side)
                || ledger.is_some_and(is_saturated)
            {
                continue;
            }
            if plan.shortcuts.costly_vetoes && !scene.is_in_sight(plan, own, place, meter) {
                self.unseen += 1;

                continue;
            }
            (self.best, self.lookout.floor) = (find, top);
            self.lookout.reach = plan.reach(top, plan.band.max, self.lookout.health);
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
        splat_axes(self.facing)
    }

    #[inline(always)]
    fn health(&self) -> S {
        S::load(&self.pack.health)
    }
}
