//! Scenes that swarmlock plays by turns, to compare it with itself.

use rayon::ThreadPool;
use swarmlock_sim::scenes::Scene;

use crate::timing::{Effort, Samples, pool, time, turns};

pub struct Runner {
    scene: Scene,
    pool: ThreadPool,
    prepare: fn(&mut Scene),
    play: fn(&mut Scene),
    /// Of the picks at its first timed tick.
    checksum: Option<u64>,
}

/// What one runner did in a race.
pub struct Laps {
    pub samples: Samples,
    pub checksum: u64,
}

impl Runner {
    /// Times the update.
    pub fn new(scene: Scene, threads: usize) -> Self {
        Self { scene, pool: pool(threads), prepare: |_| (), play: Scene::update, checksum: None }
    }

    /// Does this before each tick, outside the timing.
    pub fn preparing(self, prepare: fn(&mut Scene)) -> Self {
        Self { prepare, ..self }
    }

    /// Times this instead of the update.
    pub fn playing(self, play: fn(&mut Scene)) -> Self {
        Self { play, ..self }
    }

    /// Moves everyone, and then times one tick.
    pub fn tick(&mut self) -> f64 {
        let Self { scene, pool, prepare, play, .. } = self;
        pool.install(|| {
            scene.advance();
            prepare(scene);
            time(|| play(scene))
        })
    }
}

/// Warms each runner up with one tick, and then times them by turns.
pub fn race<const N: usize>(mut runners: [&mut Runner; N], effort: Effort) -> [Laps; N] {
    runners.iter_mut().for_each(|runner| _ = runner.tick());
    let mut laps = [(); N].map(|()| Laps { samples: Samples::default(), checksum: 0 });
    for round in effort.rounds() {
        for turn in turns(N, round) {
            let runner = &mut *runners[turn];
            laps[turn].samples.push(runner.tick());
            laps[turn].checksum = *runner.checksum.get_or_insert_with(|| runner.scene.checksum());
        }
    }
    laps
}
