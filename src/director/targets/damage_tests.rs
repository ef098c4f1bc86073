//! The survey leaves to the slow path just the targets that need it.

use std::time::Duration;

use glam::Vec3;

use super::*;
use crate::director::beat::Beat;
use crate::director::random::Random;
use crate::director::targets::activation::activate;
use crate::director::targets::spawning::spawn;
use crate::{Body, DirectorSettings, Health, Pose};

fn directed(targets: u32, setup: &Setup) -> (DirectorData, World) {
    let settings = DirectorSettings::new([0.0; 3], [200.0, 200.0, 0.0], 1.0).health(10.0);
    let mut data = DirectorData::new(settings.lifespan_seconds(1.0).expiry_damage(3.0));
    let mut world = World::new();
    spawn(&mut data, &mut world, setup, targets, &mut Beat::new());
    activate(&mut data, &mut world, setup, targets / 2, u32::MAX);
    (data, world)
}

#[test]
fn moved_targets_are_not_looked_up_one_by_one() {
    let setup = Setup::default();
    let (mut data, mut world) = directed(1000, &setup);
    world.query_mut::<&mut Pose>().into_iter().for_each(|pose| pose.position.x += 1.0);
    world.get::<&mut Health>(data.targets.list[70].entity).unwrap().current -= 1.0;
    world.despawn(data.targets.list[900].entity).unwrap();
    assert_eq!(survey(&mut data, &world, &setup), [70, 900]);
}

/// Changes some targets as a game might, bad data included.
fn meddle(data: &DirectorData, world: &mut World, random: &mut Random) {
    for &Target { entity, .. } in &data.targets.list {
        let number = [0.5, 2.0, 9.0, 20.0, -1.0, f32::NAN, f32::INFINITY][random.below(7) as usize];
        match random.below(30) {
            0..=5 => _ = world.insert_one(entity, Pose::at(random.in_cube() * number)),
            6..=8 => _ = world.insert_one(entity, Health::new(number, 20.0)),
            9 => _ = world.insert_one(entity, Body::round(number)),
            10 => _ = world.insert_one(entity, Body::boxed(Vec3::splat(number))),
            11 => _ = world.insert_one(entity, Tags::new([IMMUNE])),
            12 => _ = world.remove::<(Pose, Body)>(entity),
            13 => _ = world.remove_one::<Health>(entity),
            14 => _ = world.insert_one(entity, Key(7)),
            15 => _ = world.despawn(entity),
            _ => {}
        }
    }
}

#[test]
fn the_survey_equals_syncing_every_target() {
    let setup = Setup::default();
    let sync_each = |data: &mut DirectorData, world: &mut World, setup: &Setup| {
        sync_listed(data, world, setup, (0..data.targets.list.len()).collect())
    };
    for seed in 0..20 {
        let [fast, slow] = [sync_targets, sync_each].map(|sync| {
            let ((mut data, mut world), mut random) = (directed(150, &setup), Random::new(seed));
            [(); 8].map(|()| {
                meddle(&data, &mut world, &mut random);
                data.clock.advance(Duration::from_millis(300));
                (sync(&mut data, &mut world, &setup), data.clone())
            })
        });
        assert!(fast == slow, "seed {seed}");
    }
}
