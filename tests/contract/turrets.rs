//! A heading apart from the hull, aim tolerance, and why a slot cannot hit.

use swarmlock::*;

use crate::game::Game;

#[test]
fn an_angle_from_the_turret_ignores_the_hull_and_the_arc_ignores_the_turret() {
    let (mut game, tank) = Game::with(Profile::within(20.0).policy(ViewAngle::new().along_turret()));
    let [ahead, left, _behind] = [[5.0, 0.0], [1.0, 5.0], [-5.0, 0.0]].map(|at| game.enemy(at));
    assert_eq!(game.pick(tank), Some(ahead));
    let armed = Slot::new(game.slots(tank).profile()).mounted(Mount::at(0.0, 0.0, 0.0).arc(0.0, 180.0));
    game.set(tank, Selector::from(armed));
    game.slots(tank).set_heading([-1.0, 0.9, 0.0]);
    assert_eq!(game.pick(tank), Some(left));
}

#[test]
fn a_heading_that_is_not_finite_is_reported() {
    let (mut game, tank) = Game::with(Profile::within(20.0));
    game.enemy([5.0, 0.0]);
    game.slots(tank).set_heading([f32::NAN, 0.0, 0.0]);
    assert_eq!((game.pick(tank), game.targeting.skipped()[0].fault), (None, Fault::Slot));
}

#[test]
fn auto_fire_waits_for_the_turret_by_the_profile_or_by_the_ability() {
    for by_ability in [false, true] {
        let mut game = Game::new();
        let shell =
            if by_ability { Ability::new().policy("aim", AbilityPolicy::aim(5.0)) } else { Ability::new() };
        let shell = game.targeting.add_ability("shell", shell).unwrap();
        let profile = Profile::within(20.0).ability("shell").scan_interval_seconds(100.0);
        let tank =
            game.selector(if by_ability { profile } else { profile.aim_tolerance_degrees(5.0) }, [0.0; 2]);
        game.world.insert(tank, (Abilities::new([shell]), AutoFire::instant(shell))).unwrap();
        let truck = game.enemy([0.0, 10.0]);
        let (centre, aside) = ([0.0; 3], [10.0, 0.0, 0.0]);
        for (aims, heading, is_aimed) in [
            (&[][..], [0.1, 1.0], false),
            (&[], [0.08, 1.0], true),
            (&[], [0.0, -1.0], false),
            (&[centre, aside], [1.0, 1.0], true),
            (&[centre, aside], [1.0, 0.0], false),
            (&[aside], [0.0, 1.0], true),
        ] {
            if !aims.is_empty() {
                game.set(truck, AimPoints::offsets(aims.iter().copied()));
            }
            game.slots(tank).set_heading([heading[0], heading[1], 0.0]);
            assert_eq!(game.pick(tank), Some(truck));
            assert_eq!(game.slots(tank).why_not(), (!is_aimed).then_some(WhyNot::NotAimed));
            assert_eq!(game.targeting.execute(&mut game.world).len(), usize::from(is_aimed));
            let report = game.targeting.preview(&game.world, Cast::new(tank, shell, truck));
            assert_eq!(
                report.rejection().map(Rejection::reason),
                (by_ability && !is_aimed).then_some(Reason::NotAimed)
            );
        }
    }
}

#[test]
fn an_aimed_gun_gets_the_claim_before_a_nearer_one_that_faces_away_or_that_had_it() {
    let gun = Profile::within(20.0).aim_tolerance_degrees(5.0).claims(Claims::damage(100.0));
    let mut game = Game::new();
    let [near, far] = [[6.0, 0.0], [0.0, 0.0]].map(|at| game.selector(gun.clone(), at));
    let truck = game.enemy_with([10.0, 0.0], (Health::full(50.0),));
    let mut claimant = |near_x: f32, far_x: f32| {
        game.slots(near).set_heading([near_x, 0.0, 0.0]);
        game.slots(far).set_heading([far_x, 0.0, 0.0]);
        game.tick();
        let holders: Vec<_> =
            [near, far].into_iter().filter(|gun| game.target(*gun) == Some(truck)).collect();
        assert_eq!(holders.len(), 1);
        holders[0]
    };
    assert_eq!(claimant(-1.0, 1.0), far);
    assert_eq!(claimant(1.0, 1.0), far, "an aimed holder keeps its claim");
    assert_eq!(claimant(-1.0, -1.0), far, "so does a turning one, against another that must turn");
    assert_eq!(claimant(1.0, -1.0), near);
}

