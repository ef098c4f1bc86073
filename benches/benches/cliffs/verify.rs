//! Checking every pick by brute force with a splash policy, against the same without one.

use swarmlock::Splash;
use swarmlock_benches::race::Runner;
use swarmlock_sim::scenes::{Scene, Scoring, Shape};

use crate::case::{Case, LIMIT, Trial};

/// So few that in a blob nearly all are in range of each other.
const UNITS: usize = 800;

pub fn cases() -> Vec<Case> {
    let set_up = || {
        let (shape, scoring) = (Shape::Blob, Scoring::Nearest);
        let splashing =
            Scene::with_profile(shape, scoring, UNITS, |profile| profile.policy(Splash::within(4.0)));
        [splashing, Scene::new(shape, scoring, UNITS)].map(verified)
    };
    vec![Case::new("verify: with splash", LIMIT, set_up)]
}

fn verified(mut scene: Scene) -> Trial {
    scene.targeting.set_verify(true);
    let mut runner = Runner::new(scene, 1);
    Box::new(move || runner.tick())
}
