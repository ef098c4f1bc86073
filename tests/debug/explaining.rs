//! Ratings, rejections, abilities and mistakes.

use swarmlock::hecs::Entity;
use swarmlock::*;

use crate::game::Game;

/// Distance counts twice as much as view angle, and D stands behind a wall.
fn weighted_table() -> Explanation {
    let profile = Profile::within(20.0).policy(Distance::new().weight(2.0)).policy(ViewAngle::new());
    let (mut game, hero) = Game::with_hero(profile.policy(LineOfSight::new()));
    game.wall(3.0, -2.0);
    let places = [(7.130, 1.002), (4.014, 2.811), (14.991, 0.523), (5.123, -2.499)];
    let enemies = places.map(|(x, y)| game.enemy(x, y));
    let name = |entity| Some(["A", "B", "C", "D"][enemies.iter().position(|at| *at == entity)?].to_owned());
    game.explain(hero).named(name)
}

fn rejection(explanation: &Explanation, entity: Entity) -> &RuledOut {
    explanation.candidate(entity).and_then(|line| line.rejected_by.as_ref()).expect("it is ruled out")
}

#[test]
fn the_table_has_every_rating_weight_and_total() {
    let table = "\
target: A, by profile `hero`

  name       away  score  distance  view angle within 90 degrees  line of sight
  (weight)                       2                             1              0
* A          7.20   0.73      0.64                          0.91           1.00
  B          4.90   0.71      0.75                          0.61           1.00
  C         15.00   0.49      0.25                          0.98           1.00
  D          5.70  rejected by line of sight (veto)";
    assert_eq!(weighted_table().to_string(), table);
    assert!(format!("{:.1}", weighted_table()).ends_with("1.00\n  and 3 more"));
}

#[cfg(feature = "serde")]
#[test]
fn it_serialises() {
    let json = serde_json::to_value(weighted_table()).unwrap();
    assert_eq!(json["target"], json["candidates"][0]["entity"]);
    assert_eq!(json["policies"][0]["weight"], 2.0);
    assert_eq!(json["candidates"][3]["rejected_by"]["rule"], "line_of_sight");
    assert_eq!(json["candidates"][3]["rejected_by"]["policy_index"], 2);
}

#[test]
fn a_name_cannot_break_the_table() {
    let (mut game, hero) = Game::with_hero(Profile::within(5.0));
    game.enemy(1.0, 0.0);
    let table =
        game.explain(hero).named(|_| Some(format!("a\nb\u{1b}[2J{}", "x".repeat(70_000)))).to_string();
    assert!(table.lines().count() == 4 && table.contains("* a\\nb\\u{1b}[2J"));
}

#[test]
fn each_entity_gets_the_exact_thing_that_ruled_it_out() {
    let mut game = Game::new();
    let bolt =
        Ability::new().policy("ahead", AbilityPolicy::facing_cone(60.0)).target_blocked_by_tag("warded");
    game.targeting.add_ability("bolt", bolt).unwrap();
    let profile = Profile::within(10.0).min_range(1.0).forbid(["air"]).ability("bolt").drop_zero_score(true);
    let hero = game
        .hero(profile.policy(Hurt::new()).policy(Condition::not(Condition::any_tag(["decoy"])).weight(0.0)));
    game.steer(hero, |selector| selector.set_leash([0.0; 3], 8.0));
    let cases = [
        (game.enemy_with(2.0, 0.0, (Team(1),)), "team", "team: the profile picks `enemies`"),
        (game.enemy_with(2.0, 0.0, (SeenBy(0),)), "fog", "fog"),
        (game.enemy_with(2.0, 0.0, (Categories::new(["air"]),)), "category", "forbids air"),
        (game.enemy(0.5, 0.0), "range", "nearer than 1"),
        (game.enemy(400.0, 0.0), "range", "beyond 10"),
        (game.enemy(9.0, 0.0), "leash", "post"),
        (game.enemy(-2.0, 0.0), "ahead", "`ahead` of `bolt` says outside_cone"),
        (game.enemy_with(2.0, 0.0, (Tags::new(["warded"]),)), "ability", "tags"),
        (game.enemy_with(2.0, 0.0, (Tags::new(["decoy"]),)), "not", "not (has decoy)"),
        (game.enemy(2.0, 0.0), "zero_score", "drop_zero_score"),
        (game.enemy_with(2.0, 0.0, (Health::new(0.0, 9.0),)), "dead", "health"),
        (game.enemy_with(2.0, 0.0, (Targetable(false),)), "untargetable", "off"),
        (game.world.spawn((Pose::at([2.0, 0.0, 0.0]), Team(2))), "untargetable", "no `Targetable`"),
        (game.enemy(f32::NAN, 0.0), "bad_data", "not finite"),
        (game.world.spawn((Team(2), Targetable::default())), "bad_data", "no position"),
    ];
    let scenery = game.world.spawn((Pose::at([1.0, 0.0, 0.0]),));
    let explanation = game.explain(hero);
    for (entity, rule, words) in cases {
        let ruled_out = rejection(&explanation, entity);
        assert!(ruled_out.rule == rule && ruled_out.to_string().contains(words), "{rule}: {ruled_out:?}");
    }
    assert_eq!((explanation.target, explanation.candidate(scenery)), (None, None));
}

