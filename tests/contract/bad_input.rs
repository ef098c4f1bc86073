//! Authored mistakes are refused clearly, and bad world data is set aside.

use std::time::Duration;

use swarmlock::*;

use crate::game::Game;

#[test]
fn an_error_names_the_profile_the_field_the_value_and_the_remedy() {
    let base = || Profile::within(10.0);
    let nested = (0..40).fold(Condition::any_tag(["x"]), |inner, _| Condition::not(inner));
    let cases = [
        (Profile::within(-3.0), "radius", "-3"),
        (Profile::within(f32::NAN), "radius", "NaN"),
        (Profile::within(f32::INFINITY), "radius", "inf"),
        (base().min_range(11.0), "min_range", "11"),
        (base().keep_radius(9.0), "keep_radius", "9"),
        (base().weapon_range(12.0), "weapon_range", "12"),
        (base().switch_margin(-0.5), "switch_margin", "-0.5"),
        (base().switch_cooldown_seconds(-1.0), "switch_cooldown_seconds", "-1"),
        (base().scan_interval_seconds(f64::NAN), "scan_interval_seconds", "NaN"),
        (base().memory_seconds(f64::INFINITY), "memory_seconds", "inf"),
        (base().allow(["air"]).forbid(["air"]), "forbid", "air"),
        (base().ability("zap"), "ability", "zap"),
        (base().claims(Claims::damage(-4.0)), "claims.amount", "-4"),
        (base().claims(Claims::slots(0)), "claims.amount", "0"),
        (base().policy(Hurt::new()).policy(Distance::new().weight(-2.0)), "policies.1.weight", "-2"),
        (base().policy(Distance::new().max(0.0)), "policies.0.max", "0"),
        (base().policy(ViewAngle::new().max_degrees(181.0)), "policies.0.max_degrees", "181"),
        (base().policy(Value::new().index(4)), "policies.0.index", "4"),
        (base().policy(Lead::at_speed(-7.0)), "policies.0.speed", "-7"),
        (base().policy(CategoryTable::new([("air", 1.5)])), "policies.0.table.air", "1.5"),
        (base().policy(Custom::named("greed")), "policies.0.name", "greed"),
        (base().policy(nested), "policies.0.of", "16"),
        ((0..65).fold(base(), |profile, _| profile.policy(Hurt::new())), "policies", "65"),
        ((0..16).fold(base(), |profile, at| profile.tier([at.to_string()])), "tiers", "16"),
    ];
    for (profile, field, value) in cases {
        let error = Targeting::new(Up::Y).add_profile("archer", profile).unwrap_err();
        let (text, [problem]) = (error.to_string(), error.problems()) else { panic!("{error}") };
        let (cause, remedy) = problem.message.split_once("; ").expect(&text);
        assert!(text.contains(&format!("archer.{field}")), "{text}");
        assert!(cause.contains(value) || remedy.contains(value), "{text}");
        assert!(["use ", "remove ", "add "].iter().any(|verb| remedy.contains(verb)), "{text}");
    }
}

#[test]
fn every_mistake_is_listed_and_a_refusal_changes_nothing() {
    let (mut game, archer) = Game::with(Profile::within(9.0));
    let enemy = game.enemy([5.0, 0.0]);
    let error =
        game.targeting.add_profile("profile 1", Profile::within(1.0).min_range(-1.0).switch_margin(-1.0));
    assert_eq!(error.unwrap_err().problems().len(), 2);
    let error = game.targeting.set_relation(Team(0), Team(64), Relation::Friendly).unwrap_err();
    assert!(error.to_string().contains("64"));
    assert_eq!(game.pick(archer), Some(enemy));
}

#[test]
fn broken_entities_are_reported_and_the_rest_are_served() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let (mut game, archer) = Game::with(Profile::within(9.0));
        let (near, profile) = ([1.0, 0.0], game.slots(archer).profile());
        let mut leashed = Selector::new(profile);
        leashed.set_leash([0.0; 3], bad);
        let crowded = (0..32).fold(Selector::new(profile), |all, _| all.with_slot(Slot::new(profile)));
        let expected = [
            (game.enemy([bad, 0.0]), Fault::Pose),
            (game.enemy_with(near, (Pose::at([1.0, 0.0, bad]), Selector::new(profile))), Fault::Pose),
            (game.enemy_with(near, (Pose::at_2d(near).facing_2d([bad, 0.0]),)), Fault::Pose),
            (game.enemy_with(near, (Health::new(bad, 1.0),)), Fault::Health),
            (game.enemy_with(near, (Health::new(1.0, bad),)), Fault::Health),
            (game.enemy_with(near, (Team(64),)), Fault::Team),
            (game.enemy_with(near, (Body::round(bad),)), Fault::Component),
            (game.enemy_with(near, (Body::boxed([1.0, bad, 1.0]),)), Fault::Component),
            (game.enemy_with(near, (Values([0.0, bad, 0.0, 0.0]),)), Fault::Component),
            (game.enemy_with(near, (Velocity::new([bad; 3]),)), Fault::Component),
            (game.enemy_with(near, (Shield(bad),)), Fault::Component),
            (game.world.spawn((Team(1), Targetable::default())), Fault::NoPose),
            (game.world.spawn((Pose::at_2d(near), Selector::new(ProfileId::of("?")))), Fault::UnknownProfile),
            (game.world.spawn((Pose::at_2d(near), leashed)), Fault::Slot),
            (game.world.spawn((Pose::at_2d(near), crowded)), Fault::Slot),
        ];
        let sound = game.enemy([8.0, 0.0]);
        assert_eq!(game.pick(archer), Some(sound));
        let skipped: Vec<_> = game.targeting.skipped().iter().map(|it| (it.entity, it.fault)).collect();
        assert_eq!(skipped, expected);
    }
}

#[test]
fn a_setting_that_goes_bad_between_scans_is_reported_until_it_is_mended() {
    let setters: [fn(&mut Slot, f32); 3] = [
        |slot, value| slot.set_leash([0.0; 3], value),
        |slot, value| slot.set_heading([value, 1.0, 0.0]),
        |slot, value| slot.set_claim_amount(Some(value)),
    ];
    for set in setters {
        let (mut game, idle) = Game::with(Profile::within(9.0).scan_interval_seconds(1e6));
        for value in [1.0, f32::NAN, 2.0] {
            set(game.slots(idle), value);
            for _ in 0..2 {
                game.tick();
                assert_eq!(game.targeting.skipped().len(), usize::from(value.is_nan()), "{value}");
                // A slot that is loaded knows nothing of earlier checks.
                #[cfg(feature = "serde")]
                {
                    let saved = postcard::to_allocvec(game.slots(idle)).unwrap();
                    *game.slots(idle) = postcard::from_bytes(&saved).unwrap();
                }
            }
        }
    }
}

#[test]
fn absurd_but_finite_positions_and_time_steps_are_served() {
    for far in [1e9, -1e19, 1e30, f32::MAX, f32::MIN] {
        let (mut game, archer) = Game::with(Profile::within(9.0).scan_interval_seconds(1.0));
        let exile = game.selector(Profile::within(9.0), [far, -far]);
        let (near, companion) = (game.enemy([3.0, 0.0]), game.enemy([far, -far]));
        (0..50).for_each(|at| _ = game.enemy([-far, at as f32]));
        for dt in [Duration::ZERO, Duration::MAX, Duration::MAX] {
            game.targeting.update(&mut game.world, dt);
            assert_eq!([game.target(archer), game.target(exile)], [Some(near), Some(companion)], "{far}");
        }
        assert_eq!(game.targeting.skipped(), []);
    }
}
