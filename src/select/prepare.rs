//! Sends each selector down one of two paths: to a [squad](crate::search::squad) if its case is plain, and to the
//! [full rules](super::hold) if it is not, or if its squad leaves it open.

use std::hint::select_unpredictable;

use super::selector::Selector;
use super::slot::{Demand, Slot, Stance};
use super::snapshot::{Lookup, RowsById, Run, Snapshot};
use super::task::{Moment, Shift, Stage};
use crate::base::clock::Span;
use crate::base::parallel::Workers;
use crate::base::prefetch::prefetch;
use crate::rules::claims::{Bid, Claims};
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
    /// `selectors` may go on beyond the rows, and `key` gives that of the row at an index. Returns whether all are plain.
    #[inline(never)]
    pub(super) fn assign(
        self,
        selectors: &[Selector],
        rows: &mut [Row],
        held: &mut [u32],
        by_id: &RowsById,
        key: impl Fn(usize) -> u64,
    ) -> bool {
        let (mut first, mut are_plain) = (0, true);
        while first < rows.len() {
            let (selectors, rows, held) = (&selectors[first..], &mut rows[first..], &mut held[first..]);
            let profile = selectors[0].profile;
            let number =
                self.rulebook.profiles.index_of(profile.0).filter(|number| *number < Duty::MOST_PLANS);
            let plan = number.map(|number| (number, &self.rulebook.profiles[number].plan));
            first += match plan.filter(|(_, plan)| plan.shortcuts.plain) {
                None => {
                    are_plain = false;
                    selectors[..rows.len()].iter().take_while(|other| other.profile == profile).count()
                }
                Some((number, plan))
                    if plan.scan_interval == Span::ZERO && plan.claims.is_none() && !self.is_budgeted =>
                {
                    let duty = move |slot: &Slot, _| self.duty_without_claims(number, slot, true);
                    assign_alike(selectors, rows, held, by_id.lookup(), duty, &mut are_plain)
                }
                Some((number, plan)) => {
                    let duty = |slot: &Slot, at| {
                        let scans = self.moment.is_scheduled(slot, plan, || key(first + at));
                        match plan.claims {
                            None if scans && self.is_budgeted => Duty::NONE,
                            None => self.duty_without_claims(number, slot, scans),
                            Some(claims) => self.duty_with_claims(number, claims, slot, scans),
                        }
                    };
                    assign_alike(selectors, rows, held, by_id.lookup(), duty, &mut are_plain)
                }
            };
        }
        are_plain
    }

    #[inline(always)]
    fn is_cooling(self, slot: &Slot) -> bool {
        !self.moment.now.has_reached(slot.switch_ready) && slot.target.is_some()
    }

    #[inline(always)]
    fn duty_without_claims(self, plan: usize, slot: &Slot, scans: bool) -> Duty {
        let bid = if self.is_cooling(slot) { Bid::Holder } else { Bid::Bidder };
        if slot.claiming { Duty::NONE } else { Duty::new(plan, bid, scans) }
    }

    #[inline(always)]
    fn duty_with_claims(self, plan: usize, claims: Claims, slot: &Slot, scans: bool) -> Duty {
        let bid = slot.bid(claims, self.moment.now, true);
        let is_plain = !self.is_budgeted
            && (bid == Bid::Holder || !(scans && self.is_cooling(slot)))
            && (!slot.claiming || slot.target.is_some());
        if is_plain { Duty::new(plan, bid, scans) } else { Duty::NONE }
    }
}

/// Serves the selectors that share the first one's profile, up to the next that does not. Returns how many.
#[inline(never)]
fn assign_alike(
    selectors: &[Selector],
    rows: &mut [Row],
    held: &mut [u32],
    by_id: Lookup<'_>,
    duty: impl Fn(&Slot, usize) -> Duty,
    are_plain: &mut bool,
) -> usize {
    let (profile, count) = (selectors[0].profile, rows.len());
    for (at, ((selector, row), held)) in selectors.iter().zip(rows).zip(held).enumerate() {
        if at + 48 < selectors.len() {
            let (soon, later) = (&selectors[at + 24], &selectors[at + 48]);
            by_id.prefetch(soon.target);
            later.prefetch();
        }
        if selector.profile != profile {
            return at;
        }
        *held = by_id.row_of_held(selector.target);
        if !selector.is_plain() {
            *are_plain = false;
        } else if row.is_active() {
            row.duty = duty(selector, at);
        }
    }
    count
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
    settlements.for_each_open(run.rows(), |at| {
        open[count] = at;
        count += 1;
    });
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
