//! swarmlock against kiddo, rstar, a flat grid and an expert's grid, on five scenes with two profiles.

use std::io;
use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::Parser;
use swarmlock_benches::contest::{Row, measure_cold, row_name, ten_rows};
use swarmlock_benches::peers::Family;
use swarmlock_benches::print_row;
use swarmlock_benches::report::{AVX2, BUILD, Cell, print_head, save_json};
use swarmlock_benches::timing::{Effort, geometric_mean, pool};
use swarmlock_sim::scenes::{Scene, Scoring, Shape};

/// Compares swarmlock with its peers, and writes target/peers.json.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench peers --")]
struct Options {
    /// Runs only the rows whose `scene/profile` contains one of these, such as `melee` or `blob/nearest`
    rows: Vec<String>,
    /// The size of the crowd
    #[arg(long, default_value = "100000")]
    units: NonZeroUsize,
    /// Threads, for swarmlock and its peers alike
    #[arg(long, default_value = "1")]
    threads: NonZeroUsize,
    /// Timed ticks for each row
    #[arg(long, default_value = "9")]
    ticks: NonZeroUsize,
    /// Runs swarmlock's usual update and nothing else, for a profiler; writes no file
    #[arg(long)]
    only_swarmlock: bool,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> io::Result<ExitCode> {
    let options = Options::parse();
    let wanted: Vec<_> = ten_rows()
        .filter(|(shape, scoring)| {
            let name = row_name(*shape, *scoring);
            options.rows.is_empty() || options.rows.iter().any(|part| name.contains(part))
        })
        .collect();
    if wanted.is_empty() {
        let scenes = Shape::COMMON.map(Shape::name).join(", ");
        eprintln!("error: no row matches; name a scene ({scenes}) or a profile (nearest, weighted)");
        return Ok(ExitCode::FAILURE);
    }

    let Options { units, threads, ticks, .. } = options;
    println!("{} units, {threads} thread(s), {BUILD}, median of {ticks} ticks.", units.get().text());
    Row::print_head();
    let rows: Vec<_> = pool(threads.get())
        .install(|| wanted.iter().map(|row| measure(*row, &options)).inspect(Row::print).collect());
    if options.only_swarmlock {
        return Ok(ExitCode::SUCCESS);
    }
    summarise(&rows);
    save_json("peers.json", &rows)?;
    if rows.iter().any(|row| row.mismatches > 0) {
        eprintln!("error: a peer picked other targets than swarmlock; see the mismatches column");
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}

fn measure((shape, scoring): (Shape, Scoring), options: &Options) -> Row {
    let mut scene = Scene::new(shape, scoring, options.units.get());
    let effort = Effort::ticks(options.ticks.get());
    let families = if options.only_swarmlock { &[][..] } else { &Family::ALL };
    let row = Row::measure(shape.name(), &mut scene, scoring, families, effort);
    Row { swarmlock_cold_ms: (!options.only_swarmlock).then(|| measure_cold(&mut scene, effort)), ..row }
}

fn summarise(rows: &[Row]) {
    let (mean_goal, worst_goal, expert_goal) = if AVX2 { (6.0, 2.5, 2.2) } else { (4.0, 1.5, 1.5) };
    print_head(&["measure", "ratio", "goal for all ten rows"]);
    print_row!(
        "fastest peer / ours, geometric mean",
        geometric_mean(rows.iter().filter_map(Row::lead)),
        mean_goal
    );
    let leads = rows.iter().filter_map(|row| Some((row.lead()?, row)));
    if let Some((lead, row)) = leads.min_by(|a, b| a.0.total_cmp(&b.0)) {
        print_row!(
            format!("fastest peer / ours, worst row ({}, {})", row.scene, row.profile),
            lead,
            worst_goal
        );
    }
    let over_expert = geometric_mean(rows.iter().filter_map(Row::lead_over_expert));
    print_row!("expert / ours, geometric mean", over_expert, expert_goal);
}
