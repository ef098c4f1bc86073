//! The mistakes that an audit finds, and why a query found nothing.

use std::time::Duration;

use swarmlock::hecs::Entity;
use swarmlock::*;

use crate::game::Game;

#[track_caller]
fn assert_finds(findings: &[Finding], expected: &[(&[Entity], &str)]) {
    assert_eq!(findings.len(), expected.len(), "{findings:#?}");
    for (finding, (entities, words)) in findings.iter().zip(expected) {
        assert!(finding.entities == *entities && finding.to_string().contains(words), "{finding:?}");
    }
}

impl Game {
    fn audit(&self) -> Vec<Finding> {
        self.targeting.audit(&self.world)
    }
}

#[test]
fn it_finds_shared_keys() {
    let mut game = Game::new();
    let [a, b, _, c, d, e] = [9, 2, 5, 9, 2, 9].map(|key| game.enemy_with(0.0, 0.0, (Key(key),)));
    assert_finds(&game.audit(), &[(&[b, d], "1v1 and 4v1: key 2"), (&[a, c, e], "0v1 and 2 more: key 9")]);
}

#[test]
fn it_finds_a_category_in_the_wrong_case() {
    let mut game = Game::new();
    game.targeting.add_profile("flak", Profile::within(20.0).allow(["Air"])).unwrap();
    game.enemy_with(5.0, 0.0, (Categories::new(["air"]),));
    assert_finds(&game.audit(), &[(&[], "the category `Air`, which no entity has")]);
}

#[test]
fn it_finds_each_name_of_a_profile_that_no_entity_has() {
    let mut game = Game::new();
    let zap = Ability::new().target_required_tag("t3").effect(Effect::add_tag("burning"));
    game.targeting.add_ability("zap", zap).unwrap();
    let profile = Profile::within(9.0).allow(["air", "c1"]).forbid(["c2"]).tier(["c3", "c1"]).ability("zap");
    game.hero(
        profile
            .policy(CategoryTable::new([("c4", 1.0)]))
            .policy(Condition::not(Condition::any_tag(["t1", "burning", "decoy"])))
            .lock(LockOn::new().policy(Condition::category(["c5", "decoy"])))
            .flick(Flick::new().policy(Condition::all_tags(["t2"]))),
    );
    game.enemy_with(1.0, 0.0, (Categories::new(["air"]), Tags::new(["decoy"])));
    let categories = ["c1", "c2", "c3", "c4", "c5", "decoy"].map(|name| format!("the category `{name}`"));
    let tags = ["t1", "t2", "t3"].map(|name| format!("the tag `{name}`"));
    let expected: Vec<_> = categories.iter().chain(&tags).map(|words| (&[][..], words.as_str())).collect();
    assert_finds(&game.audit(), &expected);
}

#[test]
fn it_finds_a_weapon_range_above_the_radius() {
    let mut game = Game::new();
    let [long, also_long, narrow, raised, _] =
        [(); 5].map(|()| game.hero(Profile::within(10.0).weapon_range(8.0)));
    for hero in [long, also_long, raised] {
        game.steer(hero, |slot| slot.set_weapon_range(Some(12.0)));
    }
    game.steer(narrow, |slot| slot.set_radius(Some(5.0)));
    game.steer(raised, |slot| slot.set_radius(Some(12.0)));
    assert_finds(
        &game.audit(),
        &[(&[long, also_long], "of 12 but picks only within its radius, 10"), (&[narrow], "of 8 but")],
    );
}

#[test]
fn it_finds_a_report_range_below_the_radius_of_a_player() {
    let wide = Profile::within(40.0);
    for (profile, player, is_found) in [
        (wide.clone(), Some(Player::new()), true),
        (wide.clone(), Some(Player::on_slot(1)), false),
        (wide.clone(), None, false),
        (wide.clone().report_range(0.0), Some(Player::new()), false),
        (wide.clone().report_range(40.0), Some(Player::new()), false),
    ] {
        let (mut game, hero) = Game::with_hero(profile);
        player.into_iter().for_each(|player| game.world.insert_one(hero, player).unwrap());
        assert_finds(&game.audit(), &[(&[hero][..], "`report_range` of 30")][..is_found.into()]);
    }
}

