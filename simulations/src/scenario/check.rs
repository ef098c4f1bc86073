//! Walks a scenario and reports each mistake at its place in the file.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::path::Path;

use swarmlock::{Rules, TomlFile};

use super::names::Names;
use super::point::Point;
use crate::input::Message;

pub(super) const MAX_WARNINGS: usize = 50;
const MAX_NAME_BYTES: usize = 256;

pub(crate) struct Check<'a, 't> {
    file: &'a mut TomlFile<'t>,
    source: &'a Path,
    rules: &'a Rules,
    profiles: BTreeSet<&'a str>,
    abilities: BTreeSet<&'a str>,
    path: Vec<String>,
    /// `None` while they are not known, as when a list of units could not be read.
    pub names: Option<&'a Names>,
    pub warnings: Vec<Message>,
}

impl<'a, 't> Check<'a, 't> {
    pub fn new(file: &'a mut TomlFile<'t>, source: &'a Path, rules: &'a Rules) -> Self {
        let (profiles, abilities) = (rules.profile_names().collect(), rules.ability_names().collect());
        Self { file, source, rules, profiles, abilities, path: Vec::new(), names: None, warnings: Vec::new() }
    }

    pub fn inside<T>(&mut self, key: impl Display, check: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(key.to_string());
        let result = check(self);
        self.path.pop();
        result
    }

    pub fn each<T>(&mut self, key: &str, items: &[T], mut check: impl FnMut(&mut Self, &T)) {
        self.inside(key, |this| {
            items.iter().enumerate().for_each(|(at, item)| this.inside(at, |this| check(this, item)));
        });
    }

    /// A mistake in the table or item being checked.
    pub fn refuse(&mut self, message: impl Display) {
        self.file.report(&self.path, message);
    }

    pub fn report(&mut self, key: impl Display, message: impl Display) {
        self.inside(key, |this| this.refuse(message));
    }

    pub fn warn(&mut self, key: &str, message: impl Display) {
        if self.warnings.len() < MAX_WARNINGS {
            let line = self.inside(key, |this| this.file.line_of(&this.path));
            self.warnings.push(Message::new(self.source, line, message));
        }
    }

    /// Returns whether the value, if there is one, is within the range.
    pub fn between<T: PartialOrd + Display>(
        &mut self,
        key: impl Display,
        value: impl Into<Option<T>>,
        range: RangeInclusive<T>,
    ) -> bool {
        let Some(value) = value.into().filter(|value| !range.contains(value)) else { return true };
        let (low, high) = range.into_inner();
        self.report(
            key,
            format_args!("{value} is not allowed; use a number from {low} to the limit of {high}"),
        );
        false
    }

    pub fn finite(&mut self, key: impl Display, numbers: impl IntoIterator<Item = f32>) {
        if let Some(number) = numbers.into_iter().find(|number| !number.is_finite()) {
            self.report(key, format_args!("{number} is not allowed; use a finite number"));
        }
    }

    pub fn finite_points<'p>(&mut self, key: &str, points: impl IntoIterator<Item = &'p Point>) {
        self.finite(key, points.into_iter().flat_map(Point::numbers).copied());
    }

    pub fn non_negative(&mut self, key: impl Display, numbers: impl IntoIterator<Item = f32>) {
        if let Some(number) = numbers.into_iter().find(|number| !(0.0..f32::INFINITY).contains(number)) {
            self.report(key, format_args!("{number} is not allowed; use a finite number of 0 or more"));
        }
    }

    pub fn team(&mut self, key: impl Display, team: impl Into<Option<i64>>) {
        self.between(key, team, 0..=63);
    }

    /// A name that is being given to something.
    pub fn new_name(&mut self, name: &str) {
        if !(1..=MAX_NAME_BYTES).contains(&name.len()) {
            self.report(
                "name",
                format_args!("a name of {} bytes is not allowed; use 1 to {MAX_NAME_BYTES}", name.len()),
            );
        }
    }

    pub fn unknown<'k>(
        &mut self,
        key: impl Display,
        what: &str,
        name: &str,
        known: impl Iterator<Item = &'k str>,
    ) {
        self.inside(key, |this| this.file.report_unknown(&this.path, what, name, known));
    }

    pub fn profile(&mut self, key: &str, name: &str) {
        if !self.profiles.contains(name) {
            self.unknown(key, "profile", name, self.rules.profile_names());
        }
    }

    pub fn ability(&mut self, key: impl Display, name: &str) {
        if !self.abilities.contains(name) {
            self.unknown(key, "ability", name, self.rules.ability_names());
        }
    }

    /// The numbers of a unit, or of a whole army.
    pub fn units(&mut self, key: &str, name: &str) -> Option<Range<usize>> {
        let names = self.names?;
        let found = names.find(name);
        if found.is_none() {
            match names.army_of_unit_name(name) {
                Some((army, 0)) => {
                    self.report(key, format_args!("unknown unit `{name}`; use `{army}#1` and on"));
                }
                Some((army, count)) => {
                    self.report(
                        key,
                        format_args!("unknown unit `{name}`; use `{army}#1` to `{army}#{count}`"),
                    );
                }
                None => self.unknown(key, "unit", name, names.authored()),
            }
        }
        found
    }

    /// The number of a unit, or unless it `must_be_one`, of an army's first.
    pub fn first_unit(&mut self, key: &str, name: &str, must_be_one: bool) -> Option<usize> {
        if must_be_one { self.unit(key, name) } else { Some(self.units(key, name)?.start) }
    }

    /// The number of one unit.
    pub fn unit(&mut self, key: &str, name: &str) -> Option<usize> {
        let units = self.units(key, name)?;
        if self.names?.is_army(name) {
            self.report(key, format_args!("`{name}` is an army; name one of its units, such as `{name}#1`"));
            return None;
        }
        Some(units.start)
    }
}
