//! Where an update's time goes, from the library's profiling scopes. It needs the `stage-times` feature.

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Instant;

use clap::Parser;
use swarmlock::Claims;
use swarmlock_benches::bare::Bare;
use swarmlock_benches::contest::{PROFILES, row_name, ten_rows};
use swarmlock_benches::games::{self, Game, Runner, Side, stints};
use swarmlock_benches::report::{BUILD, Cell, checksum_text, print_cells, print_head};
use swarmlock_benches::timing::{Samples, pool, time};
use swarmlock_sim::scenes::{Scene, Scoring, Shape};
use tracing::Subscriber;
use tracing::span::Id;
use tracing_subscriber::layer::{Context, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;
use tracing_subscriber::{Layer, Registry};

/// The stage and the milliseconds of each span, less those of the spans inside it.
type Spent = Vec<(&'static str, f64)>;

/// The stages of an update. A game also gets a column for any other span that it enters.
const STAGES: [&str; 7] = ["gather", "hold", "index", "search", "claims", "write_back", "events"];

/// Prints the median time of each stage, on one thread and on two.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench stage_times --features stage-times --")]
struct Options {
    /// Runs only the games and `scene/profile` rows whose name contains one of these. They can name hard shapes too
    rows: Vec<String>,
    /// The size of the crowd in a scene
    #[arg(long, default_value = "100000")]
    units: NonZeroUsize,
    /// Timed ticks for each row [default: 15 for a scene, 120 for a game]
    #[arg(long)]
    ticks: Option<NonZeroUsize>,
    /// Lays out the games
    #[arg(long, default_value = "1")]
    seed: u64,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

/// The spans that have ended since this was last emptied.
static SPENT: Mutex<Spent> = Mutex::new(Vec::new());

thread_local! {
    /// When each open stage began, and how long those inside it have taken.
    static OPEN: RefCell<Vec<(Instant, f64)>> = const { RefCell::new(Vec::new()) };
}

struct Stopwatch;

impl Stopwatch {
    fn stage<S: Subscriber + for<'a> LookupSpan<'a>>(
        span: &Id,
        context: &Context<'_, S>,
    ) -> Option<&'static str> {
        context.metadata(span)?.name().strip_prefix("swarmlock::")
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Stopwatch {
    fn on_enter(&self, span: &Id, context: Context<'_, S>) {
        if Self::stage(span, &context).is_some() {
            OPEN.with_borrow_mut(|open| open.push((Instant::now(), 0.0)));
        }
    }

    fn on_exit(&self, span: &Id, context: Context<'_, S>) {
        let Some(stage) = Self::stage(span, &context) else { return };
        OPEN.with_borrow_mut(|open| {
            let (start, inner) = open.pop().expect("it was entered on this thread");
            let whole = start.elapsed().as_secs_f64() * 1e3;
            SPENT.lock().expect("nobody panics holding it").push((stage, whole - inner));
            if let Some((_, inner)) = open.last_mut() {
                *inner += whole;
            }
        });
    }
}

fn take_spent() -> Spent {
    // Leaves the capacity behind, so that no stage is timed growing the list.
    SPENT.lock().expect("nobody panics holding it").drain(..).collect()
}

fn time_in(stage: &str, spent: &Spent) -> f64 {
    spent.iter().filter(|(name, _)| *name == stage).fold(0.0, |sum, (_, time)| sum + time)
}

/// Prints a row for one thread and a row for two, which play the scene by turns.
fn measure(name: &str, mut scene: Scene, ticks: usize) {
    let mut bare = Bare::default();
    let mut runs = [1, 2].map(|threads| (pool(threads), <[Samples; STAGES.len() + 2]>::default()));
    runs[0].0.install(|| scene.update());
    for _ in 0..ticks {
        for (pool, columns) in &mut runs {
            pool.install(|| {
                scene.advance();
                let floor = time(|| bare.read_and_write(&mut scene.world));
                scene.release_claims();
                take_spent();
                let update = time(|| scene.update());
                let spent = take_spent();
                let times = STAGES.map(|stage| time_in(stage, &spent)).into_iter().chain([update, floor]);
                columns.iter_mut().zip(times).for_each(|(column, time)| column.push(time));
            });
        }
    }
    for (pool, columns) in runs {
        let medians @ [.., update, floor] = columns.map(|column| column.median());
        let mut cells = vec![name.to_owned(), pool.current_num_threads().text()];
        cells.extend(medians.iter().map(Cell::text));
        cells.extend([(update / floor).text(), checksum_text(scene.checksum())]);
        print_cells(&cells);
    }
}

/// The ticks of one game on one number of threads.
struct GameRow {
    name: &'static str,
    threads: usize,
    /// The spans of each tick, and its milliseconds.
    ticks: Vec<(Spent, f64)>,
    checksum: u64,
}

impl GameRow {
    fn median_microseconds(&self, measure: impl Fn(&Spent, f64) -> f64) -> String {
        let mut samples = Samples::default();
        self.ticks.iter().for_each(|(spent, whole)| samples.push(measure(spent, *whole)));
        format!("{:.0}", samples.median() * 1e3)
    }
}

/// One thread and two each play their own copy, by turns.
fn measure_game(game: &Game, ticks: usize) -> [GameRow; 2] {
    let mut runs = [1, 2].map(|threads| (Runner::warm(game, Side::Swarmlock, threads), threads, Vec::new()));
    for stint in stints(ticks) {
        for (runner, _, ticks) in &mut runs {
            take_spent();
            runner.play(stint, |time| ticks.push((take_spent(), time)));
        }
    }
    runs.map(|(runner, threads, ticks)| GameRow {
        name: game.name,
        threads,
        ticks,
        checksum: runner.checksum(),
    })
}

fn print_games(games: &[Game], ticks: usize) {
    let rows: Vec<_> = games.iter().flat_map(|game| measure_game(game, ticks)).collect();
    let mut stages = [&["readiness"][..], &STAGES, &["auto_fire"]].concat();
    for (stage, _) in rows.iter().flat_map(|row| &row.ticks).flat_map(|(spent, _)| spent) {
        if !stages.contains(stage) {
            stages.push(stage);
        }
    }
    println!("Games, {BUILD}, median microseconds of {ticks} ticks.");
    print_head(&[&["game", "threads"][..], &stages, &["in no span", "tick", "checksum"]].concat());
    for row in rows {
        let mut cells = vec![row.name.to_owned(), row.threads.text()];
        cells.extend(stages.iter().map(|stage| row.median_microseconds(|spent, _| time_in(stage, spent))));
        cells.extend([
            row.median_microseconds(|spent, whole| spent.iter().fold(whole, |left, (_, time)| left - time)),
            row.median_microseconds(|_, whole| whole),
            checksum_text(row.checksum),
        ]);
        print_cells(&cells);
    }
    println!();
}

fn main() -> ExitCode {
    let Options { rows, units, ticks, seed, .. } = Options::parse();
    tracing::subscriber::set_global_default(Registry::default().with(Stopwatch)).expect("it is the first");

    let is_named = |name: &str| rows.iter().any(|part| name.contains(part));
    let hard = Shape::HARD.into_iter().flat_map(|shape| PROFILES.map(|scoring| (shape, scoring)));
    let scenes: Vec<_> = ten_rows()
        .chain(hard)
        .filter(|(shape, scoring)| {
            is_named(&row_name(*shape, *scoring)) || rows.is_empty() && Shape::COMMON.contains(shape)
        })
        .collect();
    let claiming = "melee/weighted, with claims and no holders";
    let has_claiming = is_named(claiming) || rows.is_empty();
    let games = games::named(&rows, seed);
    if games.is_empty() && scenes.is_empty() && !has_claiming {
        eprintln!("error: no row matches; name a game, such as `campaign`, or a scene, such as `melee`");
        return ExitCode::FAILURE;
    }

    if !games.is_empty() {
        print_games(&games, ticks.map_or(games::TICKS, NonZeroUsize::get));
    }
    let (units, ticks) = (units.get(), ticks.map_or(15, NonZeroUsize::get));
    if !scenes.is_empty() || has_claiming {
        println!("{} units, {BUILD}, median milliseconds of {ticks} ticks.", units.text());
        let totals = ["update", "bare read and write", "update / bare", "checksum"];
        print_head(&[&["scene", "threads"][..], &STAGES, &totals].concat());
    }
    for (shape, scoring) in scenes {
        measure(&row_name(shape, scoring), Scene::new(shape, scoring, units), ticks);
    }
    if has_claiming {
        let claim = |profile: swarmlock::Profile| profile.claims(Claims::slots(1));
        measure(claiming, Scene::with_profile(Shape::Melee, Scoring::Weighted, units, claim), ticks);
    }
    ExitCode::SUCCESS
}
