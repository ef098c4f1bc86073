//! Splits a list of commits into runs, and picks the quickest [`Mode`] that each run allows.

use std::ops::Range;

use hecs::World;

use crate::ability::{Context, MIN_BATCHED, Mode, MutableColumns, NewTags};
use crate::world::{Health, with_view};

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
            MutableColumns::scope(context, world, |columns| job.run(columns, run));
        } else {
            run_batched(context, world, run, job).insert_into(world);
        }
    }
}

fn run_batched(context: Context<'_>, world: &World, run: Range<usize>, job: &mut impl Job) -> NewTags {
    let health_types = &context.setup.adapters.health;
    if health_types.has_only::<Health>() {
        return with_view::<&mut Health, _>(world, |health| {
            MutableColumns::batched(context, world, health, |columns| job.run(columns, run))
        });
    }
    let mut new_tags = NewTags::default();
    health_types.with_editor(world, |health| {
        new_tags = MutableColumns::batched(context, world, health, |columns| job.run(columns, run.clone()));
    });
    new_tags
}
