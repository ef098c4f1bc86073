//! Runs the searches that are due, neighbours together.

use smallvec::SmallVec;

use super::task::{Claim, Decision, Handle, Shift, Stage, Task};
use crate::base::parallel::Workers;
use crate::search::ledger::Ledger;
use crate::search::nearby::{GROUP, GroupSearch, Job};
use crate::search::rank::Choice;
use crate::search::scene::{Meter, Tally};

/// Rows to one piece of parallel work.
const BATCH: usize = 1024;

/// Searches for every slot that is due and makes no claims. `scans` is by row.
pub(super) fn scan_all(stage: &Stage<'_>, shifts: &[Shift], scans: &[Handle], workers: Workers) -> Tally {
    profiling::scope!("swarmlock::search");
    let order = stage.scene.crowd.index.order();
    workers.sum_ranges(0..order.len(), BATCH, &|range| {
        let (mut due, mut count) = ([Handle::NONE; BATCH + 1], 0);
        for entry in &order[range] {
            due[count] = scans[entry.row as usize];
            count += usize::from(due[count] != Handle::NONE);
        }
        let meter = Meter::default();
        let mut scanner = Scanner::new(stage, &meter, None);
        let settle =
            |task: &Task, choice| task.decision.set(Decision { choice: Some(choice), claim: Claim::None });
        for handles in due[..count].chunks(4 * GROUP) {
            // Tasks and rows are scattered over memory. Touching them in a tight loop overlaps the waits.
            stage.scene.crowd.table.preload(handles.iter().map(|handle| handle.of(shifts).1.row));
            for first in handles {
                let (shift, first_task) = first.of(shifts);
                for task in shift.tasks[first.task()..].iter().take_while(|task| task.row == first_task.row) {
                    if task.due.is_now() && task.plan(stage).claims.is_none() {
                        scanner.push(shift, task, task.decision.get().choice, task, settle);
                    }
                }
            }
        }
        scanner.flush(settle);
        meter.tally()
    })
}

/// Collects searches into groups. Each carries a `T` for whoever is told of a challenger that takes over.
pub(super) struct Scanner<'a, T> {
    stage: &'a Stage<'a>,
    meter: &'a Meter,
    ledger: Option<&'a Ledger>,
    search: GroupSearch,
    jobs: SmallVec<[Job<'a>; GROUP]>,
    labels: SmallVec<[T; GROUP]>,
}

impl<'a, T: Copy> Scanner<'a, T> {
    pub fn new(stage: &'a Stage<'a>, meter: &'a Meter, ledger: Option<&'a Ledger>) -> Self {
        Self {
            stage,
            meter,
            ledger,
            search: GroupSearch::new(),
            jobs: SmallVec::new(),
            labels: SmallVec::new(),
        }
    }

    #[inline(always)]
    pub fn push(
        &mut self,
        shift: &'a Shift,
        task: &Task,
        held: Option<Choice>,
        label: T,
        found: impl FnMut(T, Choice),
    ) {
        self.meter.count_search();
        self.jobs.push(task.job(self.stage, self.meter, shift, held));
        self.labels.push(label);
        if self.jobs.len() == GROUP {
            self.flush(found);
        }
    }

    #[inline(never)]
    pub fn flush(&mut self, mut found: impl FnMut(T, Choice)) {
        self.search.run(&self.jobs, self.ledger, |at, rank| found(self.labels[at], rank.choice));
        self.jobs.clear();
        self.labels.clear();
    }
}
