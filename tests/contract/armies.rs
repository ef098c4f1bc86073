//! Categories, persistence, orders, stances, weapons, splash and leading.

use swarmlock::glam::Vec3;
use swarmlock::*;

use crate::game::Game;

fn of(names: &[&str]) -> (Categories,) {
    (Categories::new(names),)
}

#[test]
fn categories_are_allowed_and_forbidden_even_under_an_order() {
    let (mut game, flak) = Game::with(Profile::within(20.0).allow(["air"]).forbid(["stealth"]));
    game.enemy([1.0, 0.0]);
    let ghost = game.enemy_with([2.0, 0.0], of(&["air", "stealth"]));
    let plane = game.enemy_with([9.0, 0.0], of(&["heavy", "air"]));
    game.slots(flak).set_order(Some(ghost));
    assert_eq!((game.pick(flak), game.slots(flak).order()), (Some(plane), None));
}

#[test]
fn a_higher_tier_or_a_hittable_target_takes_over_whatever_the_margin_and_cooldown() {
    let profile = Profile::within(20.0).weapon_range(10.0).tier(["air"]).tier(["tank"]);
    let (mut game, gun) = Game::with(profile.switch_margin(9.0).switch_cooldown_seconds(99.0));
    for (x, category, can_hit) in
        [(11.0, "air", false), (1.0, "hut", true), (5.0, "tank", true), (10.0, "air", true)]
    {
        let newcomer = game.enemy_with([x, 0.0], of(&[category]));
        assert_eq!((game.pick(gun), game.slots(gun).can_hit()), (Some(newcomer), can_hit));
    }
}

#[test]
fn a_table_of_armour_classes_feeds_the_score() {
    let table = CategoryTable::new([("light", 0.25), ("heavy", 0.75)]);
    let (mut game, cannon) = Game::with(Profile::within(20.0).policy(table));
    game.enemy_with([1.0, 0.0], of(&["light"]));
    let heavy = game.enemy_with([9.0, 0.0], of(&["heavy"]));
    assert_eq!((game.pick(cannon), game.slots(cannon).score()), (Some(heavy), Some(0.75)));
}

#[test]
fn a_table_with_a_veto_never_ignores_it() {
    let mut game = Game::new();
    let table = CategoryTable::new([("heavy", 1.0)]).otherwise(0.5).veto();
    let added = game.targeting.add_profile("cannon", Profile::within(20.0).policy(table));
    game.enemy([1.0, 0.0]);
    game.tick();
    let found = added.ok().and_then(|id| game.targeting.best(&game.world, &TargetQuery::at_2d(id, [0.0; 2])));
    assert_eq!(found, None, "it must be refused, or else veto");
}

#[test]
fn a_target_is_kept_farther_and_wider_than_it_is_acquired() {
    let cone = ViewAngle::new().max_degrees(30.0).acquire_only();
    let (mut game, guard) = Game::with(Profile::within(10.0).keep_radius(15.0).policy(cone));
    let thief = game.enemy([0.0; 2]);
    let path = [
        (12.0, false),
        (-5.0, false),
        (10.0, true),
        (15.0, true),
        (-5.0, true),
        (15.1, false),
        (12.0, false),
    ];
    for (x, is_held) in path {
        game.place(thief, [x, 0.0]);
        assert_eq!(game.pick(guard), is_held.then_some(thief), "{x}");
    }
}

#[test]
fn a_zombie_remembers_where_it_last_saw_its_prey() {
    let (mut game, zombie) = Game::with(Profile::within(20.0).memory_seconds(0.3).policy(LineOfSight::new()));
    game.walls([[3, 0]]);
    let prey = game.enemy([6.0, 5.0]);
    game.tick();
    game.place(prey, [6.0, 4.0]);
    assert_eq!((game.pick(zombie), game.slots(zombie).last_seen()), (Some(prey), None));
    game.place(prey, [6.0, 1.0]);
    for remembers in [true, true, true, false] {
        assert_eq!(game.pick(zombie), None);
        assert_eq!(game.slots(zombie).last_seen(), remembers.then_some((prey, Vec3::new(6.0, 4.0, 0.0))));
    }
}

