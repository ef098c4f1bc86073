//! Ratios, their goals, and whether those are met.

use serde::Serialize;
use swarmlock_benches::contest::Row;
use swarmlock_benches::peers::Family;
use swarmlock_benches::print_row;
use swarmlock_benches::race::Laps;
use swarmlock_benches::report::{Cell, checksum_text, print_head};
use swarmlock_benches::timing::{Effort, pool};
use swarmlock_sim::scenes::{Scene, Scoring};

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    /// Of the other time over ours.
    AtLeast(f64),
    /// Of our time over the other.
    AtMost(f64),
}

#[derive(Serialize)]
pub struct Measure {
    section: String,
    name: String,
    ms: f64,
    against_ms: Option<f64>,
    ratio: Option<f64>,
    goal: Option<Goal>,
    met: Option<bool>,
    /// Those that the time was taken from. A slow measure gets fewer.
    ticks: usize,
    checksum: String,
}

#[derive(Default)]
pub struct Sheet {
    section: String,
    pub measures: Vec<Measure>,
    /// The measures whose contenders should have picked the same, and did not.
    pub disagreements: Vec<String>,
}

/// A time of ours, and where it came from.
pub struct Timing {
    ms: f64,
    ticks: usize,
    checksum: String,
}

impl Timing {
    pub fn quantile(laps: &Laps, share: f64) -> Self {
        let Laps { samples, checksum } = laps;
        Self { ms: samples.quantile(share), ticks: samples.count(), checksum: checksum_text(*checksum) }
    }

    pub fn median(laps: &Laps) -> Self {
        Self::quantile(laps, 0.5)
    }
}

impl Sheet {
    pub fn begin(&mut self, section: &str, title: &str) {
        self.section = section.to_owned();
        println!("\n### {section}: {title}");
        print_head(&["measure", "ms", "against ms", "ratio", "goal", "met", "ticks", "checksum"]);
    }

    /// With no goal, the ratio is the other time over ours.
    pub fn record(&mut self, name: String, ours: Timing, against_ms: Option<f64>, goal: Option<Goal>) {
        let Timing { ms, ticks, checksum } = ours;
        let is_cost = matches!(goal, Some(Goal::AtMost(_)));
        let ratio = against_ms.map(|other| if is_cost { ms / other } else { other / ms });
        let (wording, met) = (goal.zip(ratio))
            .map(|(goal, ratio)| match goal {
                Goal::AtLeast(least) => (format!("at least {least}"), ratio >= least),
                Goal::AtMost(most) => (format!("at most {most}"), ratio <= most),
            })
            .unzip();
        print_row!(name, ms, against_ms, ratio, wording, met, ticks, checksum);
        let section = self.section.clone();
        self.measures.push(Measure { section, name, ms, against_ms, ratio, goal, met, ticks, checksum });
    }

    /// Records the medians of a race between two.
    pub fn compare(&mut self, name: String, [ours, other]: &[Laps; 2], goal: Goal) {
        self.record(name, Timing::median(ours), Some(other.samples.median()), Some(goal));
    }

    /// As [`compare`](Self::compare), for two that must pick the same.
    pub fn compare_twins(&mut self, name: String, laps: &[Laps; 2], goal: Goal) {
        if laps[0].checksum != laps[1].checksum {
            self.disagreements.push(name.clone());
        }
        self.compare(name, laps, goal);
    }

    /// Measures a scene against the fastest peer.
    pub fn contest(
        &mut self,
        name: &str,
        mut scene: Scene,
        scoring: Scoring,
        threads: usize,
        goal: Option<Goal>,
    ) {
        let effort = Effort::at_most(21, if scene.units().len() > 10_000 { 3 } else { 1 });
        let row = pool(threads).install(|| Row::measure("", &mut scene, scoring, &Family::PEERS, effort));
        let (peer, peer_ms) = row.fastest_peer().expect("there are peers");
        let name = format!("{name}, against {peer}");
        if row.mismatches > 0 {
            self.disagreements.push(name.clone());
        }
        let ours = Timing { ms: row.swarmlock_ms, ticks: row.ticks, checksum: row.checksum };
        self.record(name, ours, Some(peer_ms), goal);
    }

    pub fn print_summary(&self) {
        println!("\n### Summary");
        print_head(&["section", "goals met", "goals missed"]);
        for measures in self.measures.chunk_by(|a, b| a.section == b.section) {
            let count = |met| measures.iter().filter(|measure| measure.met == Some(met)).count();
            print_row!(measures[0].section, count(true), count(false));
        }
    }
}

pub fn threads_text(threads: usize) -> String {
    format!("{} thread{}", threads.text(), if threads == 1 { "" } else { "s" })
}
