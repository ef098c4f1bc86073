//! A director of 20,000 targets, against copying out the components that it must read to see what has changed.

use std::hint::black_box;

use swarmlock::hecs::{Entity, World};
use swarmlock::{Beat, Body, Director, DirectorSettings, Health, Key, Pose, TargetMotion, Targeting, Up};
use swarmlock_benches::timing::time;
use swarmlock_sim::scenes::TICK;

use crate::case::{Case, LIMIT, Trial};

const TARGETS: u32 = 20_000;

pub fn cases() -> Vec<Case> {
    let case = |name, play| Case::new(name, LIMIT, move || [rounds(play), bare_read()]);
    let spawn_one: Play = |director, world, targeting| {
        assert_eq!(director.beat_with(world, targeting, Beat::new().spawn(1)).spawned.len(), 1);
    };
    let update: Play = |director, world, targeting| _ = director.update(world, targeting, TICK);
    vec![case("director: spawn one", spawn_one), case("director: update, moved by the game", update)]
}

type Play = fn(&mut Director, &mut World, &Targeting);

fn populated() -> (Director, World, Targeting) {
    let settings = DirectorSettings::new([0.0; 3], [500.0, 500.0, 0.0], 1.0).motion(TargetMotion::Game);
    let mut director = Director::new(settings).expect("the settings are sound");
    let (mut world, targeting) = (World::new(), Targeting::new(Up::Z));
    let report = director.beat_with(&mut world, &targeting, Beat::new().spawn(TARGETS));
    assert_eq!(report.spawned.len(), TARGETS as usize);
    (director, world, targeting)
}

fn move_all(world: &mut World) {
    world.query_mut::<&mut Pose>().into_iter().for_each(|pose| pose.position.x += 0.01);
}

fn rounds(play: Play) -> Trial {
    let (mut director, mut world, targeting) = populated();
    Box::new(move || {
        move_all(&mut world);
        time(|| play(&mut director, &mut world, &targeting))
    })
}

fn bare_read() -> Trial {
    let (_, mut world, _) = populated();
    let mut copies = Vec::new();
    Box::new(move || {
        move_all(&mut world);
        time(|| {
            let all = world.query_mut::<(Entity, &Key, &Pose, &Health, &Body)>().into_iter();
            copies.clear();
            copies.extend(all.map(|(entity, key, pose, health, body)| (entity, *key, *pose, *health, *body)));
            black_box(&copies);
        })
    })
}
