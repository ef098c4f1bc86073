use swarmlock::{Claims, PlayerChange, SeenBy};

use super::*;
use crate::Terrain;

const UNITS: usize = 400;
const SCORINGS: [Scoring; 4] = [Scoring::Nearest, Scoring::Weighted, Scoring::LowestHealth, Scoring::Custom];

/// Plays a few frames against brute force, and returns how many selectors end with a target.
#[track_caller]
fn verify(name: &str, scene: &mut Scene) -> usize {
    scene.targeting.set_verify(true);
    for _ in 0..3 {
        scene.advance();
        scene.frame();
        let counters = scene.targeting.counters();
        assert_eq!((counters.mismatches, counters.entities_skipped), (0, 0), "{name}");
    }
    scene.world.query_mut::<&Selector>().into_iter().filter_map(|selector| selector.target()).count()
}

fn positions(scene: &Scene) -> Vec<swarmlock::glam::Vec3> {
    scene.units.iter().map(|unit| scene.world.get::<&Pose>(*unit).unwrap().position).collect()
}

#[test]
fn every_shape_equals_brute_force() {
    for shape in Shape::COMMON.into_iter().chain(Shape::HARD) {
        for scoring in SCORINGS {
            let name = format!("{shape:?}, {scoring:?}");
            let with_targets = verify(&name, &mut Scene::new(shape, scoring, UNITS));
            assert_eq!(with_targets == 0, shape == Shape::Idle, "{name}");
        }
    }
}

#[test]
fn claims_equal_brute_force() {
    for shape in [Shape::Melee, Shape::Front, Shape::Siege] {
        let mut scene =
            Scene::with_profile(shape, Scoring::Nearest, UNITS, |profile| profile.claims(Claims::slots(1)));
        scene.update();
        scene.release_claims();
        assert!(scene.world.query_mut::<&Selector>().into_iter().all(|selector| !selector.has_claim()));
        assert!(verify(shape.name(), &mut scene) > 0);
    }
}

#[test]
fn terrain_hides_some_and_the_long_wall_all() {
    for scoring in SCORINGS {
        let mut groves = Scene::on_terrain(None, scoring, UNITS).unwrap();
        assert!(verify("groves", &mut groves) > UNITS / 2);
        let with_trees = groves.checksum();
        groves.targeting.set_sight_grid(None);
        groves.update();
        assert_ne!(groves.checksum(), with_trees);
        assert_eq!(verify("long wall", &mut Scene::long_wall(scoring, UNITS)), 0);
    }
}

#[test]
fn units_keep_to_the_open_ground_of_a_map() {
    let map =
        |row| Terrain::from_text(&format!("type octile\nheight 1\nwidth 3\nmap\n{row}\n"), "map").unwrap();
    assert!(Scene::on_terrain(Some(&map("@WT")), Scoring::Nearest, UNITS).is_none());
    let mut scene = Scene::on_terrain(Some(&map("@.W")), Scoring::Nearest, UNITS).unwrap();
    (0..50).for_each(|_| scene.advance());
    let grid = scene.targeting.sight_grid().unwrap();
    assert!(positions(&scene).iter().all(|position| grid.cell_at(position.truncate()) == Some((1, 0))));
}

#[test]
fn whole_frames_fight_and_equal_brute_force() {
    for interval in [0.0, 0.25] {
        let mut battle = Scene::battle(UNITS, interval);
        assert!(verify("battle", &mut battle) > UNITS / 2);
        assert!(battle.targeting.open_tickets().count() > 0 && !battle.targeting.effect_events().is_empty());
        assert!(battle.world.query_mut::<&SeenBy>().into_iter().any(|seen_by| seen_by.0 != u64::MAX));
        assert!(verify("zombies", &mut Scene::zombies(UNITS, interval)) > 32);
    }
}

#[test]
fn players_lock_and_flick() {
    let mut scene = Scene::new(Shape::Melee, Scoring::Nearest, UNITS);
    scene.add_players(16);
    let mut changes = Vec::new();
    for _ in 0..20 {
        scene.advance();
        scene.update();
        changes.extend(scene.targeting.player_events().iter().map(|event| event.change));
    }
    assert!(changes.iter().any(|change| matches!(change, PlayerChange::LockMoved { .. })));
    assert!(changes.contains(&PlayerChange::Engaged));
    assert!(verify("players", &mut scene) > 0);
}

#[test]
fn densities_are_as_named_and_stay_so() {
    for (shape, enemies) in [(Shape::Skirmish, 8.0), (Shape::Melee, 64.0), (Shape::Blob, 1000.0)] {
        let mut scene = Scene::new(shape, Scoring::Nearest, 20_000);
        (0..20).for_each(|_| scene.advance());
        let positions = positions(&scene);
        let side = positions.iter().map(|position| position.x).fold(0.0, f32::max);
        let is_inland =
            |at: &&swarmlock::glam::Vec3| at.x.min(at.y) > RADIUS && at.x.max(at.y) < side - RADIUS;
        let in_range =
            |at| positions.iter().skip(1).step_by(2).filter(move |other| other.distance(at) <= RADIUS);
        let pairs =
            positions.iter().step_by(2).filter(is_inland).take(200).flat_map(|at| in_range(*at)).count();
        assert!((pairs as f32 / 200.0 / enemies - 1.0).abs() < 0.1, "{shape:?}: {pairs}");
    }
}

#[test]
fn everyone_walks_3_to_6_units_a_second() {
    let mut scene = Scene::new(Shape::Melee, Scoring::Nearest, UNITS);
    let before = positions(&scene);
    scene.advance();
    for (from, to) in before.iter().zip(positions(&scene)) {
        assert!((2.99..6.01).contains(&(from.distance(to) / TICK.as_secs_f32())));
    }
}

#[test]
fn churn_replaces_one_in_a_hundred_over_30_archetypes() {
    let mut scene = Scene::new(Shape::Churn, Scoring::Nearest, 1000);
    let before = scene.units.clone();
    scene.advance();
    assert_eq!(before.iter().filter(|unit| !scene.world.contains(**unit)).count(), 10);
    assert_eq!(scene.world.len(), 1000);
    assert_eq!(scene.world.archetypes().filter(|archetype| !archetype.is_empty()).count(), 30);
}
