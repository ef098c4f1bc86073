//! Decides every task a second time, by brute force, and counts the differences.

use super::contest::Contests;
use super::in_flight::InFlight;
use super::task::{Decision, Shift, Stage};
use crate::base::parallel::Workers;
use crate::search::kernel::Exclusions;
use crate::search::reference;
use crate::search::scene::{Meter, Scene};

fn decisions(shifts: &[Shift]) -> impl Iterator<Item = Decision> {
    shifts.iter().flat_map(|shift| &shift.tasks).map(|task| task.decision.get())
}

/// What the searches should decide. Leaves the tasks as it found them.
pub(super) fn expected(
    stage: &Stage<'_>,
    shifts: &mut [Shift],
    in_flight: &InFlight,
    is_budgeted: bool,
) -> Vec<Decision> {
    let stage = &Stage { scene: Scene { brute_force: true, ..stage.scene }, ..*stage };
    let workers = Workers::for_items(stage.scene.crowd.table.rows.len().saturating_mul(16));
    let before: Vec<_> = decisions(shifts).collect();
    workers.for_each(shifts, |_, shift| {
        let meter = Meter::default();
        for task in shift.tasks.iter().filter(|task| task.due.is_now() && task.plan(stage).claims.is_none()) {
            let decision = task.decision.get();
            let job = task.job(stage, &meter, shift, decision.choice);
            let challenger =
                reference::best(&job.seeker, job.floor, Exclusions { held: job.held, ..Exclusions::NONE });
            task.decision
                .set(Decision { choice: challenger.map(|rank| rank.choice).or(decision.choice), ..decision });
        }
    });
    Contests::default().settle(stage, shifts, in_flight, is_budgeted, workers);
    let expected = decisions(shifts).collect();
    shifts
        .iter()
        .flat_map(|shift| &shift.tasks)
        .zip(before)
        .for_each(|(task, decision)| task.decision.set(decision));
    expected
}

pub(super) fn mismatches(shifts: &[Shift], expected: &[Decision]) -> u64 {
    decisions(shifts).zip(expected).filter(|(decision, expected)| decision != *expected).count() as u64
}
