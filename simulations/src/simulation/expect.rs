//! Holds the world to the scenario's expectations.

use swarmlock::Outcome;
use swarmlock::hecs::Entity;

use super::Simulation;
use super::script::at_tick;
use crate::input::Message;
use crate::scenario::Expectation;

const SCORE_TOLERANCE: f32 = 0.005;
/// Lets sums of decimals pass, which f32 rounds.
const RELATIVE_TOLERANCE: f32 = 1e-5;

impl Simulation {
    pub(super) fn check_expectations(&mut self) {
        let last = self.scenario.ticks;
        let due = at_tick(&self.scenario.expectations, self.tick, |(expectation, _)| {
            expectation.tick.unwrap_or(last)
        });
        for (expectation, line) in due {
            let Expectation { unit, weapon, .. } = expectation;
            let entity = self.entity(unit).expect("the scenario was checked");
            let misses =
                [self.missed_picks(entity, expectation), self.missed_effects(entity, expectation)].concat();
            self.record.expectations_checked += 1;
            if !misses.is_empty() {
                let weapon = weapon.as_ref().map_or(String::new(), |weapon| format!(", weapon `{weapon}`"));
                let gone = if self.world.contains(entity) { "" } else { " (despawned)" };
                let text = format_args!("tick {}, `{unit}`{gone}{weapon}: {}", self.tick, misses.join("; "));
                self.record.failures.push(Message::new(&self.scenario.path, *line, text));
            }
        }
    }

    /// A unit that is despawned or has no profile has no target.
    fn missed_picks(&self, entity: Entity, expected: &Expectation) -> Vec<String> {
        let slot = expected.weapon.as_deref().and_then(|weapon| self.slot_index(entity, weapon));
        let pick = self.pick(entity, slot.unwrap_or(0)).unwrap_or_default();
        let quoted = |name: &str| if name.is_empty() { "none".to_owned() } else { format!("`{name}`") };
        let found = pick.target.as_deref().unwrap_or_default();
        let target = expected.target.as_deref().filter(|target| *target != found);
        let score = expected.score.filter(|score| !is_near(pick.score, *score, SCORE_TOLERANCE));
        let can_hit = expected.can_hit.filter(|can_hit| *can_hit != pick.can_hit);
        let misses = [
            target.map(|target| format!("expected target {}, found {}", quoted(target), quoted(found))),
            score.map(|score| format!("expected score {score}, found {}", or_none(pick.score))),
            can_hit.map(|can_hit| format!("expected can_hit {can_hit}, found {}", pick.can_hit)),
        ];
        misses.into_iter().flatten().collect()
    }

    fn missed_effects(&self, entity: Entity, expected: &Expectation) -> Vec<String> {
        let mut misses = Vec::new();
        if let Some(outcomes) = &expected.outcomes {
            let reports =
                self.targeting.cast_reports().iter().filter(|report| report.cast().source() == entity);
            let found: Vec<_> = reports.map(|report| report.outcome()).collect();
            if found != *outcomes {
                let list = |outcomes: &[Outcome]| {
                    outcomes.iter().map(Outcome::to_string).collect::<Vec<_>>().join(", ")
                };
                misses.push(format!("expected outcomes [{}], found [{}]", list(outcomes), list(&found)));
            }
        }
        for (name, amount) in expected.attributes.iter().flatten() {
            let found = self.attribute(entity, name);
            if !is_near(found, *amount, RELATIVE_TOLERANCE * amount.abs().clamp(1.0, 1000.0)) {
                misses.push(format!("expected {name} {amount}, found {}", or_none(found)));
            }
        }
        misses
    }
}

fn is_near(found: Option<f32>, expected: f32, tolerance: f32) -> bool {
    found.is_some_and(|found| (found - expected).abs() <= tolerance)
}

fn or_none(number: Option<f32>) -> String {
    number.map_or("none".to_owned(), |number| number.to_string())
}
