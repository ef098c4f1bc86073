//! Which entries of the script act in which tick.

use std::collections::BTreeMap;

use super::Step;
use super::check::Check;
use super::load::MAX_TICKS;

/// The places of the script's entries.
#[derive(Clone, Debug, Default)]
pub(super) struct Timetable {
    once: BTreeMap<u32, Vec<usize>>,
    repeating: Vec<usize>,
}

impl Timetable {
    pub fn of(script: &[Step]) -> Self {
        let mut timetable = Self::default();
        for (at, step) in script.iter().enumerate() {
            match step.every {
                Some(_) => timetable.repeating.push(at),
                None => timetable.once.entry(step.tick).or_default().push(at),
            }
        }
        timetable
    }

    /// The entries that may act in a tick, in the order of the file.
    pub fn at(&self, tick: u32) -> Vec<usize> {
        let mut places: Vec<_> =
            self.once.get(&tick).into_iter().flatten().chain(&self.repeating).copied().collect();
        places.sort_unstable();
        places
    }
}

impl Step {
    /// The ticks since it last began a round, while it lasts.
    fn phase(&self, tick: u32) -> Option<u32> {
        let since = tick.checked_sub(self.tick).filter(|_| self.until.is_none_or(|last| tick <= last))?;
        Some(self.every.map_or(since, |every| since % every))
    }

    /// Whether it acts in this tick, for what needs no more than one unit.
    pub fn is_due(&self, tick: u32) -> bool {
        self.phase(tick) == Some(0)
    }

    /// Those of its units whose turn it is.
    pub fn due<'a, T>(&self, tick: u32, units: &'a [T]) -> impl Iterator<Item = &'a T> + use<'a, T> {
        let stride = self.every.filter(|_| self.stagger).unwrap_or(1);
        let first = self.phase(tick).filter(|phase| *phase < stride);
        first
            .and_then(|first| units.get(first as usize..))
            .unwrap_or_default()
            .iter()
            .step_by(stride as usize)
    }

    pub(super) fn check_timing(&self, check: &mut Check<'_, '_>) {
        check.between("every", self.every, 1..=MAX_TICKS);
        check.between("until", self.until, self.tick..=MAX_TICKS);
        let repeats = [("until", self.until.is_some()), ("stagger", self.stagger)];
        for key in super::player::given(repeats).filter(|_| self.every.is_none()) {
            check.report(key, "this entry acts once; add `every`");
        }
        let is_army = |names: &super::Names| self.unit.as_ref().is_some_and(|unit| names.is_army(unit));
        if self.stagger && check.names.is_some_and(|names| !is_army(names)) {
            check.report(
                "stagger",
                "only the units of an army take turns; name one as `unit`, or remove this",
            );
        }
    }
}
