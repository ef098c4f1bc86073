//! Plays the script.

use swarmlock::hecs::Entity;
use swarmlock::{AbilityId, Cast, CastReport, CastScale, Engaged};

use super::equip::Change;
use super::{Simulation, player};
use crate::battle::{OnGround, above_ground, shield};
use crate::scenario::{Patch, Point, Step, Traits};

/// The items of one tick, from a list that is sorted by tick.
pub(super) fn at_tick<T>(items: &[T], tick: u32, tick_of: impl Fn(&T) -> u32) -> &[T] {
    let rest = &items[items.partition_point(|item| tick_of(item) < tick)..];
    &rest[..rest.partition_point(|item| tick_of(item) == tick)]
}

/// Whom a query found.
pub(super) struct Answer {
    pub unit: Entity,
    pub found: Vec<Entity>,
}

impl Simulation {
    pub(super) fn apply_changes(&mut self) {
        for at in self.scenario.places_at(self.tick) {
            let step = &self.scenario.script[at];
            if step.is_due(self.tick) {
                let (patch, beat) = (step.patch, step.beat);
                patch.into_iter().for_each(|patch| self.patch(patch));
                beat.into_iter().for_each(|cue| self.beat(cue));
                self.note_names_to_come(at);
            }
            self.change_units(at);
        }
    }

    fn patch(&mut self, patch: Patch) {
        let map = self.scenario.map.as_ref().filter(|_| self.scenario.overrides.map.is_none());
        if let (Some(map), Some(field)) = (map, self.field.as_mut())
            && let Some(sight) = self.targeting.sight_grid_mut()
        {
            patch.apply(field, sight, map.tree_height);
            if let Some(directing) = &mut self.directing {
                directing.regions.take();
            }
        }
    }

    fn change_units(&mut self, at: usize) {
        let Self { scenario, world, targeting, roster, .. } = self;
        let step = &scenario.script[at];
        let change = Change { traits: &step.traits, weapon: step.weapon.as_deref(), roster, up: scenario.up };
        for &unit in step.unit.iter().flat_map(|name| step.due(self.tick, roster.all_named(name))) {
            match step.traits.position.filter(|_| world.satisfies::<&OnGround>(unit)) {
                Some(position) => {
                    let (up, given) = (scenario.up, position.in_world(scenario.up));
                    let position =
                        above_ground(targeting.sight_grid(), up, up.ground(given), up.height(given));
                    let traits =
                        &Traits { position: Some(Point::Space(position.into())), ..step.traits.clone() };
                    Change { traits, ..change }.apply(world, unit);
                }
                None => change.apply(world, unit),
            }
            if scenario.engages(&step.traits) && !world.satisfies::<&Engaged>(unit) {
                _ = world.insert_one(unit, Engaged::new());
            }
            if step.request_pick {
                change.request_pick(world, unit);
            }
            if step.interrupt {
                targeting.interrupt(unit);
            }
            player::press_buttons(step, unit, world, targeting, roster);
            if step.despawn == Some(true) {
                _ = world.despawn(unit);
            }
        }
    }

    fn due_steps(&self) -> impl Iterator<Item = &Step> {
        let steps = self.scenario.places_at(self.tick).into_iter().map(|at| &self.scenario.script[at]);
        steps.filter(|step| step.is_due(self.tick))
    }

    pub(super) fn ask_queries(&mut self) {
        self.answers = self.due_steps().filter_map(|step| self.answer(step)).collect();
        self.answers.iter().for_each(|answer| self.record.note_found(&answer.found));
    }

    fn answer(&self, step: &Step) -> Option<Answer> {
        let (query, unit) = (step.query.as_ref()?, self.entity(step.unit.as_deref()?)?);
        let slot = step.weapon.as_deref().and_then(|weapon| self.slot_index(unit, weapon));
        let found = query.ask(&self.world, &self.targeting, unit, slot.unwrap_or(0));
        Some(Answer { unit, found: found.iter().map(|found| found.entity).collect() })
    }

    /// The script's casts are numbered from 1, after the automatic ones at 0.
    ///
    /// A shield cannot step in during a batch, so from the first cast that may strike one at once, they come singly.
    pub(super) fn cast(&mut self) {
        let casts = self.due_steps().filter_map(|step| self.cast_of(step)).zip(1..);
        let casts: Vec<_> = casts.map(|((cast, list), order)| (cast.with_order(order), list)).collect();
        let Self { world, targeting, single_casts, combat, .. } = self;
        let meets_shield = |(cast, list): &(Cast, Option<Vec<Entity>>)| {
            let mut units = [cast.source(), cast.target()].into_iter().chain(list.iter().flatten().copied());
            !cast.is_deferred()
                && (combat.has_area(cast.ability()) || units.any(|unit| shield::is_shielded(world, unit)))
        };
        let (batch, singles) = casts.split_at(casts.iter().position(meets_shield).unwrap_or(casts.len()));
        for (cast, list) in batch {
            match list {
                Some(list) => targeting.submit_on(*cast, list),
                None => targeting.submit(*cast),
            }
        }
        let earlier = targeting.effect_events().len();
        targeting.execute(world);
        // The ends of wind-ups may have struck shields all the same.
        shield::absorb(world, &targeting.effect_events()[earlier..]);
        single_casts.clear();
        for (cast, list) in singles {
            let earlier = targeting.effect_events().len();
            single_casts.push(match list {
                Some(list) => targeting.activate_on(world, *cast, list),
                None => targeting.activate(world, *cast),
            });
            shield::absorb(world, &targeting.effect_events()[earlier..]);
        }
    }

    /// Of the last tick, in order.
    pub(super) fn cast_reports(&self) -> impl Iterator<Item = &CastReport> {
        self.targeting.cast_reports().iter().chain(&self.single_casts)
    }

    /// With neither a target nor a point, it is on all that the step's query finds.
    fn cast_of(&self, step: &Step) -> Option<(Cast, Option<Vec<Entity>>)> {
        let (ability, source) = (step.cast.as_deref()?, self.entity(step.unit.as_deref()?)?);
        let (id, mut list) = (AbilityId::of(ability), None);
        let mut cast = match (&step.target, step.at) {
            (Some(target), _) => Cast::new(source, id, self.entity(target)?),
            (None, Some(at)) => Cast::at(source, id, at.in_world(self.scenario.up)),
            (None, None) => Cast::new(source, id, *list.insert(self.answer(step)?.found).first()?),
        };
        if let Some([effects, rate]) = step.scale {
            cast = cast.with_scale(CastScale::new(effects, rate));
        }
        if let Some(slot) = step.weapon.as_deref().and_then(|weapon| self.slot_index(source, weapon)) {
            cast = cast.with_slot(slot);
        }
        Some((if self.scenario.flight_seconds.contains_key(ability) { cast.deferred() } else { cast }, list))
    }
}
