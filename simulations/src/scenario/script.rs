//! What happens at each tick, and what should come of it.

use std::collections::BTreeMap;

use serde::Deserialize;
use swarmlock::Outcome;

use super::Scenario;
use super::check::Check;
use super::map::Patch;
use super::traits::shared_keys;

shared_keys!(with_traits {
    struct Step {
        tick: u32,
        unit: Option<String>,
        weapon: Option<String>,
        despawn: Option<bool>,
        cast: Option<String>,
        target: Option<String>,
        patch: Option<Patch>,
    }
});

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Expectation {
    pub tick: Option<u32>,
    pub unit: String,
    pub weapon: Option<String>,
    pub target: Option<String>,
    pub score: Option<f32>,
    pub can_hit: Option<bool>,
    pub outcomes: Option<Vec<Outcome>>,
    pub attributes: Option<BTreeMap<String, f32>>,
}

impl Step {
    pub fn check(&self, scenario: &Scenario, check: &mut Check<'_, '_>) {
        self.traits.check(check);
        match (&self.cast, &self.target) {
            (Some(ability), Some(target)) => {
                check.ability("cast", ability);
                check.unit("target", target);
            }
            (Some(_), None) => check.report("cast", "`target` is missing; add it"),
            (None, Some(_)) => {
                check.report("target", "`cast` is missing; add it, or force a target with `order`")
            }
            (None, None) => {}
        }
        let acts_on_unit = !self.traits.is_empty() || self.despawn.is_some() || self.cast.is_some();
        match &self.unit {
            Some(_) if !acts_on_unit && self.target.is_none() => {
                check.refuse("this does nothing to the unit; add a change, `despawn` or `cast`");
            }
            Some(name) => self.check_unit(name, scenario, check),
            None if acts_on_unit || self.patch.is_none() => check.refuse("`unit` is missing; add it"),
            None => {}
        }
        let steers = self.traits.steering_keys().next().is_some() || self.traits.profile.is_some();
        if self.weapon.is_some() && !steers && self.cast.is_none() {
            check.report("weapon", "nothing here acts on a weapon; add a key such as `order` or `stance`");
        }
    }

    fn check_unit(&self, name: &str, scenario: &Scenario, check: &mut Check<'_, '_>) {
        let unit = match self.cast {
            Some(_) => check.unit("unit", name),
            None => check.units("unit", name).map(|units| units.start),
        };
        let Some(traits) = unit.and_then(|unit| scenario.traits_of(unit)) else { return };
        if self.traits.weapons.is_some() {
            check.report("weapons", "a unit keeps its weapons; change one with `weapon` and `profile`");
        }
        if self.traits.fire.is_some() {
            check.report("fire", "a weapon keeps its ability; silence it with `stance = \"hold_fire\"`");
        }
        for key in self.traits.steering_keys().chain(self.traits.profile.as_ref().map(|_| "profile")) {
            if !traits.is_armed() {
                check.report(
                    key,
                    format_args!("`{name}` has no weapon; give the unit `profile` or `weapons`"),
                );
            }
        }
        check_weapon(self.weapon.as_deref(), traits, check);
    }
}

impl Expectation {
    pub fn check(&self, scenario: &Scenario, check: &mut Check<'_, '_>) {
        if let Some(traits) = check.unit("unit", &self.unit).and_then(|unit| scenario.traits_of(unit)) {
            check_weapon(self.weapon.as_deref(), traits, check);
        }
        if let Some(target) = self.target.as_deref().filter(|target| !target.is_empty()) {
            check.unit("target", target);
        }
        check.finite("score", self.score);
        check.finite("attributes", self.attributes.iter().flat_map(BTreeMap::values).copied());
        let of_pick = self.target.is_some() || self.score.is_some() || self.can_hit.is_some();
        if !of_pick && self.outcomes.is_none() && self.attributes.is_none() {
            check
                .refuse("this expects nothing; add `target`, `score`, `can_hit`, `outcomes` or `attributes`");
        } else if !of_pick && self.weapon.is_some() {
            check.report("weapon", "nothing here is about a weapon; add `target`, `score` or `can_hit`");
        }
    }
}

fn check_weapon(name: Option<&str>, traits: &super::Traits, check: &mut Check<'_, '_>) {
    let known = || traits.weapons().iter().map(|weapon| weapon.name.as_str());
    if let Some(name) = name.filter(|name| known().all(|known| known != *name)) {
        check.unknown("weapon", "weapon", name, known());
    }
}

/// Warns of changes that come after their unit has gone.
pub(super) fn check_afterlife(script: &[Step], check: &mut Check<'_, '_>) {
    let mut gone = BTreeMap::new();
    for (at, step) in script.iter().enumerate().filter(|(_, step)| step.despawn == Some(true)) {
        let first = gone.entry(&step.unit).or_insert((step.tick, at));
        *first = (step.tick, at).min(*first);
    }
    let mut at = 0;
    check.each("script", script, |check, step| {
        let changes = !step.traits.is_empty() || step.despawn.is_some();
        if let Some((tick, _)) = gone.get(&step.unit).filter(|gone| changes && **gone < (step.tick, at)) {
            check.warn("unit", format_args!("the unit is despawned at tick {tick}, so this changes nothing"));
        }
        at += 1;
    });
}
