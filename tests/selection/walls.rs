//! Rays that are tested against walls eight at a time hide nothing that can be seen.

use std::time::Duration;

use swarmlock::glam::Vec2;
use swarmlock::hecs::World;
use swarmlock::*;

use crate::random::Dice;

const TICK: Duration = Duration::from_millis(50);

/// Single cells of wall, so that many rays pass close by one.
fn scattered_walls(
    dice: &mut Dice,
    [columns, rows]: [u32; 2],
    cell_size: f32,
    origin: Vec2,
    one_in: usize,
) -> SightGrid {
    let mut grid = SightGrid::new(columns, rows, cell_size, origin).unwrap();
    for cell in 0..columns * rows {
        grid.set_blocked(cell % columns, cell / columns, dice.one_in(one_in)).unwrap();
    }
    grid
}

#[test]
fn few_targets_among_many_walls() {
    let (mut picks, mut blind) = (0, 0);
    for seed in 0..500 {
        let mut dice = Dice::new(seed);
        let (up, cell_size) = (dice.pick(&[Up::Y, Up::Z]), dice.pick(&[1.0, 0.3, 2.0, 1e-6, 1e9]));
        let origin = Vec2::new(dice.pick(&[0.0, -20.0, 3000.0]), dice.pick(&[0.0, -7.3])) * cell_size;
        let (size, one_in) = ([(); 2].map(|()| dice.pick(&[3, 8, 17, 40, 70])), dice.pick(&[6, 15, 40]));
        let (mut world, mut targeting) = (World::new(), Targeting::new(up));
        targeting.set_sight_grid(scattered_walls(&mut dice, size, cell_size, origin, one_in));
        targeting.add_ability("shot", Ability::new().policy("seen", AbilityPolicy::line_of_sight())).unwrap();
        let far = Profile::within(60.0 * cell_size).policy(Distance::new().prefer_far());
        let profiles = [
            far.clone().policy(LineOfSight::new()),
            far.clone().policy(LineOfSight::new()),
            far.clone().policy(LineOfSight::new().optional().weight(0.1)),
            far.ability("shot"),
        ];
        let profile = targeting.add_profile("profile", dice.pick(&profiles)).unwrap();
        // Some stand on borders and corners, or a hair beside them, and some outside the grid.
        let (steps, hair) = (dice.pick(&[1.0, 2.0, 1e4]), dice.pick(&[0.0, 0.0, 1e-6, 1e-3]));
        let is_rich = dice.one_in(2);
        for number in 0..150 + seed % 2 {
            let cells = size.map(|side| {
                ((dice.unit() * (side as f32 + 8.0) - 4.0) * steps).round() / steps + dice.signed() * hair
            });
            let pose = Pose::at(up.point(origin + Vec2::from(cells) * cell_size, 0.0));
            let unit = world.spawn((pose, Team(u8::from(number < 12)), Targetable(true)));
            if number >= 12 {
                let mount = Mount::at(cell_size * dice.pick(&[0.0, 0.0, 1.5]), 0.0, 0.0);
                world.insert_one(unit, Selector::from(Slot::new(profile).mounted(mount))).unwrap();
            }
            if is_rich {
                let (body, aims) = (Body::round(cell_size * dice.pick(&[0.0, 0.9, 1.0, 3.0])), dice.below(3));
                let aims = AimPoints::offsets((0..aims).map(|_| dice.vector() * cell_size * 2.0));
                world.insert(unit, (body, aims, Eyes(dice.vector() * cell_size))).unwrap();
            }
        }
        targeting.set_verify(true);
        targeting.update(&mut world, TICK);
        assert_eq!(targeting.counters().mismatches, 0, "seed {seed}");
        for selector in world.query_mut::<&Selector>() {
            *if selector.target().is_some() { &mut picks } else { &mut blind } += 1;
        }
    }
    assert!(picks > 30_000 && blind > 1000, "{picks} had a target, and {blind} none");
}

#[test]
fn crowds_that_walls_mostly_hide() {
    let (mut picks, mut blind) = (0, 0);
    for seed in 0..40 {
        let (mut dice, mut world, mut targeting) = (Dice::new(seed), World::new(), Targeting::new(Up::Z));
        let one_in = dice.pick(&[3, 6]);
        targeting.set_sight_grid(scattered_walls(&mut dice, [40, 40], 1.0, Vec2::ZERO, one_in));
        let plain = Profile::within(12.0).policy(Distance::new()).policy(Hurt::new());
        let sighted = plain.clone().policy(LineOfSight::new());
        // Those that ignore walls share batches with those that do not.
        let profiles = [
            sighted.clone().policy(ViewAngle::new()),
            sighted.clone().policy(Random::new()),
            sighted.clone().weapon_range(dice.pick(&[6.0, 12.0])),
            sighted,
            plain,
        ];
        let has_claims = dice.one_in(2);
        let profiles: Vec<_> = (0..)
            .zip(profiles)
            .map(|(number, profile)| {
                let profile = if has_claims { profile.claims(Claims::slots(1)) } else { profile };
                targeting.add_profile(&format!("profile{number}"), profile).unwrap()
            })
            .collect();
        let has_aims = dice.one_in(2);
        for number in 0..500 + seed {
            let pose = Pose::at_2d([dice.unit() * 40.0, dice.unit() * 40.0]);
            let (team, selector) = (Team(u8::from(number % 2 == 0)), Selector::new(dice.pick(&profiles)));
            let unit =
                world.spawn((pose, team, Health::new(1.0 + dice.unit(), 2.0), Targetable(true), selector));
            if has_aims {
                world.insert_one(unit, AimPoints::offsets([dice.vector()])).unwrap();
            }
        }
        targeting.set_verify(true);
        for tick in 0..3 {
            world.query_mut::<&mut Pose>().into_iter().for_each(|pose| pose.position += dice.vector());
            targeting.update(&mut world, TICK);
            assert_eq!(targeting.counters().mismatches, 0, "seed {seed}, tick {tick}");
        }
        for selector in world.query_mut::<&Selector>() {
            *if selector.target().is_some() { &mut picks } else { &mut blind } += 1;
        }
    }
    assert!(picks > 10_000 && blind > 200, "{picks} had a target, and {blind} none");
}

#[test]
fn a_search_in_a_wood_tests_few_rays_one_by_one() {
    let (mut dice, mut world, mut targeting) = (Dice::new(1), World::new(), Targeting::new(Up::Z));
    let mut grid = SightGrid::new(100, 100, 1.0, Vec2::ZERO).unwrap();
    let is_grove = |cell: u32| cell % 8 < 4;
    for [column, row] in (0..10_000).map(|cell| [cell % 100, cell / 100]) {
        grid.set_blocked(column, row, is_grove(column) && is_grove(row)).unwrap();
    }
    targeting.set_sight_grid(grid);
    let weakest = Profile::within(12.0).policy(Hurt::new()).policy(LineOfSight::new());
    let profile = targeting.add_profile("profile", weakest).unwrap();
    for number in 0..2000 {
        let lane = (dice.below(12) * 8 + 4) as f32 + dice.unit() * 4.0;
        let (pose, health) = (Pose::at_2d([lane, dice.unit() * 100.0]), Health::new(1.0 + dice.unit(), 2.0));
        world.spawn((
            pose,
            health,
            Team(u8::from(number % 2 == 0)),
            Targetable(true),
            Selector::new(profile),
        ));
    }
    targeting.update(&mut world, TICK);
    let Counters { sight_tests, selectors_searched, .. } = targeting.counters();
    assert!(selectors_searched == 2000 && sight_tests < 2500, "{sight_tests} rays");
}