#[test]
fn a_slot_says_why_it_cannot_hit_an_ordered_target() {
    let profile = Profile::within(20.0).min_range(2.0).weapon_range(10.0).max_height_difference(3.0);
    let profile = profile.policy(LineOfSight::new()).policy(Condition::not(Condition::any_tag(["decoy"])));
    let (mut game, tank) = Game::with(profile.aim_tolerance_degrees(20.0));
    let armed = Slot::new(game.slots(tank).profile()).mounted(Mount::at(0.0, 0.0, 0.0).arc(0.0, 180.0));
    game.set(tank, Selector::from(armed));
    game.walls([[2, -3]]);
    assert_eq!(game.slots(tank).why_not(), None);
    let enemy = game.enemy([0.0; 2]);
    game.slots(tank).set_order(Some(enemy));
    let cases = [
        ([1.0, 0.0, 0.0], Some(WhyNot::TooNear)),
        ([15.0, 0.0, 0.0], Some(WhyNot::TooFar)),
        ([5.0, -5.0, 0.0], Some(WhyNot::Blocked)),
        ([25.0, 0.0, 0.0], Some(WhyNot::TooFar)),
        ([-5.0, 0.0, 0.0], Some(WhyNot::OutsideArc)),
        ([5.0, 0.0, 4.0], Some(WhyNot::Height)),
        ([5.0, 5.0, 0.0], Some(WhyNot::NotAimed)),
        ([5.0, 0.0, 0.0], None),
    ];
    for (position, why_not) in cases {
        game.set(enemy, Pose::at(position));
        game.tick();
        assert_eq!((game.slots(tank).why_not(), game.slots(tank).can_hit()), (why_not, why_not.is_none()));
        assert_eq!(game.targeting.explain(&game.world, tank, 0).why_not, why_not);
    }
    game.set(enemy, Tags::new(["decoy"]));
    game.tick();
    assert_eq!(game.slots(tank).why_not(), Some(WhyNot::Vetoed));

    game.set(enemy, Tags::default());
    game.place(enemy, [15.0, 0.0]);
    game.slots(tank).set_order(None);
    game.tick();
    assert_eq!(game.slots(tank).why_not(), Some(WhyNot::TooFar), "the order's reason has gone with it");
}

#[test]
fn the_claim_of_a_turret_that_never_gets_there_expires() {
    let claims = Claims::damage(100.0).expiry_seconds(0.5);
    let gun = Profile::within(20.0).aim_tolerance_degrees(5.0).claims(claims);
    let mut game = Game::new();
    let [jammed, other] = [[6.0, 0.0], [0.0, 0.0]].map(|at| game.selector(gun.clone(), at));
    let truck = game.enemy_with([10.0, 0.0], (Health::full(50.0),));
    [jammed, other].into_iter().for_each(|gun| game.slots(gun).set_heading([-1.0, 0.0, 0.0]));
    let others_turns: Vec<_> = (0..7).map(|_| game.pick(other) == Some(truck)).collect();
    assert_eq!(others_turns, [false, false, false, false, false, true, true]);
}

#[test]
fn a_turret_with_no_heading_points_where_the_viewpoint_faces() {
    let (mut game, tank) = Game::with(Profile::within(20.0).aim_tolerance_degrees(5.0));
    game.enemy([0.0, 10.0]);
    game.slots(tank).set_viewpoint(Viewpoint::default().facing([0.0, 1.0, 0.0]));
    game.tick();
    assert!(game.slots(tank).can_hit());
}
