//! `swarmlock compare`.

use std::path::PathBuf;

use swarmlock::TomlFile;

use super::output::{Failure, Progress, print_either};
use super::{Status, Threads};
use crate::input::read_text;
use crate::{Comparison, InputError, Overrides, Scenario, Simulation};

#[derive(clap::Args)]
#[command(mut_arg("swap_sides", |arg| arg.hide(true)), mut_arg("seed", |arg| arg.help("The first seed [default: 1]")))]
pub(super) struct Args {
    /// A scenario with armies
    file: PathBuf,
    /// Fights with this many seeds, each from both sides
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    seeds: u32,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    threads: Threads,
    /// Prints the sums as one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args) -> Result<Status, Failure> {
    let text = read_text(&args.file, TomlFile::MAX_BYTES)?;
    let comparison = args.threads.install(|| {
        let (mut comparison, mut progress) =
            (Comparison::default(), Progress::new("battle", 2 * u64::from(args.seeds)));
        for (number, swap_sides) in (0..args.seeds).flat_map(|number| [(number, false), (number, true)]) {
            let seed = Some(args.overrides.seed.unwrap_or(1).wrapping_add(number.into()));
            let overrides = Overrides { seed, swap_sides, ..args.overrides.clone() };
            let mut simulation = Simulation::new(Scenario::from_text(&text, &args.file, &overrides)?);
            simulation.run();
            comparison.add(&simulation.report());
            if comparison.teams.is_empty() {
                return Err(InputError::new(
                    &args.file,
                    None,
                    "there is nothing to compare; add armies with a `team`",
                )
                .into());
            }
            progress.advance();
        }
        Ok(comparison)
    })?;
    print_either(&comparison, args.json)?;
    Ok(Status::Passed)
}
