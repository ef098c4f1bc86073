//! Splits a list of commits into runs, and picks the quickest [`Mode`] that each run allows.

use std::ops::Range;

use hecs::World;

use super::Context;
use super::access::{Holding, HoldingOwnHealth, Loose, Mode, WORTH_HOLDING};
use super::stores::Stores;
use crate::world::components::Health;

/// Work on numbered items, in whichever mode suits each run of them.
pub(super) trait Job {
    fn run<M: Mode>(&mut self, stores: &mut Stores<'_, M>, items: Range<usize>);
}

/// Hands `job` runs of items, in order. A long run in which none needs the world holds its columns.
pub(super) fn serve(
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
        if run.len() < WORTH_HOLDING {
            Stores::<Loose>::scope(context, world, |stores| job.run(stores, run));
        } else if context.setup.adapters.health.has_only::<Health>() {
            Stores::<Holding>::scope(context, world, |stores| job.run(stores, run));
        } else {
            Stores::<HoldingOwnHealth>::scope(context, world, |stores| job.run(stores, run));
        }
    }
}
