//! An explanation with names in place of handles.

use serde::Serialize;
use swarmlock::hecs::Entity;
use swarmlock::{AbilityPreview, Appraisal, Check, Explanation, PassedOver, PolicyWeight};

#[derive(Serialize)]
pub(super) struct Report<'a> {
    unit: &'a str,
    tick: u32,
    profile: Option<&'a str>,
    target: Option<&'a str>,
    can_hit: bool,
    best: Option<&'a str>,
    passed_over: Option<PassedOver>,
    policies: &'a [PolicyWeight],
    candidates: Vec<Candidate<'a>>,
    unlisted: usize,
    abilities: &'a [AbilityPreview],
    mistakes: Vec<String>,
    findings: Vec<&'a str>,
}

#[derive(Serialize)]
struct Candidate<'a> {
    name: &'a str,
    distance: Option<f32>,
    #[serde(flatten)]
    verdict: Verdict<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Verdict<'a> {
    Scored { score: Option<f32>, ratings: &'a [f32], can_hit: bool, saturated: bool, tier: Option<usize> },
    Rejected { rejected_by: &'a str, check: Check, policy_index: Option<usize>, why: &'a str },
}

impl<'a> Report<'a> {
    pub fn new(unit: &'a str, tick: u32, explanation: &'a Explanation) -> Self {
        let name = |entity: Option<Entity>| Some(explanation.candidate(entity?)?.name.as_str());
        Self {
            unit,
            tick,
            profile: explanation.profile.as_deref(),
            target: name(explanation.target),
            can_hit: explanation.can_hit,
            best: name(explanation.best),
            passed_over: explanation.passed_over,
            policies: &explanation.policies,
            candidates: explanation.candidates.iter().map(Candidate::new).collect(),
            unlisted: explanation.unlisted,
            abilities: &explanation.abilities,
            mistakes: explanation.mistakes.iter().map(ToString::to_string).collect(),
            findings: explanation.findings.iter().map(|finding| finding.message.as_str()).collect(),
        }
    }
}

impl<'a> Candidate<'a> {
    fn new(line: &'a Appraisal) -> Self {
        let &Appraisal { distance, score, can_hit, saturated, tier, .. } = line;
        let verdict = match &line.rejected_by {
            None => Verdict::Scored { score, ratings: &line.ratings, can_hit, saturated, tier },
            Some(by) => Verdict::Rejected {
                rejected_by: &by.rule,
                check: by.check,
                policy_index: by.policy_index,
                why: &by.why,
            },
        };
        Self { name: &line.name, distance, verdict }
    }
}
