//! Worlds that lean on one kind of bound each equal brute force.

use std::time::Duration;

use swarmlock::glam::{Vec2, Vec3};
use swarmlock::hecs::{Entity, World};
use swarmlock::*;

use crate::equals_reference::check;
use crate::random::{Arena, CATEGORIES, Dice, TAGS};

/// Of the target alone, with ratings that tie and some that are out of bounds.
struct Threat(u64);

impl CustomPolicy for Threat {
    fn rate(&self, pair: &Pair, _: &View<'_>) -> f32 {
        [0.0, 0.3, 0.3, 0.6, 7.0, -1.0, f32::NAN][(pair.target.id() as u64 * self.0 % 7) as usize]
    }

    fn vetoes(&self, pair: &Pair, _: &View<'_>) -> bool {
        pair.source.is_some_and(|source| (source.id() + pair.target.id()).is_multiple_of(5))
    }

    fn depends_on_target_alone(&self) -> bool {
        true
    }
}

/// Rates 0 from this distance on.
struct Falloff(f32);

impl CustomPolicy for Falloff {
    fn rate(&self, pair: &Pair, _: &View<'_>) -> f32 {
        self.max_rating(pair.distance) * if pair.target.id().is_multiple_of(3) { 0.5 } else { 1.0 }
    }

    fn max_rating(&self, min_distance: f32) -> f32 {
        1.0 - min_distance / self.0
    }
}

/// A crowd with every component, whose slots all have profiles that `shape` has made from plain ones.
pub fn arena(seed: u64, shape: fn(&mut Arena, Profile) -> Profile) -> Arena {
    let mut arena = Arena::new(seed, 40 + seed as usize * 13 % 300, true);
    (1..=5).for_each(|number| arena.targeting.add_custom_policy(&format!("threat {number}"), Threat(number)));
    arena.targeting.add_custom_policy("falloff", Falloff(arena.scale * 6.0));
    for number in 0..arena.profiles.len() {
        let plain = Profile::within(arena.length() * 3.0)
            .planar(arena.dice.one_in(3))
            .edge_to_edge(arena.dice.one_in(3))
            .teams(arena.dice.pick(&[Teams::Enemies, Teams::Any]))
            .switch_margin(arena.dice.pick(&[0.0, 0.05]));
        let profile = shape(&mut arena, plain);
        arena.targeting.add_profile(&format!("profile {number}"), profile).unwrap();
    }
    arena
}

fn weighted(dice: &mut Dice, policy: impl Into<Policy>) -> Policy {
    let mut policy = policy.into();
    policy.set_weight(dice.pick(&[0.0, 1.0, 1.0, 2.0, 0.37]));
    policy
}

/// Any policy that can be part of a condition, nested up to `depth` levels.
fn part(arena: &mut Arena, depth: usize) -> Policy {
    if depth > 0 && arena.dice.one_in(2) {
        return condition(arena, depth - 1).into();
    }
    let (max, hurt, dice) = (arena.length(), arena.hurt(), &mut arena.dice);
    let (category, tags) = (dice.pick(&CATEGORIES), [dice.pick(&TAGS), dice.pick(&TAGS)]);
    let options: [Policy; 17] = [
        Distance::new().max(max).into(),
        Distance::new().max(max).prefer_far().into(),
        Distance::new().prefer_far().into(),
        ViewAngle::new().max_degrees(dice.pick(&[10.0, 60.0, 150.0])).into(),
        ViewAngle::new().max_degrees(40.0).at_camera().into(),
        hurt.clone().below(0.6).into(),
        hurt.below(0.6).prefer_healthy().into(),
        Random::new().seed(dice.below(2) as u32).into(),
        Value::new().into(),
        CategoryTable::new([("air", 0.25), (category, 0.75)]).into(),
        CategoryTable::new([("air", 0.25), ("ground", 0.5)]).otherwise(1.0).into(),
        Condition::category([category]).into(),
        Condition::any_tag(tags).into(),
        Condition::all_tags(tags).into(),
        Condition::stick_pushed().into(),
        LastAttacker::new().into(),
        Custom::named(dice.pick(&["threat 1", "falloff"])).into(),
    ];
    let policy = dice.pick(&options);
    weighted(dice, policy)
}

fn condition(arena: &mut Arena, depth: usize) -> Condition {
    let [first, second] = [(); 2].map(|()| part(arena, depth));
    let condition = match arena.dice.below(3) {
        0 => Condition::all([first, second]),
        1 => Condition::any([first, second]),
        _ => Condition::not(first),
    };
    if arena.dice.one_in(2) { condition.optional() } else { condition }
}

