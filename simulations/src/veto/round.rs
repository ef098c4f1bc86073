//! One round: requests are made, the world changes under them, and all that follows is held to the model.

use std::fmt::Debug;
use std::time::Instant;

use rayon::prelude::*;
use swarmlock::hecs::World;
use swarmlock::{Cast, CastReport, EffectChange, Landing, Outcome, Targeting};

use super::arena::Arena;
use super::dice::Dice;
use super::model::{Answer, Changed, Request, Veto};
use super::probes::Touch;
use super::report::Tally;

/// The gate under test. The harness's own tests put faulty ones in its place.
pub trait Subject {
    fn submit(&self, targeting: &Targeting, _world: &World, casts: &[Cast]) {
        casts.par_chunks(64).for_each(|casts| targeting.submit_all(casts));
    }

    fn execute(&self, targeting: &mut Targeting, world: &mut World) -> Vec<CastReport> {
        targeting.execute(world).to_vec()
    }

    fn activate(&self, targeting: &mut Targeting, world: &mut World, cast: Cast) -> CastReport {
        targeting.activate(world, cast)
    }
}

pub struct Library;

impl Subject for Library {}

/// Plays at least one request, and at most `limit`.
pub fn play(subject: &dyn Subject, arena: &mut Arena, dice: &mut Dice, limit: u64, tally: &mut Tally) {
    arena.tick(dice);
    let direct = dice.one_in(3);
    // The largest batches are checked ahead on several threads.
    let most = if direct { 40 } else { dice.mostly(100, |dice| dice.pick(&[8, 100, 300])).unwrap_or(9000) };
    let mut requests = arena.requests((1 + dice.below(most) as u64).min(limit) as usize, dice);
    let mut round = Round { arena, tally };
    if !direct {
        round.submit(subject, &requests);
    }
    for _ in 0..dice.below(requests.len().min(20) + 1) {
        round.arena.disturb(requests[dice.below(requests.len())].cast, dice);
    }
    round.disturb_wind_ups(dice);
    if direct {
        requests.iter().for_each(|request| round.activate(subject, request));
    } else {
        round.execute(subject, &mut requests);
    }
    round.tally.requests += requests.len() as u64;
    round.settle_tickets(dice);
    round.compare_state();
}

struct Round<'a> {
    arena: &'a mut Arena,
    tally: &'a mut Tally,
}

