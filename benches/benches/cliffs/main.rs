//! Ordinary situations that could cost far more than the usual, each against a control, on one thread.

mod areas;
mod case;
mod claims;
mod director;
mod files;
mod grid;
mod locks;
mod verify;

use std::error::Error;
use std::process::ExitCode;

use clap::Parser;
use swarmlock_benches::report::BUILD;
use swarmlock_benches::timing::pool;

use self::case::{Case, run_table};

/// The cases that a scenario file cannot describe.
const FAMILIES: &[fn() -> Vec<Case>] =
    &[areas::cases, locks::cases, director::cases, grid::cases, claims::cases, verify::cases];

/// Times each file of benches/cliffs, and the cases that need Rust, against their controls.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench cliffs --")]
struct Options {
    /// Runs only the cases whose name contains one of these; all by default
    names: Vec<String>,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    run(&Options::parse()).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(Options { names, .. }: &Options) -> Result<(), Box<dyn Error>> {
    let files = swarmlock_benches::cliffs::list()?;
    let mut tables = [
        ("Files, against control.toml", files::against_control(&files)?),
        ("Files with a map-wide radius: 16,000 units against 4,000", files::map_wide(&files)?),
        ("Other cases, each against its own control", FAMILIES.iter().flat_map(|cases| cases()).collect()),
    ];
    for (_, cases) in &mut tables {
        cases.retain(|case| names.is_empty() || names.iter().any(|name| case.name.contains(name)));
    }
    let count: usize = tables.iter().map(|(_, cases)| cases.len()).sum();
    if count == 0 {
        return Err(format!("no case has any of these in its name: {}", names.join(", ")).into());
    }
    println!("One thread, {BUILD}, medians.");
    let met: usize =
        pool(1).install(|| tables.into_iter().map(|(title, cases)| run_table(title, cases)).sum());
    println!("\n{met} of {count} limits are met.");
    Ok(())
}
