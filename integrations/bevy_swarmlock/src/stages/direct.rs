//! The stage that runs the directors.

use bevy_ecs::prelude::*;
use bevy_time::Time;
use swarmlock::{Beat, DirectorReport, SpawnSite, View};

use crate::convert::{all_to_hecs, to_bevy, to_hecs, to_vec3};
use crate::director::{DirectedBy, Director, TargetActivated, TargetDamaged, TargetSpawned};
use crate::mirror::{CopyIn, Mirrored, copy_out};
use crate::targeting::Targeting;

pub(crate) fn run(world: &mut World, directors: &mut QueryState<Entity, With<Director>>) {
    for entity in directors.iter(world).collect::<Vec<_>>() {
        // An observer of an earlier director's targets may have changed anything.
        world.run_schedule(CopyIn);
        let Some(mut director) = world.get_mut::<Director>(entity) else { continue };
        let (mut inner, beats) = director.bypass_change_detection().take();
        let reports = update_and_beat(world, entity, &mut inner, &beats);
        let targets = inner.targets().map(|target| target.entity).collect();
        world
            .get_mut::<Director>(entity)
            .expect("it was only read")
            .bypass_change_detection()
            .put_back(inner);

        let spawned: Vec<_> =
            reports.iter().flat_map(|report| &report.spawned).copied().map(to_bevy).collect();
        for &target in &spawned {
            world.spawn_at(target, Mirrored).expect("it was allocated for this target");
        }
        copy_out(world, targets);
        for target in spawned {
            _ = world.get_entity_mut(target).map(|mut target| _ = target.insert(DirectedBy(entity)));
        }
        reports.iter().for_each(|report| announce(world, entity, report));
    }
}

/// The update, and then each beat. New targets have entities of Bevy's that are allocated, but not yet spawned.
fn update_and_beat(
    world: &mut World,
    entity: Entity,
    director: &mut swarmlock::Director,
    beats: &[Option<u32>],
) -> Vec<DirectorReport> {
    let cameras = if beats.is_empty() { Vec::new() } else { cameras_of(world, entity) };
    Targeting::scope(world, |Targeting { inner: targeting, mirror }, world, frame| {
        let own = world.get::<Director>(entity).expect("the caller has found it");
        let players = all_to_hecs(&own.players);
        let mut reports =
            vec![director.update(&mut mirror.world, targeting, world.resource::<Time>().delta())];
        for &count in beats {
            let mut beat = Beat::new().players(&players).cameras(&cameras).frame(frame);
            beat = beat.handles(|| to_hecs(world.entity_allocator().alloc()));
            if let Some(count) = count {
                beat = beat.spawn(count);
            }
            if let Some(test) = &own.site_test {
                beat = beat.area_test(|site: &SpawnSite, _: &View<'_>| {
                    test(to_vec3(site.position), site.radius, world)
                });
            }
            reports.push(director.beat_with(&mut mirror.world, targeting, beat));
        }
        let ids = reports.iter().flat_map(|report| &report.spawned).map(|target| target.id());
        mirror.fill_ids_up_to(ids.max().unwrap_or(0));
        reports
    })
}

#[cfg(feature = "camera")]
fn cameras_of(world: &mut World, director: Entity) -> Vec<swarmlock::Camera> {
    fn read(
        In(director): In<Entity>,
        directors: Query<&Director>,
        cameras: crate::camera::Cameras,
    ) -> Vec<swarmlock::Camera> {
        let own = directors.get(director).into_iter().flat_map(|director| &director.cameras);
        own.filter_map(|camera| cameras.get(*camera)).collect()
    }
    world.run_system_cached_with(read, director).unwrap_or_default()
}

#[cfg(not(feature = "camera"))]
fn cameras_of(_: &mut World, _: Entity) -> Vec<swarmlock::Camera> {
    Vec::new()
}

/// Despawns the destroyed, lets go of those that the director has lost, and writes the messages.
fn announce(world: &mut World, director: Entity, report: &DirectorReport) {
    for damage in report.damage.iter().filter(|damage| damage.destroyed) {
        _ = world.try_despawn(to_bevy(damage.target));
    }
    for &target in &report.gone {
        if let Ok(mut target) = world.get_entity_mut(to_bevy(target)) {
            target.remove::<DirectedBy>();
        }
    }
    let [spawned, activated] =
        [&report.spawned, &report.activated].map(|list| list.iter().copied().map(to_bevy));
    world.write_message_batch(report.damage.iter().map(|damage| TargetDamaged::of(director, damage)));
    world.write_message_batch(spawned.map(|target| TargetSpawned { director, target }));
    world.write_message_batch(activated.map(|target| TargetActivated { director, target }));
}
