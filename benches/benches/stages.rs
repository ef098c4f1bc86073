//! Criterion benchmarks of the snapshot, the whole update and queries, on one thread.

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, Throughput};
use swarmlock::{Area, Found, TargetQuery};
use swarmlock_benches::bare::Bare;
use swarmlock_benches::contest::{row_name, ten_rows};
use swarmlock_benches::timing::pool;
use swarmlock_sim::scenes::{Scene, Scoring, Shape};

const UNITS: usize = 100_000;

fn warm_scene(shape: Shape, scoring: Scoring) -> Scene {
    let mut scene = Scene::new(shape, scoring, UNITS);
    scene.update();
    scene
}

fn crowd_group<'a>(criterion: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(UNITS as u64));
    group
}

/// Times `stage` once a tick, leaving out the walking.
fn bench_ticks(
    group: &mut BenchmarkGroup<'_, WallTime>,
    (shape, scoring): (Shape, Scoring),
    mut stage: impl FnMut(&mut Scene),
) {
    let mut scene = None;
    group.bench_function(row_name(shape, scoring), |bencher| {
        let scene = scene.get_or_insert_with(|| warm_scene(shape, scoring));
        let mut tick = || {
            scene.advance();
            let start = Instant::now();
            stage(scene);
            start.elapsed()
        };
        bencher.iter_custom(|ticks| (0..ticks).map(|_| tick()).sum());
    });
}

fn stages(criterion: &mut Criterion) {
    let (mut group, mut bare) = (crowd_group(criterion, "bare_read_and_write"), Bare::default());
    bench_ticks(&mut group, (Shape::Melee, Scoring::Nearest), |scene| bare.read_and_write(&mut scene.world));
    group.finish();

    let mut group = crowd_group(criterion, "refresh");
    for shape in Shape::COMMON {
        bench_ticks(&mut group, (shape, Scoring::Nearest), |scene| scene.targeting.refresh(&scene.world));
    }
    group.finish();

    let mut group = crowd_group(criterion, "update");
    ten_rows().for_each(|row| bench_ticks(&mut group, row, Scene::update));
}

fn queries(criterion: &mut Criterion) {
    type Ask = fn(&Scene, &TargetQuery<'_>, &mut Vec<Found>);
    let asks: [(&str, Ask); 4] = [
        ("best", |scene, query, _| _ = black_box(scene.targeting.best(&scene.world, query))),
        ("best_8", |scene, query, found| scene.targeting.best_n(&scene.world, query, 8, found)),
        ("sphere_10", |scene, query, found| {
            scene.targeting.in_area(&scene.world, query, Area::sphere(10.0), found)
        }),
        ("chain_5", |scene, query, found| scene.targeting.chain(&scene.world, query, 5, 8.0, found)),
    ];
    let mut group = criterion.benchmark_group("query");
    let (mut scene, mut found) = (None, Vec::new());
    for (name, ask) in asks {
        group.bench_function(name, |bencher| {
            let scene = &*scene.get_or_insert_with(|| warm_scene(Shape::Melee, Scoring::Weighted));
            let mut queries = scene.units().iter().cycle().map(|unit| TargetQuery::by_slot(*unit, 0));
            bencher.iter(|| queries.next().map(|query| ask(scene, &query, black_box(&mut found))));
        });
    }
}

fn main() {
    pool(1).install(|| {
        let mut criterion = Criterion::default()
            .sample_size(10)
            .warm_up_time(Duration::from_millis(300))
            .measurement_time(Duration::from_millis(1500))
            .configure_from_args();
        stages(&mut criterion);
        queries(&mut criterion);
        criterion.final_summary();
    });
}
