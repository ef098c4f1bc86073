//! Turned boxes, height and lines of fire, for a profile and for an ability alike.

use swarmlock::glam::{Vec2, Vec3};
use swarmlock::hecs::{Entity, World};
use swarmlock::*;

use crate::game::{Game, entities};
use crate::random::Dice;

/// Whether the profile picks the enemy, which must agree with whether an ability with `policy` may be used on it.
fn accepts(game: &mut Game, [shooter, enemy]: [Entity; 2], policy: &AbilityPolicy) -> bool {
    let ability = game.targeting.add_ability("shot", Ability::new().policy("only", policy.clone())).unwrap();
    game.slots(shooter).request_pick();
    let is_picked = game.pick(shooter) == Some(enemy) && game.slots(shooter).can_hit();
    assert_eq!(
        game.targeting.check_policies(&game.world, Cast::new(shooter, ability, enemy)).is_activated(),
        is_picked
    );
    is_picked
}

#[test]
fn limits_on_height_include_their_ends() {
    let within = || Profile::within(20.0);
    let by_height = AbilityPolicy::range(10.0).planar(true).range_per_height(0.5);
    let reach = [
        ([14.0, -8.0], true),
        ([14.1, -8.0], false),
        ([6.0, 8.0], true),
        ([6.1, 8.0], false),
        ([0.0, 21.0], false),
    ];
    let pitch = [
        ([5.0, 5.0], true),
        ([5.0, 5.1], false),
        ([5.0, 0.0], true),
        ([5.0, -0.1], false),
        ([0.0, 0.0], true),
    ];
    let floors = [
        ([5.0, 3.0], true),
        ([5.0, 3.1], false),
        ([5.0, -3.0], true),
        ([5.0, -3.1], false),
        ([0.0, 0.0], true),
    ];
    let cases = [
        (within().pitch_degrees(0.0, 45.0), AbilityPolicy::pitch(0.0, 45.0), pitch),
        (within().max_height_difference(3.0), AbilityPolicy::height_difference(3.0), floors),
        (Profile::within(10.0).planar(true).range_per_height(0.5), by_height.clone(), reach),
        (within().weapon_range(10.0).planar(true).range_per_height(0.5), by_height, reach),
    ];
    for (profile, policy, places) in cases {
        let (mut game, shooter) = Game::with(profile);
        let enemy = game.enemy([0.0; 2]);
        for ([x, z], passes) in places {
            game.set(enemy, Pose::at([x, 0.0, z]));
            assert_eq!(accepts(&mut game, [shooter, enemy], &policy), passes, "{policy:?} at {x}, {z}");
        }
    }
}

#[test]
fn height_moves_the_keep_radius_and_leaves_the_score() {
    let (mut game, archer) =
        Game::with(Profile::within(10.0).keep_radius(12.0).planar(true).range_per_height(1.0));
    let enemy = game.enemy([0.0; 2]);
    for (x, score) in [(5.0, Some(0.5)), (15.5, Some(0.0)), (16.5, None), (15.5, None), (13.5, Some(0.0))] {
        game.set(enemy, Pose::at([x, 0.0, -4.0]));
        game.tick();
        assert_eq!(game.slots(archer).score(), score, "{x}");
    }
}

#[test]
fn bad_heights_and_tolerances_name_their_keys() {
    let profile =
        Profile::within(5.0).range_per_height(-1.0).pitch_degrees(40.0, 10.0).max_height_difference(f32::NAN);
    let profile = profile.aim_tolerance_degrees(200.0).orders(Orders::new().hidden_seconds(-1.0));
    let error =
        Game::new().targeting.add_profile("p", profile.forbid(["wall"]).only_on_order(["wall"])).unwrap_err();
    let keys = [
        "range_per_height",
        "pitch_degrees",
        "max_height_difference",
        "aim_tolerance_degrees",
        "orders.hidden_seconds",
        "only_on_order",
    ];
    keys.iter().for_each(|key| assert!(error.to_string().contains(key), "no `{key}` in {error}"));
}

#[test]
fn only_a_visible_living_friend_strictly_across_the_shot_blocks_it() {
    let (mut game, gun) = Game::with(Profile::within(20.0).policy(LineOfFire::new()));
    game.world.insert(gun, (Targetable::default(), Body::round(1.0))).unwrap();
    let (enemy, other) = (game.enemy([10.0, 0.0]), game.enemy([0.0; 2]));
    let friend = (Team(0), SeenBy(1), Health::full(1.0));
    let cases = [
        ([5.0, 0.9, 0.0], friend, false),
        ([5.0, 1.0, 0.0], friend, true),
        ([5.0, 0.0, 1.1], friend, true),
        ([0.5, 0.0, 0.0], friend, true),
        ([-2.0, 0.0, 0.0], friend, true),
        ([10.9, 0.0, 0.0], friend, false),
        ([11.0, 0.0, 0.0], friend, true),
        ([5.0, 0.0, 0.0], (Team(0), SeenBy(0), friend.2), true),
        ([5.0, 0.0, 0.0], (Team(0), SeenBy(1), Health::new(0.0, 1.0)), true),
        ([10.5, 0.0, 0.0], (Team(1), SeenBy(1), friend.2), true),
    ];
    for (position, kind, is_clear) in cases {
        game.world.insert(other, (Pose::at(position), Body::round(1.0), kind.0, kind.1, kind.2)).unwrap();
        assert_eq!(
            accepts(&mut game, [gun, enemy], &AbilityPolicy::line_of_fire()),
            is_clear,
            "{position:?} {kind:?}"
        );
    }
}

