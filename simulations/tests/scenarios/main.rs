//! Scenario files, battles and the command line.

mod audit;
mod battles;
mod cases;
mod cli;
mod director;
mod explain;
mod fuzz;
mod hills;
mod maps;
mod mistakes;
mod players;

use std::path::{Path, PathBuf};

use swarmlock_sim::{Overrides, Scenario, Simulation};

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn files_in(folder: &str) -> Vec<PathBuf> {
    let mut files: Vec<_> = in_crate(folder).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}

fn scratch_file(name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, contents).unwrap();
    path
}

fn start(text: &str, overrides: &Overrides) -> Simulation {
    Simulation::new(
        Scenario::from_text(text, "test.toml", overrides).unwrap_or_else(|error| panic!("{error}")),
    )
}

fn corner_map_text(heights: &[&str], cells: &[&str]) -> String {
    map_text(heights).replace("octile", "octile-corner") + &cells.join("\n") + "\n"
}

fn map_text(rows: &[&str]) -> String {
    format!("type octile\nheight {}\nwidth {}\nmap\n{}\n", rows.len(), rows[0].len(), rows.join("\n"))
}
