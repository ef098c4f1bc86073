//! Placing 10,000 targets among 250,000 areas, against ten times as many of both.

use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion};
use swarmlock::hecs::World;
use swarmlock::{Amount, Director, DirectorSettings, Learning, Targeting, Up};

const TARGETS: u32 = 10_000;
/// A floor of 500 by 500 areas, and one of 1,250 by 2,000.
const SCALES: [(u32, [f32; 3]); 2] = [(1, [500.0, 500.0, 0.0]), (10, [1250.0, 2000.0, 0.0])];
const ROUNDS: usize = 21;

#[derive(Clone, Copy, Debug)]
enum Choice {
    Random,
    Learner,
}

/// Times making a director and the one beat that places, spawns and activates all its targets.
fn place(choice: Choice, (scale, size): (u32, [f32; 3])) -> Duration {
    let count = TARGETS * scale;
    // Targets are wider than areas, so that overlaps have to be looked for.
    let settings =
        DirectorSettings::new([0.0; 3], size, 1.0).radius(Amount::random(0.5, 1.5)).spawn_each_beat(count);
    let settings = match choice {
        Choice::Random => settings,
        Choice::Learner => settings.learner(Learning::new()),
    };
    let (mut world, targeting) = (World::new(), Targeting::new(Up::Z));

    let start = Instant::now();
    let mut director = Director::new(settings).expect("the settings are sound");
    let report = director.beat(&mut world, &targeting);
    let time = start.elapsed();

    assert_eq!(director.area_counts().into_iter().product::<u32>(), 250_000 * scale);
    assert_eq!([report.spawned.len(), report.activated.len()], [count as usize; 2]);
    time
}

/// Runs the two scales by turns, so that a busy machine slows both alike.
fn print_ratio(choice: Choice) {
    let rounds: Vec<_> = (0..ROUNDS).map(|_| SCALES.map(|scale| place(choice, scale))).collect();
    let [small, large] = [0, 1].map(|scale| {
        let mut times: Vec<_> = rounds.iter().map(|round| round[scale]).collect();
        *times.select_nth_unstable(ROUNDS / 2).1
    });
    let ratio = large.div_duration_f64(small);
    println!(
        "director, {choice:?}: {small:.2?}, and {large:.2?} at ten times the scale: {ratio:.1} times as long"
    );
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for choice in [Choice::Random, Choice::Learner] {
        let mut group = criterion.benchmark_group("director");
        let mut was_run = false;
        for scale in SCALES {
            group.bench_function(BenchmarkId::new(format!("{choice:?}"), TARGETS * scale.0), |bencher| {
                was_run = true;
                bencher.iter_custom(|runs| (0..runs).map(|_| place(choice, scale)).sum());
            });
        }
        group.finish();
        // Not when it is filtered out, nor under `cargo test`, which only checks that each bench runs.
        if was_run && std::env::args().any(|argument| argument == "--bench") {
            print_ratio(choice);
        }
    }
    criterion.final_summary();
}
