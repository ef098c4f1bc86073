//! Random rules for the oracle, and the profiles that say the same.

use swarmlock::*;

use crate::game::TICK;
use crate::oracle::{Rule, Rules};
use crate::random::{CATEGORIES, Dice};

pub fn random_rules(dice: &mut Dice) -> Rules {
    let radius = dice.pick(&[4.0, 9.0, 15.0, 200.0]);
    let policy = |dice: &mut Dice| {
        let (far, veto) = (dice.one_in(3), dice.one_in(3));
        let rules = [
            Rule::Distance { max: None, far, veto: false },
            Rule::Distance { max: Some(6.0), far, veto },
            Rule::ViewAngle { max: dice.pick(&[40.0, 90.0, 170.0]), veto },
            Rule::Alignment,
            Rule::Health { high: far },
            Rule::HealthAmount { of_max: veto, high: far },
            Rule::Random { seed: dice.below(1000) as u32 },
            Rule::Value,
            Rule::Sight,
            Rule::Table,
            Rule::Splash { radius: 4.0 },
        ];
        // Unrelated weights, so that different ratings never sum to a tie.
        (dice.pick(&rules), if dice.one_in(5) { 0.0 } else { 0.3 + 2.0 * dice.unit() })
    };
    Rules {
        radius,
        min_range: dice.pick(&[0.0, 0.0, 2.0]),
        keep_radius: radius * dice.pick(&[1.0, 1.0, 1.4]),
        weapon_range: dice.one_in(4).then_some(3.5),
        planar: dice.one_in(2),
        edge_to_edge: dice.one_in(2),
        teams: dice.pick(&[
            Teams::Enemies,
            Teams::Enemies,
            Teams::Hostile,
            Teams::Friends,
            Teams::Neutral,
            Teams::Any,
        ]),
        forbid: dice.one_in(4).then(|| dice.pick(&CATEGORIES)),
        tiers: CATEGORIES[..dice.pick(&[0, 0, 1, 2])].to_vec(),
        drop_zero_score: dice.one_in(4),
        margin: dice.pick(&[0.0, 0.05, 0.2]),
        cooldown_ticks: dice.pick(&[0, 0, 2]),
        policies: (0..dice.below(4)).map(|_| policy(dice)).collect(),
    }
}

pub fn when<T>(applies: bool, builder: T, setting: impl FnOnce(T) -> T) -> T {
    if applies { setting(builder) } else { builder }
}

fn policy_of(rule: Rule, weight: f32) -> Policy {
    let mut policy: Policy = match rule {
        Rule::Distance { max, far, veto } => {
            let distance = max.into_iter().fold(Distance::new(), Distance::max);
            when(veto, when(far, distance, Distance::prefer_far), Distance::veto).into()
        }
        Rule::ViewAngle { max, veto } => {
            when(veto, ViewAngle::new().max_degrees(max), ViewAngle::veto).into()
        }
        Rule::Alignment => Alignment::new().into(),
        Rule::Health { high } => when(high, Hurt::new(), Hurt::prefer_healthy).into(),
        Rule::HealthAmount { of_max, high } => {
            let hurt = if of_max { Hurt::new().by_max(150.0) } else { Hurt::new().by_current(150.0) };
            when(high, hurt, Hurt::prefer_healthy).into()
        }
        Rule::Random { seed } => Random::new().seed(seed).into(),
        Rule::Value => Value::new().index(2).into(),
        Rule::Sight => LineOfSight::new().into(),
        Rule::Table => {
            CategoryTable::new([(CATEGORIES[0], 1.0), (CATEGORIES[1], 0.25)]).otherwise(0.5).into()
        }
        Rule::Splash { radius } => Splash::within(radius).into(),
    };
    policy.set_weight(weight);
    policy
}

pub fn profile_of(rules: &Rules) -> Profile {
    let profile = Profile::within(rules.radius)
        .min_range(rules.min_range)
        .keep_radius(rules.keep_radius)
        .planar(rules.planar)
        .edge_to_edge(rules.edge_to_edge)
        .teams(rules.teams)
        .forbid(rules.forbid)
        .drop_zero_score(rules.drop_zero_score)
        .switch_margin(rules.margin)
        .switch_cooldown_seconds(f64::from(rules.cooldown_ticks) * TICK.as_secs_f64());
    let profile = rules.weapon_range.into_iter().fold(profile, Profile::weapon_range);
    let profile = rules.tiers.iter().fold(profile, |profile, tier| profile.tier([*tier]));
    rules.policies.iter().fold(profile, |profile, &(rule, weight)| profile.policy(policy_of(rule, weight)))
}