#[test]
fn conditions_and_tables() {
    check(250, |seed| {
        arena(seed, |arena, mut profile| {
            for _ in 0..1 + arena.dice.below(3) {
                let policy = part(arena, 2);
                profile = profile.policy(weighted(&mut arena.dice, policy));
            }
            profile
        })
    });
}

#[test]
fn rules_of_the_target_alone_taken_together() {
    check(150, |seed| {
        arena(seed, |arena, mut profile| {
            let (radius, dice) = (arena.scale * 2.0, &mut arena.dice);
            profile = profile.tier([dice.pick(&CATEGORIES)]).tier([dice.pick(&CATEGORIES)]);
            let options: [Policy; 5] = [
                Splash::within(radius).into(),
                Splash::within(radius * 0.5).into(),
                Distance::new().into(),
                Hurt::new().into(),
                Condition::any_tag(["quest"]).optional().into(),
            ];
            for _ in 0..dice.below(5) {
                let policy = dice.pick(&options);
                profile = profile.policy(weighted(dice, policy));
            }
            let claims =
                dice.pick(&[Claims::slots(1), Claims::slots(2).pile_on(), Claims::healing(30.0).pile_on()]);
            if dice.one_in(2) { profile.claims(claims) } else { profile }
        })
    });
}

#[test]
fn the_games_own_policies_with_bounds() {
    check(100, |seed| {
        arena(seed, |arena, profile| {
            let dice = &mut arena.dice;
            let [first, second] = [(); 2].map(|()| {
                let custom = Custom::named(dice.pick(&["threat 1", "threat 2", "threat 5", "falloff"]));
                let custom = dice.pick(&[custom.clone(), custom.optional()]);
                weighted(dice, custom)
            });
            profile.policy(first).policy(dice.pick(&[second, Distance::new().into()]))
        })
    });
}

/// A far, tight flock flies past. Only the few whose own course leads to the shooter can be met.
#[test]
fn a_flock_whose_mean_course_misses() {
    for seed in 0..50 {
        let (mut dice, mut world, mut targeting) = (Dice::new(seed), World::new(), Targeting::new(Up::Z));
        let profile = Profile::within(200.0).policy(Lead::at_speed(0.5));
        let profile = targeting.add_profile("profile", profile).unwrap();
        let stray = dice.below(100);
        for number in 0..100 {
            let velocity = Velocity(Vec3::new(-20.0, if number == stray { 0.0 } else { 10.0 }, 0.0));
            world.spawn((Pose::at(Vec3::X * 100.0 + dice.vector()), velocity, Team(1), Targetable(true)));
            world.spawn((Pose::at(dice.vector() * 0.1), Team(0), Selector::new(profile)));
        }
        targeting.update(&mut world, Duration::from_millis(50));
        assert!(world.query_mut::<&Selector>().into_iter().all(|own| own.target().is_some()), "seed {seed}");
    }
}

#[test]
fn targets_that_mostly_outrun_the_shot() {
    check(100, |seed| {
        let mut arena =
            arena(seed, |arena, profile| profile.policy(Lead::at_speed(arena.dice.pick(&[0.5, 2.0, 3.0]))));
        let (wind, gusts) = (arena.dice.vector() * 4.0, arena.dice.pick(&[0.3, 1.0]));
        for entity in arena.entities.clone() {
            let velocity = Velocity(wind + arena.dice.vector() * gusts);
            arena.world.insert_one(entity, velocity).unwrap();
        }
        arena
    });
}

/// Walls, ridges and rows of trees, of any direction and thickness, some with gaps.
fn rough_terrain(dice: &mut Dice) -> SightGrid {
    let mut grid = SightGrid::new(40, 40, 1.0, [-20.0; 2]).unwrap();
    for _ in 0..2 + dice.below(5) {
        let [start, heading] = [(); 2].map(|()| Vec2::new(dice.signed(), dice.signed()));
        let heading = dice.pick(&[heading.normalize_or(Vec2::X), Vec2::X, Vec2::Y]);
        let (top, thickness, gaps) =
            (dice.pick(&[None, Some(1.0), Some(2.5)]), dice.below(3), dice.pick(&[9, 900]));
        for (step, across) in
            (0..dice.pick(&[6, 30, 80])).flat_map(|step| (0..=thickness).map(move |at| (step, at)))
        {
            let point = start * 10.0 + heading * (step as f32 * 0.5 - 8.0) + heading.perp() * across as f32;
            let Some((column, row)) = grid.cell_at(point).filter(|_| !dice.one_in(gaps)) else { continue };
            match top {
                None => grid.set_blocked(column, row, true).unwrap(),
                Some(top) => grid.set_heights(column, row, dice.pick(&[0.0, 0.0, 0.25]), top).unwrap(),
            }
        }
    }
    grid
}

