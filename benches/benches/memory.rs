//! The library's own memory for each unit. It is a program of its own, since counting slows the allocator.

use std::io;
use std::process::ExitCode;

use clap::Parser;
use serde::Serialize;
use swarmlock::{Claims, Health, Pose, Selector, Targetable, Team};
use swarmlock_benches::contest::{row_name, ten_rows};
use swarmlock_benches::games::{self, Game, SCAN_PERIOD, Side};
use swarmlock_benches::print_row;
use swarmlock_benches::report::{Cell, print_head, save_json};
use swarmlock_benches::timing::pool;
use swarmlock_sim::scenes::{Scene, Scoring, Shape};

const UNITS: usize = 100_000;
const TICKS: usize = 5;
const GOAL: f64 = 200.0;
const GAME_GOAL: f64 = 250.0;
/// Buffers grow to fit the busiest tick so far, so a game paces to and fro four times before it counts as warm.
const WARM_UP_TICKS: usize = 240;
const WARM_TICKS: usize = 60;

/// Counts the library's allocations, and writes target/memory.json and target/memory-games.json.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench memory --")]
struct Options {
    /// Runs only the games whose name contains one of these, and no scenes; writes no file
    games: Vec<String>,
    /// Lays out the games
    #[arg(long, default_value = "1")]
    seed: u64,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

/// In bytes a unit.
#[derive(Serialize)]
struct Footprint {
    name: String,
    /// After the last update.
    held: f64,
    /// At any moment, counting the first update, in which everyone acquires a target.
    peak: f64,
    goal: f64,
    met: bool,
}

fn measure(name: String, mut scene: Scene) -> Footprint {
    // The counter sees only its own thread.
    let counts = pool(1).install(|| {
        allocation_counter::measure(|| {
            for _ in 0..TICKS {
                allocation_counter::opt_out(|| scene.advance());
                scene.update();
            }
        })
    });
    let [held, peak] =
        [counts.bytes_current as f64, counts.bytes_max as f64].map(|bytes| bytes / UNITS as f64);
    let met = peak <= GOAL;
    print_row!(name, held, peak, format!("at most {GOAL}"), met);
    Footprint { name, held, peak, goal: GOAL, met }
}

#[derive(Serialize)]
struct GameFootprint {
    #[serde(flatten)]
    footprint: Footprint,
    /// Once warm. The goal is none.
    allocations_a_tick: f64,
}

fn measure_game(game: &Game) -> GameFootprint {
    let mut session = game.start(Side::Swarmlock, SCAN_PERIOD);
    let [cold, warm] = pool(1).install(|| {
        [WARM_UP_TICKS, WARM_TICKS].map(|ticks| {
            allocation_counter::measure(|| {
                for _ in 0..ticks {
                    allocation_counter::opt_out(|| session.advance());
                    session.tick();
                }
            })
        })
    });
    let held = (cold.bytes_current + warm.bytes_current) as f64;
    let peak = (cold.bytes_max as f64).max(cold.bytes_current as f64 + warm.bytes_max as f64);
    let [held, peak] = [held, peak].map(|bytes| bytes / game.units.len() as f64);
    let allocations_a_tick = warm.count_total as f64 / WARM_TICKS as f64;
    let met = peak <= GAME_GOAL && warm.count_total == 0;
    print_row!(game.name, held, peak, allocations_a_tick, format!("at most {GAME_GOAL}, and none"), met);
    let footprint = Footprint { name: game.name.to_owned(), held, peak, goal: GAME_GOAL, met };
    GameFootprint { footprint, allocations_a_tick }
}

fn main() -> io::Result<ExitCode> {
    let options = Options::parse();
    let games = games::named(&options.games, options.seed);
    if games.is_empty() {
        eprintln!("error: no game matches; name one of {}", games::names());
        return Ok(ExitCode::FAILURE);
    }
    println!(
        "Bytes a unit that each game allocates on one thread, and allocations after {WARM_UP_TICKS} ticks."
    );
    print_head(&["game", "held", "peak", "allocations a tick", "goal", "met"]);
    let footprints: Vec<_> = games.iter().map(measure_game).collect();
    if options.games.is_empty() {
        save_json("memory-games.json", &footprints)?;
        measure_scenes()?;
    }
    Ok(ExitCode::SUCCESS)
}

fn measure_scenes() -> io::Result<()> {
    println!("\nBytes a unit that {TICKS} updates of {} units allocate, on one thread.", UNITS.text());
    print_head(&["scene", "held", "peak", "goal", "met"]);
    let mut footprints: Vec<_> = ten_rows()
        .chain([(Shape::Churn, Scoring::Weighted)])
        .map(|(shape, scoring)| measure(row_name(shape, scoring), Scene::new(shape, scoring, UNITS)))
        .collect();
    let claiming = Scene::with_profile(Shape::Melee, Scoring::Weighted, UNITS, |profile| {
        profile.claims(Claims::slots(1))
    });
    footprints.push(measure("melee/weighted, with claims".to_owned(), claiming));

    print_head(&["component, in the game's world", "bytes"]);
    print_row!("Selector", size_of::<Selector>());
    print_row!("Targetable", size_of::<Targetable>());
    print_row!("Team", size_of::<Team>());
    print_row!("Pose, unless the game has its own", size_of::<Pose>());
    print_row!("Health, unless the game has its own", size_of::<Health>());
    save_json("memory.json", &footprints)
}
