use swarmlock::Pose;
use swarmlock_sim::scenes::{Scene, Shape};

use super::*;
use crate::timing::pool;

const UNITS: usize = 600;

/// The mismatches of every variant of every peer, after `change` to a world that swarmlock has picked in.
fn mismatches(mut scene: Scene, scoring: Scoring, change: fn(&mut Scene)) -> Vec<usize> {
    equip(&mut scene.world);
    scene.update();
    change(&mut scene);
    let peers = Family::ALL.into_iter().flat_map(|family| family.variants(scoring));
    let count = |mut peer: Box<dyn Peer>| {
        peer.update(&mut scene.world, scene.targeting.sight_grid());
        peer.mismatches(&scene.world)
    };
    peers.map(count).collect()
}

#[test]
fn every_variant_picks_as_swarmlock_does() {
    for scoring in [Scoring::Nearest, Scoring::Weighted, Scoring::LowestHealth, Scoring::Custom] {
        let open = Shape::COMMON.map(|shape| Scene::new(shape, scoring, UNITS));
        let with_sight = [Scene::on_terrain(None, scoring, UNITS).unwrap(), Scene::long_wall(scoring, UNITS)];
        let tiny = [1, 2].map(|units| Scene::new(Shape::Blob, scoring, units));
        for (number, scene) in open.into_iter().chain(with_sight).chain(tiny).enumerate() {
            let counts = pool(2).install(|| mismatches(scene, scoring, |_| ()));
            assert!(counts.iter().all(|count| *count == 0), "{scoring:?}, scene {number}: {counts:?}");
        }
    }
}

#[test]
fn stale_picks_count_as_mismatches() {
    let step: fn(&mut Scene) = Scene::advance;
    let scatter: fn(&mut Scene) =
        |scene| scene.world.query_mut::<&mut Pose>().into_iter().for_each(|pose| pose.position *= 10.0);
    for (scoring, change) in
        [(Scoring::Nearest, step), (Scoring::Weighted, step), (Scoring::LowestHealth, scatter)]
    {
        let counts = mismatches(Scene::new(Shape::Melee, scoring, UNITS), scoring, change);
        assert!(counts.iter().all(|count| *count > 0), "{scoring:?}: {counts:?}");
    }
}