#[test]
fn a_shot_along_the_face_of_a_friends_box_passes() {
    let (mut game, gun) = Game::with(Profile::within(20.0).policy(LineOfFire::new()));
    let (enemy, friend) = (game.enemy([10.0, 0.0]), game.enemy_with([0.0; 2], (Team(0),)));
    for (y, half_height, is_clear) in [(1.0, 1.0, true), (0.9, 1.0, false), (0.9, 0.0, false)] {
        game.world.insert(friend, (Pose::at_2d([5.0, y]), Body::boxed([1.0, 1.0, half_height]))).unwrap();
        assert_eq!(accepts(&mut game, [gun, enemy], &AbilityPolicy::line_of_fire()), is_clear, "{y}");
    }
}

#[test]
fn a_friend_killed_in_a_batch_blocks_as_it_would_between_single_casts() {
    for is_batch in [false, true] {
        let (mut game, gun) = Game::with(Profile::within(20.0));
        let shot = Ability::new().policy("clear", AbilityPolicy::line_of_fire()).effect(Effect::damage(9.0));
        let shot = game.targeting.add_ability("shot", shot).unwrap();
        game.set(gun, Abilities::new([shot]));
        let friend = game.enemy_with([5.0, 0.0], (Team(0), Body::round(1.0), Health::full(1.0)));
        let casts =
            [Cast::new(gun, shot, friend), Cast::new(gun, shot, game.enemy([10.0, 0.0])).with_order(1)];
        game.tick();
        let reports = if is_batch {
            game.targeting.submit_all(&casts);
            game.targeting.execute(&mut game.world).to_vec()
        } else {
            casts.map(|cast| game.targeting.activate(&mut game.world, cast)).to_vec()
        };
        assert!(reports[0].is_activated());
        assert_eq!(reports[1].rejection().unwrap().reason(), Reason::FriendInTheWay);
    }
}

/// Points that fill a turned box closely, on the ground.
fn points_of(centre: Vec2, ahead: Vec2, half_size: Vec2) -> Vec<Vec2> {
    let steps = || (-12..=12).map(|step| step as f32 / 12.0);
    let point = move |x: f32, y: f32| centre + ahead * (x * half_size.x) + ahead.perp() * (y * half_size.y);
    steps().flat_map(|x| steps().map(move |y| point(x, y))).collect()
}

#[test]
fn the_distance_between_turned_boxes_is_that_of_their_nearest_points() {
    let mut overlaps = 0;
    for seed in 0..120 {
        let mut dice = Dice::new(seed);
        let up = dice.pick(&[Up::Y, Up::Z]);
        let (mut world, mut targeting) = (World::new(), Targeting::new(up));
        let profile = targeting.add_profile("claw", Profile::within(99.0).edge_to_edge(true)).unwrap();
        let reach = Ability::new().policy("none", AbilityPolicy::range(99.0).min(98.0).edge_to_edge(true));
        let reach = targeting.add_ability("reach", reach).unwrap();
        let [(a, own, low), (b, theirs, high)] = [(); 2].map(|()| {
            let (centre, facing) = (dice.vector() * 3.0, dice.vector());
            let (half_size, turns) = (dice.vector().abs() * up.point([3.0, 1.0], 2.0), !dice.one_in(4));
            let unit =
                world.spawn((Pose::at(centre).facing(facing), Body::boxed(half_size), Targetable(true)));
            if turns {
                world.insert_one(unit, Turns).unwrap();
            }
            let ahead = if turns { up.ground(facing).normalize() } else { Vec2::X };
            (
                unit,
                points_of(up.ground(centre), ahead, up.ground(half_size)),
                [up.height(centre), up.height(half_size)],
            )
        });
        targeting.refresh(&world);
        let on_ground =
            own.iter().flat_map(|a| theirs.iter().map(|b| a.distance(*b))).fold(f32::MAX, f32::min);
        let sampled = Vec2::new(on_ground, ((low[0] - high[0]).abs() - low[1] - high[1]).max(0.0)).length();
        let distance = targeting.evaluate(&world, &TargetQuery::by(profile, a), b).unwrap().distance;
        assert!((-1e-4..0.14).contains(&(sampled - distance)), "seed {seed}: {distance}, not {sampled}");
        let report = targeting.check_policies(&world, Cast::new(a, reach, b));
        assert_eq!(report.rejection().unwrap().distance(), Some(distance));
        overlaps += usize::from(distance == 0.0);
    }
    assert!((5..60).contains(&overlaps), "{overlaps}");
}

#[test]
fn areas_and_sight_follow_a_turned_wall() {
    let (mut game, claw) = Game::with(Profile::within(30.0).edge_to_edge(true).policy(LineOfSight::new()));
    let wall = game.enemy_with(
        [0.0; 2],
        (Pose::at([0.5, 0.5, 0.0]).facing([1.0, 1.0, 0.0]), Body::boxed([8.0, 1.0, 1.0]), Turns),
    );
    game.place(claw, [12.5, 12.5]);
    game.walls((-5..=5).map(|step| [step, step]));
    assert_eq!(game.pick(claw), Some(wall), "it is not hidden by the cells that it stands on");
    game.walls([[0, 0], [6, 0]]);
    game.place(claw, [12.5, 0.5]);
    assert_eq!(game.pick(claw), None, "but it is by one that it would overlap unturned");

    let (blast, mut found) = (game.profile(Profile::within(1.0).edge_to_edge(true)), Vec::new());
    for (at, hits) in [([5.0, 5.0], true), ([7.0, 0.0], false)] {
        let end = Vec3::new(at[0] + 0.5, at[1] - 0.5, 0.0);
        for area in [Area::sphere(0.5), Area::boxed([0.5; 3]), Area::segment(end, 0.1)] {
            game.targeting.in_area(&game.world, &TargetQuery::at_2d(blast, at), area, &mut found);
            assert_eq!(entities(&found) == [wall], hits, "{area:?} at {at:?}");
        }
    }
}
