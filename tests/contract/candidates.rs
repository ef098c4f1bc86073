//! Who may be picked: relations, ranges, bodies and ties.

use swarmlock::glam::Vec3;
use swarmlock::*;

use crate::game::{Game, entities};
use crate::random::Dice;

#[test]
fn a_relation_reads_back_from_either_side() {
    let mut targeting = Game::new().targeting;
    let mut search = swarmlock::ColumnSearch::new(targeting.up(), &Profile::within(1.0)).unwrap();
    assert_eq!(targeting.relation(Team(5), Team(5)), Some(Relation::Friendly));
    assert_eq!(targeting.relation(Team(5), Team(63)), Some(Relation::Hostile));
    for relation in [Relation::Friendly, Relation::Neutral, Relation::Hostile] {
        targeting.set_relation(Team(63), Team(5), relation).unwrap();
        search.set_relation(Team(63), Team(5), relation).unwrap();
        for (a, b, expected) in
            [(5, 63, Some(relation)), (63, 5, Some(relation)), (5, 64, None), (255, 5, None)]
        {
            assert_eq!(targeting.relation(Team(a), Team(b)), expected);
            assert_eq!(search.relation(Team(a), Team(b)), expected);
        }
    }
}

#[test]
fn each_team_filter_picks_its_relations_and_never_the_asker() {
    let mut game = Game::new();
    game.targeting.set_relation(Team(63), Team(5), Relation::Friendly).unwrap();
    game.targeting.set_relation(Team(32), Team(63), Relation::Neutral).unwrap();
    let [asker, mate, ally, neutral, foe] =
        [63, 63, 5, 32, 0].map(|team| game.enemy_with([1.0, 0.0], (Team(team),)));
    let stray = game.world.spawn((Pose::at_2d([1.0, 0.0]), Targetable::default()));
    let table = [
        (Teams::Enemies, vec![foe, stray], 5),
        (Teams::Hostile, vec![foe], 0),
        (Teams::Friends, vec![mate, ally], 0),
        (Teams::Neutral, vec![neutral, stray], 5),
        (Teams::Any, vec![mate, ally, neutral, foe, stray], 5),
    ];
    for (teams, expected, for_the_teamless) in table {
        let (profile, mut found) = (game.profile(Profile::within(5.0).teams(teams)), Vec::new());
        game.set(asker, Selector::new(profile));
        assert_eq!(game.pick(asker), Some(expected[0]), "{teams:?}");
        game.targeting.best_n(&game.world, &TargetQuery::by(profile, asker), 9, &mut found);
        assert_eq!(entities(&found), expected, "{teams:?}");
        game.targeting.best_n(&game.world, &TargetQuery::by(profile, stray), 9, &mut found);
        assert_eq!(found.len(), for_the_teamless, "{teams:?}");
    }
}

#[test]
fn only_the_living_and_targetable_are_candidates() {
    let (mut game, archer) = Game::with(Profile::within(9.0));
    game.enemy_with([1.0, 0.0], (Targetable(false),));
    game.enemy_with([1.0, 0.0], (Health::new(0.0, 9.0),));
    game.enemy_with([1.0, 0.0], (Health::new(-1.0, 9.0),));
    game.world.spawn((Pose::at_2d([1.0, 0.0]), Team(1)));
    let barely_alive = game.enemy_with([5.0, 0.0], (Health::new(1e-30, 9.0),));
    assert_eq!(game.pick(archer), Some(barely_alive));
    game.set(archer, Health::new(0.0, 9.0));
    assert_eq!(game.pick(archer), None);
    assert_eq!(game.changes(), [Change::Lost(barely_alive, Loss::SelectorDown)]);
}

#[test]
fn both_rims_are_inclusive_to_the_bit_for_picking_and_holding() {
    let mut dice = Dice::new(1);
    for _ in 0..150 {
        let from = dice.vector() * dice.pick(&[0.0, 30.0, 1e5]);
        let (to, planar) = (from + dice.vector() * 40.0, dice.one_in(2));
        let Vec3 { x, y, z } = (to - from) * Vec3::new(1.0, 1.0, f32::from(!planar));
        let d = ((x * x + y * y) + z * z).sqrt();
        let mut game = Game::new();
        let enemy = game.enemy_with([0.0; 2], (Pose::at(to),));
        let profile = game.profile(Profile::within(99.0).planar(planar).scan_interval_seconds(50.0));
        let holder = game.world.spawn((Pose::at(from), Team(0), Selector::new(profile)));
        for (min, max, is_in) in [(0.0, d.next_down(), false), (d, d, true), (d.next_up(), 99.0, false)] {
            game.set(holder, Selector::new(profile));
            assert_eq!(game.pick(holder), Some(enemy));
            game.slots(holder).set_min_range(Some(min));
            game.slots(holder).set_radius(Some(max));
            let picker = game.selector(Profile::within(max).min_range(min).planar(planar), [0.0; 2]);
            game.set(picker, Pose::at(from));
            let expected = is_in.then_some(enemy);
            assert_eq!([game.pick(picker), game.target(holder)], [expected; 2], "{from} to {to}");
        }
    }
}

