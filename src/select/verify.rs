//! Makes and decides every task a second time, by the full rules and brute force.

use super::budget::Budget;
use super::contest::{Arena, Contests};
use super::prepare;
use super::task::{Claim, Stage, Task};
use crate::base::parallel::Workers;
use crate::search::reference::BruteForce;
use crate::search::scene::{Meter, Scene};
use crate::search::settled::{Settled, Settlements};

/// How many of the slots that `fast` has decided differ from the reference.
pub(super) fn mismatches(fast: Arena<'_>, budget: Option<usize>) -> u64 {
    let stage = fast.stage;
    let brute_force = BruteForce::new(&stage.scene.crowd.table);
    let stage = &Stage { scene: Scene { brute_force: Some(&brute_force), ..stage.scene }, ..*stage };
    let workers = Workers::for_items(stage.snapshot.entities.len().saturating_mul(16));
    let mut shifts = Vec::new();
    prepare::prepare_all(stage, &Settlements::default(), &mut shifts, workers);
    Budget::of(budget).apply(stage, &mut shifts);
    workers.for_each(&mut shifts, |_, shift| {
        let meter = Meter::default();
        for task in shift.tasks.iter().filter(|task| task.due.is_now() && task.plan(stage).claims.is_none()) {
            let job = task.job(stage, &meter, &shift.outlooks, task.decision.raw_choice());
            job.challenger(None, None).inspect(|choice| task.decision.set_choice(*choice, Claim::None));
        }
    });
    Contests::default().settle(Arena { stage, shifts: &shifts, offers: &[], workers, ..fast });

    let mut open_tasks = fast.shifts.iter().flat_map(|shift| &shift.tasks);
    let differs = |expected: &&Task| {
        let outcome = match fast.settlements.get(expected.row as usize) {
            Settled::Open => open_tasks.next().map(|task| (task.decision.get(), task.loss)),
            settled => Some((Task::settled(stage, expected.row, settled).decision.get(), None)),
        };
        outcome != Some((expected.decision.get(), expected.loss))
    };
    shifts.iter().flat_map(|shift| &shift.tasks).filter(differs).count() as u64
}
