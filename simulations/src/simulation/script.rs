//! Plays the script.

use swarmlock::{AbilityId, Cast};

use super::Simulation;
use super::equip::Change;
use crate::scenario::Step;

/// The items of one tick, from a list that is sorted by tick.
pub(super) fn at_tick<T>(items: &[T], tick: u32, tick_of: impl Fn(&T) -> u32) -> &[T] {
    let rest = &items[items.partition_point(|item| tick_of(item) < tick)..];
    &rest[..rest.partition_point(|item| tick_of(item) == tick)]
}

impl Simulation {
    pub(super) fn apply_changes(&mut self) {
        let Self { scenario, world, targeting, roster, field, .. } = self;
        for step in at_tick(&scenario.script, self.tick, |step| step.tick) {
            let patch = step.patch.filter(|_| scenario.overrides.map.is_none());
            if let (Some(patch), Some(map), Some(field)) = (patch, &scenario.map, field.as_mut())
                && let Some(sight) = targeting.sight_grid_mut()
            {
                patch.apply(field, sight, map.tree_height);
            }
            let change =
                Change { traits: &step.traits, weapon: step.weapon.as_deref(), roster, up: scenario.up };
            for entity in step.unit.iter().flat_map(|name| roster.all_named(name)) {
                change.apply(world, *entity);
                if step.despawn == Some(true) {
                    _ = world.despawn(*entity);
                }
            }
        }
    }

    /// They are numbered from 1, after the automatic ones at 0.
    pub(super) fn submit_casts(&self) {
        let steps = at_tick(&self.scenario.script, self.tick, |step| step.tick);
        for (cast, order) in steps.iter().filter_map(|step| self.cast_of(step)).zip(1..) {
            self.targeting.submit(cast.with_order(order));
        }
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
