//! The game's own components, axes, policies and occluders.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use swarmlock::*;

use crate::game::{Game, TICK};

struct Transform([f64; 3]);
struct Hitpoints(u32);
struct Bounty(f32);

impl ReadPose for Transform {
    fn position(&self) -> [f32; 3] {
        self.0.map(|part| part as f32)
    }

    fn facing(&self) -> [f32; 3] {
        [-1.0, 0.0, 0.0]
    }
}

impl ReadHealth for Hitpoints {
    fn health(&self) -> f32 {
        self.0 as f32
    }

    fn max_health(&self) -> f32 {
        10.0
    }
}

#[test]
fn own_transforms_and_health_mix_with_the_ready_made_ones() {
    let mut game = Game::new();
    game.targeting.read_pose::<Transform>();
    game.targeting.read_health::<Hitpoints>();
    let profile =
        game.profile(Profile::within(9.0).policy(Hurt::new()).policy(ViewAngle::new().weight(0.0).veto()));
    let hunter = game.world.spawn((Transform([0.0; 3]), Team(0), Selector::new(profile)));
    let ready_made = game.enemy_with([-2.0, 0.0], (Health::new(5.0, 10.0),));
    game.enemy_with([2.0, 0.0], (Hitpoints(1),));
    let own = game.enemy_with([99.0, 0.0], (Transform([-5.0, 0.0, 0.0]), Hitpoints(2), Health::full(9.0)));
    assert_eq!(game.pick(hunter), Some(own));
    game.set(own, Hitpoints(0));
    assert_eq!(game.pick(hunter), Some(ready_made));
}

#[test]
fn the_ground_plane_follows_the_up_axis() {
    for (up, planar, expected) in [(Up::Y, true, Some(0)), (Up::Z, true, Some(1)), (Up::Y, false, None)] {
        let mut game = Game::new();
        game.targeting = Targeting::new(up);
        let cone = ViewAngle::new().max_degrees(5.0).veto();
        let gun = game.selector(Profile::within(5.0).planar(planar).policy(cone), [0.0; 2]);
        let fliers =
            [[3.0, 40.0, 0.0], [3.0, 0.0, 40.0]].map(|at| game.enemy_with([0.0; 2], (Pose::at(at),)));
        assert_eq!(game.pick(gun), expected.map(|at: usize| fliers[at]));
    }
}

#[test]
fn hundreds_of_profiles_work_at_once() {
    let mut game = Game::new();
    let ring = |at: usize| Profile::within(at as f32 + 0.5).min_range(at as f32);
    let guns: Vec<_> = (0..700).map(|at| game.selector(ring(at), [0.0; 2])).collect();
    let line: Vec<_> = (0..700).map(|at| Some(game.enemy([at as f32, 0.0]))).collect();
    game.tick();
    assert_eq!(guns.iter().map(|gun| game.target(*gun)).collect::<Vec<_>>(), line);
}

/// Rates by bounty, and vetoes one above the frame's limit. Panics at a bounty of exactly 13.
struct Greed;

impl CustomPolicy for Greed {
    fn rate(&self, pair: &Pair, view: &View<'_>) -> f32 {
        let bounty = view.get::<Bounty>(pair.target).map_or(0.0, |bounty| bounty.0);
        assert!(bounty != 13.0, "unlucky");
        bounty
    }

    fn vetoes(&self, pair: &Pair, view: &View<'_>) -> bool {
        view.frame::<Bounty>().is_some_and(|limit| self.rate(pair, view) > limit.0)
    }
}

