//! What holds for any settings, whatever the game does.

use std::collections::BTreeSet;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use swarmlock::glam::Vec3;
use swarmlock::hecs::Entity;
use swarmlock::{
    Amount, Body, CentreRule, DirectorSettings, Heading, Key, Learning, SpawnSpread, TargetMotion,
    TargetResponse, TargetTrigger, Targetable,
};

use crate::Game;

#[derive(Clone)]
pub struct Luck(Pcg32);

impl Luck {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    fn below(&mut self, count: u32) -> u32 {
        self.0.next_u32() % count
    }

    fn flip(&mut self) -> bool {
        self.below(2) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize].clone()
    }

    fn some<T: Clone>(&mut self, choices: &[T]) -> Vec<T> {
        choices.iter().filter(|_| self.flip()).cloned().collect()
    }
}

pub struct Case {
    pub settings: DirectorSettings,
    spread: SpawnSpread,
    max_targets: u32,
    max_active: u32,
    max_recent: u32,
}

impl Case {
    pub fn new(luck: &mut Luck) -> Self {
        use TargetTrigger::{Deactivation, Expiry, Hit, ZeroHealth};
        let size = [(); 3].map(|()| luck.pick(&[0.0, 0.4, 3.0, 6.0, 7.5]));
        let spread = luck.pick(&[SpawnSpread::Whole, SpawnSpread::Edge, SpawnSpread::Grid]);
        let radii =
            [0.3.into(), 1.1.into(), Amount::random(0.0, 1.5), Amount::curve([[0.0, 1.0], [1.0, 0.2]])];
        let [max_targets, max_active, max_recent] = [(); 3].map(|()| luck.pick(&[0, 2, 5, 30, 999, 999]));
        let rest =
            TargetResponse::new().speed(luck.pick(&[0.0, 2.0])).heading(Heading::Reverse).heal(luck.flip());
        let mut settings = DirectorSettings::new([5.0, -3.0, 1.0], size, luck.pick(&[0.7, 1.0, 2.0]))
            .seed(luck.0.next_u64())
            .smallest_size(size.map(|side| side * luck.pick(&[0.0, 0.5, 1.0, 1.0])))
            .spread(spread)
            .prefer_centre(luck.pick(&[CentreRule::Never, CentreRule::EveryOther, CentreRule::WhenFree]))
            .radius(luck.pick(&radii))
            .immune(luck.flip())
            .speed(Amount::random(0.0, luck.pick(&[0.0, 4.0])))
            .motion(luck.pick(&[TargetMotion::Bounce, TargetMotion::Free]))
            .lifespan_seconds(luck.pick(&[0.1, 0.6, 3.0]))
            .expiry_damage(luck.pick(&[0.0, 40.0, 100.0]))
            .spawn_without_activation(luck.flip())
            .activate_each_beat(luck.below(12))
            .max_targets(max_targets)
            .max_active(max_active)
            .max_recent(max_recent)
            .recent_seconds(luck.pick(&[0.0, 1.0, 5.0]))
            .bordering(luck.flip())
            .reactivate(luck.flip())
            .on_deactivation(rest.scale(luck.pick(&[0.5, 1.0, 2.0])))
            .deactivate_on(luck.some(&[Hit, Expiry, ZeroHealth]))
            .destroy_on(luck.some(&[Hit, Expiry, ZeroHealth, Deactivation]))
            .difficulty_streaks(0, 3)
            .difficulty_target_scale(luck.pick(&[0.5, 1.0]));
        let count = luck.below(40);
        settings =
            if luck.below(4) == 0 { settings.spawn_at_start(count) } else { settings.spawn_each_beat(count) };
        if luck.flip() {
            settings = settings.learner(Learning::new());
        }
        Self { settings, spread, max_targets, max_active, max_recent }
    }
}

/// Hurts, resizes and despawns some targets. Returns the radius that each was left with.
pub fn tamper(game: &mut Game, luck: &mut Luck) -> Vec<f32> {
    let targets: Vec<_> = game.director.targets().map(|target| target.entity).collect();
    for &target in &targets {
        match luck.below(16) {
            0 => game.world.despawn(target).unwrap(),
            1 => game.world.insert_one(target, Body::round(luck.pick(&[0.1, 2.5]))).unwrap(),
            2..7 => game.hurt(target, luck.pick(&[30.0, 100.0])),
            _ => {}
        }
    }
    targets.iter().map(|&target| game.world.get::<&Body>(target).map_or(0.0, |body| body.radius())).collect()
}

fn sphere(game: &Game, entity: Entity) -> (Vec3, f32) {
    (game.position(entity), game.get::<Body>(entity).radius())
}

