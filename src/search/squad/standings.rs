//! Where a squad's lanes stand: first by their held targets, and then by the challengers that take over.

use bytemuck::{Zeroable, cast, cast_mut, cast_ref};

use super::drill::Drill;
use super::{Squad, Squads};
use crate::rules::claims::Bid;
use crate::search::hope::heading;
use crate::search::lanes::{Entries, LANES, lanes};
use crate::search::pack::Badge;
use crate::search::scene::Meter;
use crate::search::scout::{Country, Find, Quest, Scout};
use crate::search::settled::Offers;
use crate::search::table::{Duty, GONE, NONE};
use crate::search::vicinity::{Lookout, Vicinity};
use crate::space::simd::Simd;

#[derive(Clone, Copy, Zeroable)]
pub(super) struct Standings<S> {
    /// A place in the index, as a word.
    pub target: S,
    pub score: S,
    pub distance: S,
    /// The same three, as they came.
    held: [S; 3],
    /// The score that a challenger must exceed, and how far away one could be.
    pub floor: S,
    pub reach: S,
    /// The floor down to which the squad looks, where that is higher.
    pub limit: S,
    heading: [S; 3],
    pub vicinity: Vicinity,
    /// The packs in that, and then the targets.
    pub listed: Entries,
    /// Each lane's most hopeful challenger, and the hope of the next.
    pub favourites: [u32; LANES],
    pub runner_up: S,
    /// The lanes that can still be settled.
    pub sure: u8,
    /// Those that scan, those of them that are due to search, and those that must really look for challengers.
    scanning: u8,
    pub due: u8,
    pub searching: u8,
    /// Those that the squad cannot search for.
    pub doubtful: u8,
    /// Those whose favourite may take over, and those in which it has.
    pub hopeful: u8,
    pub won: u8,
    /// Those in which nobody else could have taken over.
    unrivalled: u8,
}

impl<S: Simd> Standings<S> {
    #[inline(always)]
    pub fn offer(&self, offers: &mut Offers) {
        let is_sure = S::mask(self.sure);
        let chosen = [self.target, self.score, self.distance];
        for (finds, [places, scores, distances]) in
            [(&mut offers.held, self.held), (&mut offers.chosen, chosen)]
        {
            finds.places = is_sure.select(places, cast(finds.places)).words();
            finds.scores = is_sure.select(scores, cast(finds.scores)).numbers();
            finds.distances = is_sure.select(distances, cast(finds.distances)).numbers();
        }
        offers.lanes |= self.sure;
        offers.unrivalled |= self.sure & self.won & self.unrivalled & !self.doubtful;
    }

