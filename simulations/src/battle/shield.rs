//! Shields take damage before health does.
//!
//! In a scenario that holds for all damage, and in the library only for what is `shield_first`. So the effects of each
//! cast are gone over again before anything else reads the world.

use std::collections::BTreeMap;

use swarmlock::hecs::{Entity, World};
use swarmlock::{AttributeId, EffectChange, EffectEvent, Health, Shield};

pub(crate) fn is_shielded(world: &World, unit: Entity) -> bool {
    world.get::<&Shield>(unit).is_ok_and(|shield| shield.0 > 0.0)
}

/// Moves the damage of one cast to shields. Returns the shield and health that others than its source lost.
pub(crate) fn absorb(world: &mut World, events: &[EffectEvent]) -> f64 {
    // Of each shielded unit, once the library's figure is out of date.
    let (mut healths, mut dealt) = (BTreeMap::new(), 0.0);
    for event in events {
        if let EffectChange::Shield { before, after, .. } = event.change {
            dealt += if event.entity == event.source { 0.0 } else { f64::from(before - after) };
        }
        let EffectChange::Attribute { attribute: AttributeId::HEALTH, add, before, after, .. } = event.change
        else {
            continue;
        };
        let (is_source, mut lost) = (event.entity == event.source, before - after);
        if let Ok((shield, health)) = world.query_one_mut::<(&mut Shield, &mut Health)>(event.entity) {
            let before: f32 = healths.get(&event.entity).copied().unwrap_or(before);
            let absorbed = shield.0.min(-add).max(0.0);
            shield.0 -= absorbed;
            health.current = (before + (add + absorbed)).min(health.max.max(before)).max(0.0);
            healths.insert(event.entity, health.current);
            lost = absorbed + before - health.current;
        }
        dealt += if is_source { 0.0 } else { f64::from(lost).max(0.0) };
    }
    dealt
}
