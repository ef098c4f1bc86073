//! Sends each selector down one of two paths: to a [squad](crate::search::squad) if its case is plain, and to the
//! [full rules](super::hold) if it is not, or if its squad leaves it open.

use super::selector::Selector;
use super::slot::{Demand, Stance};
use super::snapshot::{Run, Snapshot};
use super::task::{Moment, Shift, Stage};
use crate::base::parallel::Workers;
use crate::base::prefetch::prefetch;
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
    #[inline(always)]
    pub(super) fn assign(
        &self,
        selectors: &[Selector],
        rows: &mut [Row],
        row_of: impl Fn(hecs::Entity) -> u32,
    ) {
        let mut last = None;
        for (selector, row) in selectors.iter().zip(rows) {
            if last.is_none_or(|(profile, _)| profile != selector.profile) {
                let number = self
                    .rulebook
                    .profiles
                    .index_of(selector.profile.0)
                    .filter(|number| *number < Duty::MOST_PLANS);
                let plan = number.map(|number| (number, &self.rulebook.profiles[number].plan));
                last = Some((selector.profile, plan.filter(|(_, plan)| plan.shortcuts.plain)));
            }
            let Some((_, Some((number, plan)))) = last else { continue };
            row.held = selector.target.map_or(NONE, &row_of);
            let is_scheduled = self.moment.is_scheduled(selector, plan, row.key);
            let is_cooling = selector.target.is_some() & !self.moment.now.has_reached(selector.switch_ready);
            let is_plain = selector.is_plain()
                & row.is_active()
                & (selector.target.is_none() | (row.held != NONE))
                & !(is_scheduled & (self.is_budgeted | is_cooling & plan.shortcuts.costly_vetoes));
            row.duty = if is_plain { Duty::new(number, is_scheduled & !is_cooling) } else { Duty::NONE };
        }
    }
}

impl Selector {
    #[inline(always)]
    fn is_plain(&self) -> bool {
        self.steering.is_none()
            & self.others().is_empty()
            & (self.stance == Stance::FireAtWill)
            & (self.demand <= Demand::Scan)
            // A slot that a squad keeps is not written in full, so it must already be in its plain state.
            & (self.class == if self.target.is_some() { Class::PLAIN } else { Class::default() })
            & !self.claiming
            & (self.aim == 0)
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
