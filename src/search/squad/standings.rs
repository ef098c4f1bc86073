//! Where a squad's lanes stand: first by their held targets, and then by the challengers that take over.

use bytemuck::{Zeroable, cast_mut, cast_ref};

use super::drill::Drill;
use super::{Squad, Squads};
use crate::search::hope::heading;
use crate::search::lanes::{Entries, LANES};
use crate::search::pack::Badge;
use crate::search::scene::Meter;
use crate::search::table::{Duty, GONE, NONE};
use crate::search::vicinity::{Lookout, Vicinity};
use crate::space::simd::Simd;

#[derive(Clone, Copy, Zeroable)]
pub(super) struct Standings<S> {
    /// A place in the index, as a word.
    pub target: S,
    pub score: S,
    pub distance: S,
    /// The score that a challenger must exceed, and how far away one could be.
    pub floor: S,
    pub reach: S,
    heading: [S; 3],
    pub vicinity: Vicinity,
    /// The packs in that, and then the targets.
    pub listed: Entries,
    /// Each lane's most hopeful challenger, and the hope of the next.
    pub favourites: [u32; LANES],
    pub runner_up: S,
    /// The lanes that can still be settled.
    pub sure: u8,
    /// Those that are due to scan, and those of them that must really look for challengers.
    pub scanning: u8,
    pub searching: u8,
    /// Those whose favourite may take over, and those in which it has.
    pub hopeful: u8,
    pub won: u8,
}

impl<S> Standings<S> {
    /// Returns whether the list has anything. Without one, no lane that searches can be settled.
    #[inline(always)]
    pub fn take_list(&mut self, listed: Option<Entries>) -> bool {
        match listed {
            Some(listed) => self.listed = listed,
            None => self.sure &= !self.searching,
        }
        listed.is_some_and(|listed| listed.len() > 0)
    }
}

impl Squads<'_> {
    /// Finds the places of the targets that the lanes hold.
    #[inline(always)]
    pub(super) fn muster<S: Simd>(&self, squad: Squad<'_>, standings: &mut Standings<S>) {
        let (index, members, scans) =
            (&self.scene.crowd.index, squad.drill.members, Badge::of_duty(Duty::SCANS));
        for (place, row) in cast_mut::<_, [u32; LANES]>(&mut standings.target).iter_mut().zip(squad.crew.held)
        {
            *place = index.place_of(row);
        }
        standings.sure = members & !S::of_words(squad.crew.held).same_words(S::of_word(GONE)).bits();
        standings.scanning = squad.crew.lanes_like::<S>(scans, scans) & members;
    }

    /// Judges the targets that the lanes hold.
    #[inline(always)]
    pub(super) fn hold<S: Simd>(&self, squad: Squad<'_>, standings: &mut Standings<S>, meter: &Meter) {
        let (drill, Standings { target, sure: members, scanning, .. }) = (squad.drill, *standings);
        let holding = members & !target.same_words(S::of_word(NONE)).bits();
        let (mut score, mut distance, mut floor, mut sure) = (S::of(0.0), S::of(0.0), S::of(-1.0), members);
        if holding != 0 {
            let scores = self.score(squad, target, holding, meter);
            let seen = self.seen(squad, cast_ref(&standings.target), scores.valid & scanning, meter);
            sure &= !holding | scores.valid & (seen | !scanning);
            let is_holding = S::mask(holding);
            (score, distance) = (scores.score & is_holding, scores.distance & is_holding);
            floor = is_holding.select(scores.score + S::load(&drill.margin), floor);
        }
        (standings.score, standings.distance, standings.floor) = (score, distance, floor);
        (standings.sure, standings.hopeful, standings.won) = (sure, 0, 0);
        standings.reach = self.reach(drill, floor);
        standings.searching = sure & scanning & standings.reach.simd_ge(S::of(0.0)).bits();
        if drill.plan.shortcuts.angles {
            standings.heading = heading(drill.plan, drill.space, self.facing(squad));
        }
    }

    /// Negative where nothing can beat the floor.
    #[inline(always)]
    fn reach<S: Simd>(&self, drill: &Drill<'_>, floor: S) -> S {
        let (plan, radius) = (drill.plan, S::load(&drill.radius));
        let limit = radius.at_most(S::of(plan.shortcuts.veto_distance));
        let reach = limit.at_most(plan.sketch.reach(floor, radius, self.scene.crowd.index.health));
        if self.picks_afresh { reach } else { floor.if_less(S::of(1.0), reach, S::of(-1.0)) }
    }

    #[inline(always)]
    pub(super) fn lookout<'a, S: Simd>(
        &self,
        squad: Squad<'a>,
        standings: &Standings<S>,
        covered: f32,
    ) -> Lookout<'a, S> {
        let Drill { plan, space, ref radius, .. } = *squad.drill;
        let [u, v, height] = space.axes();
        let position = &squad.pack.position;
        Lookout {
            plan,
            space,
            origin: [S::load(&position[u]), S::load(&position[v]), S::load(&position[height])],
            heading: standings.heading,
            extent: S::load(&squad.pack.extent),
            radius: S::load(radius),
            floor: standings.floor,
            reach: standings.reach.at_most(S::of(covered)),
            health: self.scene.crowd.index.health,
        }
    }

    /// Judges the favourites of the hopeful lanes, and gives up those whose runner-up might be better.
    #[inline(always)]
    pub(super) fn challenge<S: Simd>(&self, squad: Squad<'_>, standings: &mut Standings<S>, meter: &Meter) {
        let Standings { favourites, hopeful, runner_up, .. } = *standings;
        let favourite = self.score(squad, S::of_words(favourites), hopeful, meter);
        let tied = if self.picks_afresh { favourite.score.simd_eq(standings.floor).bits() } else { 0 };
        let better = favourite.valid & favourite.score.simd_gt(standings.floor).bits();
        let won = self.seen(squad, &standings.favourites, better, meter);
        let is_won = S::mask(won);
        standings.won = won;
        standings.target = is_won.select(S::of_words(favourites), standings.target);
        standings.score = is_won.select(favourite.score, standings.score);
        standings.distance = is_won.select(favourite.distance, standings.distance);
        // Among challengers a tie goes by key, so their floor is one that a tie would exceed.
        standings.floor = is_won.select(favourite.score - S::of(f32::EPSILON), standings.floor);
        standings.reach = self.reach(squad.drill, standings.floor);
        let doubtful =
            favourite.valid & tied | squad.drill.form.may_match(runner_up, standings.floor, standings.reach);
        standings.sure &= !(doubtful & hopeful);
    }
}
