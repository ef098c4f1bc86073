//! What happens at each tick.

use std::collections::BTreeMap;

use super::check::Check;
use super::map::Patch;
use super::player::{check_stick, given};
use super::query::Query;
use super::traits::shared_keys;
use super::{Cue, Point, Scenario};

shared_keys!(with_traits {
    struct Step {
        tick: u32,
        every: Option<u32>,
        until: Option<u32>,
        #[serde(default)]
        stagger: bool,
        unit: Option<String>,
        weapon: Option<String>,
        despawn: Option<bool>,
        cast: Option<String>,
        target: Option<String>,
        at: Option<Point>,
        scale: Option<[f32; 2]>,
        #[serde(default)]
        interrupt: bool,
        query: Option<Query>,
        #[serde(default)]
        press_lock: bool,
        lock_on: Option<String>,
        #[serde(default)]
        release_lock: bool,
        switch_lock: Option<[f32; 2]>,
        #[serde(default)]
        shake_off: bool,
        #[serde(default)]
        request_pick: bool,
        patch: Option<Patch>,
        beat: Option<Cue>,
    }
});

impl Step {
    /// The units and armies that it names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let names = [&self.unit, &self.target, &self.lock_on].into_iter().filter_map(Option::as_deref);
        names.filter(|name| !name.is_empty()).chain(self.traits.named_units().map(|(_, name)| name))
    }

    fn lock_buttons(&self) -> [(&'static str, bool); 4] {
        [
            ("press_lock", self.press_lock),
            ("lock_on", self.lock_on.is_some()),
            ("release_lock", self.release_lock),
            ("switch_lock", self.switch_lock.is_some()),
        ]
    }

    /// The keys given that need the unit to have a weapon.
    fn weapon_keys(&self) -> impl Iterator<Item = &'static str> {
        self.traits.steering_keys().chain(given([
            ("profile", self.traits.profile.is_some()),
            ("request_pick", self.request_pick),
            ("query", self.query.as_ref().is_some_and(|query| query.profile.is_none())),
        ]))
    }

    /// Whether it does more to its unit than have it cast or ask.
    fn changes_unit(&self) -> bool {
        let presses = given(self.lock_buttons()).next().is_some()
            || self.shake_off
            || self.request_pick
            || self.interrupt;
        !self.traits.is_empty() || self.despawn.is_some() || presses
    }

    pub fn check(&self, scenario: &Scenario, check: &mut Check<'_, '_>) {
        self.traits.check(check);
        self.check_timing(check);
        self.query.iter().for_each(|query| check.inside("query", |check| query.check(check)));
        self.lock_on.iter().for_each(|name| _ = check.unit("lock_on", name));
        check_stick("switch_lock", self.switch_lock, check);
        self.check_cast(check);
        let acts_on_unit = self.changes_unit() || self.cast.is_some() || self.query.is_some();
        match &self.unit {
            Some(_) if !acts_on_unit && self.target.is_none() => {
                check.refuse(
                    "this does nothing to the unit; add a change, a button, `despawn`, `cast` or `query`",
                );
            }
            Some(name) => self.check_unit(name, scenario, check),
            None if acts_on_unit || self.patch.is_none() && self.beat.is_none() => {
                check.refuse("`unit` is missing; add it")
            }
            None => {}
        }
        if self.weapon.is_some() && self.weapon_keys().next().is_none() && self.cast.is_none() {
            check.report("weapon", "nothing here acts on a weapon; add a key such as `order` or `stance`");
        }
    }

    fn check_cast(&self, check: &mut Check<'_, '_>) {
        let Some(ability) = &self.cast else {
            if self.target.is_some() {
                check.report("target", "`cast` is missing; add it, or force a target with `order`");
            }
            for key in given([("at", self.at.is_some()), ("scale", self.scale.is_some())]) {
                check.report(key, "`cast` is missing; add it");
            }
            return;
        };
        match (&self.target, self.at) {
            (None, None) if self.query.is_none() => {
                return check
                    .report("cast", "`target` is missing; add it, or `at` for a point, or a `query`");
            }
            (Some(_), Some(_)) => check.report("at", "a cast has a `target` or a point; remove one"),
            (_, Some(at)) if !at.is_finite() => check.report("at", "a point must be finite"),
            _ => {}
        }
        if self
            .scale
            .is_some_and(|[effects, rate]| !(effects >= 0.0 && rate > 0.0 && (effects + rate).is_finite()))
        {
            check.report(
                "scale",
                "this is not allowed; use 0 or more for effects, and more than 0 for the rate",
            );
        }
        check.ability("cast", ability);
        self.target.iter().for_each(|target| _ = check.unit("target", target));
    }

    fn check_unit(&self, name: &str, scenario: &Scenario, check: &mut Check<'_, '_>) {
        let unit = check.first_unit("unit", name, self.cast.is_some() || self.query.is_some());
        let Some(traits) = unit.and_then(|unit| scenario.traits_of(unit)) else { return };
        if self.traits.weapons.is_some() {
            check.report("weapons", "a unit keeps its weapons; change one with `weapon` and `profile`");
        }
        if self.traits.fire.is_some() {
            check.report("fire", "a weapon keeps its ability; silence it with `stance = \"hold_fire\"`");
        }
        if self.traits.turret_degrees_per_second.is_some() {
            check.report("turret_degrees_per_second", "a turret keeps its rate; move this to the unit");
        }
        if self.traits.player.is_some() {
            check.report("player", "a unit is a player from the start or never; move this to the unit");
        }
        self.traits.check_controls_fit(traits, check);
        traits.require_player(self.lock_buttons(), check);
        for key in self.weapon_keys() {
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

pub(super) fn check_weapon(name: Option<&str>, traits: &super::Traits, check: &mut Check<'_, '_>) {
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
        if let Some((tick, _)) =
            gone.get(&step.unit).filter(|gone| step.changes_unit() && **gone < (step.tick, at))
        {
            check.warn("unit", format_args!("the unit is despawned at tick {tick}, so this changes nothing"));
        }
        at += 1;
    });
}
