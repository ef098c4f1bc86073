//! Mistakes in authored data, collected so that all are reported at once.

use std::fmt;

use super::clock::{MAX_SECONDS, Span};

/// Authored data was refused. Nothing was changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub(crate) problems: Vec<Problem>,
}

impl Error {
    pub(crate) fn at(path: &[&str], message: impl fmt::Display) -> Self {
        let path = path.iter().map(ToString::to_string).collect();
        Self { problems: vec![Problem { path, message: message.to_string(), line: None }] }
    }

    pub(crate) fn unless_empty(problems: Vec<Problem>) -> Result<(), Self> {
        if problems.is_empty() { Ok(()) } else { Err(Self { problems }) }
    }

    /// Every mistake that was found; never empty.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.problems.iter().map(Problem::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Error {}

/// One mistake, or one warning, about authored data.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// Keys and list indices as a file would have them: `["profiles", "archer", "policies", "0", "max"]`.
    pub path: Vec<String>,
    /// What is wrong, and how to mend it.
    pub message: String,
    /// The line, counted from 1, when the data came from a file.
    pub line: Option<usize>,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path.join("."))?;
        }
        f.write_str(&self.message)
    }
}

#[derive(Default)]
pub(crate) struct Checker {
    path: Vec<String>,
    pub problems: Vec<Problem>,
}

impl Checker {
    pub fn at(path: &[&str]) -> Self {
        Self { path: path.iter().map(ToString::to_string).collect(), problems: Vec::new() }
    }

    pub fn inside<T>(&mut self, key: impl fmt::Display, check: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(key.to_string());
        let result = check(self);
        self.path.pop();
        result
    }

    pub fn report(&mut self, key: impl fmt::Display, message: impl fmt::Display) {
        let path = self.path.iter().cloned().chain([key.to_string()]).collect();
        self.problems.push(Problem { path, message: message.to_string(), line: None });
    }

    pub fn finite(&mut self, key: &str, value: f32) {
        self.number(key, value, value.is_finite(), format_args!("a finite number"));
    }

    pub fn non_negative(&mut self, key: &str, value: f32) {
        let fine = value.is_finite() && value >= 0.0;
        self.number(key, value, fine, format_args!("a finite number of 0 or more"));
    }

    pub fn positive(&mut self, key: &str, value: f32) {
        self.number(key, value, value.is_finite() && value > 0.0, format_args!("a finite number above 0"));
    }

    pub fn between(&mut self, key: &str, value: f32, low: f32, high: f32) {
        self.number(key, value, (low..=high).contains(&value), format_args!("a number from {low} to {high}"));
    }

    pub fn seconds(&mut self, key: &str, value: f64) {
        let fine = (0.0..=MAX_SECONDS as f64).contains(&value);
        self.number(key, value, fine, format_args!("0 to {MAX_SECONDS} seconds"));
    }

    pub fn span(&mut self, key: &str, seconds: f64) -> Span {
        self.seconds(key, seconds);
        Span::from_seconds(seconds)
    }

    /// A time that may not be 0.
    pub fn positive_span(&mut self, key: &str, seconds: f64) -> Span {
        /// Above the slack of timers, so that waiting for one charge never yields several.
        const SHORTEST_SECONDS: f64 = 0.001;
        if seconds < SHORTEST_SECONDS {
            self.refuse(key, seconds, format_args!("at least {SHORTEST_SECONDS} seconds"));
            return Span::from_seconds(seconds);
        }
        self.span(key, seconds)
    }

    fn number(&mut self, key: &str, value: impl fmt::Display, fine: bool, wanted: fmt::Arguments<'_>) {
        if !fine {
            self.refuse(key, value, wanted);
        }
    }

    pub fn refuse(&mut self, key: &str, value: impl fmt::Display, wanted: impl fmt::Display) {
        self.report(key, format_args!("{value} is not allowed; use {wanted}"));
    }

    pub fn finish(self) -> Result<(), Error> {
        Error::unless_empty(self.problems)
    }
}

/// Says that `name` is no known `what`, and offers the closest of `known` if that is close, or lacks only its unit.
pub(crate) fn unknown_name<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 64;
    let mut known: Vec<_> = known.into_iter().collect();
    known.sort_unstable();
    let closest = |unit: &str| {
        known.iter().filter_map(|meant| Some((typos(name, meant.strip_suffix(unit)?)?, meant))).min()
    };
    let remedy = match closest("").or_else(|| closest("_seconds")) {
        Some((_, meant)) => format!("did you mean `{meant}`?"),
        None if known.is_empty() => "none is defined, so add it first".to_owned(),
        None if known.len() > MOST_LISTED => format!("use one of the {} that are defined", known.len()),
        None => format!("use one of `{}`", known.join("`, `")),
    };
    format!("unknown {what} `{name}`; {remedy}")
}

/// The edits that turn `typed` into `meant`, apart from case, if they are few enough to be slips of the hand.
pub(crate) fn typos(typed: &str, meant: &str) -> Option<usize> {
    const MOST: usize = 3;
    let meant_length = meant.chars().count();
    // This also spares a very long name the comparison.
    let length = typed.chars().take(meant_length + MOST + 1).count();
    if length.abs_diff(meant_length) > MOST {
        return None;
    }
    let longer = length.max(meant_length);
    let edits = strsim::damerau_levenshtein(&typed.to_lowercase(), &meant.to_lowercase());
    (edits <= (longer / 3).min(MOST)).then_some(edits)
}
