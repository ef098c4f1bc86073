//! Mistakes in abilities that are written in code.

use super::*;

fn paths(error: &Error) -> Vec<String> {
    error.problems().iter().map(|problem| problem.path[2..].join(".")).collect()
}

#[test]
fn every_mistake_is_reported_at_once_and_nothing_changes() {
    let mut game = Game::new(bolt());
    game.targeting.add_ability_policy("reach", AbilityPolicy::range(4.0)).unwrap();
    let ability = Ability::new()
        .shared_policy("raech")
        .shared_policy("")
        .policy("", AbilityPolicy::range(-1.0))
        .policy("reach", AbilityPolicy::range(f32::INFINITY).min(f32::NAN))
        .shared_policy("reach")
        .policy("inverted", AbilityPolicy::range(2.0).min(3.0))
        .policy("cone", AbilityPolicy::facing_cone(181.0).channel(2))
        .policy("own", AbilityPolicy::custom("nobody"))
        .required_tag("calm")
        .blocked_by_tag("calm")
        .cooldown_seconds(-1.0)
        .recharge_seconds(0.0)
        .ticket_seconds(f64::NAN)
        .requires("level", f32::NAN)
        .cost("mana", -5.0)
        .effect(Effect::damage(f32::INFINITY));
    let error = game.targeting.add_ability("bolt", ability).unwrap_err();
    let expected = [
        ("policies.0", "unknown shared policy `raech`; did you mean `reach`?"),
        ("policies.1", "name is missing"),
        ("policies.2.id", "`id` is missing"),
        ("policies.2.max", "-1 is not allowed"),
        ("policies.3.min", "NaN is not allowed"),
        ("policies.3.max", "inf is not allowed"),
        ("policies.4", "duplicate id `reach`; policy 3 has it"),
        ("policies.5.min", "3 is not allowed; use at most `max`, 2"),
        ("policies.6.channel", "a `facing_cone` policy does not take `channel`"),
        ("policies.6.max_degrees", "from 0 to 180"),
        ("policies.7.name", "unknown custom gate `nobody`"),
        ("blocked_by_tags", "`calm` is both"),
        ("cooldown_seconds", "-1 is not allowed"),
        ("recharge_seconds", "give `charges` too"),
        ("recharge_seconds", "at least 0.001"),
        ("ticket_seconds", "NaN is not allowed"),
        ("requires.level", "NaN is not allowed"),
        ("cost.mana", "-5 is not allowed"),
        ("effects.0.add", "-inf is not allowed"),
    ];
    assert_eq!(paths(&error), expected.map(|problem| problem.0));
    for (problem, (_, words)) in error.problems().iter().zip(expected) {
        assert!(
            problem.to_string().starts_with("abilities.bolt.") && problem.message.contains(words),
            "{problem}"
        );
    }
    assert_eq!(
        (game.targeting.ability(BOLT), game.targeting.ability_name(BOLT)),
        (Some(&bolt()), Some("bolt"))
    );
}

#[test]
fn a_refused_shared_policy_leaves_the_old_one() {
    let mut game = Game::new(bolt());
    game.targeting.add_ability_policy("reach", AbilityPolicy::range(4.0)).unwrap();
    game.define(bolt().shared_policy("reach"));
    let error = game.targeting.add_ability_policy("reach", AbilityPolicy::range(9.0).min(-1.0)).unwrap_err();
    assert_eq!(error.problems()[0].path, ["ability_policies", "reach", "min"]);
    let (mage, orc) = game.pair();
    assert_eq!(game.cast(mage, orc).outcome(), Outcome::PolicyRejected);
}

#[test]
fn there_may_be_64_policies() {
    let with = |count| {
        (0..count).fold(bolt(), |it, n| it.policy(n.to_string(), AbilityPolicy::range(67.0 - n as f32)))
    };
    let mut game = Game::new(with(64));
    let (mage, orc) = game.pair();
    assert_eq!(game.cast(mage, orc).rejection().unwrap().policy_index(), 63);
    assert_eq!(paths(&game.targeting.add_ability("bolt", with(65)).unwrap_err()), ["policies"]);
}