    /// Returns whether the list has anything. Without one, every lane that searches is in doubt.
    #[inline(always)]
    pub fn take_list(&mut self, listed: Option<Entries>) -> bool {
        match listed {
            Some(listed) => self.listed = listed,
            None => self.doubtful = self.searching,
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
        index.find_places(&squad.crew.held, cast_mut(&mut standings.target));
        standings.sure = members & !S::of_words(squad.crew.held).same_words(S::of_word(GONE)).bits();
        standings.scanning = squad.crew.lanes_like::<S>(scans, scans) & members;
        let holders = squad
            .crew
            .lanes_like::<S>(Badge::of_duty(Duty::new(0, Bid::Holder, false)), Badge::of_duty(Duty::BID));
        standings.due = standings.scanning & !holders;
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
        (standings.sure, standings.doubtful, standings.hopeful, standings.won) = (sure, 0, 0, 0);
        standings.reach = self.reach(drill, floor);
        standings.held = [target, score, distance];
        standings.searching = sure & standings.due & standings.reach.simd_ge(S::of(0.0)).bits();
        if drill.plan.shortcuts.angles {
            standings.heading = heading(
                drill.plan,
                drill.space,
                S::load_axes(self.scene.crowd.index.facings_of(squad.number)),
            );
        }
    }

    /// That of each lane that searches, and 0 in the rest.
    #[inline(always)]
    pub(super) fn depths<S: Simd>(&self, drill: &Drill<'_>, standings: &Standings<S>) -> S {
        drill.plan.sketch.depth(standings.floor, S::load(&drill.radius), self.scene.crowd.index.health)
            & S::mask(standings.searching)
    }

    /// Negative where nothing can beat the floor.
    #[inline(always)]
    fn reach<S: Simd>(&self, drill: &Drill<'_>, floor: S) -> S {
        let reach = drill.plan.reach(floor, S::load(&drill.radius), self.scene.crowd.index.health);
        if self.picks_afresh { reach } else { floor.if_less(S::of(1.0), reach, S::of(-1.0)) }
    }

    #[inline(always)]
    pub(super) fn lookout<'a, S: Simd>(&self, squad: Squad<'a>, standings: &Standings<S>) -> Lookout<'a, S> {
        let Drill { plan, space, ref radius, .. } = *squad.drill;
        let [u, v, height] = space.axes();
        let (position, floor) = (&squad.pack.position, standings.floor.at_least(standings.limit));
        Lookout {
            plan,
            space,
            origin: [S::load(&position[u]), S::load(&position[v]), S::load(&position[height])],
            heading: standings.heading,
            extent: S::load(&squad.pack.extent),
            radius: S::load(radius),
            floor,
            reach: plan.reach(floor, S::load(radius), self.scene.crowd.index.health),
            health: self.scene.crowd.index.health,
        }
    }

    /// Judges the favourites of the hopeful lanes, and doubts those whose runner-up might be better.
    #[inline(always)]
    pub(super) fn challenge<S: Simd>(&self, squad: Squad<'_>, standings: &mut Standings<S>, meter: &Meter) {
        let Standings { favourites, hopeful, runner_up, .. } = *standings;
        let favourite = self.score(squad, S::of_words(favourites), hopeful, meter);
        let tied = if self.picks_afresh { favourite.score.simd_eq(standings.floor).bits() } else { 0 };
        let better = favourite.valid & favourite.score.simd_gt(standings.floor).bits();
        let won = self.seen(squad, &standings.favourites, better, meter);
        let is_won = S::mask(won);
        standings.won = won;
        standings.unrivalled = standings.floor.simd_ge(standings.limit).bits()
            & !squad.drill.form.may_match(runner_up, standings.floor, standings.reach);
        standings.target = is_won.select(S::of_words(favourites), standings.target);
        standings.score = is_won.select(favourite.score, standings.score);
        standings.distance = is_won.select(favourite.distance, standings.distance);
        // Among challengers a tie goes by key, so their floor is one that a tie would exceed.
        standings.floor = is_won.select(favourite.score - S::of(f32::EPSILON), standings.floor);
        standings.reach = self.reach(squad.drill, standings.floor);
        let doubtful =
            favourite.valid & tied | squad.drill.form.may_match(runner_up, standings.floor, standings.reach);
        standings.doubtful = doubtful & hopeful;
    }

    /// Goes on with the search of each lane that is in doubt, alone. Those that even so find no answer are left open.
    #[inline(always)]
    pub(super) fn send_scouts<S: Simd>(
        &self,
        squad: Squad<'_>,
        standings: &mut Standings<S>,
        scout: &mut Scout,
        meter: &Meter,
    ) {
        for lane in lanes(standings.doubtful) {
            let (target, plan) =
                (standings.target.words()[lane], (self.plans)(squad.crew.badges[lane].duty.plan()));
            let floor = if standings.won >> lane & 1 == 1 || self.picks_afresh && target != NONE {
                Find {
                    place: target,
                    score: standings.score.numbers()[lane],
                    distance: standings.distance.numbers()[lane],
                }
            } else {
                Find::bar(target, standings.floor.numbers()[lane])
            };
            let country = Country { scene: self.scene, meter, ledger: None };
            let Some(best) = scout.search(country, Quest { plan, place: squad.place(lane), floor }) else {
                standings.sure &= !(1 << lane);
                continue;
            };
            let is_it = S::mask(1 << lane);
            standings.floor = is_it.select(S::of(best.score), standings.floor);
            if best != floor {
                standings.won |= 1 << lane;
                standings.target = is_it.select(S::of_word(best.place), standings.target);
                standings.score = is_it.select(S::of(best.score), standings.score);
                standings.distance = is_it.select(S::of(best.distance), standings.distance);
            }
        }
    }
}
