//! Amounts of health, random ratings, and queries that ignore fog.

use std::collections::{BTreeMap, BTreeSet};

use swarmlock::hecs::Entity;
use swarmlock::*;

use crate::game::{Game, entities};

#[test]
fn each_measure_of_health_has_its_own_strongest_and_weakest() {
    let healths = [(10.0, 10.0), (400.0, 500.0), (20.0, 1000.0), (5.0, 20.0)];
    let (current, max) = (Hurt::new().by_current(1000.0), Hurt::new().by_max(1000.0));
    let cases = [
        (Hurt::new().prefer_healthy(), 0, 1.0),
        (current.clone().prefer_healthy(), 1, 0.4),
        (max.clone().prefer_healthy(), 2, 1.0),
        (current.clone(), 3, 0.995),
        (max.clone(), 0, 0.99),
        (max.below(1.0), 3, 0.98),
        (current.prefer_healthy().below(0.5), 2, 0.02),
    ];
    for (policy, expected, score) in cases {
        let (mut game, tower) = Game::with(Profile::within(9.0).policy(policy.clone()));
        let enemies = healths.map(|(now, max)| game.enemy_with([3.0, 0.0], (Health::new(now, max),)));
        for _ in 0..2 {
            assert_eq!(game.pick(tower), Some(enemies[expected]), "{policy:?}");
            assert!((game.slots(tower).score().unwrap() - score).abs() < 1e-6, "{policy:?}");
        }
    }
}

#[test]
fn an_amount_of_health_is_read_for_a_late_profile_and_no_health_is_full() {
    let mut game = Game::new();
    let (hurt, rock) = (game.enemy_with([1.0, 0.0], (Health::new(30.0, 80.0),)), game.enemy([2.0, 0.0]));
    game.tick();
    for (policy, share) in [(Hurt::new().by_current(100.0), 0.3), (Hurt::new().by_max(100.0), 0.8)] {
        let profile = game.profile(Profile::within(9.0).policy(policy.prefer_healthy()));
        let query = TargetQuery::at_2d(profile, [0.0, 0.0]);
        let score = |target| game.targeting.evaluate(&game.world, &query, target).unwrap().score;
        assert_eq!([hurt, rock].map(score), [share, 1.0]);
    }
}

#[test]
fn an_explanation_names_the_measure_and_the_seed() {
    let strongest = Hurt::new().by_current(500.0).prefer_healthy();
    let (mut game, tower) = Game::with(Profile::within(9.0).policy(strongest).policy(Random::new().seed(7)));
    game.tick();
    let policies = game.targeting.explain(&game.world, tower, 0).policies;
    let words: Vec<_> = policies.iter().map(|policy| &policy.policy).collect();
    assert_eq!(words, ["high current health out of 500", "random with seed 7"]);
}

