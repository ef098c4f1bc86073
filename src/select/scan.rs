//! Runs the searches that are due by the full rules, neighbours together.

use smallvec::SmallVec;

use super::task::{Claim, Handle, Shift, Stage, Task};
use crate::base::parallel::Workers;
use crate::search::group::{GROUP, GroupSearch, Job};
use crate::search::ledger::Ledger;
use crate::search::rank::Choice;
use crate::search::scene::{Meter, Tally};

/// Searches to one piece of parallel work.
const BATCH: usize = 256;
/// A group that spans more places of the index than this is too spread out to share a walk.
const CLOSE: u32 = 96;

/// A search that is due, and its seeker's place in the index.
pub(crate) type Scan = (u32, Handle);

/// Searches for every task that is due and makes no claims.
pub(super) fn scan_all(
    stage: &Stage<'_>,
    shifts: &[Shift],
    scans: &mut Vec<Scan>,
    workers: Workers,
) -> Tally {
    profiling::scope!("swarmlock::search");
    scans.clear();
    shifts.iter().for_each(|shift| scans.extend_from_slice(&shift.scans));
    scans.sort_unstable_by_key(|(place, _)| *place);
    workers.sum_stretches(0..scans.len(), BATCH, &|range| {
        let (scans, meter) = (&scans[range], Meter::default());
        let mut scanner = Scanner::new(stage, &meter, None);
        let settle =
            &mut |at: usize, choice| scans[at].1.of(shifts).1.decision.set_choice(choice, Claim::None);
        for (at, (place, handle)) in scans.iter().enumerate() {
            if let Some((place, handle)) = scans.get(at + GROUP) {
                handle.prefetch(shifts);
                stage.scene.crowd.table.prefetch(stage.scene.crowd.index.row_at(*place));
            }
            let (shift, task) = handle.of(shifts);
            if task.due.is_now() {
                scanner.push(shift, task, task.decision.raw_choice(), *place, at, settle);
            }
        }
        scanner.flush(settle);
        meter.tally()
    })
}

/// Collects searches into groups. Each has a label, for whoever is told of a challenger that takes over.
pub(super) struct Scanner<'a> {
    stage: &'a Stage<'a>,
    meter: &'a Meter,
    search: GroupSearch<'a>,
    jobs: SmallVec<[Job<'a>; GROUP]>,
    labels: [usize; GROUP],
    first_place: u32,
}

impl<'a> Scanner<'a> {
    pub fn new(stage: &'a Stage<'a>, meter: &'a Meter, ledger: Option<&'a Ledger>) -> Self {
        let search = GroupSearch::new(&stage.scene.crowd.index, ledger);
        Self { stage, meter, search, jobs: SmallVec::new(), labels: [0; GROUP], first_place: 0 }
    }

    /// Searches for whatever may take over from `held`, which may be [`Choice::NONE`].
    #[inline(always)]
    pub fn push(
        &mut self,
        shift: &'a Shift,
        task: &Task,
        held: Choice,
        place: u32,
        label: usize,
        found: &mut dyn FnMut(usize, Choice),
    ) {
        if self.jobs.len() == GROUP || place.abs_diff(self.first_place) > CLOSE {
            self.flush(found);
        }
        self.first_place = if self.jobs.is_empty() { place } else { self.first_place };
        self.meter.count_searches(1);
        self.labels[self.jobs.len()] = label;
        self.jobs.push(task.job(self.stage, self.meter, &shift.outlooks, held));
    }

    pub fn flush(&mut self, found: &mut dyn FnMut(usize, Choice)) {
        self.search.run(&self.jobs, &mut |at, rank| found(self.labels[at], rank.choice));
        self.jobs.clear();
    }
}
