//! swarmlock against hand-written loops with the same rules, on six whole games.

use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::Parser;
use swarmlock_benches::games::{self, Game, Rules, Runner, SCAN_PERIOD, Side, play_by_turns};
use swarmlock_benches::print_row;
use swarmlock_benches::report::{BUILD, checksum_text, print_head};
use swarmlock_benches::timing::{Samples, geometric_mean, round_trip};

const MEAN_GOAL: f64 = 1.2;
const WORST_GOAL: f64 = 0.7;

/// Checks that swarmlock and a hand-written loop pick alike in each game, and then times them by turns.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench games --")]
struct Options {
    /// Runs only the games whose name contains one of these, such as `campaign`
    games: Vec<String>,
    /// Lays out the games
    #[arg(long, default_value = "1")]
    seed: u64,
    /// Timed ticks for each game
    #[arg(long, default_value_t = NonZeroUsize::new(games::TICKS).unwrap())]
    ticks: NonZeroUsize,
    /// Runs swarmlock and nothing else, for a profiler
    #[arg(long)]
    only_swarmlock: bool,
    /// Threads, with --only-swarmlock
    #[arg(long, default_value = "1", requires = "only_swarmlock")]
    threads: NonZeroUsize,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<(), String> {
    let (games, ticks) = (games::named(&options.games, options.seed), options.ticks.get());
    if games.is_empty() {
        return Err(format!("no game matches; name one of {}", games::names()));
    }
    println!("{BUILD}, median microseconds of {ticks} ticks, with a scan every {SCAN_PERIOD} ticks.");
    if options.only_swarmlock {
        print_head(&["game", "threads", "swarmlock", "checksum"]);
        games.iter().for_each(|game| run_alone(game, options.threads.get(), ticks));
        return Ok(());
    }
    print_head(&[
        "game",
        "holding",
        "swarmlock",
        "by hand",
        "by hand / ours",
        "two threads",
        "one / two",
        "round trip, ns",
        "checksum",
    ]);
    let leads = games.iter().map(|game| compare(game, ticks)).collect::<Result<Vec<_>, _>>()?;
    summarise(&games, &leads);
    Ok(())
}

fn run_alone(game: &Game, threads: usize, ticks: usize) {
    let (mut runner, mut samples) = (Runner::warm(game, Side::Swarmlock, threads), Samples::default());
    runner.play(ticks, |time| samples.push(time));
    print_row!(game.name, threads, samples.median() * 1e3, checksum_text(runner.checksum()));
}

/// Prints a game's row, and returns by hand / ours.
fn compare(game: &Game, ticks: usize) -> Result<f64, String> {
    let holding = game.check()?;
    let runners = [(Side::Swarmlock, 1), (Side::ByHand, 1), (Side::Swarmlock, 2)]
        .map(|(side, threads)| Runner::warm(game, side, threads));
    let [(ours, checksum), (by_hand, _), (on_two, checksum_on_two)] =
        play_by_turns(runners, ticks).map(|(time, checksum)| (time, checksum_text(checksum)));
    if checksum != checksum_on_two {
        return Err(format!(
            "{}: the checksum is {checksum} on one thread, and {checksum_on_two} on two",
            game.name
        ));
    }
    print_row!(
        game.name,
        holding,
        ours,
        by_hand,
        by_hand / ours,
        on_two,
        ours / on_two,
        round_trip(),
        checksum
    );
    Ok(by_hand / ours)
}

fn summarise(games: &[Game], leads: &[f64]) {
    let rows = games.iter().zip(leads.iter().copied());
    let picking: Vec<_> =
        rows.clone().filter(|(game, _)| game.rules == Rules::Picking).map(|row| row.1).collect();
    print_head(&["by hand / ours", "ratio", "goal"]);
    if !picking.is_empty() {
        let measure = format!("geometric mean of {} without firing", picking.len());
        print_row!(measure, geometric_mean(picking), MEAN_GOAL);
    }
    if let Some((game, lead)) = rows.min_by(|a, b| a.1.total_cmp(&b.1)) {
        print_row!(format!("worst of {} ({})", games.len(), game.name), lead, WORST_GOAL);
    }
}
