//! `veto-stress`: holds the ability gate to a simple sequential model, under hostile timing.
//!
//! A run is a series of [`arena`]s, each with abilities and units of its own, and each a series of [`round`]s.

mod area;
mod arena;
mod dice;
mod effects;
mod model;
mod orderings;
mod probes;
mod report;
mod round;
mod spec;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use indicatif::ProgressBar;

use self::arena::Arena;
use self::dice::Dice;
use self::report::{Report, Tally};
use self::round::{Library, Subject};

/// Enough for cooldowns, recharges and tickets to run their course several times.
const ROUNDS_IN_AN_ARENA: usize = 40;

/// The options of `swarmlock veto-stress`.
#[derive(Clone, Debug, clap::Args)]
pub struct Args {
    /// How many requests to generate and check
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = clap::value_parser!(u64).range(1..))]
    pub requests: u64,
    /// Chooses the abilities, the units and their timing
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    /// Print the report as one JSON object
    #[arg(long)]
    pub json: bool,
}

/// Runs the harness and prints its report. Returns whether there was no violation.
pub fn run(args: &Args, out: &mut dyn Write) -> io::Result<bool> {
    run_on(&Library, args, out)
}

fn run_on(subject: &dyn Subject, args: &Args, out: &mut dyn Write) -> io::Result<bool> {
    let tally = stress(subject, args);
    let report = Report::new(args.seed, &tally);
    if args.json {
        serde_json::to_writer(&mut *out, &report)?;
        writeln!(out)?;
    } else {
        write!(out, "{report}")?;
    }
    Ok(tally.violations == 0)
}

fn stress(subject: &dyn Subject, args: &Args) -> Tally {
    let progress = if cfg!(test) { ProgressBar::hidden() } else { ProgressBar::new(args.requests) };
    let (mut dice, mut tally) = (Dice::new(args.seed), Tally::default());
    while tally.requests < args.requests {
        let (mut arena, violations) = (Arena::generate(&mut dice), tally.violations);
        for _ in 0..ROUNDS_IN_AN_ARENA {
            // After a violation the world and the model have parted, and all that follows would be noise.
            if tally.requests == args.requests || tally.violations > violations {
                break;
            }
            round::play(subject, &mut arena, &mut dice, args.requests - tally.requests, &mut tally);
        }
        progress.set_position(tally.requests);
    }
    progress.finish_and_clear();
    tally
}
