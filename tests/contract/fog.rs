//! For a team, a world with hidden entities equals a world without them.

use swarmlock::hecs::Entity;
use swarmlock::*;

use crate::game::{Game, TICK};
use crate::random::{Arena, Dice};

/// All that team 0 can learn.
fn knowledge(arena: &Arena, viewers: &[Entity]) -> Vec<String> {
    let (world, targeting, mut found) = (&arena.world, &arena.targeting, Vec::new());
    let events = targeting.events().iter().filter(|event| viewers.contains(&event.selector));
    let mut facts: Vec<_> = events.map(|event| format!("{event:?}")).collect();
    for &viewer in viewers {
        facts.push(format!("{viewer:?}: {:?}", *world.get::<&Selector>(viewer).unwrap()));
        let (query, reach) = (TargetQuery::by_slot(viewer, 0), arena.scale * 4.0);
        targeting.best_n(world, &query, 5, &mut found);
        facts.push(format!("best {found:?}"));
        targeting.in_area(world, &query, Area::sphere(reach), &mut found);
        facts.push(format!("area {found:?}"));
        targeting.chain(world, &query, 3, reach, &mut found);
        facts.push(format!("chain {found:?}"));
        let rated = arena.entities.iter().filter_map(|other| targeting.evaluate(world, &query, *other));
        facts.push(format!("rated {:?}", rated.collect::<Vec<_>>()));
    }
    facts
}

#[test]
fn a_hidden_entity_is_as_if_despawned() {
    let mut losses = 0;
    for seed in 0..80 {
        let (mut arenas, mut dice) = ([(); 2].map(|()| Arena::new(seed, 50, true)), Dice::new(seed));
        // Allies that share claims act on what they see. A chain leaves team 0 its friends, but no allies.
        for (arena, [a, b]) in [0, 1].into_iter().flat_map(|arena| [(arena, [0, 63]), (arena, [63, 62])]) {
            arenas[arena].targeting.set_relation(Team(a), Team(b), Relation::Friendly).unwrap();
        }
        let is_viewer = |entity: &Entity| {
            let entity = arenas[0].world.entity(*entity).unwrap();
            entity.has::<Selector>() && entity.get::<&Team>().is_some_and(|team| *team == Team(0))
        };
        let (viewers, others): (Vec<_>, Vec<_>) = arenas[0].entities.iter().copied().partition(is_viewer);
        if viewers.is_empty() {
            continue;
        }
        for _ in 0..4 {
            let (ordered, hurt, culprit) = (dice.pick(&viewers), dice.pick(&viewers), dice.pick(&others));
            let [foggy, bare] = arenas.each_mut().map(|arena| {
                arena.world.get::<&mut Selector>(ordered).unwrap().set_order(Some(culprit));
                arena.world.get::<&mut Selector>(hurt).unwrap().set_last_attacker(Some(culprit));
                arena.targeting.update(&mut arena.world, TICK);
                knowledge(arena, &viewers)
            });
            foggy.iter().zip(&bare).for_each(|(foggy, bare)| assert_eq!(foggy, bare, "seed {seed}"));
            losses += bare.iter().filter(|fact| fact.contains("Gone")).count();
            for &victim in others.iter().filter(|_| dice.one_in(4)) {
                arenas[0].world.insert_one(victim, SeenBy(!1)).unwrap();
                _ = arenas[1].world.despawn(victim);
            }
        }
    }
    assert!(losses > 100, "{losses}");
}

#[test]
fn a_live_aim_point_does_not_follow_a_target_into_fog() {
    let (mut game, archer) = Game::with(Profile::within(9.0));
    let enemy = game.enemy([5.0, 0.0]);
    game.tick();
    assert_eq!(game.targeting.aim_point(&game.world, archer, 0), Some([5.0, 0.0, 0.0].into()));
    game.set(enemy, SeenBy::teams([Team(1)]));
    assert_eq!(game.targeting.aim_point(&game.world, archer, 0), None);
}
