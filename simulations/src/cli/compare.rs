//! `swarmlock compare`.

use std::path::PathBuf;

use swarmlock::TomlFile;

use super::output::{Failure, Progress, print_either};
use super::{Status, Threads};
use crate::comparison::Lessons;
use crate::input::read_text;
use crate::{Comparison, InputError, Overrides, Report, Scenario, Simulation};

#[derive(clap::Args)]
#[command(mut_arg("swap_sides", |arg| arg.hide(true)), mut_arg("seed", |arg| arg.help("The first seed [default: 1]")))]
pub(super) struct Args {
    /// A scenario with armies, or with a learner
    file: PathBuf,
    /// Fights with this many seeds, each from both sides
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    seeds: u32,
    /// Plays each seed with the director's learner and with chance, and gives the share of targets on the weak side
    #[arg(long)]
    learner: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    threads: Threads,
    /// Prints the sums as one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    /// With the seed at this place, from 0.
    fn scenario(&self, text: &str, number: u32, swap_sides: bool) -> Result<Scenario, InputError> {
        let seed = Some(self.overrides.seed.unwrap_or(1).wrapping_add(number.into()));
        Scenario::from_text(text, &self.file, &Overrides { seed, swap_sides, ..self.overrides.clone() })
    }
}

fn play(scenario: Scenario) -> Report {
    let mut simulation = Simulation::new(scenario);
    simulation.run();
    simulation.report()
}

fn teach(args: &Args, text: &str) -> Result<Lessons, Failure> {
    let refuse =
        |problem| InputError::new(&args.file, None, format_args!("there is nothing to compare; {problem}"));
    let share = |scenario| {
        let director = play(scenario).director.filter(|director| director.activated > 0);
        let director = director.ok_or_else(|| refuse("give the director beats that activate targets"))?;
        let no_side = "give the first of `beats.players` an `accuracy` that is lower on one side";
        Ok::<_, InputError>(
            director.on_weak_side.ok_or_else(|| refuse(no_side))? as f64 / director.activated as f64,
        )
    };
    let (mut lessons, mut progress) = (Lessons::default(), Progress::new("seed", args.seeds.into()));
    for number in 0..args.seeds {
        let learning = args.scenario(text, number, false)?;
        let mut random = learning.clone();
        let direction = learning.direction.as_ref().and_then(|direction| direction.without_learner());
        random.direction = Some(direction.ok_or_else(|| refuse("add a `[director]` with a `learner`"))?);
        lessons.chance.push(share(random)?);
        lessons.learner.push(share(learning)?);
        progress.advance();
    }
    Ok(lessons)
}

pub(super) fn run(args: &Args) -> Result<Status, Failure> {
    let text = read_text(&args.file, TomlFile::MAX_BYTES)?;
    if args.learner {
        print_either(&args.threads.install(|| teach(args, &text))?, args.json)?;
        return Ok(Status::Passed);
    }
    let comparison = args.threads.install(|| {
        let (mut comparison, mut progress) =
            (Comparison::default(), Progress::new("battle", 2 * u64::from(args.seeds)));
        for (number, swap_sides) in (0..args.seeds).flat_map(|number| [(number, false), (number, true)]) {
            comparison.add(&play(args.scenario(&text, number, swap_sides)?));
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
