//! Placing 10,000 targets among 250,000 areas, against ten times as many of both; and a ring beat on two maps.

use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion};
use swarmlock::hecs::World;
use swarmlock::{Amount, Beat, Director, DirectorSettings, Learning, Pose, Targeting, Up};

const TARGETS: u32 = 10_000;
/// A floor of 500 by 500 areas, and one of 1,250 by 2,000.
const SCALES: [(u32, [f32; 3]); 2] = [(1, [500.0, 500.0, 0.0]), (10, [1250.0, 2000.0, 0.0])];
const MAP_SIDES: [f32; 2] = [100.0, 2000.0];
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

/// Runs two cases by turns, so that a busy machine slows both alike.
fn medians(round: impl Fn() -> [Duration; 2]) -> [Duration; 2] {
    let rounds: Vec<_> = (0..ROUNDS).map(|_| round()).collect();
    [0, 1].map(|case| {
        let mut times: Vec<_> = rounds.iter().map(|round| round[case]).collect();
        *times.select_nth_unstable(ROUNDS / 2).1
    })
}

fn print_ratio(choice: Choice) {
    let [small, large] = medians(|| SCALES.map(|scale| place(choice, scale)));
    let ratio = large.div_duration_f64(small);
    println!(
        "director, {choice:?}: {small:.2?}, and {large:.2?} at ten times the scale: {ratio:.1} times as long"
    );
}

/// Times a beat of 100 in a ring round four players, among the 1,000 targets of earlier beats.
fn ring_beat(side: f32) -> Duration {
    let settings = DirectorSettings::new([0.0; 3], [side, side, 0.0], 1.0).ring(25.0, 40.0);
    let mut director = Director::new(settings.free_vacated_areas(true)).expect("the settings are sound");
    let (mut world, targeting) = (World::new(), Targeting::new(Up::Z));
    let players =
        [[-5.0, -5.0], [-5.0, 5.0], [5.0, -5.0], [5.0, 5.0]].map(|at| world.spawn((Pose::at_2d(at),)));
    director.beat_with(&mut world, &targeting, Beat::new().players(&players).spawn(1000));

    let start = Instant::now();
    let report = director.beat_with(&mut world, &targeting, Beat::new().players(&players).spawn(100));
    let time = start.elapsed();

    assert_eq!(report.spawned.len(), 100);
    time
}

fn bench_ring(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("director");
    let mut was_run = false;
    for side in MAP_SIDES {
        group.bench_function(BenchmarkId::new("Ring", side), |bencher| {
            was_run = true;
            bencher.iter_custom(|runs| (0..runs).map(|_| ring_beat(side)).sum());
        });
    }
    group.finish();
    if was_run && is_timed() {
        let [small, large] = medians(|| MAP_SIDES.map(ring_beat));
        let ratio = large.div_duration_f64(small);
        println!(
            "director, a ring beat of 100: {small:.2?} on a map 100 wide, and {large:.2?} on one 2,000 wide: {ratio:.2} times as long"
        );
    }
}

/// False under `cargo test`, which only checks that each bench runs.
fn is_timed() -> bool {
    std::env::args().any(|argument| argument == "--bench")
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
        if was_run && is_timed() {
            print_ratio(choice);
        }
    }
    bench_ring(&mut criterion);
    criterion.final_summary();
}