#[test]
fn a_profile_without_memory_forgets_the_held_target_at_once() {
    // Between scans a held target needs no task, which is what would forget it.
    for plain in [Profile::within(20.0), Profile::within(20.0).scan_interval_seconds(1e5)] {
        let remembering = plain.clone().memory_seconds(10.0);
        let (mut game, zombie) = Game::with(remembering.clone());
        let prey = game.enemy([6.0, 5.0]);
        game.tick();
        game.targeting.add_profile("profile 1", plain).unwrap();
        assert_eq!(game.pick(zombie), Some(prey));
        game.targeting.add_profile("profile 1", remembering).unwrap();
        game.place(prey, [60.0, 5.0]);
        assert_eq!((game.pick(zombie), game.slots(zombie).last_seen()), (None, None));
    }
}

#[test]
fn a_memory_fades_between_scans() {
    let (mut game, zombie) = Game::with(Profile::within(20.0).memory_seconds(0.3).scan_interval_seconds(1e5));
    let prey = game.enemy([6.0, 5.0]);
    game.tick();
    game.place(prey, [60.0, 5.0]);
    for remembers in [true, true, true, false] {
        assert_eq!((game.pick(zombie), game.slots(zombie).last_seen().is_some()), (None, remembers));
    }
}

#[test]
fn a_dead_selector_remembers_nothing() {
    let (mut game, zombie) = Game::with(Profile::within(20.0).memory_seconds(0.1));
    game.enemy([6.0, 5.0]);
    game.tick();
    game.set(zombie, Health::new(0.0, 1.0));
    (0..5).for_each(|_| game.tick());
    assert_eq!(game.slots(zombie).last_seen(), None);
}

#[test]
fn an_order_beats_scoring_and_falls_back_at_once() {
    let (mut game, tank) = Game::with(Profile::within(10.0).tier(["air"]).scan_interval_seconds(1e5));
    let (best, ordered) = (game.enemy_with([1.0, 0.0], of(&["air"])), game.enemy([50.0, 0.0]));
    game.tick();
    game.slots(tank).set_order(Some(ordered));
    assert_eq!((game.pick(tank), game.slots(tank).can_hit()), (Some(ordered), false));
    game.place(ordered, [9.0, 0.0]);
    assert_eq!((game.pick(tank), game.slots(tank).can_hit()), (Some(ordered), true));
    game.slots(tank).set_order(None);
    assert_eq!(game.pick(tank), Some(best));
    game.slots(tank).set_order(Some(ordered));
    game.tick();
    game.set(ordered, Health::new(0.0, 1.0));
    assert_eq!((game.pick(tank), game.slots(tank).order()), (Some(best), None));
    assert_eq!(game.changes(), [Change::Lost(ordered, Loss::Died), Change::Acquired(best)]);
}

#[test]
fn stances_limit_picks_but_not_orders() {
    let (mut game, guard) = Game::with(Profile::within(10.0));
    let avenger = game.selector(Profile::within(10.0).policy(LastAttacker::new()), [0.0; 2]);
    let (near, attacker) = (game.enemy([1.0, 0.0]), game.enemy([9.0, 0.0]));
    assert_eq!(game.pick(guard), Some(near));
    game.slots(guard).set_stance(Stance::ReturnFire);
    assert_eq!((game.pick(guard), game.changes()), (None, vec![Change::Lost(near, Loss::Stance)]));
    for unit in [guard, avenger] {
        game.slots(unit).set_last_attacker(Some(attacker));
        assert_eq!(game.pick(unit), Some(attacker));
    }
    game.slots(guard).set_stance(Stance::HoldFire);
    assert_eq!(game.pick(guard), None);
    game.slots(guard).set_order(Some(near));
    assert_eq!(game.pick(guard), Some(near));
}

#[test]
fn a_leash_keeps_picks_near_the_post() {
    let (mut game, dog) = Game::with(Profile::within(20.0));
    let (outside, inside) = (game.enemy([-1.0, 0.0]), game.enemy([15.0, 0.0]));
    game.slots(dog).set_leash([10.0, 0.0, 0.0], 5.0);
    assert_eq!(game.pick(dog), Some(inside));
    game.place(inside, [15.1, 0.0]);
    assert_eq!(game.pick(dog), None);
    game.slots(dog).clear_leash();
    assert_eq!(game.pick(dog), Some(outside));
}

