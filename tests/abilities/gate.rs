//! The order of the checks, and each check that is not a policy.

use super::*;

#[test]
fn the_earliest_failing_check_answers() {
    let ability = bolt().policy("reach", AbilityPolicy::range(4.0)).blocked_by_tag("silenced");
    let ability = ability.cooldown_seconds(1.0).charges(1).recharge_seconds(2.0).requires("level", 3.0);
    let mut game = Game::new(ability);
    let (mage, orc) = game.pair();
    game.get::<Attributes>(mage).set("level", 3.0);
    assert_eq!(game.says(mage, mage), "activated");
    let used = game.get::<Abilities>(mage).clone();

    let nothing = (Abilities::default(), Attributes::default());
    game.add(mage, (Health::new(0.0, 100.0), Tags::new(["silenced"]), nothing.0, nothing.1));
    game.get::<Health>(orc).current = 0.0;
    assert_eq!(game.says(mage, orc), "invalid_source: dead");
    game.get::<Health>(mage).current = 1.0;
    assert_eq!(game.says(mage, orc), "not_granted");
    game.add(mage, (used,));
    assert_eq!(game.says(mage, orc), "invalid_target: dead");
    game.get::<Health>(orc).current = 50.0;
    assert_eq!(game.says(mage, orc), "policy_rejected: `reach` says beyond_maximum_range at 5");
    game.get::<Pose>(orc).position.x = 4.0;
    assert_eq!(game.says(mage, orc), "blocked_by_tags");
    game.get::<Tags>(mage).remove("silenced");
    assert_eq!(game.says(mage, orc), "on_cooldown");
    game.wait(1.0);
    assert_eq!(game.says(mage, orc), "no_charges");
    game.wait(1.0);
    assert_eq!(game.says(mage, orc), "requirement_not_met");
    game.get::<Attributes>(mage).set("level", 3.0);
    assert_eq!(game.says(mage, orc), "cannot_afford");
    game.get::<Attributes>(mage).set("mana", 10.0);
    assert_eq!(game.says(mage, orc), "activated");
    assert_eq!((game.mana(mage), game.health(orc)), (0.0, 20.0));
}

#[test]
fn a_stale_handle_never_reaches_the_entity_that_took_its_slot() {
    let mut game = Game::new(bolt());
    let (mage, orc) = game.pair();
    game.world.despawn(orc).unwrap();
    let heir = game.unit(2, [5.0, 0.0]);
    assert_eq!(heir.id(), orc.id());
    assert_eq!(game.says(mage, orc), "invalid_target: gone");
    assert_eq!(game.says(orc, mage), "invalid_source: gone");
    assert_eq!(game.says(mage, Entity::DANGLING), "invalid_target: gone");
}

#[test]
fn a_hidden_target_is_as_if_despawned_whatever_else_is_wrong_with_it() {
    let mut game = Game::new(bolt());
    let (mage, orc) = game.pair();
    game.add(orc, (SeenBy::teams([Team(1), Team(2)]),));
    assert!(game.cast(mage, orc).is_activated());
    game.add(orc, (SeenBy::teams([Team(2)]), Health::new(0.0, 100.0), Body::round(f32::NAN)));
    let hidden = game.cast(mage, orc);
    game.world.despawn(orc).unwrap();
    assert_eq!(hidden, game.cast(mage, orc));
}

#[test]
fn bad_world_data_is_refused_by_name() {
    let spoilers: [fn(&mut Game, Entity); 6] = [
        |game, unit| game.add(unit, (Team(64),)),
        |game, unit| game.add(unit, (Health::new(f32::NAN, 1.0),)),
        |game, unit| game.add(unit, (Health::new(1.0, f32::INFINITY),)),
        |game, unit| game.add(unit, (Body::round(-1.0),)),
        |game, unit| game.add(unit, (Eyes::new([f32::NAN; 3]),)),
        |game, unit| game.add(unit, (AimPoints::offsets([[f32::NAN; 3]]),)),
    ];
    for spoil in spoilers {
        let mut game = Game::new(bolt().allow_dead(true));
        let (mage, orc) = game.pair();
        spoil(&mut game, orc);
        assert_eq!(game.says(mage, orc), "invalid_target: bad_data");
        assert_eq!(game.says(orc, mage), "invalid_source: bad_data");
    }
}

#[test]
fn an_ability_that_allows_the_dead_can_revive() {
    let mut game = Game::new(Ability::new().allow_dead(true).effect(Effect::add("health", 40.0)));
    let (priest, corpse) = game.pair();
    game.get::<Health>(corpse).current = 0.0;
    assert_eq!(game.says(corpse, corpse), "invalid_source: dead");
    assert!(game.cast(priest, corpse).is_activated());
    assert_eq!(game.health(corpse), 40.0);
}

