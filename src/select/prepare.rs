//! Sends each selector down one of two paths: to a [squad](crate::search::squad) if its case is plain, and to the
//! [full rules](super::hold) if it is not, or if its squad leaves it open.

use std::hint::select_unpredictable;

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
use crate::search::settled::Settlements;
use crate::search::table::{Duty, Row};

/// Gives the rows of plain selectors their duties while they are gathered.
#[derive(Clone, Copy)]
pub(crate) struct Roster<'a> {
    pub rulebook: &'a Rulebook,
    pub moment: Moment,
    /// Whether searches must queue for a budget, which squads know nothing of.
    pub is_budgeted: bool,
}

impl Roster<'_> {
    /// `selectors` may go on beyond the rows, and `key` gives that of the row at an index.
    #[inline(never)]
    pub(super) fn assign(
        self,
        selectors: &[Selector],
        rows: &mut [Row],
        held: &mut [u32],
        by_id: &RowsById,
        key: impl Fn(usize) -> u64,
    ) {
        let mut first = 0;
        while first < rows.len() {
            let (selectors, rows, held) = (&selectors[first..], &mut rows[first..], &mut held[first..]);
            let profile = selectors[0].profile;
            let number =
                self.rulebook.profiles.index_of(profile.0).filter(|number| *number < Duty::MOST_PLANS);
            let plan = number.map(|number| (number, &self.rulebook.profiles[number].plan));
            first += match plan.filter(|(_, plan)| plan.shortcuts.plain) {
                None => selectors[..rows.len()].iter().take_while(|other| other.profile == profile).count(),
                Some(plan) if plan.1.scan_interval == Span::ZERO && !self.is_budgeted => {
                    self.assign_alike(plan, selectors, rows, held, by_id, |_, _| Some(true))
                }
                Some(plan) => self.assign_alike(plan, selectors, rows, held, by_id, |slot, at| {
                    Some(self.moment.is_scheduled(slot, plan.1, key(first + at)))
                        .filter(|scans| !(*scans && self.is_budgeted))
                }),
            };
        }
    }

    /// Serves the selectors that share the first one's profile, up to the next that does not. Returns how many.
    /// `is_scheduled` gives `None` for a search that a squad cannot make.
    #[inline(always)]
    fn assign_alike(
        self,
        (number, plan): (usize, &Plan),
        selectors: &[Selector],
        rows: &mut [Row],
        held: &mut [u32],
        by_id: &RowsById,
        is_scheduled: impl Fn(&Slot, usize) -> Option<bool>,
    ) -> usize {
        let (profile, now, has_sight) = (selectors[0].profile, self.moment.now, plan.shortcuts.costly_vetoes);
        let (count, by_id) = (rows.len(), by_id.lookup());
        for (at, ((selector, row), held)) in selectors.iter().zip(rows).zip(held).enumerate() {
            Selector::prefetch_after(selectors, at);
            if selector.profile != profile {
                return at;
            }
            *held = by_id.row_of_held(selector.target);
            if selector.is_plain()
                && row.is_active()
                && let Some(is_scheduled) = is_scheduled(selector, at)
            {
                if now.has_reached(selector.switch_ready) || selector.target.is_none() {
                    row.duty = Duty::new(number, is_scheduled);
                } else if !(has_sight && is_scheduled) {
                    row.duty = Duty::new(number, false);
                }
            }
        }
        count
    }
}

impl Selector {
    /// A slot that a squad keeps is not written in full, so it must already be in its plain state.
    #[inline(always)]
    fn is_plain(&self) -> bool {
        // Half a crowd may have a target, at random.
        let class = select_unpredictable(self.target.is_some(), self.class, Class::PLAIN);
        self.steering.is_none()
            && self.has_one_slot()
            && self.stance == Stance::FireAtWill
            && self.demand <= Demand::Scan
            && class == Class::PLAIN
            && self.aim == 0
            && !self.claiming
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
    let (mut open, mut count) = ([0; Run::MOST], 0);
    for row in settlements.open_among(run.rows()) {
        open[count] = row - run.first_row;
        count += 1;
    }
    let (open, meter) = (&open[..count], Meter::default());
    for step in 0..if count == 0 { 0 } else { count + 2 * AHEAD } {
        open.get(step).inspect(|at| {
            prefetch(selectors, **at);
            crowd.table.prefetch((run.first_row + **at) as u32);
        });
        if let Some(at) = open.get(step.wrapping_sub(AHEAD)) {
            crowd.table.prefetch(stage.row_of(selectors[*at].target));
        }
        if let Some(at) = open.get(step.wrapping_sub(2 * AHEAD)) {
            shift.add_selector(stage, &meter, (run.first_row + at) as u32, &selectors[*at]);
        }
    }
    shift.tally = meter.tally();
}
