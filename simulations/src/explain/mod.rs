//! `swarmlock explain`.

mod json;
pub(crate) mod picture;
mod svg;

use std::path::{Path, PathBuf};

use swarmlock::hecs::Entity;
use swarmlock::{Explanation, Selector};

use crate::cli::Status;
use crate::cli::output::{Failure, Progress, print, print_json, tell, tell_each};
use crate::input::Plain;
use crate::{InputError, Overrides, Scenario, Simulation};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The scenario
    file: PathBuf,
    /// The name of a unit; the seventh of army `red` is `red#7`
    unit: String,
    /// Explains the pick as this tick's targeting update made it
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    tick: u32,
    /// Explains the weapon of this name, or of this number from 0 [default: the first]
    #[arg(long, value_name = "NAME")]
    weapon: Option<String>,
    /// Shows at most this many entities in the table
    #[arg(long, value_name = "N", default_value_t = 40)]
    rows: u16,
    /// Prints one JSON object, with every nearby entity
    #[arg(long)]
    json: bool,
    /// Also draws the scene into this file
    #[arg(long, value_name = "OUT")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
}

pub(crate) fn run(args: &Args) -> Result<Status, Failure> {
    let scenario = Scenario::load(&args.file, &args.overrides)?;
    tell_each("warning", scenario.warnings());
    if args.tick > scenario.ticks() {
        let (tick, last) = (args.tick, scenario.ticks());
        return Err(args
            .refuse(format!("tick {tick} is after the last, {last}; add `--ticks {tick}` to go on"))
            .into());
    }
    let mut simulation = Simulation::new(scenario);
    let at_start = find_unit(&simulation, &args.unit);
    let mut progress = Progress::new("tick", args.tick.into());
    for _ in 1..args.tick {
        simulation.step();
        progress.advance();
    }
    simulation.begin_tick();
    drop(progress);
    // A director's targets have names only once they have spawned.
    let unit = at_start.or_else(|_| find_unit(&simulation, &args.unit))?;
    tell_each("warning", simulation.warnings());

    let explanation = explain(&simulation, unit, args.slot(&simulation, unit)?);
    let heading = format!("{} at tick {}", Plain(&args.unit), args.tick);
    if let Some(path) = &args.svg {
        args.write_svg(path, &svg::draw(&simulation, unit, &explanation, &heading))?;
    }
    if args.json {
        print_json(&json::Report::new(&args.unit, args.tick, &explanation))?;
    } else {
        print(format_args!("{heading}\n{explanation:.*}", args.rows.into()))?;
    }
    Ok(Status::Passed)
}

/// With the scenario's names.
pub(crate) fn explain(simulation: &Simulation, unit: Entity, slot: usize) -> Explanation {
    simulation.targeting().explain(simulation.world(), unit, slot).named(|entity| simulation.name(entity))
}

pub(crate) fn find_unit(simulation: &Simulation, name: &str) -> Result<Entity, InputError> {
    const SUGGESTED: usize = 12;
    simulation.entity(name).ok_or_else(|| {
        let Scenario { names, path, .. } = simulation.scenario();
        let spelled = |name: &str| match names.find(name).filter(|_| names.is_army(name)) {
            Some(units) => format!("`{name}#1` to `{name}#{}`", units.len()),
            None => format!("`{name}`"),
        };
        let mut known: Vec<_> = names.authored().take(SUGGESTED).map(spelled).collect();
        known.extend(names.authored().nth(SUGGESTED).map(|_| "and more".to_owned()));
        let remedy =
            if known.is_empty() { "add one".to_owned() } else { format!("use one of {}", known.join(", ")) };
        InputError::new(path, None, format_args!("no unit is named `{name}`; {remedy}"))
    })
}

impl Args {
    fn refuse(&self, text: String) -> InputError {
        InputError::new(&self.file, None, text)
    }

    fn slot(&self, simulation: &Simulation, unit: Entity) -> Result<usize, InputError> {
        let (name, tick) = (&self.unit, self.tick);
        let gone = |_| self.refuse(format!("`{name}` is gone by tick {tick}; use an earlier `--tick`"));
        let selector = simulation.world().entity(unit).map_err(gone)?.get::<&Selector>();
        let selector =
            selector.ok_or_else(|| self.refuse(format!("`{name}` picks nothing; give it a `profile`")))?;
        let count = selector.slots().count();
        let Some(weapon) = &self.weapon else {
            if count > 1 {
                tell(format_args!("this is the first of {count} weapons; choose another with `--weapon`"));
            }
            return Ok(0);
        };
        selector.slot_index(weapon).or(weapon.parse().ok().filter(|slot| *slot < count)).ok_or_else(|| {
            self.refuse(format!("`{name}` has no weapon `{weapon}`; use its name, or a number below {count}"))
        })
    }

    fn write_svg(&self, path: &Path, svg: &str) -> Result<(), InputError> {
        let refuse = |text: String| InputError::new(path, None, text);
        if path.canonicalize().is_ok_and(|out| self.file.canonicalize().is_ok_and(|file| file == out)) {
            return Err(refuse("this is the scenario itself; give `--svg` another file".to_owned()));
        }
        std::fs::write(path, svg)
            .map_err(|error| refuse(format!("cannot be written: {error}; check the path")))
    }
}
