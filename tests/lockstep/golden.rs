//! One result, whatever the threads and the order of storage. `.ci/cross` adds builds and CPUs.

use swarmlock::hecs::Entity;

use crate::game::{Game, rules};
use crate::trace::{GOLDEN_TICKS, GOLDEN_UNITS, Trace};

#[track_caller]
fn assert_golden(trace: &Trace) {
    assert_eq!(
        format!("{:016x}", trace.checksum()),
        include_str!("fixtures/golden.txt").trim(),
        "if the rules were meant to change, put the new value in tests/lockstep/fixtures/golden.txt"
    );
}

#[test]
fn the_golden_run_uses_every_feature_and_gives_the_golden_hash() {
    let mut game = Game::new(GOLDEN_UNITS);
    let walls = |game: &Game| {
        let grid = game.targeting.sight_grid().unwrap();
        (0..grid.rows()).filter(|row| grid.is_blocked(rules::WALL_COLUMN, *row)).count()
    };
    let walls_before = walls(&game);
    let trace = Trace::of(&mut game, GOLDEN_TICKS);

    let features = [
        ("selection", &["Acquired", "Switched", "lost died", "lost out_of_range"][..]),
        ("sight, angles and fog", &["lost sight_blocked", "lost vetoed", "lost gone"]),
        ("claims", &["claim", "lost saturated"]),
        ("players", &["Locked", "LockMoved", "Unlocked", "TeammateLocked", "Engaged"]),
        ("instant casts", &["stab activated", "stab policy_rejected", "mend activated"]),
        ("queued casts", &["smite activated", "smite no_charges"]),
        ("deferred casts", &["arrow activated", "Hit", "Missed"]),
        ("the director", &["horde spawned", "horde Player", "horde Expiry"]),
    ];
    for (feature, signs) in features {
        for sign in signs {
            assert!(trace.tally.contains_key(*sign), "{feature}: no `{sign}` in {:#?}", trace.tally);
        }
    }
    assert!(walls(&game) < walls_before, "the wall was never breached");
    assert!(game.world.len() > 4096, "{} entities are too few for threads", game.world.len());
    assert_golden(&trace);
}

#[test]
#[cfg(feature = "parallel")]
fn any_thread_count_gives_the_golden_hash() {
    let saves = [1, 2, 7, 32].map(|threads| {
        let mut game = Game::new(GOLDEN_UNITS);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_golden(&pool.install(|| Trace::of(&mut game, GOLDEN_TICKS)));
        game.save().checksum()
    });
    assert_eq!(saves, [saves[0]; 4]);
}

#[test]
fn another_spawn_order_and_unrelated_components_give_the_golden_hash() {
    struct Sprite;
    struct Sound;

    let mut game = Game::before_enlisting(GOLDEN_UNITS);
    // A prime step visits every key once. The scenery shifts ids, and leaves used slots to the units.
    for key in (0..GOLDEN_UNITS).map(|nth| (nth * 2503 + 77) % GOLDEN_UNITS) {
        let scenery = game.world.spawn((Sprite,));
        if key % 5 != 0 {
            game.world.despawn(scenery).unwrap();
        }
        game.enlist(key);
    }
    let mut trace = Trace::default();
    for tick in 0..GOLDEN_TICKS {
        let everyone: Vec<_> = game.world.query_mut::<Entity>().into_iter().collect();
        for entity in everyone {
            match (entity.id() + tick) % 7 {
                0 => game.world.insert_one(entity, Sound).unwrap(),
                1 if tick == 3 => game.world.insert_one(entity, Sprite).unwrap(),
                3 => _ = game.world.remove_one::<Sound>(entity),
                _ => {}
            }
        }
        trace.step(&mut game);
    }
    assert_golden(&trace);
}

#[test]
fn one_bit_of_one_unit_changes_both_hashes() {
    let [plain, nudged] = [0, 1].map(|nudge| {
        let mut game = Game::new(50);
        let hero = game.roll()[0].1;
        let pose = game.world.query_one_mut::<&mut swarmlock::Pose>(hero).unwrap();
        pose.position.x = f32::from_bits(pose.position.x.to_bits() + nudge);
        (Trace::of(&mut game, 2).checksum(), game.save().checksum())
    });
    assert!(plain.0 != nudged.0 && plain.1 != nudged.1);
}
