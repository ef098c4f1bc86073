use std::cell::RefCell;

use swarmlock::hecs::World;
use swarmlock::{Attributes, Cast, CastReport, Outcome, Targeting};

use super::orderings::Vetoes;
use super::round::{Library, Subject};
use super::{Args, run, run_on, stress};

fn args(requests: u64, seed: u64) -> Args {
    Args { requests, seed, json: true }
}

/// What the harness says of a faulty gate, which it must refuse.
fn complaints(subject: &dyn Subject) -> String {
    let mut out = Vec::new();
    assert!(!run_on(subject, &Args { json: false, ..args(5000, 1) }, &mut out).unwrap());
    String::from_utf8(out).unwrap()
}

#[test]
fn the_library_agrees_with_the_model_and_reaches_every_outcome_and_reason() {
    let mut out = Vec::new();
    let clean = run(&args(60_000, 7), &mut out).unwrap();
    let report: serde_json::Value = serde_json::from_slice(&out).unwrap();
    assert_eq!(report["first_violations"], serde_json::json!([]));
    assert!(clean);
    assert_eq!((report["requests"].as_u64(), report["violations"].as_u64()), (Some(60_000), Some(0)));
    let counts = report["outcomes"].as_object().unwrap().values().map(|count| count.as_u64().unwrap());
    assert_eq!(counts.clone().filter(|count| *count > 0).count(), 12);
    for outcome in ["activated", "interrupted", "invalid_source", "invalid_target", "policy_rejected"] {
        assert!(report["wind_up_ends"][outcome].as_u64() > Some(0), "{outcome}");
    }
    assert_eq!(counts.sum::<u64>(), 60_000);
    assert_eq!(report["reasons"].as_object().unwrap().len(), 8);
    assert_eq!(report["orderings"].as_array().unwrap().len(), 120);
    assert!(report["requests_per_ms"].as_f64().unwrap() > 0.0);
}

#[test]
fn the_seed_alone_decides_the_counts() {
    let counts = |seed| {
        let tally = stress(&Library, &args(3000, seed));
        (tally.outcomes, tally.vetoes)
    };
    assert_eq!(counts(3), counts(3));
    assert_ne!(counts(3), counts(4));
}

/// Takes mana before it validates, in batches or in direct casts. A success is charged its true price instead.
#[derive(Default)]
struct PaysFirst {
    in_batches: bool,
    queued: RefCell<Vec<Cast>>,
}

impl PaysFirst {
    fn cheat(
        world: &mut World,
        casts: &[Cast],
        gate: impl FnOnce(&mut World) -> Vec<CastReport>,
    ) -> Vec<CastReport> {
        let pay = |world: &mut World, cast: Cast, price: f32| {
            if let Ok(attributes) = world.query_one_mut::<&mut Attributes>(cast.source())
                && let Some(mana) = attributes.get("mana")
            {
                attributes.set("mana", mana - price);
            }
        };
        casts.iter().for_each(|cast| pay(world, *cast, 1.0));
        let reports = gate(world);
        reports
            .iter()
            .filter(|report| report.is_activated())
            .for_each(|report| pay(world, report.cast(), -1.0));
        reports
    }
}

impl Subject for PaysFirst {
    fn submit(&self, targeting: &Targeting, _: &World, casts: &[Cast]) {
        self.queued.borrow_mut().extend(casts.iter().filter(|_| self.in_batches));
        targeting.submit_all(casts);
    }

    fn execute(&self, targeting: &mut Targeting, world: &mut World) -> Vec<CastReport> {
        Self::cheat(world, &self.queued.take(), |world| targeting.execute(world).to_vec())
    }

    fn activate(&self, targeting: &mut Targeting, world: &mut World, cast: Cast) -> CastReport {
        let paid = (!self.in_batches).then_some(cast);
        Self::cheat(world, paid.as_slice(), |world| vec![targeting.activate(world, cast)]).remove(0)
    }
}

#[test]
fn a_gate_that_pays_before_it_validates_is_caught() {
    assert!(complaints(&PaysFirst::default()).contains("violation: the state after a rejection"));
    let in_batches = PaysFirst { in_batches: true, ..PaysFirst::default() };
    assert!(complaints(&in_batches).contains("violation: the state,"));
}

#[test]
fn a_gate_that_judges_at_submission_is_caught() {
    #[derive(Default)]
    struct JudgesEarly(RefCell<Vec<CastReport>>);

    impl Subject for JudgesEarly {
        fn submit(&self, targeting: &Targeting, world: &World, casts: &[Cast]) {
            self.0.replace(casts.iter().map(|cast| targeting.preview(world, *cast)).collect());
            targeting.submit_all(casts);
        }

        fn execute(&self, targeting: &mut Targeting, world: &mut World) -> Vec<CastReport> {
            let early = self.0.take();
            let stale = |report: &CastReport| early.iter().find(|it| it.cast() == report.cast()).cloned();
            targeting.execute(world).iter().map(|report| stale(report).unwrap_or(report.clone())).collect()
        }
    }

    assert!(complaints(&JudgesEarly::default()).contains("violation: the outcome"));
}

#[test]
fn a_gate_that_goes_on_asking_after_a_rejection_is_caught() {
    struct AsksAnyway;

    impl Subject for AsksAnyway {
        fn activate(&self, targeting: &mut Targeting, world: &mut World, cast: Cast) -> CastReport {
            let report = targeting.activate(world, cast);
            if report.outcome() == Outcome::NotGranted {
                targeting.check_policies(world, cast);
            }
            report
        }
    }

    assert!(complaints(&AsksAnyway).contains("violation: the checks that took part"));
}

#[test]
fn an_order_is_priced_by_the_requests_that_reach_each_policy() {
    let mut vetoes = Vetoes::default();
    (0..2).for_each(|_| vetoes.count([true, false, false, false, false]));
    vetoes.count([true, true, false, false, false]);
    vetoes.count([false; 5]);
    let orderings = vetoes.orderings(&[4.0, 1.0, 100.0, 100.0, 100.0]);
    assert_eq!(orderings[0].order[..2], ["relation", "range"]);
    assert_eq!(orderings[0].ns_per_request, 1.0 + 0.75 * 4.0 + 0.25 * 300.0);
    assert_eq!(orderings[0].checks_per_request, 1.0 + 0.75 + 0.25 * 3.0);
    assert_eq!(orderings[119].ns_per_request, 300.0 + 4.0 + 0.25);
}
