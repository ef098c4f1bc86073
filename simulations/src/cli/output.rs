//! Results go to standard output, and all else to standard error. Neither panics when it is closed.

use std::fmt::Display;
use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::Status;
use crate::input::{InputError, Message};

/// Why a command stopped early.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error("cannot start the threads: {0}; use fewer with `--threads`")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

impl Failure {
    pub fn tell(self) -> Status {
        match self {
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => return Status::Passed,
            Self::Input(error) => tell_each("error", &error.messages),
            other => tell(format_args!("error: {other}")),
        }
        Status::BadInput
    }
}

pub(crate) fn tell(message: impl Display) {
    _ = writeln!(io::stderr(), "{message}");
}

pub(crate) fn tell_each(label: &str, messages: &[Message]) {
    messages.iter().for_each(|message| tell(format_args!("{label}: {message}")));
}

pub(crate) fn print(result: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{result}")
}

pub(crate) fn print_json(result: &impl Serialize) -> io::Result<()> {
    print(serde_json::to_string(result)?)
}

pub(crate) fn print_either(result: &(impl Serialize + Display), as_json: bool) -> io::Result<()> {
    if as_json { print_json(result) } else { print(result) }
}

/// A bar on a terminal. In a log, a long run leaves a line every few seconds.
pub(crate) struct Progress {
    bar: ProgressBar,
    what: &'static str,
    lines: u64,
}

impl Progress {
    const SECONDS_BETWEEN_LINES: u64 = 2;

    pub fn new(what: &'static str, length: u64) -> Self {
        let style =
            ProgressStyle::with_template("{prefix} {pos} of {len} {wide_bar} {eta}").expect("it is valid");
        Self { bar: ProgressBar::new(length).with_style(style).with_prefix(what), what, lines: 0 }
    }

    pub fn advance(&mut self) {
        self.bar.inc(1);
        let due = self.bar.elapsed().as_secs() / Self::SECONDS_BETWEEN_LINES;
        if self.bar.is_hidden() && due > self.lines {
            self.lines = due;
            tell(format_args!("{} {} of {}", self.what, self.bar.position(), self.bar.length().unwrap_or(0)));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
