//! Units are numbered: the listed ones first, then each army's. Unit 7 of army `red` is named `red#7`.
//!
//! A director's targets are the last army. It grows, and its units have numbers before they exist.

use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    listed: Vec<String>,
    numbers: BTreeMap<String, usize>,
    armies: Vec<(String, Range<usize>)>,
    has_targets: bool,
}

impl Names {
    /// Returns whether the name was free. All listed units come before the first army.
    pub fn add_listed(&mut self, name: &str) -> bool {
        self.listed.push(name.to_owned());
        self.numbers.insert(name.to_owned(), self.listed.len() - 1).is_none()
    }

    /// Returns whether the name, and those of its units, were free.
    pub fn add_army(&mut self, name: &str, count: usize) -> bool {
        let has_stem =
            |other: &str, stem: &str| other.rsplit_once('#').is_some_and(|(start, _)| start == stem);
        let is_free =
            !self.authored().any(|other| other == name || has_stem(other, name) || has_stem(name, other));
        self.armies.push((name.to_owned(), self.len()..self.len() + count));
        is_free
    }

    /// As [`add_army`](Self::add_army), after the last one.
    pub fn add_targets(&mut self, name: &str) -> bool {
        self.has_targets = true;
        self.add_army(name, 0)
    }

    pub fn add_target(&mut self) {
        self.armies.last_mut().into_iter().for_each(|(_, units)| units.end += 1);
    }

    pub fn has_targets(&self) -> bool {
        self.has_targets
    }

    /// Whether the number is, or will be, that of a director's target.
    pub fn is_target(&self, unit: usize) -> bool {
        self.has_targets && self.armies.last().is_some_and(|(_, units)| unit >= units.start)
    }

    pub fn len(&self) -> usize {
        self.armies.last().map_or(self.listed.len(), |(_, units)| units.end)
    }

    /// The names of listed units and of armies.
    pub fn authored(&self) -> impl Iterator<Item = &str> {
        self.listed.iter().chain(self.armies.iter().map(|(name, _)| name)).map(String::as_str)
    }

    /// The numbers of a unit, or of a whole army.
    pub fn find(&self, name: &str) -> Option<Range<usize>> {
        let in_army = || {
            let (army, place) = name.rsplit_once('#')?;
            let Range { start, end } = self.army(army)?;
            (start..if self.is_target(start) { usize::MAX } else { end })
                .nth(place.parse::<usize>().ok()?.checked_sub(1)?)
        };
        let unit = self.numbers.get(name).copied().or_else(in_army);
        unit.map(|unit| unit..unit + 1).or_else(|| self.army(name))
    }

    pub fn army_numbers(&self) -> impl Iterator<Item = Range<usize>> {
        self.armies.iter().map(|(_, units)| units.clone())
    }

    pub fn is_army(&self, name: &str) -> bool {
        self.army(name).is_some()
    }

    /// The army that a name like `red#7` points to, and its size.
    pub fn army_of_unit_name<'a>(&self, name: &'a str) -> Option<(&'a str, usize)> {
        let (army, _) = name.rsplit_once('#')?;
        Some((army, self.army(army)?.len()))
    }

    pub fn name_of(&self, unit: usize) -> Option<String> {
        self.listed.get(unit).cloned().or_else(|| {
            let (army, units) = self.armies.iter().find(|(_, units)| units.contains(&unit))?;
            Some(format!("{army}#{}", unit - units.start + 1))
        })
    }

    fn army(&self, name: &str) -> Option<Range<usize>> {
        self.armies.iter().find(|(army, _)| army == name).map(|(_, units)| units.clone())
    }
}
