use std::fmt;

use serde::de::DeserializeOwned;
use toml::de::DeValue;

use super::node::{self, MAX_PROBLEMS, Value};
use super::syntax;
use crate::base::{Error, FormatVersion, Problem, unknown_name};

/// Comparing two names takes memory in proportion to the product of their lengths.
pub(super) const MAX_NAME_BYTES: usize = 256;

/// A TOML file of the game's own layout, read with the care of [`Targeting::load_toml`](crate::Targeting::load_toml).
///
/// Read each top-level key that the layout has, report what else is wrong, and [`finish`](Self::finish). Every
/// mistake gets its line, and a key that nothing read is a mistake. A path is written as in [`Problem::path`].
///
/// ```
/// use swarmlock::{prelude::*, topics::scenario_files::TomlFile};
///
/// let mut file = TomlFile::parse("waves = 3\nwavse = 4\n[profiles.tower]\nradius = -1")?;
/// assert_eq!(file.read::<u32>("waves"), Some(3));
/// if let Err(error) = Targeting::new(Up::Y).add_rules(&file.rules()) {
///     file.include(error);
/// }
/// let error = file.finish().unwrap_err();
/// assert_eq!(error.problems()[0].to_string(), "line 2: wavse: unknown key `wavse`; did you mean `waves`?");
/// assert_eq!(error.problems()[1].line, Some(4));
/// # Ok::<(), swarmlock::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "mistakes are returned by `finish`"]
pub struct TomlFile<'t> {
    text: &'t str,
    root: Value<'t>,
    line_ends: Vec<usize>,
    known_keys: Vec<String>,
    pub(super) problems: Vec<Problem>,
}

impl<'t> TomlFile<'t> {
    /// The longest text that is read: 16 MiB.
    pub const MAX_BYTES: usize = syntax::MAX_BYTES;

    /// Fails for bad syntax, a file beyond the limits, or a `version` that this release cannot read.
    pub fn parse(text: &'t str) -> Result<Self, Error> {
        let text = text.trim_start_matches('\u{feff}');
        let root = syntax::parse(text)?;
        let line_ends = text.match_indices('\n').map(|(at, _)| at).collect();
        let mut file = Self { text, root, line_ends, known_keys: Vec::new(), problems: Vec::new() };
        file.read::<FormatVersion>("version");
        Error::unless_empty(std::mem::take(&mut file.problems)).map(|()| file)
    }

    /// The value of a top-level key. `None` if it is absent, or if it cannot be read, which is reported.
    pub fn read<T: DeserializeOwned>(&mut self, key: &str) -> Option<T> {
        self.known_keys.push(key.to_owned());
        self.read_at(&[key])
    }

    /// Whether the file has this top-level key.
    pub fn contains(&self, key: &str) -> bool {
        self.root.get_ref().get(key).is_some()
    }

    /// The line of the value at `path`, or of the nearest one around it that the file has.
    pub fn line_of(&self, path: &[impl AsRef<str>]) -> Option<usize> {
        let start = self.along(path).last()?.span().start;
        Some(1 + self.line_ends.partition_point(|end| *end < start))
    }

    /// Notes a mistake. The message should say what is wrong and how to mend it.
    pub fn report(&mut self, path: &[impl AsRef<str>], message: impl fmt::Display) {
        if !self.is_full() {
            let path = path.iter().map(|key| key.as_ref().to_owned()).collect();
            self.note(Problem { path, message: message.to_string(), line: None });
        }
    }

    /// Notes that `name` is no known `what`, such as `"unit"`, and suggests one of `known` if it is close.
    pub fn report_unknown<'a>(
        &mut self,
        path: &[impl AsRef<str>],
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) {
        if !self.is_full() {
            let known = known.into_iter().filter(|known| known.len() <= MAX_NAME_BYTES);
            self.report(path, unknown_name(what, name, known));
        }
    }

    /// Notes the mistakes that the library found in data from this file.
    pub fn include(&mut self, error: Error) {
        error.problems.into_iter().for_each(|problem| self.note(problem));
    }

    /// Every mistake, up to 50, in the order of the file.
    pub fn finish(mut self) -> Result<(), Error> {
        let known = std::mem::take(&mut self.known_keys);
        let keys = self.root.get_ref().as_table().into_iter().flat_map(|table| table.keys());
        let keys: Vec<_> = keys.map(|key| key.get_ref().to_string()).collect();
        for key in keys.iter().filter(|key| !known.contains(key)) {
            self.report_unknown(&[key], "key", key, known.iter().map(String::as_str));
        }
        self.problems.sort_by_key(|problem| problem.line);
        if self.is_full() {
            let message = format!("the search stopped at {MAX_PROBLEMS} mistakes; mend these and try again");
            self.problems.push(Problem { path: Vec::new(), message, line: None });
        }
        Error::unless_empty(self.problems)
    }

    pub(super) fn read_at<T: DeserializeOwned>(&mut self, path: &[&str]) -> Option<T> {
        let (value, problems) = node::read(self.text, self.along(path).nth(path.len() - 1)?, path);
        self.include(Error { problems });
        value
    }

    fn is_full(&self) -> bool {
        self.problems.len() >= MAX_PROBLEMS
    }

    pub(super) fn note(&mut self, mut problem: Problem) {
        if !self.is_full() {
            problem.line = self.line_of(&problem.path);
            if !self.problems.contains(&problem) {
                self.problems.push(problem);
            }
        }
    }

    /// The values that `path` leads through, as far as they exist.
    fn along(&self, path: &[impl AsRef<str>]) -> impl Iterator<Item = &Value<'t>> {
        path.iter().scan(&self.root, |value, key| {
            *value = match value.get_ref() {
                DeValue::Array(items) => items.get(key.as_ref().parse::<usize>().ok()?)?,
                other => other.get(key.as_ref())?,
            };
            Some(*value)
        })
    }
}
