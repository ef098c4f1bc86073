//! The library's own memory for each unit. It is a program of its own, since counting slows the allocator.

use std::io;

use serde::Serialize;
use swarmlock::{Claims, Health, Pose, Selector, Targetable, Team};
use swarmlock_benches::contest::{row_name, ten_rows};
use swarmlock_benches::print_row;
use swarmlock_benches::report::{Cell, print_head, save_json};
use swarmlock_benches::timing::pool;
use swarmlock_sim::scenes::{Scene, Scoring, Shape};

const UNITS: usize = 100_000;
const TICKS: usize = 5;
const GOAL: f64 = 200.0;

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

fn main() -> io::Result<()> {
    println!("Bytes a unit that {TICKS} updates of {} units allocate, on one thread.", UNITS.text());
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
