//! A queued batch of 100,000 requests against a hand-written loop that does the same checks, on one thread.
//!
//! Each unit fires once at a random other, through a range policy, a cooldown, a cost and an effect. The library's
//! time includes submitting, sorting, reports and events, none of which the loop has.

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Criterion, Throughput};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use swarmlock::hecs::{Entity, World};
use swarmlock::{
    Abilities, Ability, AbilityPolicy, Attributes, AutoFire, Cast, Effect, Health, Pose, Profile, Selector,
    Targetable, Targeting, Team, Up,
};

const UNITS: usize = 100_000;
const FIELD: f32 = 100.0;
/// About nine requests in ten are within it.
const RANGE: f32 = 85.0;
const COST: f32 = 1.0;
const DAMAGE: f32 = 1.0;
/// Health and mana that no run uses up.
const PLENTY: f32 = 1e7;
/// Also the cooldown.
const TICK: Duration = Duration::from_secs(1);

/// A position for each unit, and pairs of source and target in the order that they are asked for.
struct Scene {
    poses: Vec<Pose>,
    requests: Vec<(usize, usize)>,
}

impl Scene {
    /// Requests come in the order of storage, as from a system's query, or shuffled, as from a network.
    fn new(shuffled: bool) -> Self {
        let mut random = Pcg32::seed_from_u64(3);
        let mut below = |end: usize| ((u64::from(random.next_u32()) * end as u64) >> 32) as usize;
        let mut coordinate = || below(1 << 20) as f32 / (1 << 20) as f32 * FIELD;
        let poses = (0..UNITS).map(|_| Pose::at_2d([coordinate(), coordinate()])).collect();
        let mut requests: Vec<_> =
            (0..UNITS).map(|unit| (unit, (unit + 1 + below(UNITS - 1)) % UNITS)).collect();
        if shuffled {
            (1..UNITS).rev().for_each(|last| requests.swap(last, below(last + 1)));
        }
        Self { poses, requests }
    }
}

trait Contender {
    /// Moves on a tick, and returns how long its batch took.
    fn batch(&mut self) -> Duration;
    fn world(&self) -> &World;
}

struct Queued {
    targeting: Targeting,
    world: World,
    casts: Vec<Cast>,
}

fn bolt() -> Ability {
    Ability::new()
        .policy("reach", AbilityPolicy::range(RANGE))
        .cooldown_seconds(TICK.as_secs_f64())
        .cost("mana", COST)
        .effect(Effect::damage(DAMAGE))
}

impl Queued {
    fn new(scene: &Scene) -> Self {
        let (mut targeting, mut world) = (Targeting::new(Up::Z), World::new());
        let bolt = targeting.add_ability("bolt", bolt()).unwrap();
        let unit =
            |pose| (pose, Health::full(PLENTY), Abilities::new([bolt]), Attributes::new([("mana", PLENTY)]));
        let units: Vec<_> = scene.poses.iter().map(|pose| world.spawn(unit(*pose))).collect();
        let cast =
            |(&(source, target), order)| Cast::new(units[source], bolt, units[target]).with_order(order);
        Self { casts: scene.requests.iter().zip(0..).map(cast).collect(), targeting, world }
    }
}

impl Contender for Queued {
    fn batch(&mut self) -> Duration {
        self.targeting.update(&mut self.world, TICK);
        timed(|| {
            self.targeting.submit_all(&self.casts);
            black_box(self.targeting.execute(&mut self.world));
        })
    }

    fn world(&self) -> &World {
        &self.world
    }
}

struct Caster {
    ready_at: u64,
    mana: f32,
}

struct HandWritten {
    world: World,
    requests: Vec<(Entity, Entity)>,
    outcomes: Vec<u8>,
    tick: u64,
}

impl HandWritten {
    fn new(scene: &Scene) -> Self {
        let mut world = World::new();
        let unit = |pose| (pose, Health::full(PLENTY), Caster { ready_at: 0, mana: PLENTY });
        let units: Vec<_> = scene.poses.iter().map(|pose| world.spawn(unit(*pose))).collect();
        let requests =
            scene.requests.iter().map(|&(source, target)| (units[source], units[target])).collect();
        Self { world, requests, outcomes: Vec::new(), tick: 0 }
    }

