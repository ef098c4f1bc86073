//! Which calls work while the game holds `&mut Pose` or `&mut Health`.

use std::panic::{AssertUnwindSafe, catch_unwind};

use swarmlock::glam::Vec3;
use swarmlock::hecs::Entity;
use swarmlock::*;

use crate::game::Game;

struct LineCount(usize);

impl Canvas for LineCount {
    fn line(&mut self, _: Vec3, _: Vec3, _: Layer) {
        self.0 += 1;
    }
}

/// A hero and its target, both with health, beside some scenery.
fn duel() -> (Game, Entity, Entity) {
    let (mut game, hero) = Game::with_hero(Profile::within(10.0));
    game.world.insert_one(hero, Health::full(9.0)).unwrap();
    let enemy = game.enemy_with(5.0, 0.0, (Health::full(9.0), Tags::new(["boss"])));
    game.world.spawn((Pose::at([1.0; 3]),));
    game.update();
    (game, hero, enemy)
}

#[test]
fn what_the_snapshot_serves_borrows_neither_pose_nor_health() {
    let (Game { world, mut targeting }, hero, enemy) = duel();
    let late =
        targeting.add_profile("late", Profile::within(10.0).policy(Condition::any_tag(["boss"]))).unwrap();
    let (mut poses, mut healths) = (world.query::<&mut Pose>(), world.query::<&mut Health>());
    let _held = (poses.iter(), healths.iter());

    let query = TargetQuery::at(late, [0.0; 3]).team(Team(1));
    assert_eq!(targeting.best(&world, &query).unwrap().entity, enemy);
    assert!(targeting.ask(&world, &query, Condition::all_tags(["boss"]), enemy).unwrap().passes);
    assert_eq!(targeting.explain_query(&world, &query).target, Some(enemy));
    assert_eq!(targeting.explain(&world, hero, 0).best, Some(enemy));
    assert_eq!(targeting.audit(&world), []);
    let mut lines = LineCount(0);
    targeting.draw(&world, Drawing::selector(hero), &mut lines);
    assert!(lines.0 > 0);
}

#[test]
fn the_findings_of_an_explanation_borrow_nothing_more() {
    let (mut game, hero) = Game::with_hero(Profile::within(10.0).forbid(["air"]));
    game.world.insert(hero, (Player::new(), Engaged::new(), Key(1), Categories::new(["ground"]))).unwrap();
    assert_eq!(game.targeting.explain(&game.world, hero, 0).findings, []);
    game.update();
    let mut query = game.world.query::<(&mut Player, &mut Engaged, &mut Key, &mut Categories)>();
    let _held = query.iter();
    assert_eq!(game.targeting.explain(&game.world, hero, 0).findings.len(), 1);
}

#[test]
fn a_query_from_an_entity_does_not_borrow_health() {
    let (Game { world, targeting }, hero, enemy) = duel();
    let _held = world.get::<&mut Health>(hero).unwrap();
    for query in [TargetQuery::by(ProfileId::of("hero"), hero), TargetQuery::by_slot(hero, 0)] {
        assert_eq!(targeting.best(&world, &query).unwrap().entity, enemy);
    }
}

#[test]
fn an_entity_that_was_skipped_for_its_health_still_finds_nothing() {
    let (mut game, hero, _) = duel();
    game.world.insert_one(hero, Health::full(f32::NAN)).unwrap();
    game.update();
    assert_eq!(game.targeting.best(&game.world, &TargetQuery::by_slot(hero, 0)), None);
}

#[test]
fn calls_about_the_live_world_panic_as_documented() {
    let calls: [fn(&Game, Entity, Entity); 4] = [
        |game, hero, _| _ = game.targeting.best(&game.world, &TargetQuery::by_slot(hero, 0)),
        |game, hero, _| _ = game.targeting.aim_point(&game.world, hero, 0),
        |game, _, enemy| _ = game.targeting.targetable_at(&game.world, enemy),
        |game, hero, enemy| {
            _ = game.targeting.preview(&game.world, Cast::new(hero, AbilityId::of("zap"), enemy))
        },
    ];
    for call in calls {
        let (game, hero, enemy) = duel();
        let _held = [hero, enemy].map(|entity| game.world.get::<&mut Pose>(entity).unwrap());
        assert!(catch_unwind(AssertUnwindSafe(|| call(&game, hero, enemy))).is_err());
    }
}
