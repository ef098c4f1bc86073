//! What each order of the five shared policies would cost on the requests of a run.

use std::hint::black_box;
use std::time::Instant;

use serde::Serialize;
use swarmlock::hecs::World;
use swarmlock::{Ability, Cast, Health, Pose, Positions, Team, Teams};

use super::arena::game;
use super::probes::Probe;
use super::spec::{KINDS, Test};

const COUNT: usize = KINDS.len();

/// How often each set of policies would reject together. Bit `n` of an index is policy `n`.
#[derive(Debug, Default, PartialEq)]
pub struct Vetoes([u64; 1 << COUNT]);

#[derive(Serialize)]
pub struct Ordering {
    pub order: Vec<&'static str>,
    pub checks_per_request: f64,
    pub ns_per_request: f64,
}

impl Vetoes {
    pub fn count(&mut self, rejects: [bool; COUNT]) {
        self.0[rejects.iter().rev().fold(0, |set, rejects| set << 1 | usize::from(*rejects))] += 1;
    }

    /// The share of requests that at least one of these policies rejects.
    pub fn share_rejected_by(&self, kinds: &[usize]) -> f64 {
        let rejected =
            self.0.iter().enumerate().filter(|(set, _)| kinds.iter().any(|kind| set >> kind & 1 == 1));
        rejected.map(|(_, count)| count).sum::<u64>() as f64 / self.0.iter().sum::<u64>().max(1) as f64
    }

    /// Every order, the cheapest first. A policy is paid for by the requests that those before it let through.
    pub fn orderings(&self, nanoseconds: &[f64; COUNT]) -> Vec<Ordering> {
        let price = |order: Vec<usize>| {
            let reached = |place: usize| 1.0 - self.share_rejected_by(&order[..place]);
            Ordering {
                order: order.iter().map(|kind| KINDS[*kind]).collect(),
                checks_per_request: (0..COUNT).map(reached).sum(),
                ns_per_request: (0..COUNT).map(|place| reached(place) * nanoseconds[order[place]]).sum(),
            }
        };
        let mut orderings: Vec<_> = permutations(COUNT).into_iter().map(price).collect();
        orderings.sort_by(|a, b| a.ns_per_request.total_cmp(&b.ns_per_request));
        orderings
    }
}

fn permutations(count: usize) -> Vec<Vec<usize>> {
    let Some(last) = count.checked_sub(1) else { return vec![Vec::new()] };
    let inserted = |order: Vec<_>| (0..count).map(move |at| [&order[..at], &[last], &order[at..]].concat());
    permutations(last).into_iter().flat_map(inserted).collect()
}

/// The nanoseconds of one check of each kind on this machine, from abilities that repeat it on a pair that passes.
pub fn measure() -> [f64; COUNT] {
    const COPIES: usize = 64;
    const CALLS: usize = 20;
    let (probe, mut world) = (Probe::default(), World::new());
    let mut targeting = game(&probe, false);
    let [source, target] =
        [0, 3].map(|n| world.spawn((Pose::at_2d([n as f32, 1.0]), Team(n), Health::full(99.0))));
    let mut time = |test: Test, copies: usize| {
        let ability =
            (0..copies).fold(Ability::new(), |ability, id| ability.policy(id.to_string(), test.policy()));
        let cast = Cast::new(source, targeting.add_ability("timed", ability).expect("it is valid"), target);
        assert!(targeting.check_policies(&world, cast).is_activated(), "every copy must be asked");
        let sample = |_| {
            probe.take();
            let start = Instant::now();
            (0..CALLS).for_each(|_| _ = black_box(targeting.check_policies(&world, black_box(cast))));
            start.elapsed().as_nanos() as f64 / CALLS as f64
        };
        (0..20).map(sample).fold(f64::INFINITY, f64::min)
    };
    let positions = Positions::default();
    let range = Test::Range { min: 0.0, max: 10.0, planar: false, edge_to_edge: false, positions };
    [range, Test::Relation(Teams::Enemies), Test::Sight, Test::Cone { eighths: 1 }, Test::Custom]
        .map(|test| (time(test, COPIES) - time(test, 1)).max(0.0) / (COPIES - 1) as f64)
}