    fn execute(&mut self) {
        let now = self.tick;
        let mut view = self.world.view_mut::<(&Pose, &mut Health, Option<&mut Caster>)>();
        self.outcomes.clear();
        self.outcomes.extend(self.requests.iter().map(|&(source, target)| {
            let [source, target] = view.get_disjoint_mut([source, target]);
            let Some((from, _, caster)) = source.filter(|unit| unit.1.is_alive()) else { return 0 };
            let Some(caster) = caster else { return 1 };
            let Some((to, health, _)) = target.filter(|unit| unit.1.is_alive()) else { return 2 };
            if !(0.0..=RANGE).contains(&from.position.distance(to.position)) {
                return 3;
            }
            if caster.ready_at > now {
                return 4;
            }
            if caster.mana < COST {
                return 5;
            }
            caster.ready_at = now + 1;
            caster.mana -= COST;
            health.current = (health.current - DAMAGE).max(0.0);
            6
        }));
        black_box(&self.outcomes);
    }
}

impl Contender for HandWritten {
    fn batch(&mut self) -> Duration {
        self.tick += 1;
        timed(|| self.execute())
    }

    fn world(&self) -> &World {
        &self.world
    }
}

/// Units that fire deferred shots at their neighbours, a twentieth of them in each tick.
struct Crowd(Targeting, World);

impl Crowd {
    const TICKS_A_SHOT: usize = 20;

    fn new() -> Self {
        let (mut targeting, mut world) = (Targeting::new(Up::Z), World::new());
        let bolt = targeting.add_ability("bolt", bolt()).unwrap();
        let profile = targeting.add_profile("archer", Profile::within(2.0).ability("bolt")).unwrap();
        let unit = |unit: usize| {
            let (pose, team) =
                (Pose::at_2d([(unit % 400) as f32, (unit / 400) as f32]), Team(unit as u8 % 2));
            let (health, mana) = (Health::full(PLENTY), Attributes::new([("mana", PLENTY)]));
            (pose, team, health, mana, Targetable::default(), Selector::new(profile), Abilities::new([bolt]))
        };
        let units: Vec<_> = world.spawn_batch((0..UNITS).map(unit)).collect();
        let mut crowd = Self(targeting, world);
        for wave in units.chunks(UNITS / Self::TICKS_A_SHOT) {
            wave.iter().for_each(|unit| crowd.1.insert_one(*unit, AutoFire::deferred(bolt)).unwrap());
            crowd.tick();
        }
        crowd
    }

    /// Returns how long firing and landing took.
    fn tick(&mut self) -> Duration {
        let Self(targeting, world) = self;
        targeting.update(world, TICK / Self::TICKS_A_SHOT as u32);
        timed(|| {
            targeting.execute(world);
            assert_eq!(targeting.land_all(world), UNITS / Self::TICKS_A_SHOT);
        })
    }
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// Takes turns, so that both suffer the same noise, and compares the medians.
fn print_ratio(name: &str, mut contenders: [&mut dyn Contender; 2]) {
    const RUNS: usize = 101;
    let runs: Vec<_> = (0..RUNS).map(|_| contenders.each_mut().map(|contender| contender.batch())).collect();
    let [queued, by_hand] = [0, 1].map(|contender| {
        let mut times: Vec<_> = runs.iter().map(|run| run[contender]).collect();
        times.sort_unstable();
        times[RUNS / 2].as_secs_f64() * 1e3
    });
    let healths = contenders.map(|it| it.world().query::<&Health>().iter().copied().collect::<Vec<_>>());
    assert!(healths[0] == healths[1], "both must deal the same damage");
    println!("{name}: queued {queued:.2} ms, hand-written {by_hand:.2} ms, ratio {:.2}", queued / by_hand);
}

fn main() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build().unwrap();
    pool.install(|| {
        let mut criterion = Criterion::default().sample_size(20).configure_from_args();
        let mut group = criterion.benchmark_group("abilities");
        group.throughput(Throughput::Elements(UNITS as u64));
        let mut bench = |name: String, contender: &mut dyn Contender| {
            group.bench_function(name, |bencher| {
                bencher.iter_custom(|batches| (0..batches).map(|_| contender.batch()).sum());
            });
        };
        for (name, shuffled) in [("in_storage_order", false), ("shuffled", true)] {
            let scene = Scene::new(shuffled);
            let (mut queued, mut by_hand) = (Queued::new(&scene), HandWritten::new(&scene));
            print_ratio(name, [&mut queued, &mut by_hand]);
            bench(format!("queued/{name}"), &mut queued);
            bench(format!("hand_written/{name}"), &mut by_hand);
        }
        let mut crowd = None;
        group.bench_function("auto_fire", |bencher| {
            let crowd = crowd.get_or_insert_with(Crowd::new);
            bencher.iter_custom(|ticks| (0..ticks).map(|_| crowd.tick()).sum());
        });
        group.finish();
        criterion.final_summary();
    });
}