#[test]
fn keys_that_would_have_no_meaning_are_refused() {
    let error = ColumnSearch::new(Up::Z, &Profile::within(9.0).policy(Hurt::new().by_max(9.0))).unwrap_err();
    assert!(error.to_string().contains("fraction"), "{error}");
    #[cfg(feature = "toml")]
    for (policy, key) in [
        (r#"{"kind": "health", "measure": "current"}"#, "max"),
        (r#"{"kind": "health", "max": 5}"#, "max"),
        (r#"{"kind": "health", "measure": "max", "max": 5, "veto": true}"#, "veto"),
        (r#"{"kind": "random", "veto": true}"#, "veto"),
        (r#"{"kind": "distance", "seed": 1}"#, "seed"),
    ] {
        let profile = Profile::within(9.0).policy(serde_json::from_str::<Policy>(policy).unwrap());
        let error = Game::new().targeting.add_profile("p", profile).unwrap_err();
        assert!(error.to_string().contains(&format!("policies.0.{key}")), "{error}");
    }
}

/// The key of each of 64 selectors' targets, among enemies that are spawned in the order of these keys.
fn random_picks(seed: u32, enemy_keys: impl Iterator<Item = u64>) -> Vec<u64> {
    let mut game = Game::new();
    let profile = game.profile(Profile::within(500.0).policy(Random::new().seed(seed)));
    enemy_keys.for_each(|key| _ = game.enemy_with([key as f32, 1.0], (Key(key),)));
    let spawn = |key| game.world.spawn((Pose::at_2d([0.0, 0.0]), Team(0), Key(key), Selector::new(profile)));
    let selectors: Vec<_> = (1000..1064).map(spawn).collect();
    game.tick();
    game.tick();
    assert_eq!(game.changes(), []);
    let key_of_target = |selector: &Entity| {
        let target = game.target(*selector).unwrap();
        let found = game.targeting.best(&game.world, &TargetQuery::by(profile, *selector));
        assert_eq!(found.unwrap().entity, target);
        game.world.get::<&Key>(target).unwrap().0
    };
    selectors.iter().map(key_of_target).collect()
}

#[test]
fn random_picks_depend_on_the_seed_and_the_keys_alone() {
    let picks = random_picks(1, 0..300);
    assert_eq!(picks, random_picks(1, (0..300).rev()));
    assert_ne!(picks, random_picks(2, 0..300));
    assert_eq!(picks.iter().collect::<BTreeSet<_>>().len(), 8, "one for each stream");
}

#[test]
fn over_many_seeds_every_target_is_picked_about_as_often() {
    let mut wins = BTreeMap::<u64, usize>::new();
    for seed in 0..1000 {
        *wins.entry(random_picks(seed, 0..5)[0]).or_default() += 1;
    }
    assert!(wins.len() == 5 && wins.values().all(|wins| (150..250).contains(wins)), "{wins:?}");
}

#[test]
fn a_query_that_ignores_fog_finds_the_unseen_and_spares_friends() {
    let (mut game, mage) = Game::with(Profile::within(9.0));
    let hidden = [2.0, 4.0].map(|x| game.enemy_with([x, 0.0], (SeenBy(0),)));
    let seen = game.enemy([6.0, 0.0]);
    game.enemy_with([1.0, 0.0], (Team(0),));
    game.tick();
    let (world, targeting, mut found) = (&game.world, &game.targeting, Vec::new());
    let fogged = TargetQuery::by_slot(mage, 0);
    for (query, expected) in [(fogged.ignoring_fog(), &[hidden[0], hidden[1], seen][..]), (fogged, &[seen])] {
        assert_eq!(targeting.best(world, &query).unwrap().entity, expected[0]);
        assert_eq!(targeting.explain_query(world, &query).best, Some(expected[0]));
        assert_eq!(targeting.evaluate(world, &query, hidden[1]).is_some(), expected.len() > 1);
        targeting.in_area(world, &query, Area::sphere(9.0), &mut found);
        assert_eq!(entities(&found), expected);
        targeting.chain(world, &query, 9, 2.5, &mut found);
        assert_eq!(entities(&found), expected);
    }
}

#[test]
fn searches_that_heed_fog_and_ignore_it_share_no_ratings() {
    for first in [false, true] {
        let mut game = Game::new();
        let shell = game.profile(Profile::within(900.0).policy(Splash::within(1.0)));
        (0..300).for_each(|at| _ = game.enemy([at as f32 * 2.0, 0.0]));
        let pair = game.enemy([100.0, 0.1]);
        let crowd = [0.1, 0.2, 0.3].map(|y| game.enemy_with([400.0, -y], (SeenBy(0),)));
        game.targeting.refresh(&game.world);
        let fogged =
            TargetQuery::at_2d(shell, [0.0, -50.0]).team(Team(0)).excluding(std::slice::from_ref(&pair));
        // Enough searches to be worth a tree, and so a target cache.
        for ignores_fog in [first, !first].into_iter().flat_map(|ignores| [ignores; 40]) {
            let query = if ignores_fog { fogged.ignoring_fog() } else { fogged };
            let found = game.targeting.best(&game.world, &query).unwrap();
            assert_eq!(
                (found.score, found.entity == crowd[2]),
                (if ignores_fog { 0.5 } else { 0.25 }, ignores_fog)
            );
        }
    }
}
