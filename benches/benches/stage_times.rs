//! Where an update's time goes, from the library's profiling scopes. It needs the `stage-times` feature.

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::time::Instant;

use clap::Parser;
use swarmlock::Claims;
use swarmlock_benches::bare::Bare;
use swarmlock_benches::contest::{PROFILES, row_name, ten_rows};
use swarmlock_benches::report::{BUILD, Cell, checksum_text, print_cells, print_head};
use swarmlock_benches::timing::{Samples, pool, time};
use swarmlock_sim::scenes::{Scene, Scoring, Shape};
use tracing::Subscriber;
use tracing::span::Id;
use tracing_subscriber::layer::{Context, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;
use tracing_subscriber::{Layer, Registry};

const STAGES: [&str; 7] = ["gather", "index", "hold", "search", "claims", "write_back", "events"];

/// Prints the median milliseconds of each stage, on one thread and on two.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench stage_times --features stage-times --")]
struct Options {
    /// Runs only the rows whose `scene/profile` contains one of these. They can name hard shapes too
    rows: Vec<String>,
    /// The size of the crowd
    #[arg(long, default_value = "100000")]
    units: NonZeroUsize,
    /// Timed ticks for each row
    #[arg(long, default_value = "15")]
    ticks: NonZeroUsize,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

/// The milliseconds that each stage has taken since this was last emptied.
static SPENT: Mutex<[f64; STAGES.len()]> = Mutex::new([0.0; STAGES.len()]);

thread_local! {
    /// When each open stage began, and how long those inside it have taken.
    static OPEN: RefCell<Vec<(Instant, f64)>> = const { RefCell::new(Vec::new()) };
}

struct Stopwatch;

impl Stopwatch {
    fn stage<S: Subscriber + for<'a> LookupSpan<'a>>(span: &Id, context: &Context<'_, S>) -> Option<usize> {
        let name = context.metadata(span)?.name().strip_prefix("swarmlock::")?;
        STAGES.iter().position(|stage| *stage == name)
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
            SPENT.lock().expect("nobody panics holding it")[stage] += whole - inner;
            if let Some((_, inner)) = open.last_mut() {
                *inner += whole;
            }
        });
    }
}

fn take_spent() -> [f64; STAGES.len()] {
    std::mem::take(&mut SPENT.lock().expect("nobody panics holding it"))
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
                let times = take_spent().into_iter().chain([update, floor]);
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

fn main() {
    let Options { rows, units, ticks, .. } = Options::parse();
    let (units, ticks) = (units.get(), ticks.get());
    tracing::subscriber::set_global_default(Registry::default().with(Stopwatch)).expect("it is the first");
    println!("{} units, {BUILD}, median milliseconds of {ticks} ticks.", units.text());
    let totals = ["update", "bare read and write", "update / bare", "checksum"];
    print_head(&[&["scene", "threads"][..], &STAGES, &totals].concat());

    let is_named = |name: &str| rows.iter().any(|part| name.contains(part));
    let hard = Shape::HARD.into_iter().flat_map(|shape| PROFILES.map(|scoring| (shape, scoring)));
    for (shape, scoring) in ten_rows().chain(hard) {
        let name = row_name(shape, scoring);
        if is_named(&name) || rows.is_empty() && Shape::COMMON.contains(&shape) {
            measure(&name, Scene::new(shape, scoring, units), ticks);
        }
    }
    let name = "melee/weighted, with claims and no holders";
    if is_named(name) || rows.is_empty() {
        let claim = |profile: swarmlock::Profile| profile.claims(Claims::slots(1));
        measure(name, Scene::with_profile(Shape::Melee, Scoring::Weighted, units, claim), ticks);
    }
}
