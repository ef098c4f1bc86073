use hecs::World;

use super::response::{IMMUNE, apply_response};
use super::survey::survey;
use super::table::Target;
use crate::director::data::DirectorData;
use crate::director::report::{DamageCause, DirectorReport, TargetDamage};
use crate::director::settings::tables::TargetTrigger;
use crate::world::{Key, Setup, Tags};

pub(crate) fn sync_targets(data: &mut DirectorData, world: &mut World, setup: &Setup) -> DirectorReport {
    let eventful = survey(data, world, setup);
    sync_listed(data, world, setup, eventful)
}

fn sync_listed(
    data: &mut DirectorData,
    world: &mut World,
    setup: &Setup,
    indices: Vec<usize>,
) -> DirectorReport {
    let mut report = DirectorReport::default();
    let mut ended = Vec::new();
    for index in indices {
        if !sync_target(data, world, setup, index, &mut report) {
            ended.push(index);
        }
    }
    data.targets.remove(&ended);
    data.targets.expire_recent(&data.settings.recent, data.clock.now());
    report
}

/// Returns whether the target is still there.
fn sync_target(
    data: &mut DirectorData,
    world: &mut World,
    setup: &Setup,
    index: usize,
    report: &mut DirectorReport,
) -> bool {
    let key = data.settings.key(data.targets.list[index].serial);
    let (now, lifespan) = (data.clock.now(), data.lifespan());
    let target = &mut data.targets.list[index];
    // Handles repeat after `World::clear`, and another entity must not be taken for a target.
    let entity = world.entity(target.entity).ok();
    let Some(entity) = entity.filter(|entity| entity.get::<&Key>().is_some_and(|own| *own == key)) else {
        report.gone.push(target.entity);
        return false;
    };

    let before = target.health;
    target.refresh(entity, setup);
    if target.health < before {
        if entity.get::<&Tags>().is_some_and(|tags| tags.contains(IMMUNE)) {
            target.set_health(world, setup, before);
        } else if !apply_damage(data, world, setup, index, before, DamageCause::Player, report) {
            return false;
        }
    }

    let target = &mut data.targets.list[index];
    let Some(((end, lifespan), activity)) =
        target.expiry(lifespan, now).zip(lifespan).zip(target.activity.as_mut())
    else {
        return true;
    };
    // The next lifespan starts where this one ended, or now if a whole lifespan has been skipped.
    activity.lifespan_start = if now.has_reached(end.after(lifespan)) { now } else { end };
    let before = target.health;
    target.set_health(world, setup, (before - data.settings.target.expiry_damage.unwrap_or(before)).max(0.0));
    apply_damage(data, world, setup, index, before, DamageCause::Expiry, report)
}

/// Scores and reports a loss of health, and fires its triggers. Returns whether the target survives it.
fn apply_damage(
    data: &mut DirectorData,
    world: &mut World,
    setup: &Setup,
    index: usize,
    health_before: f32,
    cause: DamageCause,
    report: &mut DirectorReport,
) -> bool {
    let is_hit = cause == DamageCause::Player;
    data.score(Some(index), is_hit);

    let Target { entity, serial, area, sphere, health, since, activity, .. } = data.targets.list[index];
    let any_of = |triggers: &[TargetTrigger], deactivated: bool| {
        triggers.iter().any(|trigger| match trigger {
            TargetTrigger::Hit => is_hit,
            TargetTrigger::Expiry => !is_hit,
            TargetTrigger::ZeroHealth => health <= 0.0,
            TargetTrigger::Deactivation => deactivated,
        })
    };
    let rule = &data.settings.deactivation;
    let deactivated = activity.is_some_and(|activity| {
        any_of(&rule.on, false) || rule.health_lost.is_some_and(|lost| health <= activity.health - lost)
    });
    let destroyed = any_of(&data.settings.destruction.on, deactivated);
    let now = data.clock.now();
    report.damage.push(TargetDamage {
        target: entity,
        key: data.settings.key(serial),
        area,
        position: sphere.centre,
        health,
        amount: health_before - health,
        cause,
        time_alive: is_hit.then(|| now.since(since).to_duration()),
        deactivated: deactivated || (destroyed && activity.is_some()),
        destroyed,
    });

    if deactivated || destroyed {
        data.targets.mark_recent(index, now);
        data.targets.list[index].activity = None;
    }
    if destroyed {
        _ = world.despawn(entity);
    } else if deactivated {
        apply_response(data, world, setup, index, false);
    }
    !destroyed
}

#[cfg(test)]
#[path = "damage_tests.rs"]
mod tests;
