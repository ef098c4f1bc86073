//! Categories and tags stay distinct however many of them the profiles name.
//!
//! Brute force reads the same snapshot as the search, so here the expected picks come from the world itself.

use std::time::Duration;

use swarmlock::hecs::World;
use swarmlock::*;

use crate::random::Dice;

/// More than a mask of any one word has bits.
const NAMES: usize = 140;

fn name(number: usize) -> String {
    format!("name {}", number % NAMES)
}

#[test]
fn each_of_many_names_selects_its_own_targets() {
    let (mut world, mut targeting, mut dice) = (World::new(), Targeting::new(Up::Z), Dice::new(5));
    // Each is farther than the last. Categories and tags share their names, and must not be confused either.
    let targets: Vec<_> = (0..600)
        .map(|at| {
            let mut names = || {
                let first = dice.below(NAMES);
                [name(first), name(first + 1 + dice.below(2)), name(dice.below(NAMES))]
            };
            let names = [names(), names()];
            let (pose, categories) = (Pose::at_2d([1.0 + at as f32, 0.0]), Categories::new(&names[0]));
            (world.spawn((pose, Team(1), Targetable::default(), categories, Tags::new(&names[1]))), names)
        })
        .collect();

    let mut expected = Vec::new();
    for number in 0..NAMES {
        let (wanted, unwanted) = (name(number), name(number + 1));
        let ability = Ability::new().target_required_tag(&wanted).target_blocked_by_tag(&unwanted);
        targeting.add_ability(&wanted, ability).unwrap();
        let base = || Profile::within(1000.0);
        let profiles = [
            (0, base().allow([&wanted]).forbid([&unwanted])),
            (0, base().tier([&wanted]).policy(Condition::not(Condition::category([&unwanted])))),
            (1, base().ability(&wanted)),
            (
                1,
                base()
                    .policy(Condition::all_tags([&wanted]))
                    .policy(Condition::not(Condition::any_tag([&unwanted]))),
            ),
        ];
        for (rule, (set, profile)) in profiles.into_iter().enumerate() {
            let label = format!("rule {rule} for {wanted}");
            let selector = Selector::new(targeting.add_profile(&label, profile).unwrap());
            let nearest = targets
                .iter()
                .find(|(_, names)| names[set].contains(&wanted) && !names[set].contains(&unwanted));
            expected.push((
                world.spawn((Pose::at_2d([0.0, 0.0]), Team(0), selector)),
                nearest.unwrap().0,
                label,
            ));
        }
    }

    targeting.update(&mut world, Duration::from_millis(50));
    for (selector, target, label) in expected {
        assert_eq!(world.get::<&Selector>(selector).unwrap().target(), Some(target), "{label}");
    }
}

#[test]
fn abilities_whose_names_share_a_bucket_stay_apart() {
    // All three hash to the last of the 64 buckets that two names get.
    let [short, long, unknown] = [124, 168, 186].map(|number| format!("name {number}"));
    let (mut world, mut targeting) = (World::new(), Targeting::new(Up::Z));
    for (name, range) in [(&short, 1.0), (&long, 9.0)] {
        targeting.add_ability(name, Ability::new().policy("reach", AbilityPolicy::range(range))).unwrap();
    }
    let ids = [short, long, unknown].map(|name| AbilityId::of(&name));
    let caster = world.spawn((Pose::at_2d([0.0, 0.0]), Abilities::new(ids)));
    let target = world.spawn((Pose::at_2d([5.0, 0.0]), Targetable::default()));
    let outcomes = ids.map(|id| targeting.preview(&world, Cast::new(caster, id, target)).outcome());
    assert_eq!(outcomes, [Outcome::PolicyRejected, Outcome::Activated, Outcome::NotGranted]);
}