#[test]
fn each_weapon_has_its_own_profile_mount_arc_and_target() {
    for up in [Up::Y, Up::Z] {
        let mut game = Game::new();
        game.targeting = Targeting::new(up);
        let (gun, flak) =
            (game.profile(Profile::within(5.0)), game.profile(Profile::within(30.0).allow(["air"])));
        let (ahead, above) = (up.point([0.0, 1.0], 0.0), up.point([0.0; 2], 1.0));
        let left = above.cross(ahead);
        let weapons = Selector::new(flak)
            .with_slot(Slot::new(gun).mounted(Mount::at(10.0, 0.0, 0.0)))
            .with_slot(Slot::new(gun).mounted(Mount::at(0.0, 1.0, 0.0).arc(90.0, 60.0)).named("port"));
        let ship = game.world.spawn((Pose::at(Vec3::ZERO).facing(ahead), Team(0), weapons));
        let [plane, bow, port, _, _] = [above * 20.0, ahead * 15.0, left * 6.0, -left, left * 2.0 + ahead]
            .map(|at| game.enemy_with([0.0; 2], (Pose::at(at),)));
        game.set(plane, Categories::new(["air"]));
        game.tick();
        let targets: Vec<_> = game.slots(ship).slots().map(Slot::target).collect();
        assert_eq!(targets, [plane, bow, port].map(Some), "{up:?}");
        assert_eq!(game.slots(ship).slot_index("port"), Some(2));
    }
}

#[test]
fn splash_prefers_the_most_enemies_and_the_fewest_friends() {
    let (mut game, mortar) = Game::with(Profile::within(40.0).policy(Splash::within(2.0)));
    game.enemy([3.0, 0.0]);
    let [_, of_three, _] = [18.0, 20.0, 22.0].map(|x| game.enemy([x, 0.0]));
    let [_, of_two] = [-31.0, -30.0].map(|x| game.enemy([x, 0.0]));
    assert_eq!(game.pick(mortar), Some(of_three));
    (0..2).for_each(|_| _ = game.enemy_with([20.0, 0.0], (Team(0),)));
    assert_eq!(game.pick(mortar), Some(of_two));
}

#[test]
fn leading_vetoes_what_outruns_the_projectile() {
    let (mut game, gun) = Game::with(Profile::within(20.0).policy(Lead::at_speed(5.0)));
    game.enemy_with([2.0, 0.0], (Velocity::new([6.0, 0.0, 0.0]),));
    let crossing = game.enemy_with([8.0, 0.0], (Velocity::new([0.0, 3.0, 0.0]),));
    assert_eq!(game.pick(gun), Some(crossing));
    assert_eq!(intercept([0.0; 3], 5.0, [8.0, 0.0, 0.0], [0.0, 3.0, 0.0]), Some(Vec3::new(8.0, 6.0, 0.0)));
}

#[test]
fn splashes_of_two_sizes_are_counted_apart() {
    let [small, large] = [1.0, 5.0].map(|radius| Splash::within(radius).max(4.0));
    let (mut game, mortar) = Game::with(Profile::within(11.0).policy(small).policy(large));
    let [near, ..] = [10.0, 13.0, 14.0].map(|x| game.enemy([x, 0.0]));
    assert_eq!((game.pick(mortar), game.slots(mortar).score()), (Some(near), Some((0.25 + 0.75) / 2.0)));
}

#[test]
fn splash_counts_only_enemies_of_the_profiles_categories_but_every_friend() {
    let (mut game, flak) = Game::with(Profile::within(20.0).allow(["air"]).policy(Splash::within(2.0)));
    let [plane, _] = [10.0, 11.0].map(|x| game.enemy_with([x, 0.0], of(&["air"])));
    (0..4).for_each(|_| _ = game.enemy([10.0, 1.0]));
    game.enemy_with([10.0, -1.0], (Team(0),));
    assert_eq!((game.pick(flak), game.slots(flak).score()), (Some(plane), Some(1.0 / 8.0)));
}
