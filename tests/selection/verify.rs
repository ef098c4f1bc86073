//! `set_verify` notices a wrong pick. Every test that expects no mismatches depends on that.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use swarmlock::hecs::World;
use swarmlock::*;

use crate::random::Dice;

const PLANTED: u64 = 12;

/// Rates at random, and if it is fickle, anew at each call. Brute force then gets other answers than the search
/// did, whichever of `rate` and `rate_batch` each calls, and in whatever order.
struct Lottery {
    is_fickle: bool,
    calls: AtomicU64,
}

impl CustomPolicy for Lottery {
    fn rate(&self, pair: &Pair, _: &View<'_>) -> f32 {
        let call = self.calls.fetch_add(1, Ordering::Relaxed);
        Dice::new(if self.is_fickle { call } else { pair.target.id().into() }).unit()
    }
}

/// Of one update, in which [`PLANTED`] selectors pick by lottery and twice as many by distance.
fn mismatches(is_fickle: bool, verifies: bool, claims: Option<Claims>) -> u64 {
    let (mut world, mut targeting, mut dice) = (World::new(), Targeting::new(Up::Z), Dice::new(1));
    targeting.add_custom_policy("lottery", Lottery { is_fickle, calls: AtomicU64::new(0) });
    let by_lottery = Profile::within(50.0).policy(Custom::named("lottery"));
    let by_lottery = claims.into_iter().fold(by_lottery, Profile::claims);
    let planted = targeting.add_profile("planted", by_lottery).unwrap();
    let nearest = targeting.add_profile("nearest", Profile::within(50.0)).unwrap();
    for number in 0..3 * PLANTED {
        let selector = Selector::new(if number < PLANTED { planted } else { nearest });
        world.spawn((Pose::at(dice.vector() * 10.0), Team(0), selector));
        world.spawn((Pose::at(dice.vector() * 10.0), Team(1), Targetable::default()));
    }
    targeting.set_verify(verifies);
    targeting.update(&mut world, Duration::from_millis(50));
    targeting.counters().mismatches
}

#[test]
fn verifying_reports_planted_wrong_picks_and_no_others() {
    for claims in [None, Some(Claims::slots(1))] {
        let reported = mismatches(true, true, claims);
        assert!((PLANTED / 2..=PLANTED).contains(&reported), "{reported} with {claims:?}");
        assert_eq!(mismatches(false, true, claims), 0, "a pure policy, with {claims:?}");
        assert_eq!(mismatches(true, false, claims), 0, "not verifying, with {claims:?}");
    }
}
