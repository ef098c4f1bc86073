//! Which threads the work runs on.
#![cfg(feature = "parallel")]

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};
use swarmlock::*;

use crate::game::Game;

/// Notes the threads that it is asked on. It dawdles at first, so that an idle thread would take a share.
struct Witness(Arc<Mutex<Vec<ThreadId>>>);

impl CustomPolicy for Witness {
    fn rate(&self, _: &Pair, _: &View<'_>) -> f32 {
        let (mut seen, own) = (self.0.lock().unwrap(), thread::current().id());
        if !seen.contains(&own) {
            seen.push(own);
            drop(seen);
            thread::sleep(Duration::from_millis(20));
        }
        1.0
    }
}

fn pool() -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(2).build().unwrap()
}

fn watched(units: usize) -> (Game, Arc<Mutex<Vec<ThreadId>>>) {
    let (mut game, seen) = (Game::new(), Arc::default());
    game.targeting.add_custom_policy("witness", Witness(Arc::clone(&seen)));
    let profile = game.profile(Profile::within(1.5).teams(Teams::Any).policy(Custom::named("witness")));
    (0..units).for_each(|x| _ = game.enemy_with([x as f32, 0.0], (Selector::new(profile),)));
    (game, seen)
}

#[test]
fn a_small_crowd_among_many_entities_stays_on_the_calling_thread() {
    let (mut game, seen) = watched(2);
    game.targeting.set_threads(Threads::Pool(Arc::new(pool())));
    game.world.spawn_batch((0..5000).map(|_| (Pose::at_2d([0.0; 2]),))).count();
    game.tick();
    assert_eq!(*seen.lock().unwrap(), [thread::current().id()]);
}

#[test]
fn a_few_selectors_need_twice_the_crowd_to_use_the_pool() {
    for (selectors, targets, uses_pool) in [(100, 5000, false), (100, 8200, true), (600, 3500, true)] {
        let (mut game, seen) = watched(selectors);
        game.targeting.set_threads(Threads::Pool(Arc::new(pool())));
        (0..targets).for_each(|x| _ = game.enemy_with([x as f32, 50.0], ()));
        game.tick();
        let is_alone = *seen.lock().unwrap() == [thread::current().id()];
        assert_eq!(is_alone, !uses_pool, "{selectors} selectors and {targets} targets");
    }
}

#[test]
fn a_large_crowd_runs_where_the_game_says() {
    let (own, games) = (Arc::new(pool()), pool());
    let in_own = own.broadcast(|_| thread::current().id());
    for threads in [Threads::Calling, Threads::Pool(own)] {
        let ((mut game, seen), is_alone) = (watched(5000), matches!(threads, Threads::Calling));
        game.targeting.set_threads(threads);
        let caller = games.install(|| {
            game.tick();
            thread::current().id()
        });
        let (seen, allowed) = (seen.lock().unwrap(), if is_alone { &[caller][..] } else { &in_own });
        assert!(!seen.is_empty() && seen.iter().all(|thread| allowed.contains(thread)));
    }
}

/// Such a job would deadlock if it took a lock that is held round the update.
#[test]
fn the_calling_thread_runs_none_of_the_games_jobs_meanwhile() {
    let games = ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for threads in [Threads::Calling, Threads::Pool(Arc::new(pool()))] {
        let ((mut game, _), has_run) = (watched(5000), AtomicBool::new(false));
        game.targeting.set_threads(threads);
        games.scope(|scope| {
            scope.spawn(|_| has_run.store(true, SeqCst));
            game.tick();
            assert!(!has_run.load(SeqCst));
        });
    }
}
