//! Makes and decides every task a second time, by the full rules and brute force.

use super::budget::Budget;
use super::contest::Contests;
use super::in_flight::InFlight;
use super::prepare;
use super::task::{Claim, Decision, Shift, Stage, Task};
use crate::base::parallel::Workers;
use crate::search::kernel::Exclusions;
use crate::search::rank::{Choice, Class};
use crate::search::reference::BruteForce;
use crate::search::scene::{Meter, Scene};
use crate::search::settled::{Settled, Settlements};
use crate::search::table::NONE;

/// How many of the decided tasks in `fast` differ from the reference.
pub(super) fn mismatches(
    stage: &Stage<'_>,
    settlements: &Settlements,
    fast: &[Shift],
    in_flight: &InFlight,
    budget: Option<usize>,
) -> u64 {
    let brute_force = BruteForce::new(&stage.scene.crowd.table);
    let stage = &Stage { scene: Scene { brute_force: Some(&brute_force), ..stage.scene }, ..*stage };
    let workers = Workers::for_items(stage.snapshot.entities.len().saturating_mul(16));
    let mut shifts = Vec::new();
    prepare::prepare_all(stage, &Settlements::default(), &mut shifts, workers);
    Budget::of(budget).apply(stage, &mut shifts);
    workers.for_each(&mut shifts, |_, shift| {
        let meter = Meter::default();
        for task in shift.tasks.iter().filter(|task| task.due.is_now() && task.plan(stage).claims.is_none()) {
            let job = task.job(stage, &meter, shift, task.decision.raw_choice());
            let challenger =
                brute_force.best(&job.seeker, job.floor, Exclusions { held: job.held, ..Exclusions::NONE });
            challenger.inspect(|rank| task.decision.set_choice(rank.choice, Claim::None));
        }
    });
    Contests::default().settle(stage, &shifts, in_flight, budget.is_some(), workers);

    let mut open_tasks = fast.iter().flat_map(|shift| &shift.tasks);
    let differs = |expected: &&Task| {
        let settled = |row, score, distance| {
            let choice =
                (row != NONE).then_some(Choice { row, class: Class::PLAIN, aim: 0, score, distance });
            (Decision { choice, claim: Claim::None }, None)
        };
        let outcome = match settlements.get(expected.row as usize) {
            Settled::Open => open_tasks.next().map(|task| (task.decision.get(), task.loss)),
            Settled::Kept { score, distance } => Some(settled(expected.held, score, distance)),
            Settled::Taken { row, score, distance } => Some(settled(row, score, distance)),
        };
        outcome != Some((expected.decision.get(), expected.loss))
    };
    shifts.iter().flat_map(|shift| &shift.tasks).filter(differs).count() as u64
}
