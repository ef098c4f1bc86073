//! Sends each selector down one of two paths: to a [squad](crate::search::squad) if its case is plain, and to the
//! [full rules](super::hold) if it is not, or if its squad leaves it open.

use super::selector::Selector;
use super::slot::{Demand, Slot, Stance};
use super::snapshot::{RowsById, Run, Snapshot};
use super::task::{Moment, Shift, Stage};
use crate::base::clock::Span;
use crate::base::parallel::Workers;
use crate::base::prefetch::prefetch;
use crate::rules::plan::Plan;
use crate::rules::rulebook::Rulebook;
use crate::search::rank::Class;
use crate::search::scene::Meter;
use crate::search::settled::{Settled, Settlements};
use crate::search::table::{Duty, NONE, Row};

/// Gives the rows of plain selectors their duties while they are gathered.
#[derive(Clone, Copy)]
pub(crate) struct Roster<'a> {
    pub rulebook: &'a Rulebook,
    pub moment: Moment,
    /// Whether searches must queue for a budget, which squads know nothing of.
    pub is_budgeted: bool,
}

impl Roster<'_> {
    #[inline(never)]
    pub(super) fn assign(self, mut selectors: &[Selector], mut rows: &mut [Row], by_id: &RowsById) {
        while let Some(profile) = selectors.first().map(|first| first.profile) {
            let number =
                self.rulebook.profiles.index_of(profile.0).filter(|number| *number < Duty::MOST_PLANS);
            let plan = number.map(|number| (number, &self.rulebook.profiles[number].plan));
            let alike = match plan.filter(|(_, plan)| plan.shortcuts.plain) {
                None => 1,
                Some((number, plan)) if plan.scan_interval == Span::ZERO => {
                    self.assign_alike(number, plan, selectors, rows, by_id, |_, _| true)
                }
                Some((number, plan)) => {
                    let is_scheduled = |slot: &Slot, key| self.moment.is_scheduled(slot, plan, key);
                    self.assign_alike(number, plan, selectors, rows, by_id, is_scheduled)
                }
            };
            (selectors, rows) = (&selectors[alike..], &mut rows[alike..]);
        }
    }

    /// Serves the selectors that share the first one's profile, up to the next that does not. Returns how many.
    #[inline(always)]
    fn assign_alike(
        self,
        number: usize,
        plan: &Plan,
        selectors: &[Selector],
        rows: &mut [Row],
        by_id: &RowsById,
        is_scheduled: impl Fn(&Slot, u64) -> bool,
    ) -> usize {
        let (profile, now, has_sight) = (selectors[0].profile, self.moment.now, plan.shortcuts.costly_vetoes);
        for (at, (selector, row)) in selectors.iter().zip(rows).enumerate() {
            if selector.profile != profile {
                return at;
            }
            let is_scheduled = is_scheduled(selector, row.key);
            if !selector.is_plain() || !row.is_active() || is_scheduled && self.is_budgeted {
                continue;
            }
            let Some(target) = selector.target else {
                row.duty = Duty::new(number, is_scheduled);
                continue;
            };
            let is_cooling = !now.has_reached(selector.switch_ready);
            row.held = by_id.get(target);
            // A slot that a squad keeps is not written in full, so it must already be in its plain state.
            if (row.held != NONE)
                & (selector.class == Class::PLAIN)
                & (selector.aim == 0)
                & !selector.claiming
                & !(is_cooling & has_sight & is_scheduled)
            {
                row.duty = Duty::new(number, is_scheduled & !is_cooling);
            }
        }
        selectors.len()
    }
}

impl Selector {
    #[inline(always)]
    fn is_plain(&self) -> bool {
        self.steering.is_none()
            && self.others().is_empty()
            && self.stance == Stance::FireAtWill
            && self.demand <= Demand::Scan
    }
}

/// Makes the tasks of the selectors that are still open.
pub(super) fn prepare_all(
    stage: &Stage<'_>,
    settlements: &Settlements,
    shifts: &mut Vec<Shift>,
    workers: Workers,
) {
    profiling::scope!("swarmlock::hold");
    let runs = &stage.snapshot.runs;
    shifts.resize_with(runs.len(), Shift::default);
    workers.for_each(shifts, |number, shift| {
        shift.clear(number, runs[number].places.len());
        prepare(stage, settlements, &runs[number], shift);
    });
}

fn prepare(stage: &Stage<'_>, settlements: &Settlements, run: &Run, shift: &mut Shift) {
    /// How many selectors ahead their data is fetched.
    const AHEAD: usize = 8;
    let Some(selectors) = run.archetype(stage.world).get::<&Selector>() else { return };
    let (selectors, Snapshot { crowd, .. }) = (&selectors[run.places.clone()], stage.snapshot);
    let (mut open, mut count) = ([0; Run::MOST + 1], 0);
    for at in 0..selectors.len() {
        open[count] = at;
        count += usize::from(settlements.get(run.first_row + at) == Settled::Open);
    }
    let (open, meter) = (&open[..count], Meter::default());
    for step in 0..if count == 0 { 0 } else { count + 2 * AHEAD } {
        open.get(step).inspect(|at| {
            prefetch(selectors, **at);
            prefetch(&crowd.table.rows, run.first_row + **at);
        });
        if let Some(at) = open.get(step.wrapping_sub(AHEAD)) {
            prefetch(&crowd.table.rows, stage.row_of(selectors[*at].target) as usize);
        }
        if let Some(at) = open.get(step.wrapping_sub(2 * AHEAD)) {
            shift.add_selector(stage, &meter, (run.first_row + at) as u32, &selectors[*at]);
        }
    }
    shift.tally = meter.tally();
}
