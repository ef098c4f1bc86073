//! Threads and the size of the crowd.

use swarmlock_benches::contest::{PROFILES, row_name, ten_rows};
use swarmlock_benches::race::{Laps, Runner, race};
use swarmlock_benches::report::Cell;
use swarmlock_benches::timing::Effort;
use swarmlock_sim::scenes::{Scene, Scoring, Shape};

use crate::sheet::{Goal, Sheet, threads_text};

pub fn threads(sheet: &mut Sheet, units: usize) {
    let large = PROFILES.map(|scoring| ((Shape::Melee, scoring), 10 * units));
    for (row, units) in ten_rows().map(|row| (row, units)).chain(large) {
        let laps = two_against_one(row, units, Effort::at_most(15, 3));
        sheet.compare_twins(sized_name(row, units), &laps, Goal::AtLeast(1.6));
    }
}

pub fn small(sheet: &mut Sheet, units: usize) {
    /// Two runs of the very same code differ by about this much.
    const NEVER_SLOWER: Goal = Goal::AtMost(1.03);
    for units in [units / 100, units / 10] {
        for threads in [1, 2] {
            for row @ (shape, scoring) in ten_rows() {
                let name = format!("{}, {}", sized_name(row, units), threads_text(threads));
                sheet.contest(
                    &name,
                    Scene::new(shape, scoring, units),
                    scoring,
                    threads,
                    Some(Goal::AtLeast(1.0)),
                );
            }
        }
        for row in ten_rows() {
            let name = format!("{}, 2 threads against 1", sized_name(row, units));
            sheet.compare_twins(name, &two_against_one(row, units, Effort::at_most(101, 1)), NEVER_SLOWER);
        }
    }
}

pub fn million(sheet: &mut Sheet, units: usize) {
    for shape in [Shape::Melee, Shape::Front] {
        for scoring in PROFILES {
            let mut runners =
                [10 * units, units].map(|units| Runner::new(Scene::new(shape, scoring, units), 1));
            let name = format!("{} against {}", sized_name((shape, scoring), 10 * units), units.text());
            sheet.compare(name, &race(runners.each_mut(), Effort::at_most(7, 3)), Goal::AtMost(15.0));
        }
    }
}

fn two_against_one((shape, scoring): (Shape, Scoring), units: usize, effort: Effort) -> [Laps; 2] {
    race([2, 1].map(|threads| Runner::new(Scene::new(shape, scoring, units), threads)).each_mut(), effort)
}

pub fn sized_name((shape, scoring): (Shape, Scoring), units: usize) -> String {
    format!("{}, {} units", row_name(shape, scoring), units.text())
}