/// Plays an hour into a game, and loads its world with and without its state.
#[track_caller]
fn assert_needs_restore(
    component: &str,
    profile: Profile,
    ability: Ability,
    play: fn(&mut Game, Entity, Entity),
) {
    let with_rules = || {
        let (mut game, hero) = Game::with_hero(profile.clone());
        game.targeting.add_ability("zap", ability.clone()).unwrap();
        (game, hero)
    };
    let (mut game, hero) = with_rules();
    let enemy = game.enemy_with(5.0, 0.0, (Health::full(100.0),));
    game.targeting.update(&mut game.world, Duration::from_secs(3600));
    play(&mut game, hero, enemy);
    game.update();
    assert_finds(&game.audit(), &[]);

    let mut loaded = with_rules().0.targeting;
    assert_finds(&loaded.audit(&game.world), &[(&[hero], &format!("a timer in `{component}`"))]);
    loaded.restore(game.targeting.state());
    assert_finds(&loaded.audit(&game.world), &[]);
}

#[test]
fn it_finds_each_timer_of_a_world_that_was_loaded_without_its_state() {
    let (near, free) = (|| Profile::within(10.0), Ability::new);
    assert_needs_restore("Selector", near().switch_cooldown_seconds(2.0), free(), |game, _, _| {
        game.enemy(1.0, 0.0);
    });
    assert_needs_restore("Selector", near().memory_seconds(2.0), free(), |game, _, enemy| {
        game.place(enemy, 50.0, 0.0);
    });
    assert_needs_restore("Selector", near().claims(Claims::damage(5.0)), free(), |_, _, _| {});
    for ability in [free().cooldown_seconds(2.0), free().charges(2).recharge_seconds(2.0)] {
        assert_needs_restore("Abilities", near(), ability, |game, hero, enemy| {
            game.world.insert_one(hero, Abilities::new([AbilityId::of("zap")])).unwrap();
            game.targeting.activate(&mut game.world, Cast::new(hero, AbilityId::of("zap"), enemy));
        });
    }
    assert_needs_restore("Player", near(), free(), |game, hero, enemy| {
        let mut player = Player::new();
        player.lock_on(enemy);
        game.world.insert_one(hero, player).unwrap();
    });
    assert_needs_restore("Engaged", near().engagement(Engagement::within(9.0)), free(), |game, hero, _| {
        game.world.insert_one(hero, Engaged::new()).unwrap();
    });
}

#[test]
fn a_cooldown_from_the_last_profile_is_no_finding() {
    let (mut game, hero) = Game::with_hero(Profile::within(10.0).switch_cooldown_seconds(9.0));
    let quick = game.targeting.add_profile("quick", Profile::within(10.0)).unwrap();
    for x in [8.0, 1.0] {
        game.enemy(x, 0.0);
        game.update();
    }
    game.steer(hero, |slot| slot.set_profile(quick));
    assert_finds(&game.audit(), &[]);
}

#[test]
fn an_explanation_has_the_findings_that_concern_it() {
    let (mut game, hero) = Game::with_hero(Profile::within(10.0).forbid(["ari\n"]));
    game.targeting.add_profile("other", Profile::within(1.0).allow(["sea"])).unwrap();
    game.steer(hero, |slot| slot.set_weapon_range(Some(12.0)));
    let [target, twin, ..] =
        [(1.0, 1), (2.0, 1), (3.0, 2), (4.0, 2)].map(|(x, key)| game.enemy_with(x, 0.0, (Key(key),)));
    let expected: [(&[Entity], _); 3] =
        [(&[target, twin], "key 1"), (&[], "`ari\n`"), (&[hero], "weapon range")];

    let explanation = game.explain(hero);
    assert_finds(&explanation.findings, &expected);
    assert!(explanation.to_string().contains("warning: profile `hero` names the category `ari\\n`"));
    let query = TargetQuery::by(ProfileId::of("hero"), hero);
    assert_finds(&game.targeting.explain_query(&game.world, &query).findings, &expected[..2]);
}

#[test]
fn a_query_says_why_it_found_nothing() {
    let (mut game, hero) = Game::with_hero(Profile::within(10.0).forbid(["air"]).policy(LineOfSight::new()));
    game.wall(-3.0, -0.5);
    game.enemy_with(1.0, 0.0, (Categories::new(["air"]),));
    game.enemy_with(2.0, 0.0, (Team(1),));
    let hidden = game.enemy(-5.0, 0.0);
    (20..60).for_each(|x| _ = game.enemy(x as f32, 0.0));
    let why =
        |game: &Game| game.targeting.explain_query(&game.world, &TargetQuery::by_slot(hero, 0)).to_string();
    assert!(why(&game).contains("mistake: no update has seen it yet"));

    game.update();
    let tally = "no candidate: rejected 1 by category, 1 by line_of_sight, 32 by range, 1 by team, 8 more out of range";
    assert_eq!(why(&game).lines().nth(1), Some(tally));
    game.place(hidden, 0.0, 5.0);
    game.update();
    assert!(!why(&game).contains("no candidate"));
}
