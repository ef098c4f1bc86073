//! Armies: many units of one kind, in formation.

use serde::Deserialize;

use super::Scenario;
use super::check::Check;
use super::traits::shared_keys;

pub(super) const MAX_UNITS: usize = 1_000_000;
const MAX_ARMIES: usize = 256;
const MAX_BULK: usize = 16_000_000;
/// Beyond this, a step is lost to rounding.
const MAX_REACH: f32 = 1e6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Formation {
    /// Ranks, with `position` at the middle of the first.
    #[default]
    Block,
    /// Circles round `position`.
    Ring,
}

shared_keys!(with_traits {
    struct Army {
        name: String,
        count: usize,
        #[serde(default)]
        keeps_count: bool,
        #[serde(default)]
        formation: Formation,
        spacing: Option<f32>,
        aspect: Option<f32>,
        inner_radius: Option<f32>,
        #[serde(default)]
        speed: f32,
        #[serde(default)]
        flies: bool,
        vision: Option<f32>,
    }
});

impl Army {
    pub fn spacing(&self) -> f32 {
        self.spacing.unwrap_or(1.5)
    }

    pub fn check(&self, check: &mut Check<'_, '_>) {
        self.traits.check_placed(check);
        self.check_movement(check);
        for (key, point) in [("position", &self.traits.position), ("facing", &self.traits.facing)] {
            for number in point.iter().flat_map(|point| point.numbers()) {
                check.between(key, *number, -MAX_REACH..=MAX_REACH);
            }
        }
        check.between("spacing", self.spacing, 0.01..=1000.0);
        check.between("aspect", self.aspect, 0.001..=1000.0);
        check.between("inner_radius", self.inner_radius, 0.0..=MAX_REACH);
        match self.formation {
            Formation::Block if self.inner_radius.is_some() => {
                check.report("inner_radius", "only a ring has this; add `formation = \"ring\"`");
            }
            Formation::Ring if self.aspect.is_some() => {
                check.report("aspect", "only a block has this; remove it")
            }
            _ => {}
        }
    }

    pub(super) fn check_movement(&self, check: &mut Check<'_, '_>) {
        check.between("speed", self.speed, 0.0..=MAX_REACH);
        check.between("vision", self.vision, 0.01..=MAX_REACH);
        if self.vision.is_some() && self.traits.team.is_none() {
            check.report("vision", "fog hides nothing from the teamless; add `team`");
        }
        if self.speed > 0.0 && self.traits.velocity.is_some() {
            check.report(
                "velocity",
                "an army that marches has the velocity of its steps; remove this or `speed`",
            );
        }
    }
}

/// Scales the armies to `total` units, if that is given. Returns whether they are within the limits.
pub(super) fn muster(armies: &mut [Army], total: Option<usize>, check: &mut Check<'_, '_>) -> bool {
    if armies.len() > MAX_ARMIES {
        check.report(
            "armies",
            format_args!("{} armies are too many; the limit is {MAX_ARMIES}", armies.len()),
        );
        return false;
    }
    let mut fit = true;
    check.each("armies", armies, |check, army| fit &= check.between("count", army.count, 1..=MAX_UNITS));
    match total {
        _ if !fit => return false,
        Some(_) if armies.is_empty() => {
            check.refuse("`--units` scales armies, and there are none; leave it out")
        }
        Some(total) if !(armies.len()..=MAX_UNITS).contains(&total) => check.refuse(format_args!(
            "`--units {total}` is not allowed; use {}, one for each army, to the limit of {MAX_UNITS}",
            armies.len()
        )),
        Some(total) => scale(armies, total),
        None => {}
    }
    let units: usize = armies.iter().map(|army| army.count).sum();
    if units > MAX_UNITS {
        check.report("armies", format_args!("{units} units are too many; the limit is {MAX_UNITS}"));
    }
    units <= MAX_UNITS
}

/// Bounds the memory that armies take, with all that the script gives them.
pub(super) fn check_bulk(scenario: &Scenario, check: &mut Check<'_, '_>) {
    let own = scenario.armies().map(|(army, units)| (&army.traits, units));
    let given = scenario
        .script
        .iter()
        .filter_map(|step| Some((&step.traits, scenario.names.find(step.unit.as_deref()?)?)));
    // Only the director's targets start as none.
    let targets = scenario.direction.as_ref().map_or(0, |direction| direction.capacity().min(MAX_UNITS));
    let bulk = own
        .chain(given)
        .map(|(traits, units)| {
            traits.bulk().saturating_mul(if units.is_empty() { targets } else { units.len() })
        })
        .fold(0, usize::saturating_add);
    if bulk > MAX_BULK {
        let problem =
            format!("the units carry or are given {bulk} names and points, a weapon counting as 12");
        check.report("armies", format_args!("{problem}; the limit is {MAX_BULK}"));
    }
}

/// Armies with `keeps_count` stay as they are, if that leaves a unit for each of the others.
fn scale(armies: &mut [Army], total: usize) {
    let (mut kept, mut others): (Vec<_>, Vec<_>) = armies.iter_mut().partition(|army| army.keeps_count);
    let rest = total.saturating_sub(kept.iter().map(|army| army.count).sum());
    if others.is_empty() || rest < others.len() {
        others.append(&mut kept);
        share(&mut others, total);
    } else {
        share(&mut others, rest);
    }
}

/// Each army keeps one unit, and the rest are shared in proportion. Rounding the running sum loses none.
fn share(armies: &mut [&mut Army], total: usize) {
    let authored: u64 = armies.iter().map(|army| army.count as u64).sum();
    let (number, mut so_far, mut given) = (armies.len(), 0, 0);
    for (at, army) in armies.iter_mut().enumerate() {
        so_far += army.count as u64;
        let due = ((so_far * total as u64 + authored / 2) / authored) as usize;
        army.count = due.clamp(given + 1, total - (number - at - 1)) - given;
        given += army.count;
        // A ring leaves room for an army inside it, whose area grows with its number.
        army.inner_radius = army.inner_radius.map(|radius| radius * (total as f32 / authored as f32).sqrt());
    }
}
