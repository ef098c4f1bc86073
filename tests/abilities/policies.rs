//! The library's own policies, and what a rejection tells.

use super::*;

fn with(policy: AbilityPolicy) -> Ability {
    Ability::new().policy("test", policy)
}

fn refusal(game: &mut Game, source: Entity, target: Entity) -> Option<(Reason, Option<f32>)> {
    let report = game.cast(source, target);
    assert_eq!(report.is_activated(), report.rejection().is_none());
    report.rejection().map(|rejection| (rejection.reason(), rejection.distance()))
}

#[test]
fn a_range_includes_both_its_ends() {
    let mut game = Game::new(with(AbilityPolicy::range(10.0).min(3.0)));
    let (mage, orc) = game.pair();
    let (near, far) = (3f32.next_down(), 10f32.next_up());
    for (x, expected) in [
        (near, Some((Reason::BelowMinimumRange, Some(near)))),
        (3.0, None),
        (10.0, None),
        (far, Some((Reason::BeyondMaximumRange, Some(far)))),
    ] {
        game.get::<Pose>(orc).position.x = x;
        assert_eq!(refusal(&mut game, mage, orc), expected);
    }
}

#[test]
fn a_range_is_3d_or_planar_and_from_centre_or_edge() {
    for (up, planar, edge_to_edge, distance) in [
        (Up::Z, false, false, 13.0),
        (Up::Z, true, false, 5.0),
        (Up::Z, false, true, 10.0),
        (Up::Z, true, true, 2.0),
        (Up::Y, true, false, 153f32.sqrt()),
    ] {
        let mut game = Game { targeting: Targeting::new(up), world: World::new() };
        game.define(with(AbilityPolicy::range(1.0).planar(planar).edge_to_edge(edge_to_edge)));
        let (mage, orc) = game.pair();
        game.add(mage, (Body::round(1.0),));
        game.add(orc, (Body::round(2.0), Pose::at([3.0, 4.0, 12.0])));
        assert_eq!(refusal(&mut game, mage, orc), Some((Reason::BeyondMaximumRange, Some(distance))));
    }
}

#[test]
fn a_range_takes_the_transform_the_actor_or_the_first_with_a_fallback() {
    let far = |distance| Some((Reason::BeyondMaximumRange, Some(distance)));
    let (no_source, no_target) = (Reason::MissingSourcePosition, Reason::MissingTargetPosition);
    for (positions, whole, broken) in [
        (Some(Positions::Transform), far(5.0), [Some((no_target, None)), Some((no_source, None))]),
        (Some(Positions::Actor), far(7.0), [far(7.0), far(7.0)]),
        (None, far(5.0), [far(8.0), far(8.0)]),
    ] {
        let mut game =
            Game::new(with(positions.into_iter().fold(AbilityPolicy::range(1.0), AbilityPolicy::positions)));
        let (mage, orc) = game.pair();
        game.add(mage, (ActorPosition::new([1.0, 0.0, 0.0]),));
        game.add(orc, (ActorPosition::new([8.0, 0.0, 0.0]),));
        let both_ways = |game: &mut Game| [refusal(game, mage, orc), refusal(game, orc, mage)];
        assert_eq!(refusal(&mut game, mage, orc), whole);
        game.get::<Pose>(orc).position.y = f32::NAN;
        assert_eq!(both_ways(&mut game), broken);
        game.world.remove_one::<Pose>(orc).unwrap();
        assert_eq!(both_ways(&mut game), broken);
        game.get::<ActorPosition>(orc).0.x = f32::INFINITY;
        assert_eq!(both_ways(&mut game), [Some((no_target, None)), Some((no_source, None))]);
    }
}

#[test]
fn a_relation_follows_diplomacy() {
    let mut game = Game::new(with(AbilityPolicy::relation(Teams::Friends)));
    let (mage, orc) = game.pair();
    assert_eq!(refusal(&mut game, mage, orc), Some((Reason::WrongRelation, None)));
    game.targeting.set_relation(Team(1), Team(2), Relation::Friendly).unwrap();
    assert_eq!(refusal(&mut game, mage, orc), None);
}

