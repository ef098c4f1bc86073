//! `swarmlock run`, and the built-in battle.

use std::path::PathBuf;

use super::output::{Failure, Progress, print_either, print_json, tell, tell_each};
use super::{Status, Threads};
use crate::{Overrides, Scenario, Simulation};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The scenario
    file: PathBuf,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
pub(super) struct Options {
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    threads: Threads,
    /// Compares every pick with the brute-force reference
    #[arg(long)]
    verify: bool,
    /// Prints the report as one JSON object
    #[arg(long)]
    json: bool,
    /// Prints one JSON line a tick, in place of the report
    #[arg(long)]
    trace: bool,
}

pub(super) fn run(args: &Args) -> Result<Status, Failure> {
    play(Scenario::load(&args.file, &args.options.overrides)?, &args.options)
}

pub(super) fn built_in(options: &Options) -> Result<Status, Failure> {
    let scenario = Scenario::built_in(&options.overrides)?;
    tell(format_args!("the built-in battle: {} units, {} ticks", scenario.unit_count(), scenario.ticks()));
    play(scenario, options)
}

fn play(scenario: Scenario, options: &Options) -> Result<Status, Failure> {
    tell_each("warning", scenario.warnings());
    options.threads.install(|| {
        let mut progress = (!options.trace).then(|| Progress::new("tick", scenario.ticks().into()));
        let mut simulation = Simulation::new(scenario);
        simulation.set_verify(options.verify);
        while !simulation.is_finished() {
            simulation.step();
            match &mut progress {
                Some(progress) => progress.advance(),
                None => print_json(&simulation.trace())?,
            }
        }
        drop(progress);
        let report = simulation.report();
        tell_each("warning", simulation.warnings());
        tell_each("failed", simulation.failures());
        if let Some(mismatches @ 1..) = report.mismatches {
            tell(format_args!("failed: {mismatches} picks differ from the brute-force reference"));
        }
        Status::of(report.passed(), if options.trace { Ok(()) } else { print_either(&report, options.json) })
    })
}
