//! The command line.

mod check;
mod compare;
pub(crate) mod output;
mod run;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::output::Failure;
use crate::{explain, veto, viewer};

/// Runs battles and scenario files on swarmlock. With no command, runs the built-in battle.
///
/// Exit status: 0, or 1 when an expectation or --verify fails, or 2 for bad input.
#[derive(Parser)]
#[command(name = "swarmlock", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    built_in: run::Options,
}

#[derive(Subcommand)]
enum Command {
    /// Runs a scenario and prints a short report
    Run(run::Args),
    /// Validates scenarios without running them
    Check(check::Args),
    /// Says why a unit picked what it did
    Explain(explain::Args),
    /// Opens a window on a running scenario, to inspect, tune and play it (needs the `viewer` feature)
    View(viewer::Args),
    /// Fights a scenario over many seeds and from both sides, and sums wins and wasted damage by team
    Compare(compare::Args),
    /// Holds the ability gate to a simple model under hostile timing, and prices each order of its policies
    VetoStress(veto::Args),
}

/// How a command that ran to its end came out.
#[derive(Clone, Copy)]
pub(crate) enum Status {
    Passed = 0,
    Failed = 1,
    BadInput = 2,
}

impl Status {
    /// A reader that has left does not turn a failure into a pass.
    fn of(passed: bool, printed: io::Result<()>) -> Result<Self, Failure> {
        if passed { Ok(printed.map(|()| Self::Passed)?) } else { Ok(Self::Failed) }
    }
}

/// Runs the command in the process's arguments.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let result = match cli.command {
        None => run::built_in(&cli.built_in),
        Some(Command::Run(args)) => run::run(&args),
        Some(Command::Check(args)) => Ok(check::run(&args)),
        Some(Command::Explain(args)) => explain::run(&args),
        Some(Command::View(args)) => viewer::run(&args),
        Some(Command::Compare(args)) => compare::run(&args),
        Some(Command::VetoStress(args)) => veto_stress(&args),
    };
    ExitCode::from(result.unwrap_or_else(Failure::tell) as u8)
}

fn veto_stress(args: &veto::Args) -> Result<Status, Failure> {
    let mut report = Vec::new();
    let passed = veto::run(args, &mut report)?;
    Status::of(passed, io::stdout().write_all(&report))
}

#[derive(clap::Args)]
struct Threads {
    /// Works on this many threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

impl Threads {
    /// Works inside the pool, so that each parallel stage starts without waking a thread.
    fn install<T: Send>(&self, work: impl FnOnce() -> Result<T, Failure> + Send) -> Result<T, Failure> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, usize::from))
            .build()?
            .install(work)
    }
}