/// Ridges of any direction and width that cross each other, with a few cliffs, trees and holes.
fn smooth_hills(dice: &mut Dice) -> SightGrid {
    let mut grid = SightGrid::new(40, 40, 1.0, [-20.0; 2]).unwrap();
    let ridges = [(); 3].map(|()| {
        let [start, heading] = [(); 2].map(|()| Vec2::new(dice.signed(), dice.signed()));
        let across = dice.pick(&[heading.normalize_or(Vec2::X), Vec2::X, Vec2::Y]);
        (start * 10.0, across / dice.pick(&[1.0, 3.0, 8.0]), dice.pick(&[-1.0, 2.0, 5.0]))
    });
    let height = |point: Vec2| {
        ridges
            .iter()
            .map(|(crest, across, top)| top * (1.0 - (point - crest).dot(*across).abs()).max(0.0))
            .sum()
    };
    let rarity = dice.pick(&[8, 900]);
    for (column, row) in (0..40 * 40).map(|at| (at % 40, at / 40)) {
        let mut corners: [f32; 4] =
            [0, 1, 2, 3].map(|at| height(Vec2::new((column + at % 2) as f32, (row + at / 2) as f32) - 20.0));
        if dice.one_in(rarity) {
            corners[dice.below(4)] += dice.signed() * 4.0;
        }
        if !dice.one_in(rarity) {
            grid.set_slope(column, row, corners, if dice.one_in(rarity) { 2.5 } else { 0.0 }).unwrap();
        }
    }
    grid
}

#[test]
fn crowds_behind_walls_ridges_and_trees() {
    check_crowds_on(rough_terrain, false);
}

#[test]
fn crowds_on_smooth_hills() {
    check_crowds_on(smooth_hills, true);
}

fn check_crowds_on(terrain: fn(&mut Dice) -> SightGrid, stand_on_ground: bool) {
    let (mut picks, mut blind) = (0, 0);
    for seed in 0..200 {
        let mut dice = Dice::new(seed);
        let up = dice.pick(&[Up::Y, Up::Z]);
        let (mut world, mut targeting) = (World::new(), Targeting::new(up));
        let grid = terrain(&mut dice);
        targeting.set_sight_grid(grid.clone());
        targeting.add_ability("shot", Ability::new().policy("seen", AbilityPolicy::line_of_sight())).unwrap();
        // Preferring the far makes every search meet many that are hidden.
        let far = Profile::within(30.0).policy(Distance::new().prefer_far());
        let profiles = [
            far.clone().policy(LineOfSight::new()),
            far.clone().policy(LineOfSight::new().optional().weight(1.0)),
            far.clone().policy(Condition::not(LineOfSight::new())),
            far.ability("shot"),
        ];
        let profile = targeting.add_profile("profile", dice.pick(&profiles)).unwrap();
        let (size, is_lattice) = (dice.pick(&[0.0, 0.5, 1.0, 3.0]), dice.one_in(3));
        let point = |dice: &mut Dice, across: f32, high: f32| {
            let point = up.point([dice.signed() * across, dice.signed() * across], dice.unit() * high);
            if is_lattice { (point * 2.0).round() / 2.0 } else { point }
        };
        for number in 0..200 {
            let mut slot = Slot::new(profile);
            match dice.below(6) {
                0 => slot = slot.mounted(Mount::at(1.5, 0.0, 0.5)),
                1 => slot.set_viewpoint(Viewpoint::new().eyes(point(&mut dice, 14.0, 2.0))),
                _ => {}
            }
            let (aside, aims) = (dice.pick(&[0.0, 0.0, 0.0, 1.5]), dice.pick(&[0, 1, 1, 2]));
            let aims = AimPoints::offsets((0..aims).map(|_| point(&mut dice, aside, 2.0)));
            let (mut pose, eyes) =
                (Pose::at(point(&mut dice, 14.0, 0.5)), Eyes(point(&mut dice, aside, 2.0)));
            if stand_on_ground {
                pose.position +=
                    up.point(Vec2::ZERO, grid.ground_height(up.ground(pose.position)).unwrap_or(0.0));
            }
            let body = Body::round(dice.pick(&[0.0, size]));
            world.spawn((pose, eyes, aims, body, Team(number % 2), Targetable(true), Selector::from(slot)));
        }
        targeting.set_verify(true);
        targeting.update(&mut world, Duration::from_millis(50));
        assert_eq!(targeting.counters().mismatches, 0, "seed {seed}");
        for selector in world.query_mut::<&Selector>() {
            *if selector.target().is_some() { &mut picks } else { &mut blind } += 1;
        }
    }
    assert!(picks > 10_000 && blind > 100, "{picks} had a target, and {blind} none");
}