fn overlap(a: (Vec3, f32), b: (Vec3, f32)) -> bool {
    a.0.distance(b.0) < (a.1 + b.1) * 0.9999
}

fn assert_books_agree_with_the_world(game: &Game, case: &Case) {
    let areas: Vec<_> = (0..).map_while(|area| game.director.area(area)).collect();
    let held: Vec<_> = areas.iter().filter_map(|area| area.target).collect();
    assert_eq!([held.len(), game.director.targets().len()], [game.world.len() as usize; 2]);
    for target in game.director.targets() {
        let area = areas[target.area as usize];
        assert_eq!(game.director.target(target.entity), Some(target));
        assert_eq!((area.target, area.activated), (Some(target.entity), target.active));
        assert_eq!(game.get::<Targetable>(target.entity).0, target.active);
    }
    assert_eq!(held.iter().map(|&entity| game.get::<Key>(entity)).collect::<BTreeSet<_>>().len(), held.len());
    assert!(held.len() as u32 <= case.max_targets);
    assert!(areas.iter().filter(|area| area.activated).count() as u32 <= case.max_active);
    assert!(game.recent_areas().len() as u32 <= case.max_recent);
}

#[test]
fn nothing_overlaps_no_cap_is_passed_and_no_area_leaks() {
    let (mut placed, mut beside_recent, mut full) = (0, 0, 0);
    for seed in 0..400 {
        let mut luck = Luck::new(seed);
        let case = Case::new(&mut luck);
        let mut game = Game::new(case.settings.clone());
        // Where each area's target was when the area last became recent.
        let mut ghosts = std::collections::BTreeMap::new();
        for _ in 0..12 {
            let recent: Vec<_> = game.recent_areas();
            let mut taken: Vec<_> =
                game.director.targets().map(|target| sphere(&game, target.entity)).collect();
            taken.extend(recent.iter().map(|area| ghosts[area]));
            let report = game.beat();
            let (low, high) = game.director.volume();
            for &target in &report.spawned {
                let new = sphere(&game, target);
                assert!(!taken.iter().any(|&old| overlap(old, new)), "seed {seed}");
                assert!(new.0.cmpge(low).all() && new.0.cmple(high).all(), "seed {seed}");
                assert!(!recent.contains(&game.area_of(target)), "seed {seed}");
                taken.push(new);
                placed += 1;
                beside_recent += u32::from(!recent.is_empty());
            }
            if report.no_room > 0 && case.spread != SpawnSpread::Edge {
                // No free area takes a target of the largest size that any case draws.
                let areas = (0..).map_while(|area| game.director.area(area));
                for area in areas.filter(|area| area.target.is_none() && !area.recent) {
                    let is_inside = area.position.cmpge(low).all() && area.position.cmple(high).all();
                    assert!(
                        !is_inside || taken.iter().any(|&old| overlap(old, (area.position, 1.5))),
                        "seed {seed}"
                    );
                }
                full += 1;
            }
            assert_books_agree_with_the_world(&game, &case);

            let targets: Vec<_> = game.director.targets().collect();
            let radii = tamper(&mut game, &mut luck);
            for event in game.update(luck.pick(&[0.0, 0.25, 0.5])).damage {
                if event.deactivated || event.destroyed {
                    let at = targets.iter().position(|target| target.entity == event.target).unwrap();
                    ghosts.insert(event.area, (event.position, radii[at]));
                }
            }
            assert_books_agree_with_the_world(&game, &case);
        }
        game.world.clear();
        game.update(5.0);
        assert_books_agree_with_the_world(&game, &case);
        assert!(game.recent_areas().is_empty());
    }
    assert!(placed > 3000 && beside_recent > 500 && full > 300, "{placed} {beside_recent} {full}");
}

#[test]
fn a_seed_gives_one_game_whatever_else_is_in_the_world() {
    let checksum = |seed: u64, bystanders: u32| {
        let mut luck = Luck::new(seed);
        let mut game = Game::new(Case::new(&mut luck).settings);
        (0..bystanders).for_each(|number| _ = game.world.spawn((number,)));
        for _ in 0..10 {
            game.beat();
            tamper(&mut game, &mut luck);
            game.update(0.3);
        }
        let mut checksum = swarmlock::Checksum::new();
        std::hash::Hash::hash(&game.director, &mut checksum);
        std::hash::Hasher::finish(&checksum)
    };
    (0..30).for_each(|seed| assert_eq!(checksum(seed, 0), checksum(seed, 7)));

    let places = |seed| {
        let mut game = Game::new(crate::grid(30, 30).seed(seed).spawn_each_beat(5));
        let spawned = game.beat().spawned;
        game.areas_of(&spawned)
    };
    assert_ne!(places(1), places(2));
}