#[test]
fn grants_come_and_go() {
    let mut game = Game::new(bolt().cooldown_seconds(5.0));
    let (mage, orc) = game.pair();
    let unknown = AbilityId::of("unknown");
    game.get::<Abilities>(mage).grant(unknown);
    assert_eq!(game.activate(Cast::new(mage, unknown, orc)).to_string(), "not_granted: unknown_ability");
    assert!(game.cast(mage, orc).is_activated());
    game.get::<Abilities>(mage).grant(BOLT);
    assert_eq!(game.says(mage, orc), "on_cooldown");
    game.get::<Abilities>(mage).refresh(BOLT);
    assert!(game.cast(mage, orc).is_activated());
    game.get::<Abilities>(mage).revoke(BOLT);
    game.get::<Abilities>(mage).refresh(BOLT);
    assert_eq!(game.says(mage, orc), "not_granted");
    assert_eq!(game.get::<Abilities>(mage).iter().collect::<Vec<_>>(), [unknown]);
}

#[test]
fn tags_are_required_and_forbidden_on_both_sides() {
    let ability = Ability::new().required_tag("armed").blocked_by_tag("stunned");
    let mut game = Game::new(ability.target_required_tag("marked").target_blocked_by_tag("immune"));
    let (mage, orc) = game.pair();
    assert_eq!(game.says(mage, orc), "blocked_by_tags");
    for (source, target, outcome) in [
        (&["armed"][..], &["marked"][..], "activated"),
        (&["armed", "immune"], &["marked", "stunned"], "activated"),
        (&[], &["marked"], "blocked_by_tags"),
        (&["armed"], &[], "blocked_by_tags"),
        (&["armed", "stunned"], &["marked"], "blocked_by_tags"),
        (&["armed"], &["marked", "immune"], "blocked_by_tags"),
    ] {
        game.add(mage, (Tags::new(source),));
        game.add(orc, (Tags::new(target),));
        assert_eq!(game.says(mage, orc), outcome, "{source:?} at {target:?}");
    }
}

#[test]
fn several_costs_are_paid_together_or_not_at_all() {
    let mut game = Game::new(bolt().cost("health", 5.0).cost("rage", 2.0).cost("souls", 0.0));
    let (mage, orc) = game.pair();
    for rage in [1.0, f32::NAN] {
        game.get::<Attributes>(mage).set("rage", rage);
        assert_eq!(game.says(mage, orc), "cannot_afford");
    }
    game.get::<Attributes>(mage).set("rage", 2.0);
    assert!(game.cast(mage, orc).is_activated());
    assert_eq!(*game.get::<Attributes>(mage), Attributes::new([("rage", 0.0), ("mana", 90.0)]));
    assert_eq!(game.health(mage), 95.0);
}

#[test]
fn a_cooldown_ends_on_its_tick() {
    let mut game = Game::new(Ability::new().cooldown_seconds(1.0));
    let (mage, orc) = game.pair();
    let fired = (0..=90).filter(|_| {
        let fired = game.cast(mage, orc).is_activated();
        game.wait(1.0 / 30.0);
        fired
    });
    assert_eq!(fired.collect::<Vec<_>>(), [0, 30, 60, 90]);
}

#[test]
fn charges_come_back_one_at_a_time_and_no_further_than_full() {
    let mut game = Game::new(Ability::new().charges(3).recharge_seconds(1.0));
    let (mage, orc) = game.pair();
    let burst = |game: &mut Game| (0..9).filter(|_| game.cast(mage, orc).is_activated()).count();
    assert_eq!(burst(&mut game), 3);
    game.wait(2.5);
    let status = game.status(mage);
    assert_eq!((status.charges, status.next_charge), (Some(2), Some(Duration::from_millis(500))));
    assert_eq!(burst(&mut game), 2);
    (0..45).for_each(|_| game.wait(1.0 / 30.0));
    assert_eq!(burst(&mut game), 2, "using a charge keeps the progress of the next");
    game.wait(1000.5);
    assert_eq!(game.status(mage).next_charge, None);
    assert_eq!(burst(&mut game), 3);
    game.wait(0.99);
    assert_eq!(burst(&mut game), 0, "time spent full is not saved up");
}

#[test]
fn replacing_an_ability_keeps_cooldowns_and_spent_charges() {
    let mut game = Game::new(bolt().charges(3).cooldown_seconds(2.0));
    let (mage, orc) = game.pair();
    for _ in 0..2 {
        game.wait(2.0);
        assert!(game.cast(mage, orc).is_activated());
    }
    game.define(bolt().charges(1));
    assert_eq!((game.status(mage).charges, game.status(mage).cooldown), (Some(0), Duration::from_secs(2)));
    game.wait(2.0);
    assert_eq!(game.says(mage, orc), "no_charges");
    game.define(bolt().charges(5).cost("mana", 1.0));
    assert!(game.cast(mage, orc).is_activated());
    assert_eq!((game.status(mage).charges, game.mana(mage)), (Some(2), 79.0));
}
