//! The search of up to eight neighbouring squads, which share one walk down the index.

use bytemuck::{Zeroable, cast};

use super::contenders::Contenders;
use super::standings::Standings;
use super::{Squad, Squads};
use crate::rules::relation::Sides;
use crate::search::hope::Optimist;
use crate::search::lanes::{LANE_COUNTS, LANES, highest, lanes};
use crate::search::nearby::{Nearby, Walk};
use crate::search::scene::Meter;
use crate::search::scout::Scout;
use crate::search::vicinity::Vicinity;
use crate::space::simd::Simd;

/// With more bottom blocks than this near a platoon, it looks less far.
const MOST_BLOCKS: usize = 120;

/// One thread's working memory.
#[derive(Zeroable)]
pub(super) struct Scratch<S> {
    nearby: Nearby,
    contenders: Contenders,
    scout: Scout,
    pub standings: [Standings<S>; LANES],
}

impl Squads<'_> {
    /// Fetches a later pack, and the first and last target of a sooner one.
    #[inline(always)]
    fn prefetch_after(&self, number: u32) {
        let index = &self.scene.crowd.index;
        index.prefetch_seekers(number + 2 * LANES as u32);
        if let Some(soon) = index.crews().get(number as usize + LANES) {
            for row in [soon.held[0], soon.held[LANES - 1]] {
                index.packs().get(index.place_of(row) as usize / LANES).inspect(|pack| pack.prefetch());
            }
        }
    }

    /// Looks no [deeper](crate::rules::sketch::Sketch::depth) than `depth` at first, and returns how deep the next
    /// squads should.
    ///
    /// Each step is taken for all the squads before the next, so that their waits for memory and roots overlap.
    #[inline(always)]
    pub(super) fn search_platoon<S: Simd>(
        &self,
        squads: &[Squad<'_>],
        depth: f32,
        scratch: &mut Scratch<S>,
        meter: &Meter,
    ) -> f32 {
        for (squad, standings) in squads.iter().zip(&mut scratch.standings) {
            self.prefetch_after(squad.number);
            self.muster(*squad, standings);
            self.settlements.prefetch(&squad.pack.rows);
        }
        let (searching, searchers) = S::outlined(
            #[inline(always)]
            || self.hold_all(squads, scratch, meter),
        );
        let mut depths = S::of(0.0);
        if searching != 0 {
            let listed = S::outlined(
                #[inline(always)]
                || self.list_blocks(squads, searching, depth, scratch),
            );
            let contested = S::outlined(
                #[inline(always)]
                || self.list_contenders(squads, listed, scratch),
            );
            let hopeful = S::outlined(
                #[inline(always)]
                || self.find_favourites(squads, contested, scratch),
            );
            S::outlined(
                #[inline(always)]
                || {
                    for at in lanes(hopeful) {
                        self.challenge(squads[at], &mut scratch.standings[at], meter);
                    }
                },
            );
            for at in lanes(searching) {
                let standings = &mut scratch.standings[at];
                standings.doubtful |= standings.searching & standings.floor.simd_lt(standings.limit).bits();
                self.send_scouts(squads[at], standings, &mut scratch.scout, meter);
                depths = depths + self.depths(squads[at].drill, standings);
            }
        }
        let total: f32 = depths.numbers().iter().sum();
        if total > 0.0 { squads[0].drill.form.leeway() * total / f32::from(searchers) } else { f32::INFINITY }
    }

    /// Returns the squads that search, and how many lanes do.
    #[inline(always)]
    fn hold_all<S: Simd>(&self, squads: &[Squad<'_>], scratch: &mut Scratch<S>, meter: &Meter) -> (u8, u16) {
        let (mut searching, mut searchers) = (0, 0);
        for (at, (squad, standings)) in squads.iter().zip(&mut scratch.standings).enumerate() {
            self.hold(*squad, standings, meter);
            searching |= u8::from(standings.searching != 0) << at;
            searchers += u16::from(LANE_COUNTS[usize::from(standings.searching)]);
        }
        (searching, searchers)
    }

    /// Lists the blocks near the squads that are `searching`, and returns those; none if the blocks are too many.
    /// Before it gives up it tries to look less deep, which serves all who find a good target nearby.
    #[inline(always)]
    fn list_blocks<S: Simd>(
        &self,
        squads: &[Squad<'_>],
        searching: u8,
        mut depth: f32,
        scratch: &mut Scratch<S>,
    ) -> u8 {
        let index = &self.scene.crowd.index;
        for _ in 0..4 {
            let (mut all, mut wanted) = (Vicinity::NOWHERE, Sides::NONE);
            for at in lanes(searching) {
                let (standings, drill) = (&mut scratch.standings[at], squads[at].drill);
                standings.limit =
                    drill.plan.sketch.score_at(S::of(depth), S::load(&drill.radius), index.health);
                standings.vicinity = self.lookout(squads[at], standings).vicinity_of(standings.searching);
                (all, wanted) = (all.union(standings.vicinity), wanted.union(drill.wanted));
            }
            let ruler = all.ruler::<S>(self.scene.up);
            if scratch.nearby.list(Walk::new(index, None), wanted, 1, |_| ruler, MOST_BLOCKS) {
                scratch.nearby.prefetch(index);
                return searching;
            }
            let mut deepest = S::of(0.0);
            for at in lanes(searching) {
                let standings = &scratch.standings[at];
                deepest = deepest.at_least(self.depths(squads[at].drill, standings));
            }
            depth = 0.4 * depth.min(highest(cast(deepest)));
        }
        lanes(searching).for_each(|at| _ = scratch.standings[at].take_list(None));
        0
    }

    /// Returns the squads that have any. One that has too many is left in doubt.
    #[inline(always)]
    fn list_contenders<S: Simd>(&self, squads: &[Squad<'_>], mut left: u8, scratch: &mut Scratch<S>) -> u8 {
        let (index, Scratch { nearby, contenders, standings, .. }) = (&self.scene.crowd.index, scratch);
        contenders.clear();
        for at in lanes(left) {
            let packs =
                contenders.list_packs(index, nearby, standings[at].vicinity.ruler::<S>(self.scene.up));
            left ^= u8::from(!standings[at].take_list(packs)) << at;
        }
        for at in lanes(left) {
            let (lookout, wanted) = (self.lookout(squads[at], &standings[at]), squads[at].drill.wanted);
            let targets = contenders.list_targets(index, &lookout, &standings[at], nearby.unless_all(wanted));
            left ^= u8::from(!standings[at].take_list(targets)) << at;
        }
        left
    }

    /// Returns the squads in which any lane has a hope.
    #[inline(always)]
    fn find_favourites<S: Simd>(&self, squads: &[Squad<'_>], contested: u8, scratch: &mut Scratch<S>) -> u8 {
        let mut hopeful = 0;
        for at in lanes(contested) {
            let (squad, drill, standings) = (squads[at], squads[at].drill, &mut scratch.standings[at]);
            let optimist = Optimist::new(&self.lookout(squad, standings), drill.form, drill.plan.band.min);
            let own = if drill.layer.is_none() { Some(squad.places()) } else { None };
            let leaders = scratch.contenders.leaders(
                &self.scene.crowd.index,
                standings.listed,
                optimist,
                standings.target,
                own,
            );
            (standings.favourites, standings.runner_up) = (leaders.first.words(), leaders.second);
            standings.hopeful =
                standings.searching & drill.form.may_match(leaders.first, standings.floor, standings.reach);
            hopeful |= u8::from(standings.hopeful != 0) << at;
        }
        for at in lanes(hopeful) {
            let standings = &mut scratch.standings[at];
            scratch.contenders.find_places(standings.listed, &mut standings.favourites);
        }
        hopeful
    }
}
