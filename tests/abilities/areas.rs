//! Casts at a point and on many, scales and shields. The veto harness holds them to a model in random worlds.

use super::*;

#[test]
fn an_aura_is_paid_once_hits_the_unseen_and_names_only_the_seen() {
    let mut game = Game::new(bolt().cooldown_seconds(1.0).area(AbilityArea::sphere(5.0)));
    let mage = game.unit(1, [0.0; 2]);
    let [far, spy, near, outside] = [5.0, 3.0, 1.0, 5.1].map(|x| game.unit(2, [x, 0.0]));
    let friend = game.unit(1, [1.0, 1.0]);
    game.add(spy, (SeenBy(0),));
    assert_eq!(game.targeting.preview(&game.world, Cast::new(mage, BOLT, mage)).victims(), []);
    assert_eq!(game.cast(mage, mage).victims(), [near, far], "no update is needed first");
    let hit: Vec<_> = game.targeting.effect_events().iter().map(|event| event.entity).collect();
    assert_eq!((hit, game.mana(mage)), (vec![near, spy, far], 90.0));
    assert_eq!([mage, friend, outside].map(|unit| game.health(unit)), [100.0; 3]);
}

#[test]
fn a_cast_at_a_point_hurts_nobody_without_an_area_and_pays_in_an_empty_one() {
    for ability in [bolt(), bolt().area(AbilityArea::sphere(1.0))] {
        let foes = AbilityPolicy::relation(Teams::Enemies);
        let mut game = Game::new(ability.policy("foes", foes).policy("reach", AbilityPolicy::range(10.0)));
        let mage = game.unit(1, [0.0; 2]);
        let mut says = |x: f32| game.activate(Cast::at(mage, BOLT, [x, 0.0, 0.0])).to_string();
        assert_eq!(says(11.0), "policy_rejected: `reach` says beyond_maximum_range at 11");
        assert_eq!([says(f32::NAN), says(10.0)], ["invalid_target: bad_data", "activated"]);
        assert_eq!((game.mana(mage), game.health(mage)), (90.0, 100.0));
    }
}

#[test]
fn a_beam_of_a_set_length_runs_past_its_target_or_along_the_facing() {
    let mut game = Game::new(bolt().area(AbilityArea::beam(0.5).length(10.0).edge_to_edge(true)));
    let mage = game.unit(1, [0.0; 2]);
    let [near, far, _beyond, ahead] =
        [[0.0, 2.0], [0.0, 9.0], [0.0, 12.0], [7.0, 0.0]].map(|at| game.unit(2, at));
    assert_eq!(game.cast(mage, near).victims(), [near, far]);
    assert_eq!(game.cast(mage, mage).victims(), [ahead]);
}

#[test]
fn a_shell_finds_its_victims_when_it_lands_and_they_know_who_fired() {
    let mut game = Game::new(bolt().area(AbilityArea::sphere(2.0)));
    let (mage, leaves) = game.pair();
    let (arrives, profile) =
        (game.unit(2, [20.0, 0.0]), game.targeting.add_profile("p", Profile::within(1.0)).unwrap());
    let ticket = game.activate(Cast::at(mage, BOLT, [5.0, 0.0, 0.0]).deferred()).ticket().unwrap();
    game.add(leaves, (Pose::at_2d([20.0, 0.0]),));
    game.add(arrives, (Pose::at_2d([6.0, 0.0]), Selector::new(profile)));
    game.wait(0.1);
    assert_eq!(game.targeting.land(&mut game.world, ticket), Landing::Hit);
    assert_eq!([leaves, arrives].map(|unit| game.health(unit)), [100.0, 70.0]);
    assert_eq!(game.get::<Selector>(arrives).last_attacker(), Some(mage));
}

#[test]
fn a_list_hits_each_once_whatever_the_order_of_submission() {
    for is_reversed in [false, true] {
        let mut game = Game::new(bolt().cooldown_seconds(1.0));
        let (mage, first) = game.pair();
        let [second, third] = [[50.0, 0.0], [60.0, 0.0]].map(|at| game.unit(2, at));
        let mut lists = [vec![first, second, second], vec![third]];
        if is_reversed {
            lists.reverse();
        }
        lists.iter().for_each(|list| game.targeting.submit_on(Cast::new(mage, BOLT, first), list));
        let reports = game.execute();
        assert_eq!((reports[0].victims(), reports[1].outcome()), (&[first, second][..], Outcome::OnCooldown));
        assert_eq!([first, second, third].map(|unit| game.health(unit)), [70.0, 70.0, 100.0]);
    }
}

