//! Holds the world to the scenario's expectations.

use std::fmt::Display;

use swarmlock::Selector;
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
            let entity = self.entity(unit);
            let misses = self.misses(entity, expectation);
            self.record.expectations_checked += 1;
            if !misses.is_empty() {
                let weapon = weapon.as_ref().map_or(String::new(), |weapon| format!(", weapon `{weapon}`"));
                let gone =
                    if entity.is_none_or(|entity| self.world.contains(entity)) { "" } else { " (despawned)" };
                let text = format_args!("tick {}, `{unit}`{gone}{weapon}: {}", self.tick, misses.join("; "));
                self.record.failures.push(Message::new(&self.scenario.path, *line, text));
            }
        }
    }

    /// `entity` is `None` for an army, and for a target that is yet to come.
    fn misses(&self, entity: Option<Entity>, expected: &Expectation) -> Vec<String> {
        let of_unit = [Self::missed_picks, Self::missed_effects, Self::missed_lock, Self::missed_finds];
        let mut misses = match entity {
            Some(entity) => of_unit.iter().flat_map(|missed| missed(self, entity, expected)).collect(),
            None if expected.is_of_one_unit() => vec!["the director has yet to spawn it".to_owned()],
            None => Vec::new(),
        };
        if let Some(alive) = expected.alive {
            let found = self.survivors(self.roster.all_named(&expected.unit));
            misses.extend((found != alive).then(|| format!("expected {alive} alive, found {found}")));
        }
        misses
    }

    /// A unit that is despawned has no lock and is not engaged.
    fn missed_lock(&self, entity: Entity, expected: &Expectation) -> Vec<String> {
        let lock = self.lock(entity).flatten().unwrap_or_default();
        let engaged = self.is_engaged(entity).unwrap_or(false);
        let events = self.event_lines(|unit| unit == entity);
        let reason = events.iter().rev().find_map(|event| event.reason);
        let words = list(events.iter().map(|event| &event.event));
        let wanted_words = expected.events.as_ref().map(|kinds| list(kinds.iter().map(|kind| kind.word())));
        let misses = [
            (expected.lock.as_ref().filter(|wanted| **wanted != lock))
                .map(|wanted| format!("expected lock {}, found {}", quoted(wanted), quoted(&lock))),
            (expected.lock_reason.filter(|wanted| Some(*wanted) != reason))
                .map(|wanted| format!("expected lock_reason {wanted}, found {}", or_none(reason))),
            (expected.engaged.filter(|wanted| *wanted != engaged))
                .map(|wanted| format!("expected engaged {wanted}, found {engaged}")),
            (wanted_words.filter(|wanted| *wanted != words))
                .map(|wanted| format!("expected events {wanted}, found {words}")),
        ];
        misses.into_iter().flatten().collect()
    }

    fn missed_finds(&self, entity: Entity, expected: &Expectation) -> Vec<String> {
        let Some(wanted) = &expected.found else { return Vec::new() };
        let answers = self.answers.iter().filter(|answer| answer.unit == entity);
        let found: Vec<_> = answers.map(|answer| self.names(&answer.found)).collect();
        let lists = |lists: &[Vec<String>]| list(lists.iter().map(list));
        Vec::from_iter(
            (found != *wanted)
                .then(|| format!("expected to find {}, found {}", lists(wanted), lists(&found))),
        )
    }

    /// A unit that is despawned or has no profile has no target.
    fn missed_picks(&self, entity: Entity, expected: &Expectation) -> Vec<String> {
        let slot = expected.weapon.as_deref().and_then(|weapon| self.slot_index(entity, weapon));
        let pick = self.pick(entity, slot.unwrap_or(0)).unwrap_or_default();
        let found = pick.target.as_deref().unwrap_or_default();
        let target = expected.target.as_deref().filter(|target| *target != found);
        let score = expected.score.filter(|score| !is_near(pick.score, *score, SCORE_TOLERANCE));
        let can_hit = expected.can_hit.filter(|can_hit| *can_hit != pick.can_hit);
        let selector = self.world.get::<&Selector>(entity).ok();
        let reason = selector.and_then(|selector| selector.slot(slot.unwrap_or(0))?.why_not());
        let why_not = expected.why_not.filter(|wanted| Some(*wanted) != reason);
        let misses = [
            target.map(|target| format!("expected target {}, found {}", quoted(target), quoted(found))),
            score.map(|score| format!("expected score {score}, found {}", or_none(pick.score))),
            can_hit.map(|can_hit| format!("expected can_hit {can_hit}, found {}", pick.can_hit)),
            why_not.map(|wanted| format!("expected why_not {wanted}, found {}", or_none(reason))),
        ];
        misses.into_iter().flatten().collect()
    }

    fn missed_effects(&self, entity: Entity, expected: &Expectation) -> Vec<String> {
        let mut misses = Vec::new();
        if let Some(outcomes) = &expected.outcomes {
            let reports = self.cast_reports().filter(|report| report.cast().source() == entity);
            let found: Vec<_> = reports.map(|report| report.outcome()).collect();
            if found != *outcomes {
                misses.push(format!("expected outcomes {}, found {}", list(outcomes), list(&found)));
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

fn or_none(value: Option<impl Display>) -> String {
    value.map_or("none".to_owned(), |value| value.to_string())
}

fn quoted(name: &str) -> String {
    if name.is_empty() { "none".to_owned() } else { format!("`{name}`") }
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    format!("[{}]", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", "))
}