#[test]
fn a_cone_includes_its_rim() {
    let mut game = Game::new(with(AbilityPolicy::facing_cone(45.0)));
    let (mage, orc) = game.pair();
    game.add(orc, (Pose::at([5.0, 5.0, 0.0]),));
    assert_eq!(refusal(&mut game, mage, orc), None);
    game.add(orc, (Pose::at([5.0, 5.0, 1.0]),));
    assert_eq!(refusal(&mut game, mage, orc), Some((Reason::OutsideCone, None)));
    game.define(with(AbilityPolicy::facing_cone(45.0).planar(true)));
    assert_eq!(refusal(&mut game, mage, orc), None);
}

#[test]
fn sight_needs_one_visible_aim_point() {
    let mut game = Game::new(with(AbilityPolicy::line_of_sight()));
    let mut grid = SightGrid::new(8, 8, 1.0, [-0.5, -0.5]).unwrap();
    grid.set_blocked(3, 0, true).unwrap();
    game.targeting.set_sight_grid(grid);
    let (mage, orc) = game.pair();
    assert_eq!(refusal(&mut game, mage, orc), Some((Reason::SightBlocked, None)));
    game.add(orc, (AimPoints::offsets([[0.0; 3], [0.0, 3.0, 0.0]]),));
    assert_eq!(refusal(&mut game, mage, orc), None);
}

#[test]
fn the_first_policy_to_reject_is_named_by_index_and_id() {
    let mut game = Game::new(Ability::new());
    game.targeting.add_ability_policy("short", AbilityPolicy::range(1.0)).unwrap();
    let (mage, orc) = game.pair();
    let open = || with(AbilityPolicy::range(9.0));
    let allies = || AbilityPolicy::relation(Teams::Friends);
    for (ability, id) in [
        (open().shared_policy("short").policy("allies", allies()), "short"),
        (open().policy("allies", allies()).shared_policy("short"), "allies"),
    ] {
        game.define(ability);
        let report = game.cast(mage, orc);
        let rejection = report.rejection().unwrap();
        assert_eq!((rejection.policy_index(), rejection.policy_id(), rejection.game_reason()), (1, id, None));
    }
}

#[test]
fn replacing_a_shared_policy_changes_every_ability_and_profile_that_uses_it() {
    let mut game = Game::new(Ability::new());
    game.targeting.add_ability_policy("reach", AbilityPolicy::range(4.0)).unwrap();
    game.define(Ability::new().shared_policy("reach"));
    let kick = game.targeting.add_ability("kick", Ability::new().shared_policy("reach")).unwrap();
    let profile = game.targeting.add_profile("kicker", Profile::within(9.0).ability("kick")).unwrap();
    let (mage, orc) = game.pair();
    game.add(mage, (Abilities::new([BOLT, kick]), Selector::new(profile)));
    for (reach, within) in [(4.0, false), (5.0, true)] {
        game.targeting.add_ability_policy("reach", AbilityPolicy::range(reach)).unwrap();
        game.wait(0.1);
        assert_eq!(
            [BOLT, kick].map(|id| game.activate(Cast::new(mage, id, orc)).is_activated()),
            [within; 2]
        );
        assert_eq!(game.get::<Selector>(mage).target(), within.then_some(orc));
    }
}

#[test]
fn the_policies_can_be_used_alone() {
    let mut game = Game::new(bolt().policy("reach", AbilityPolicy::range(5.0)).required_tag("armed"));
    let [a, b, c] = [0.0, 5.0, 6.0].map(|x| game.world.spawn((Pose::at_2d([x, 0.0]),)));
    let check = |target| game.targeting.check_policies(&game.world, Cast::new(a, BOLT, target)).outcome();
    let expected = [Outcome::Activated, Outcome::PolicyRejected, Outcome::InvalidTarget];
    assert_eq!([b, c, Entity::DANGLING].map(check), expected);
}