#[test]
fn claims_follow_the_scale_of_the_caster_and_then_of_the_shot() {
    let mut game = Game::new(bolt());
    let profile =
        game.targeting.add_profile("p", Profile::within(20.0).claims(Claims::damage(30.0))).unwrap();
    let (near, orc) = game.pair();
    let far = game.unit(1, [-5.0, 0.0]);
    [near, far].into_iter().for_each(|unit| game.add(unit, (Selector::new(profile),)));
    game.add(near, (CastScale::new(4.0, 1.0),));
    game.wait(0.1);
    assert_eq!([near, far].map(|unit| game.get::<Selector>(unit).target()), [Some(orc), None]);

    game.add(near, (CastScale::new(2.0, 1.0),));
    let crit = Cast::new(near, BOLT, orc).with_slot(0).with_scale(CastScale::new(2.0, 1.0)).deferred();
    let ticket = game.activate(crit).ticket().unwrap();
    game.world.despawn(near).unwrap();
    game.wait(0.1);
    assert_eq!(game.get::<Selector>(far).target(), None);
    game.targeting.land(&mut game.world, ticket);
    assert_eq!(game.health(orc), 0.0);
}

#[test]
fn only_damage_that_says_so_meets_the_shield() {
    let mut game =
        Game::new(Ability::new().effect(Effect::damage(30.0).shield_first()).effect(Effect::damage(1.0)));
    let (mage, orc) = game.pair();
    game.add(orc, (Shield(40.0),));
    for left in [(10.0, 99.0), (0.0, 78.0), (0.0, 47.0)] {
        game.cast(mage, orc);
        assert_eq!((game.get::<Shield>(orc).0, game.health(orc)), left);
    }
}

#[test]
fn mistakes_in_areas_and_times_name_their_keys() {
    let cases = [
        (bolt().area(AbilityArea::sphere(-1.0)), "area.sphere"),
        (bolt().area(AbilityArea::boxed([1.0, f32::NAN, 1.0])), "area.box"),
        (bolt().area(AbilityArea::cone(1.0, 361.0)), "area.width_degrees"),
        (bolt().area(AbilityArea::sphere(1.0).length(2.0)), "exactly one shape"),
        (bolt().wind_up_seconds(f64::NAN), "wind_up_seconds"),
        (bolt().shared_cooldown(" ", 1.0), "shared_cooldown.group"),
        (bolt().shared_cooldown("spells", -1.0), "shared_cooldown.seconds"),
        (bolt().effect(Effect::add_tag("stunned").for_seconds(0.0)), "for_seconds"),
        (bolt().effect(Effect::remove_tag("stunned").for_seconds(1.0)), "only an added tag"),
        (bolt().effect(Effect::add("mana", -1.0).shield_first()), "only damage"),
    ];
    for (ability, expected) in cases {
        let error = Targeting::new(Up::Z).add_ability("bolt", ability).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_rate_that_an_earlier_cast_of_the_batch_took_to_zero_is_bad_data() {
    struct Haste;

    impl CustomAttribute for Haste {
        type Store = CastScale;

        fn get(&self, scale: &CastScale) -> f32 {
            scale.rate
        }

        fn set(&self, scale: &mut CastScale, rate: f32) {
            scale.rate = rate;
        }
    }

    let mut game = Game::new(Ability::new().effect(Effect::add("haste", -1.0)));
    game.targeting.add_custom_attribute("haste", Haste).unwrap();
    let (mage, orc) = game.pair();
    game.add(orc, (CastScale::default(),));
    game.targeting.submit_all(&[Cast::new(mage, BOLT, orc), Cast::new(orc, BOLT, mage).with_order(1)]);
    assert_eq!(game.execute()[1].to_string(), "invalid_source: bad_data");
}
