//! The goals for speed beyond the ten rows of `peers`: threads, sizes, hard shapes, sight, claims and whole frames.

mod chart;
mod features;
mod scaling;
mod shapes;
mod sheet;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use swarmlock_benches::report::{BUILD, Cell, save_json};
use swarmlock_sim::Terrain;

use self::sheet::Sheet;

/// Measures swarmlock against its goals, and writes target/goals.json. For memory, see `--bench memory`.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench goals --")]
struct Options {
    /// The sections to run; all by default
    sections: Vec<Section>,
    /// The size that the goals are stated for. Every other size changes in proportion
    #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(1_000..=1_000_000))]
    units: u32,
    /// A Moving AI map for the `sight` section, instead of generated groves
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Section {
    /// Two threads against one
    Threads,
    /// Small crowds, against the fastest peer and on two threads against one
    Small,
    /// Ten times the crowd, at the same density
    Million,
    /// Scans every tenth tick against every tick
    Stagger,
    /// Hard shapes, against melee and blob
    Shapes,
    /// Line of sight, against the fastest peer
    Sight,
    /// Lowest health and a custom policy, against the fastest peer
    Policies,
    /// Whole frames on two threads
    Frames,
    /// Claims with no holders
    Claims,
    /// Players in a crowd against none
    Players,
    /// Agents per millisecond against the size of the crowd
    Chart,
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

fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    let map = options.map.as_ref().map(Terrain::load).transpose()?;
    let units = options.units as usize;
    let sections = if options.sections.is_empty() { Section::value_variants() } else { &options.sections };
    println!("{} units and one thread unless stated, {BUILD}, medians.", units.text());
    let mut sheet = Sheet::default();
    for section in sections {
        let named = section.to_possible_value().expect("no section is hidden");
        sheet.begin(named.get_name(), &named.get_help().map(ToString::to_string).unwrap_or_default());
        match section {
            Section::Threads => scaling::threads(&mut sheet, units),
            Section::Small => scaling::small(&mut sheet, units),
            Section::Million => scaling::million(&mut sheet, units),
            Section::Stagger => features::stagger(&mut sheet, units),
            Section::Shapes => shapes::hard(&mut sheet, units),
            Section::Sight => shapes::sight(&mut sheet, units, map.as_ref())?,
            Section::Policies => features::policies(&mut sheet, units),
            Section::Frames => features::frames(&mut sheet, units),
            Section::Claims => features::claims(&mut sheet, units),
            Section::Players => features::players(&mut sheet, units),
            Section::Chart => chart::draw(&mut sheet, units)?,
        }
    }
    sheet.print_summary();
    save_json("goals.json", &sheet.measures)?;
    match sheet.disagreements.as_slice() {
        [] => Ok(()),
        names => Err(format!("the contenders picked different targets in: {}", names.join("; ")).into()),
    }
}
