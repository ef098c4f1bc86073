//! A selector is engaged just when brute force finds a hostile in range.

use std::time::Duration;

use swarmlock::*;

use crate::random::Arena;

#[test]
fn engagement_equals_brute_force() {
    let mut outcomes = [0; 2];
    for seed in 0..400 {
        let mut arena = Arena::new(seed, 5 + seed as usize % 150, true);
        let radius = arena.length() * arena.dice.pick(&[0.2, 1.0]);
        let profile = Profile::within(radius)
            .teams(Teams::Hostile)
            .planar(arena.dice.one_in(2))
            .edge_to_edge(arena.dice.one_in(2))
            .engagement(Engagement::within(radius));
        let Arena { mut world, mut targeting, entities, .. } = arena;
        let profile = targeting.add_profile("watching", profile).unwrap();
        for entity in &entities {
            world.insert(*entity, (Selector::new(profile), Engaged::new())).unwrap();
        }
        targeting.update(&mut world, Duration::from_millis(50));
        for &entity in &entities {
            let query = TargetQuery::by(profile, entity);
            let is_alive = world.get::<&Health>(entity).ok().is_none_or(|health| health.is_alive());
            let is_near = entities.iter().any(|other| targeting.evaluate(&world, &query, *other).is_some());
            let is_engaged = world.get::<&Engaged>(entity).unwrap().is_engaged();
            assert_eq!(is_engaged, is_alive && is_near, "seed {seed}, {entity:?}");
            outcomes[usize::from(is_engaged)] += 1;
        }
    }
    assert!(outcomes.iter().all(|count| *count > 3000), "{outcomes:?}");
}