/// Counts how often it is asked, and claims a bound that may be wrong.
struct Counted {
    calls: &'static std::sync::atomic::AtomicUsize,
    is_of_target: bool,
    bound: f32,
}

impl CustomPolicy for Counted {
    fn rate(&self, pair: &Pair, _: &View<'_>) -> f32 {
        self.calls.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        (pair.target.id() * 37 % 100) as f32 / 1000.0
    }

    fn depends_on_target_alone(&self) -> bool {
        self.is_of_target
    }

    fn max_rating(&self, _: f32) -> f32 {
        self.bound
    }
}

/// How often the policy is asked in one update of 900 units, the mismatches if it `verifies`, and the picks.
fn play_counted(is_of_target: bool, bound: f32, verifies: bool) -> (usize, u64, Vec<Option<Entity>>) {
    let (mut world, mut targeting, calls) =
        (World::new(), Targeting::new(Up::Z), &*Box::leak(Box::default()));
    targeting.add_custom_policy("own", Counted { calls, is_of_target: !is_of_target, bound });
    let profile = Profile::within(20.0).policy(Distance::new()).policy(Custom::named("own"));
    let profile = targeting.add_profile("profile", profile).unwrap();
    // Replacing it must reach the profile.
    targeting.add_custom_policy("own", Counted { calls, is_of_target, bound });
    for number in 0..900 {
        let pose = Pose::at(Vec3::new((number % 30) as f32, (number / 30) as f32, 0.0));
        world.spawn((pose, Targetable(true), Selector::new(profile)));
    }
    targeting.set_verify(verifies);
    targeting.update(&mut world, Duration::from_millis(50));
    let picks = world.query_mut::<&Selector>().into_iter().map(|selector| selector.target()).collect();
    (calls.load(std::sync::atomic::Ordering::Relaxed), targeting.counters().mismatches, picks)
}

#[test]
fn a_declared_bound_spares_calls_and_changes_no_pick() {
    let (unbounded, _, expected) = play_counted(false, 1.0, false);
    let (bounded, _, picks) = play_counted(false, 0.1, false);
    assert!(bounded * 5 < unbounded && picks == expected, "{bounded} calls against {unbounded}");
    assert_eq!(play_counted(true, 1.0, false), (900, 0, expected));
}

#[test]
fn verifying_finds_a_bound_that_is_too_low() {
    assert!(play_counted(false, 0.0, true).1 > 0);
}

#[test]
fn a_query_never_asks_the_game_about_a_despawned_entity() {
    struct Present;

    impl CustomPolicy for Present {
        fn rate(&self, pair: &Pair, view: &View<'_>) -> f32 {
            assert!(view.contains(pair.target));
            1.0
        }
    }

    let (mut world, mut targeting) = (World::new(), Targeting::new(Up::Z));
    targeting.add_custom_policy("present", Present);
    let profile =
        targeting.add_profile("profile", Profile::within(9.0).policy(Custom::named("present"))).unwrap();
    let [gone, left] = [1.0, 2.0].map(|x| world.spawn((Pose::at_2d([x, 0.0]), Targetable(true))));
    targeting.refresh(&world);
    world.despawn(gone).unwrap();
    assert_eq!(targeting.best(&world, &TargetQuery::at_2d(profile, [0.0; 2])).unwrap().entity, left);
}

#[test]
fn a_wall_does_not_hide_an_aim_point_whose_height_overflows() {
    let (mut world, mut targeting) = (World::new(), Targeting::new(Up::Z));
    let mut grid = SightGrid::new(1, 80, 1.0, [2.0, -40.0]).unwrap();
    (0..80).for_each(|row| grid.set_blocked(0, row, true).unwrap());
    targeting.set_sight_grid(grid);
    let profile = Profile::within(30.0).planar(true).policy(LineOfSight::new());
    let profile = targeting.add_profile("profile", profile).unwrap();
    (0..99).for_each(|at| _ = world.spawn((Pose::at_2d([5.0 + at as f32 / 10.0, 0.0]), Targetable(true))));
    let low = world.spawn((
        Pose::at([20.0, 0.0, -3e38]),
        AimPoints::offsets([[0.0, 0.0, -3e38]]),
        Targetable(true),
    ));
    targeting.refresh(&world);
    let found = targeting.best(&world, &TargetQuery::at_2d(profile, [0.0; 2]));
    assert_eq!(found.map(|found| found.entity), Some(low));
}
