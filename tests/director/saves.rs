//! A saved director carries on alike, and a damaged save is refused.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

use serde_json::{Value, json};
use swarmlock::hecs::{EntityBuilder, World};
use swarmlock::{
    Beat, Body, Checksum, Director, Health, Key, Learning, Pose, Tags, TargetMotion, Targetable, Targeting,
    Up, Velocity,
};

use crate::properties::{Case, Luck, tamper};
use crate::{Game, grid};

/// A fresh world with the same targets under the same handles, spawned in the opposite order.
fn reloaded(game: &Game, director: Director) -> Game {
    let mut world = World::new();
    for target in game.director.targets().map(|target| target.entity).collect::<Vec<_>>().into_iter().rev() {
        let mut builder = EntityBuilder::new();
        builder.add(game.get::<Pose>(target)).add(game.get::<Health>(target)).add(game.get::<Key>(target));
        builder
            .add(game.get::<Body>(target))
            .add(game.get::<Velocity>(target))
            .add(game.get::<Targetable>(target));
        if let Ok(tags) = game.world.get::<&Tags>(target) {
            builder.add(Tags::clone(&tags));
        }
        world.spawn_at(target, builder.build());
    }
    Game { world, targeting: Targeting::new(Up::Z), director }
}

/// Everything that happens, by key.
fn play(game: &mut Game, mut luck: Luck) -> Vec<String> {
    let mut log = Vec::new();
    for _ in 0..5 {
        let report = game.beat();
        for &target in report.spawned.iter().chain(&report.activated) {
            log.push(format!("{:?} {:?}", game.get::<Key>(target), game.position(target)));
        }
        tamper(game, &mut luck);
        let damage = game.update(0.3).damage;
        log.extend(
            damage.iter().map(|hit| format!("{:?}", (hit.key, hit.position, hit.amount, hit.time_alive))),
        );
    }
    log
}

#[test]
fn a_loaded_director_carries_on_alike() {
    let mut happenings = 0;
    for seed in 0..60 {
        let mut luck = Luck::new(seed);
        let mut game = Game::new(Case::new(&mut luck).settings);
        play(&mut game, luck.clone());
        let from_text = serde_json::from_str(&serde_json::to_string(&game.director).unwrap()).unwrap();
        let from_bytes = postcard::from_bytes(&postcard::to_allocvec(&game.director).unwrap()).unwrap();
        let copies = [from_text, from_bytes, game.director.clone()].map(|director| reloaded(&game, director));
        copies.iter().for_each(|copy| assert_eq!(copy.director, game.director));
        let expected = play(&mut game, luck.clone());
        for mut copy in copies {
            assert_eq!(play(&mut copy, luck.clone()), expected, "seed {seed}");
        }
        happenings += expected.len();
    }
    assert!(happenings > 500);
}

fn saved_game() -> (Game, Value) {
    let settings = grid(3, 3).learner(Learning::new().regions([2, 1, 1])).spawn_each_beat(3).max_recent(4);
    let mut game = Game::new(settings.lifespan_seconds(1.0).bordering(true));
    let target = game.beat().spawned[0];
    game.kill(target);
    let saved = serde_json::to_value(&game.director).unwrap();
    (game, saved)
}

#[test]
fn a_newer_or_damaged_save_is_refused() {
    let (_, saved) = saved_game();
    for (path, damage, complaint) in [
        ("/version", json!(3), "format version 3 is newer than version 2"),
        ("/version", json!(2), "damaged"),
        ("/table/version", json!(2), "format version 2 is newer"),
        ("/table/values", json!([0.0]), "damaged"),
        ("/table", Value::Null, "damaged"),
        ("/settings/volume/area_size", json!(0), "area_size"),
        ("/roster/targets/0/area", saved["roster"]["targets"][1]["area"].clone(), "damaged"),
        ("/roster/spawned", json!(1), "damaged"),
        ("/last_activated", json!(9), "damaged"),
    ] {
        let mut saved = saved.clone();
        *saved.pointer_mut(path).unwrap() = damage;
        let error = serde_json::from_value::<Director>(saved).unwrap_err().to_string();
        assert!(error.contains(complaint), "{path}: {error}");
    }
}