#[test]
fn a_slot_is_explained_with_its_own_stance_and_mount() {
    let (mut game, hero) = Game::with_hero(Profile::within(10.0));
    let turret = Slot::new(ProfileId::of("hero")).mounted(Mount::at(0.0, 0.0, 0.0).arc(180.0, 90.0));
    game.steer(hero, |selector| *selector = selector.clone().with_slot(turret));
    let enemy = game.enemy(2.0, 0.0);
    game.steer(hero, |selector| selector.set_last_attacker(Some(enemy)));
    game.steer(hero, |selector| selector.set_stance(Stance::HoldFire));
    assert_eq!(rejection(&game.explain(hero), enemy).check, Check::Stance);
    assert_eq!(rejection(&game.targeting.explain(&game.world, hero, 1), enemy).check, Check::Arc);
}

#[test]
fn saturation_counts_other_claims_and_shots_in_flight() {
    let profile = Profile::within(10.0).claims(Claims::damage(10.0));
    let mut game = Game::new();
    let (first, second) = (game.hero(profile.clone()), game.hero(profile.clone()));
    let [near, far] = [2.0, 5.0].map(|x| game.enemy_with(x, 0.0, (Health::full(10.0),)));
    assert_eq!(game.explain(first).best, Some(near));
    assert_eq!(rejection(&game.explain(second), near).check, Check::Saturation);

    game.targeting.launch_claim(&mut game.world, first, 0).unwrap();
    game.world.despawn(first).unwrap();
    let explanation = game.explain(second);
    assert_eq!((rejection(&explanation, near).check, explanation.best), (Check::Saturation, Some(far)));

    game.targeting.add_profile("hero", profile.claims(Claims::damage(10.0).pile_on())).unwrap();
    let explanation = game.explain(second);
    assert!(
        explanation.candidates[1].saturated
            && explanation.candidates[1].score > explanation.candidates[0].score
    );
}

#[test]
fn it_shows_what_outranks_a_score() {
    let profile = Profile::within(10.0).weapon_range(5.0).tier(["air"]).tier(["heavy"]);
    let (mut game, hero) = Game::with_hero(profile);
    for (x, category) in [(1.0, "light"), (2.0, "heavy"), (3.0, "air"), (6.0, "air")] {
        game.enemy_with(x, 0.0, (Categories::new([category]),));
    }
    let lines: Vec<_> = game.explain(hero).candidates.iter().map(|line| (line.can_hit, line.tier)).collect();
    assert_eq!(lines, [(true, Some(0)), (true, Some(1)), (true, None), (false, Some(0))]);
}

#[test]
fn a_far_crowd_is_counted_and_its_nearest_enemy_listed() {
    let (mut game, hero) = Game::with_hero(Profile::within(1.0));
    (0..100).for_each(|at| _ = game.enemy_with(2.0, at as f32, (Team(1),)));
    let [nearest, _] = [500.0, 600.0].map(|x| game.enemy(x, 0.0));
    let explanation = game.explain(hero);
    assert_eq!((explanation.candidates.len(), explanation.unlisted), (33, 69));
    assert_eq!(rejection(&explanation, nearest).check, Check::Range);
    assert_eq!(explanation.candidates[0].entity, nearest);
}

