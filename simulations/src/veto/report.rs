//! Counts what a run finds, and prints it.

use std::collections::BTreeMap;
use std::fmt::{self, Debug};
use std::time::Duration;

use serde::Serialize;
use swarmlock::{CastReport, Outcome, Reason};

use super::orderings::{Ordering, Vetoes, measure};
use super::spec::KINDS;

const MOST_EXAMPLES: usize = 10;
const OUTCOMES: [Outcome; 12] = [
    Outcome::InvalidSource,
    Outcome::NotGranted,
    Outcome::InvalidTarget,
    Outcome::PolicyRejected,
    Outcome::BlockedByTags,
    Outcome::OnCooldown,
    Outcome::NoCharges,
    Outcome::RequirementNotMet,
    Outcome::CannotAfford,
    Outcome::Activated,
    Outcome::WindingUp,
    Outcome::Busy,
];

#[derive(Default)]
pub struct Tally {
    pub requests: u64,
    pub violations: u64,
    pub examples: Vec<String>,
    pub outcomes: BTreeMap<Outcome, u64>,
    pub wind_up_ends: BTreeMap<Outcome, u64>,
    pub reasons: BTreeMap<Reason, u64>,
    /// How often each kind of policy gave the first rejection.
    pub rejections: [u64; KINDS.len()],
    pub vetoes: Vetoes,
    /// Spent in the library, and not in the model.
    pub gate_time: Duration,
}

impl Tally {
    pub fn expect<T: PartialEq + Debug>(&mut self, what: &str, about: impl Debug, found: T, expected: T) {
        if found != expected {
            self.violations += 1;
            if self.examples.len() < MOST_EXAMPLES {
                self.examples.push(format!("{what}, for {about:?}: found {found:?}, expected {expected:?}"));
            }
        }
    }

    pub fn count_wind_up_end(&mut self, report: &CastReport) {
        *self.wind_up_ends.entry(report.outcome()).or_default() += 1;
    }

    pub fn count(&mut self, report: &CastReport) {
        *self.outcomes.entry(report.outcome()).or_default() += 1;
        if let Some(rejection) = report.rejection() {
            *self.reasons.entry(rejection.reason()).or_default() += 1;
            let kind = KINDS.iter().position(|id| *id == rejection.policy_id());
            kind.into_iter().for_each(|kind| self.rejections[kind] += 1);
        }
    }
}

#[derive(Serialize)]
pub struct Report<'a> {
    seed: u64,
    requests: u64,
    violations: u64,
    first_violations: &'a [String],
    outcomes: BTreeMap<Outcome, u64>,
    wind_up_ends: &'a BTreeMap<Outcome, u64>,
    reasons: &'a BTreeMap<Reason, u64>,
    requests_per_ms: f64,
    policies: Vec<PolicyRow>,
    orderings: Vec<Ordering>,
}

#[derive(Serialize)]
struct PolicyRow {
    id: &'static str,
    rejections: u64,
    /// Of the requests that reach the policies, the share that it would reject if it came first.
    rejects_alone: f64,
    ns_per_check: f64,
}

impl<'a> Report<'a> {
    pub fn new(seed: u64, tally: &'a Tally) -> Self {
        let nanoseconds = measure();
        let row = |kind: usize| PolicyRow {
            id: KINDS[kind],
            rejections: tally.rejections[kind],
            rejects_alone: tally.vetoes.share_rejected_by(&[kind]),
            ns_per_check: nanoseconds[kind],
        };
        Self {
            seed,
            requests: tally.requests,
            violations: tally.violations,
            first_violations: &tally.examples,
            outcomes: OUTCOMES.iter().map(|outcome| (*outcome, 0)).chain(tally.outcomes.clone()).collect(),
            wind_up_ends: &tally.wind_up_ends,
            reasons: &tally.reasons,
            requests_per_ms: tally.requests as f64 / (tally.gate_time.as_secs_f64() * 1e3).max(1e-6),
            policies: (0..KINDS.len()).map(row).collect(),
            orderings: tally.vetoes.orderings(&nanoseconds),
        }
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN_AT_EACH_END: usize = 3;
        writeln!(f, "{:<22}{:>12}", "seed", self.seed)?;
        writeln!(f, "{:<22}{:>12}", "requests", self.requests)?;
        writeln!(f, "{:<22}{:>12}", "violations", self.violations)?;
        writeln!(f, "{:<22}{:>12.0}", "requests per ms", self.requests_per_ms)?;
        self.first_violations.iter().try_for_each(|example| writeln!(f, "violation: {example}"))?;

        writeln!(f, "\n{:<22}{:>12}", "outcome", "count")?;
        self.outcomes.iter().try_for_each(|(outcome, count)| writeln!(f, "{outcome:<22}{count:>12}"))?;

        writeln!(f, "\n{:<22}{:>12}", "end of a wind-up", "count")?;
        self.wind_up_ends.iter().try_for_each(|(outcome, count)| writeln!(f, "{outcome:<22}{count:>12}"))?;

        writeln!(f, "\n{:<22}{:>12}{:>16}{:>12}", "policy", "rejections", "rejects alone", "ns a check")?;
        for PolicyRow { id, rejections, rejects_alone, ns_per_check } in &self.policies {
            writeln!(f, "{id:<22}{rejections:>12}{:>15.1}%{ns_per_check:>12.1}", rejects_alone * 100.0)?;
        }

        writeln!(f, "\n{:<6}{:<54}{:>8}{:>14}", "rank", "order of policies", "checks", "ns a request")?;
        let hidden = SHOWN_AT_EACH_END..self.orderings.len() - SHOWN_AT_EACH_END;
        for (at, ordering) in self.orderings.iter().enumerate().filter(|(at, _)| !hidden.contains(at)) {
            let Ordering { order, checks_per_request, ns_per_request } = ordering;
            writeln!(
                f,
                "{:<6}{:<54}{checks_per_request:>8.2}{ns_per_request:>14.1}",
                at + 1,
                order.join(", ")
            )?;
        }
        writeln!(f, "--json lists all {} orders.", self.orderings.len())
    }
}