fn paths_of_numbers(value: &Value, path: &str) -> Vec<String> {
    let inside = |(key, value): (String, &Value)| paths_of_numbers(value, &format!("{path}/{key}"));
    match value {
        Value::Number(_) => vec![path.to_owned()],
        Value::Array(items) => {
            (0..).map(|index: u32| index.to_string()).zip(items).flat_map(inside).collect()
        }
        Value::Object(table) => table.keys().cloned().zip(table.values()).flat_map(inside).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn any_number_in_a_save_can_be_wrong_without_a_panic() {
    let (game, saved) = saved_game();
    let mut outcomes = [0; 2];
    for path in paths_of_numbers(&saved, "") {
        for wrong in [json!(0), json!(-1), json!(99), json!(u32::MAX), json!(u64::MAX), json!(1e300)] {
            let mut saved = saved.clone();
            *saved.pointer_mut(&path).unwrap() = wrong;
            let loaded = serde_json::from_value(saved).map(|director| {
                let mut game = reloaded(&game, director);
                (0..3).for_each(|_| _ = (game.beat(), game.update(0.6), game.director.targets().last()));
            });
            outcomes[usize::from(loaded.is_ok())] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

fn checksum(director: &Director) -> u64 {
    let mut checksum = Checksum::new();
    director.hash(&mut checksum);
    checksum.finish()
}

#[test]
fn each_horde_rule_is_saved_as_version_2_and_hashed() {
    let base =
        || grid(5, 5).smallest_size([3.0, 3.0, 0.0]).spawn_each_beat(9).speed(4.0).motion(TargetMotion::Free);
    let mut checksums = BTreeSet::new();
    for (settings, difficulty, version) in [
        (base(), None, 1),
        (base(), Some(0.75), 2),
        (base().ring(1.0, 3.0), None, 2),
        (base().ring(1.0, 3.0).off_screen_margin(0.5), None, 2),
        (base().free_vacated_areas(true), None, 2),
        (base().difficulty_seconds(0.0, 2.0), None, 2),
    ] {
        let bytes = postcard::to_allocvec(&(&settings, 7u8)).unwrap();
        assert_eq!(postcard::from_bytes(&bytes), Ok((settings.clone(), 7u8)));
        let mut game = Game::new(settings);
        game.director.set_difficulty(difficulty).unwrap();
        assert!(checksums.insert(checksum(&game.director)));
        let players = [game.world.spawn((Pose::at([0.0; 3]),))];
        for _ in 0..5 {
            game.beat_with(Beat::new().players(&players));
            game.update(0.3);
        }
        let saved = serde_json::to_value(&game.director).unwrap();
        assert_eq!(saved["version"], version);
        let from_bytes = postcard::from_bytes(&postcard::to_allocvec(&game.director).unwrap()).unwrap();
        let copies = [serde_json::from_value(saved).unwrap(), from_bytes].map(|copy| reloaded(&game, copy));
        copies.iter().for_each(|copy| assert_eq!(copy.director, game.director));
        game.beat_with(Beat::new().players(&players));
        for mut copy in copies {
            copy.world.spawn_at(players[0], (Pose::at([0.0; 3]),));
            copy.beat_with(Beat::new().players(&players));
            assert_eq!(checksum(&copy.director), checksum(&game.director));
        }
    }
}

#[test]
fn a_damaged_version_2_is_refused() {
    let director = Director::new(grid(3, 3).ring(1.0, 2.0)).unwrap();
    for (path, damage) in [
        ("/version", json!(1)),
        ("/difficulty", Value::Null),
        ("/difficulty/set", json!(2)),
        ("/difficulty/at_beat", json!(-1)),
    ] {
        let mut saved = serde_json::to_value(&director).unwrap();
        *saved.pointer_mut(path).unwrap() = damage;
        let error = serde_json::from_value::<Director>(saved).unwrap_err().to_string();
        assert!(error.contains("damaged"), "{path}: {error}");
    }
}