impl Round<'_> {
    fn submit(&mut self, subject: &dyn Subject, requests: &[Request]) {
        let unlisted = requests.iter().filter(|request| request.list.is_none());
        let casts: Vec<_> = unlisted.map(|request| request.cast).collect();
        self.timed(|targeting, world| {
            subject.submit(targeting, world, &casts);
            for Request { cast, list } in requests {
                list.iter().for_each(|list| targeting.submit_on(*cast, list));
            }
        });
    }

    /// Changes the world under some of the casts that are winding up, and interrupts others.
    fn disturb_wind_ups(&mut self, dice: &mut Dice) {
        let casts: Vec<_> = self.arena.model.wind_ups.iter().map(|wind_up| wind_up.request.cast).collect();
        for cast in casts {
            match dice.below(8) {
                0 | 1 => self.arena.disturb(cast, dice),
                2 => {
                    let Arena { targeting, model, .. } = self.arena;
                    let (found, expected) =
                        (targeting.interrupt(cast.source()), model.interrupt(cast.source()));
                    self.tally.expect("the interruption", cast, found, expected);
                }
                _ => {}
            }
        }
    }

    fn activate(&mut self, subject: &dyn Subject, request @ Request { cast, list }: &Request) {
        let before = self.arena.checksum();
        let preview = self.arena.targeting.preview(&self.arena.world, *cast);
        self.arena.probe.take();
        let report = self.timed(|targeting, world| match list {
            Some(list) => targeting.activate_on(world, *cast, list),
            None => subject.activate(targeting, world, *cast),
        });
        self.tally.expect("the preview", cast, (answer(&preview), preview.victims()), (answer(&report), &[]));
        if !matches!(report.outcome(), Outcome::Activated | Outcome::WindingUp) {
            self.tally.expect("the state after a rejection", cast, self.arena.checksum(), before);
        }
        self.follow(request, &report, false);
        self.compare_touches();
    }

    fn execute(&mut self, subject: &dyn Subject, requests: &mut [Request]) {
        let model = &mut self.arena.model;
        model.sort(requests);
        let (interrupted, wound_up) = (std::mem::take(&mut model.interrupted), model.take_wound_up());
        let reports = self.timed(|targeting, world| subject.execute(targeting, world));
        let expected = interrupted.len() + wound_up.len() + requests.len();
        self.tally.expect("the number of reports", "a batch", reports.len(), expected);
        let mut reports = reports.iter();
        for (cast, report) in interrupted.into_iter().zip(&mut reports) {
            self.tally.expect(
                "the outcome",
                cast,
                (report.cast(), report.outcome()),
                (cast, Outcome::Interrupted),
            );
            self.tally.count_wind_up_end(report);
        }
        wound_up.iter().zip(&mut reports).for_each(|(request, report)| self.follow(request, report, true));
        requests.iter().zip(reports).for_each(|(request, report)| self.follow(request, report, false));
        self.compare_touches();
    }

    /// Gives the model the same request, and compares the answers.
    fn follow(&mut self, request: &Request, report: &CastReport, is_wound_up: bool) {
        let (Arena { model, shared, .. }, cast) = (&mut *self.arena, request.cast);
        if let Ok((source, target)) = model.parties(cast) {
            self.tally
                .vetoes
                .count(shared.map(|test| test.ask(source, &target, cast.point().is_some()).is_err()));
        }
        let (expected, victims) = model.request(request, is_wound_up);
        let ticketed = expected.outcome == Outcome::Activated && cast.is_deferred();
        if let Some(shot) = model.shots.last_mut().filter(|_| ticketed) {
            shot.ticket = report.ticket();
        }
        let found = (report.cast(), answer(report), report.ticket().is_some(), report.victims());
        self.tally.expect("the outcome", request, found, (cast, expected, ticketed, &victims));
        if is_wound_up { self.tally.count_wind_up_end(report) } else { self.tally.count(report) }
    }

    /// Lands and cancels some tickets, or lands them all.
    fn settle_tickets(&mut self, dice: &mut Dice) {
        let Arena { targeting, world, model, .. } = self.arena;
        let shots = std::mem::take(&mut model.shots);
        if dice.one_in(3) {
            let hits = shots.iter().filter(|shot| model.land(shot)).count();
            return self.tally.expect("the number of hits", "all tickets", targeting.land_all(world), hits);
        }
        for shot in shots {
            let Some(ticket) = shot.ticket.filter(|_| dice.one_in(2)) else {
                model.shots.push(shot);
                continue;
            };
            if dice.one_in(4) {
                self.tally.expect("the cancelling", shot.request.cast, targeting.cancel(ticket), true);
            } else {
                let hit = targeting.land(world, ticket) == Landing::Hit;
                self.tally.expect("the landing", shot.request.cast, hit, model.land(&shot));
            }
            self.tally.expect(
                "a second landing",
                shot.request.cast,
                targeting.land(world, ticket),
                Landing::Closed,
            );
        }
    }

    /// The game's own code must have been asked for the checks up to each first rejection, and for no others.
    fn compare_touches(&mut self) {
        let (mut found, mut expected) =
            (self.arena.probe.take(), std::mem::take(&mut self.arena.model.touches));
        // How often a resource is read in a row is the gate's own business.
        let repeated = |a: &mut _, b: &mut _| a == b && matches!(a, Touch::Purse(_));
        found.dedup_by(repeated);
        expected.dedup_by(repeated);
        self.compare_lists("the checks that took part", &found, &expected);
    }

    fn compare_state(&mut self) {
        let Arena { targeting, model, .. } = &*self.arena;
        for (entity, unit) in &model.units {
            self.tally.expect("the state", entity, self.arena.observe(*entity), unit.stats.shown());
        }
        let events = targeting.effect_events().iter().map(|event| {
            let changed = match event.change {
                EffectChange::Attribute { attribute, before, after, .. } => {
                    Some(Changed::Attribute(attribute, before, after))
                }
                EffectChange::TagAdded(tag) => Some(Changed::Tag(tag, true)),
                EffectChange::TagRemoved(tag) => Some(Changed::Tag(tag, false)),
                EffectChange::TagRefreshed(tag) => Some(Changed::TagRefreshed(tag)),
                EffectChange::TagEnded(tag) => Some(Changed::TagEnded(tag)),
                EffectChange::Shield { before, after, .. } => Some(Changed::Shield(before, after)),
                _ => None,
            };
            changed.map(|changed| (event.source, event.entity, changed))
        });
        let events: [Vec<_>; 2] = [events.collect(), model.events.iter().copied().map(Some).collect()];
        let tickets: [Vec<_>; 2] = [
            targeting.open_tickets().map(|(ticket, cast)| (Some(ticket), cast)).collect(),
            model.shots.iter().map(|shot| (shot.ticket, shot.request.cast)).collect(),
        ];
        self.compare_lists("the effect events", &events[0], &events[1]);
        self.compare_lists("the open tickets", &tickets[0], &tickets[1]);
    }

    /// Reports the first difference alone.
    fn compare_lists<T: PartialEq + Debug>(&mut self, what: &str, found: &[T], expected: &[T]) {
        let at = found.iter().zip(expected).take_while(|(found, expected)| found == expected).count();
        self.tally.expect(what, format_args!("item {at}"), found.get(at), expected.get(at));
    }

    fn timed<R>(&mut self, work: impl FnOnce(&mut Targeting, &mut World) -> R) -> R {
        let start = Instant::now();
        let result = work(&mut self.arena.targeting, &mut self.arena.world);
        self.tally.gate_time += start.elapsed();
        result
    }
}

fn answer(report: &CastReport) -> Answer<'_> {
    let veto = report.rejection().map(|no| {
        let veto = Veto { reason: no.reason(), game_reason: no.game_reason(), distance: no.distance() };
        (no.policy_index(), no.policy_id(), veto)
    });
    Answer { outcome: report.outcome(), veto }
}