#[test]
fn a_query_says_what_it_excludes_and_what_its_snapshot_lacks() {
    let (mut game, hero) = Game::with_hero(Profile::within(10.0));
    let [spared, gone, found] = [1.0, 2.0, 3.0].map(|x| game.enemy(x, 0.0));
    game.update();
    let new = game.enemy(0.5, 0.0);
    game.world.despawn(gone).unwrap();
    let excluded = [spared];
    let explanation =
        game.targeting.explain_query(&game.world, &TargetQuery::by_slot(hero, 0).excluding(&excluded));
    let checks = [spared, gone, new].map(|entity| rejection(&explanation, entity).check);
    assert_eq!(
        (checks, explanation.target),
        ([Check::Excluded, Check::Snapshot, Check::Snapshot], Some(found))
    );
}

#[test]
fn a_selector_that_does_not_fire_gets_its_abilitys_outcome() {
    let (mut game, hero) = Game::with_hero(Profile::within(10.0).weapon_range(5.0));
    let bolt = game.targeting.add_ability("bolt", Ability::new().cost("mana", 5.0)).unwrap();
    game.world.insert_one(hero, Abilities::new([bolt])).unwrap();
    let enemy = game.enemy(2.0, 0.0);
    assert!(game.explain(hero).to_string().contains("ability `bolt`, if cast: cannot_afford"));

    game.world.insert_one(hero, AutoFire::instant(bolt)).unwrap();
    let explanation = game.explain(hero);
    assert!(explanation.abilities[0].automatic);
    assert_eq!(explanation.abilities[0].report.outcome(), Outcome::CannotAfford);

    game.place(enemy, 8.0, 0.0);
    assert!(game.explain(hero).to_string().contains("does not fire: the target cannot be hit"));
}

#[test]
fn it_catches_mistakes_in_setting_up() {
    let (mut game, hero) = Game::with_hero(Profile::within(10.0));
    let (own, here) = (ProfileId::of("hero"), Pose::at([0.0; 3]));
    let foreign = Targeting::new(Up::Z).add_profile("other", Profile::within(1.0)).unwrap();
    assert_eq!(game.targeting.explain(&game.world, hero, 0).mistakes, [Mistake::NotUpdated]);
    let cases = [
        (hero, Mistake::NothingTargetable),
        (game.world.spawn((Selector::new(own),)), Mistake::Skipped(Fault::NoPose)),
        (game.world.spawn((Pose::at([f32::NAN; 3]), Selector::new(own))), Mistake::Skipped(Fault::Pose)),
        (game.world.spawn((here, Selector::new(foreign))), Mistake::Skipped(Fault::UnknownProfile)),
        (game.world.spawn((here, Selector::new(own), Health::new(0.0, 1.0))), Mistake::Dead),
        (game.world.spawn((here,)), Mistake::NoSelector),
        (Entity::DANGLING, Mistake::NoEntity),
    ];
    for (entity, mistake) in cases {
        let explanation = game.explain(entity);
        assert_eq!(explanation.mistakes, [mistake]);
        assert!(explanation.to_string().contains(&mistake.to_string()));
    }
    assert_eq!(game.targeting.explain(&game.world, hero, 1).mistakes, [Mistake::NoSlot]);

    game.enemy(1.0, 0.0);
    game.targeting.reset();
    let of = |query| game.targeting.explain_query(&game.world, &query).mistakes;
    assert_eq!(of(TargetQuery::at(own, [0.0; 3])), [Mistake::NotUpdated]);
    assert_eq!(of(TargetQuery::at(own, [0.0; 3]).radius(-1.0)), [Mistake::BadQuery]);
    assert_eq!(of(TargetQuery::at(foreign, [0.0; 3])), [Mistake::Skipped(Fault::UnknownProfile)]);
}

#[test]
fn explaining_leaves_no_trace() {
    let (mut game, hero) = Game::with_hero(Profile::within(10.0).claims(Claims::slots(1)));
    game.enemy(1.0, 0.0);
    game.update();
    let observe = || {
        (
            game.targeting.state(),
            game.targeting.counters(),
            Selector::clone(&game.world.get::<&Selector>(hero).unwrap()),
        )
    };
    let before = observe();
    assert!(game.targeting.explain(&game.world, hero, 0).target.is_some());
    assert_eq!(observe(), before);
}