#[test]
fn a_crowd_in_the_dead_zone_hides_nobody() {
    for crowd in [1, 8, 33, 700] {
        let (mut game, mortar) = Game::with(Profile::within(30.0).min_range(10.0));
        (0..crowd).for_each(|at| _ = game.enemy([(at % 9) as f32, (at % 4) as f32]));
        let outside = game.enemy([-18.0, 24.0]);
        assert_eq!(game.pick(mortar), Some(outside));
    }
}

#[test]
fn a_big_body_is_found_by_its_edge_from_every_side() {
    for body in [Body::round(50.0), Body::boxed([50.0, 50.0, 5.0])] {
        for [x, y] in [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]] {
            let (mut game, knight) = Game::with(Profile::within(2.0).edge_to_edge(true));
            game.set(knight, Body::round(1.0));
            (0..300).for_each(|at| _ = game.enemy([(10 + at % 20) as f32, (10 + at / 20) as f32]));
            let fort = game.enemy_with([0.0; 2], (body,));
            for (centre, distance) in [(53.0, Some(2.0)), (53.01, None), (20.0, Some(0.0))] {
                game.place(fort, [x * centre, y * centre]);
                assert_eq!(game.pick(knight), distance.map(|_| fort));
                assert_eq!(game.slots(knight).distance(), distance);
            }
        }
    }
}

#[test]
fn a_big_body_adds_little_work_for_those_far_from_it() {
    let pairs = |with_fort: bool| {
        let mut game = Game::new();
        let profile = game.profile(Profile::within(3.0).edge_to_edge(true).policy(Hurt::new()));
        for at in 0..1600 {
            let unit =
                (Team(at as u8 % 2), Selector::new(profile), Health::new(1.0 + (at % 97) as f32, 100.0));
            game.enemy_with([(at % 40) as f32 * 2.0, (at / 40) as f32 * 2.0], unit);
        }
        with_fort.then(|| game.enemy_with([-60.0, 40.0], (Body::round(50.0),)));
        game.tick();
        game.targeting.counters().pairs_scored
    };
    assert!(pairs(true) < 2 * pairs(false));
}

#[test]
fn ties_go_to_the_nearest_then_the_lowest_key_then_the_lowest_id() {
    let policies: [Policy; 4] =
        [Distance::new().into(), ViewAngle::new().into(), Alignment::new().into(), Hurt::new().into()];
    for policy in policies {
        for count in [2, 7, 8, 9, 17, 100] {
            for winner in [0, count / 2, count - 1] {
                let (mut game, archer) = Game::with(Profile::within(9.0).policy(policy.clone()));
                game.enemy_with([6.2, 3.4], (Key(0),));
                let mirrored = |at: u64| {
                    let key = Key(if at >= winner { 1 << 40 } else { u64::MAX - at });
                    game.enemy_with([3.1, if at.is_multiple_of(2) { 1.7 } else { -1.7 }], (key,))
                };
                let equals: Vec<_> = (0..count).map(mirrored).collect();
                assert_eq!(game.pick(archer), Some(equals[winner as usize]), "{policy}, {count}");
            }
        }
    }
}

#[test]
fn picking_and_validation_agree_at_the_rim_of_a_slots_own_range() {
    let mut dice = Dice::new(2);
    for _ in 0..100 {
        let (planar, by_edge) = (dice.one_in(2), dice.one_in(2));
        let (mut game, gun) = Game::with(Profile::within(500.0).planar(planar).edge_to_edge(by_edge));
        let range = AbilityPolicy::range(1.0).planar(planar).edge_to_edge(by_edge);
        let shot = game.targeting.add_ability("shot", Ability::new().policy("range", range)).unwrap();
        let bodies = [Body::round(dice.unit()), Body::boxed(dice.vector().abs())];
        let enemy = game.enemy_with([0.0; 2], (Pose::at(dice.vector() * 30.0 + 40.0), dice.pick(&bodies)));
        game.world.insert(gun, (Pose::at(dice.vector()), dice.pick(&bodies))).unwrap();
        game.tick();
        let rim = game.slots(gun).distance().unwrap();
        for (radius, is_in) in [(rim, true), (rim.next_down(), false), (rim, true)] {
            game.slots(gun).set_radius(Some(radius));
            let report = game.targeting.check_policies(&game.world, Cast::new(gun, shot, enemy).with_slot(0));
            assert_eq!((game.pick(gun).is_some(), report.is_activated()), (is_in, is_in));
        }
    }
}