struct BatchGreed(&'static AtomicUsize);

impl CustomPolicy for BatchGreed {
    fn rate(&self, pair: &Pair, view: &View<'_>) -> f32 {
        Greed.rate(pair, view)
    }

    fn rate_batch(&self, batch: &Batch<'_>, view: &View<'_>, ratings: &mut [f32]) {
        self.0.fetch_add(1, Relaxed);
        assert_eq!([batch.targets.len(), batch.positions.len(), batch.distances.len()], [ratings.len(); 3]);
        for (rating, target) in ratings.iter_mut().zip(batch.targets) {
            *rating = view.get::<Bounty>(*target).map_or(0.0, |bounty| bounty.0);
        }
    }
}

fn greedy_game(policy: impl CustomPolicy) -> (Game, hecs::Entity, Vec<hecs::Entity>) {
    let mut game = Game::new();
    game.targeting.add_custom_policy("greed", policy);
    let hunter =
        game.selector(Profile::within(200.0).switch_margin(0.0).policy(Custom::named("greed")), [0.0; 2]);
    let line = (0..128).map(|at| game.enemy_with([at as f32, 0.0], (Bounty(at as f32 / 128.0),))).collect();
    (game, hunter, line)
}

#[test]
fn a_custom_policy_is_exact_clamped_and_reads_the_frame() {
    let (mut game, hunter, line) = greedy_game(Greed);
    game.set(line[0], Bounty(f32::NAN));
    assert_eq!(game.pick(hunter), Some(line[127]));
    game.targeting.update_with(&mut game.world, TICK, Frame::new().data(&[&7u8, &Bounty(0.25)]));
    assert_eq!(game.changes(), [Change::Lost(line[127], Loss::Vetoed), Change::Acquired(line[32])]);
    game.set(line[3], Bounty(2.0));
    game.set(line[4], Bounty(f32::INFINITY));
    assert_eq!((game.pick(hunter), game.slots(hunter).score()), (Some(line[3]), Some(1.0)));
}

#[test]
fn the_batch_form_is_used_and_gives_the_same_pick() {
    static BATCHES: AtomicUsize = AtomicUsize::new(0);
    let (mut game, hunter, line) = greedy_game(BatchGreed(&BATCHES));
    assert_eq!(game.pick(hunter), Some(line[127]));
    assert!(BATCHES.load(Relaxed) > 0);
}

#[test]
fn a_custom_veto_is_not_asked_between_scans() {
    let (mut game, _, line) = greedy_game(Greed);
    let lazy = Profile::within(200.0).scan_interval_seconds(1e5).policy(Custom::named("greed"));
    let lazy = game.selector(lazy, [0.0; 2]);
    game.tick();
    game.targeting.update_with(&mut game.world, TICK, Frame::new().data(&[&Bounty(0.25)]));
    assert_eq!(game.target(lazy), Some(line[127]));
}

#[test]
fn a_panic_in_a_custom_policy_leaves_selectors_whole_and_the_next_update_works() {
    let (mut game, hunter, line) = greedy_game(Greed);
    game.tick();
    let before = game.slots(hunter).clone();
    game.set(line[5], Bounty(13.0));
    assert!(catch_unwind(AssertUnwindSafe(|| game.tick())).is_err());
    assert_eq!(*game.slots(hunter), before);
    game.set(line[5], Bounty(1.0));
    assert_eq!(game.pick(hunter), Some(line[5]));
}

/// Hides, on channel 3, whatever is left of a line.
struct Smoke<'a>(&'a f32);

impl Occluder for Smoke<'_> {
    fn blocks(&self, ray: &Ray, view: &View<'_>) -> bool {
        assert_eq!(view.pose(ray.target.unwrap()).unwrap().position, ray.to);
        assert_eq!(view.pose(ray.source.unwrap()).unwrap().position, ray.from);
        ray.channel == 3 && ray.to.x < *self.0
    }
}

#[test]
fn an_occluder_is_registered_or_lent_for_a_frame() {
    let (mut game, archer) = Game::with(Profile::within(20.0).policy(LineOfSight::new().channel(3)));
    let line = [2.0, 6.0, 10.0].map(|x| game.enemy([x, 0.0]));
    game.targeting.set_occluder(Smoke(&4.0));
    assert_eq!(game.pick(archer), Some(line[1]));
    let drifted = 8.0;
    game.targeting.update_with(&mut game.world, TICK, Frame::new().occluder(&Smoke(&drifted)));
    assert_eq!(game.target(archer), Some(line[2]));
}

#[test]
fn custom_policies_allocate_nothing_in_either_form() {
    static BATCHES: AtomicUsize = AtomicUsize::new(0);
    let allocations = [greedy_game(Greed), greedy_game(BatchGreed(&BATCHES))].map(|(mut game, ..)| {
        (0..3).for_each(|_| game.tick());
        allocation_counter::measure(|| game.tick()).count_total
    });
    assert_eq!(allocations, [0, 0]);
}
