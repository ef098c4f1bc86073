//! Splits a list of commits into runs, and picks the quickest [`Mode`] that each run allows.

use std::ops::Range;

use hecs::World;

use crate::ability::access::{Batched, BatchedOwnHealth, MIN_BATCHED, Mode, PerAccess};
use crate::ability::columns::MutableColumns;
use crate::ability::context::Context;
use crate::world::components::Health;

/// Work on numbered items, in whichever mode suits each run of them.
pub(crate) trait Job {
    fn run<M: Mode>(&mut self, columns: &mut MutableColumns<'_, M>, items: Range<usize>);
}

/// Hands `job` runs of items, in order. A long run in which none needs the world borrows its columns once.
pub(crate) fn for_each_run(
    context: Context<'_>,
    world: &mut World,
    items: usize,
    needs_world: impl Fn(usize) -> bool,
    job: &mut impl Job,
) {
    let mut next = 0;
    while next < items {
        let run = next..(next..items).find(|item| needs_world(*item)).unwrap_or(items).max(next + 1);
        next = run.end;
        if run.len() < MIN_BATCHED {
            MutableColumns::<PerAccess>::scope(context, world, |columns| job.run(columns, run));
        } else if context.setup.adapters.health.has_only::<Health>() {
            MutableColumns::<Batched>::scope(context, world, |columns| job.run(columns, run));
        } else {
            MutableColumns::<BatchedOwnHealth>::scope(context, world, |columns| job.run(columns, run));
        }
    }
}
