//! Plays the script.

use swarmlock::hecs::Entity;
use swarmlock::{AbilityId, Cast, CastReport, Engaged};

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
        let answer = |step: &Step| {
            let (query, unit) = (step.query.as_ref()?, self.entity(step.unit.as_deref()?)?);
            let slot = step.weapon.as_deref().and_then(|weapon| self.slot_index(unit, weapon));
            let found = query.ask(&self.world, &self.targeting, unit, slot.unwrap_or(0));
            Some(Answer { unit, found: found.iter().map(|found| found.entity).collect() })
        };
        self.answers = self.due_steps().filter_map(answer).collect();
        self.answers.iter().for_each(|answer| self.record.note_found(&answer.found));
    }

    /// The script's casts are numbered from 1, after the automatic ones at 0.
    ///
    /// A shield cannot step in during a batch, so from the first cast that may strike one at once, they come singly.
    pub(super) fn cast(&mut self) {
        let casts = self.due_steps().filter_map(|step| self.cast_of(step)).zip(1..);
        let casts: Vec<_> = casts.map(|(cast, order)| cast.with_order(order)).collect();
        let Self { world, targeting, single_casts, .. } = self;
        let meets_shield = |cast: &Cast| {
            !cast.is_deferred()
                && [cast.source(), cast.target()].iter().any(|unit| shield::is_shielded(world, *unit))
        };
        let (batch, singles) = casts.split_at(casts.iter().position(meets_shield).unwrap_or(casts.len()));
        targeting.submit_all(batch);
        targeting.execute(world);
        single_casts.clear();
        for cast in singles {
            let earlier = targeting.effect_events().len();
            single_casts.push(targeting.activate(world, *cast));
            shield::absorb(world, &targeting.effect_events()[earlier..]);
        }
    }

    /// Of the last tick, in order.
    pub(super) fn cast_reports(&self) -> impl Iterator<Item = &CastReport> {
        self.targeting.cast_reports().iter().chain(&self.single_casts)
    }

    fn cast_of(&self, step: &Step) -> Option<Cast> {
        let ability = step.cast.as_deref()?;
        let (source, target) = (self.entity(step.unit.as_deref()?)?, self.entity(step.target.as_deref()?)?);
        let mut cast = Cast::new(source, AbilityId::of(ability), target);
        if let Some(slot) = step.weapon.as_deref().and_then(|weapon| self.slot_index(source, weapon)) {
            cast = cast.with_slot(slot);
        }
        Some(if self.scenario.flight_seconds.contains_key(ability) { cast.deferred() } else { cast })
    }
}
