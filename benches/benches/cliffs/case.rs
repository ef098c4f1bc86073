//! A case, its control and its limit, and the table that they are printed in.

use swarmlock_benches::print_row;
use swarmlock_benches::report::print_head;
use swarmlock_benches::timing::{Effort, Samples, turns};

/// The most that a case may take, in times its control.
pub const LIMIT: f64 = 10.0;
/// The same, for a case whose control is a quarter of its size.
pub const GROWTH_LIMIT: f64 = 8.0;

/// Plays one round, and returns the milliseconds of the part that counts.
pub type Trial = Box<dyn FnMut() -> f64>;

pub struct Case {
    pub name: String,
    limit: f64,
    /// Makes the case and then its control. It is called only if the case is run.
    set_up: Box<dyn FnOnce() -> [Trial; 2] + Send>,
}

impl Case {
    pub fn new(
        name: impl Into<String>,
        limit: f64,
        set_up: impl FnOnce() -> [Trial; 2] + Send + 'static,
    ) -> Self {
        Self { name: name.into(), limit, set_up: Box::new(set_up) }
    }

    /// Times the case and its control by turns, prints its row, and returns whether it met its limit.
    fn run(self) -> bool {
        let (mut trials, mut samples) = ((self.set_up)(), <[Samples; 2]>::default());
        for round in Effort::at_most(9, 5).rounds() {
            turns(2, round).for_each(|turn| samples[turn].push(trials[turn]()));
        }
        let [ms, control_ms] = samples.each_ref().map(Samples::median);
        let ratio = ms / control_ms;
        let is_met = ratio <= self.limit;
        print_row!(self.name, ms, control_ms, ratio, self.limit.to_string(), is_met, samples[0].count());
        is_met
    }
}

/// Returns how many met their limits.
pub fn run_table(title: &str, cases: Vec<Case>) -> usize {
    if !cases.is_empty() {
        println!("\n### {title}");
        print_head(&["case", "ms", "control ms", "ratio", "limit", "met", "rounds"]);
    }
    cases.into_iter().map(|case| usize::from(case.run())).sum()
}
