//! The stack that an update needs does not grow with the crowd.

use std::time::Duration;

use swarmlock::hecs::World;
use swarmlock::*;

/// What the manual allows a build that is not fully optimised.
const STACK_BYTES: usize = 384 * 1024;
const UNITS: usize = 70_000;

#[test]
fn a_large_crowd_is_updated_within_the_documented_stack() {
    let nearest = Profile::within(3.0).policy(Distance::new());
    for profile in [nearest.clone(), nearest.claims(Claims::slots(8))] {
        let (mut world, mut targeting) = (World::new(), Targeting::new(Up::Z));
        let id = targeting.add_profile("unit", profile).unwrap();
        world.spawn_batch((0..UNITS).map(|at| {
            let pose = Pose::at([(at % 250) as f32, (at / 250) as f32, 0.0]);
            (pose, Team(at as u8 % 2), Targetable::default(), Selector::new(id))
        }));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(STACK_BYTES).build().unwrap();
        // Only an update that follows a quiet one asks the neighbours.
        pool.install(|| (0..3).for_each(|_| targeting.update(&mut world, Duration::from_millis(50))));
        assert!(world.query_mut::<&Selector>().into_iter().all(|selector| selector.target().is_some()));
    }
}
