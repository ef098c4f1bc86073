//! Ends the scans that nothing could win, [eight neighbours at a time](neighbours), when most of a crowd scans at once.

use super::chunk_tasks::ChunkTasks;
use super::context::Context;
use super::task;
use crate::base::buffer::resize_snugly_with;
use crate::base::clock::Beat;
use crate::base::parallel::Workers;
use crate::search::neighbours::{self, Request};

/// It pays once a leaf has about this many scans.
const SCANS_PER_LEAF: usize = 4;

/// By row.
#[derive(Debug, Default)]
pub(super) struct Requests(Vec<Request>);

impl Requests {
    /// Takes the scans that it ends off their lists.
    pub fn rule_out(&mut self, context: &Context<'_>, chunks: &mut [ChunkTasks], workers: Workers) {
        let (crowd, layout) = (&context.snapshot.crowd, &context.snapshot.chunks);
        // Staggered scans come all at once only when slots are new, and then most find a target.
        let is_unstaggered = |chunk: &&ChunkTasks| {
            let plan = chunk.scans.first().map(|first| context.plan(chunk.tasks[usize::from(*first)].plan));
            plan.is_some_and(|plan| Beat::new(plan.scan_interval, context.before, context.now).is_always())
        };
        let scans: usize = chunks.iter().filter(is_unstaggered).map(|chunk| chunk.scans.len()).sum();
        if context.brute_force.is_some() || scans * 8 <= crowd.table.rows.len() * SCANS_PER_LEAF {
            return;
        }
        profiling::scope!("swarmlock::search");
        resize_snugly_with(&mut self.0, crowd.table.rows.len(), Request::default);
        let sorted = crowd.sorted_sides();
        workers.for_parts(
            chunks,
            &mut self.0[..],
            |chunk| chunk.rows,
            |number, chunk, requests| {
                requests.fill_with(Request::default);
                for task in chunk.scans.iter().map(|at| &chunk.tasks[usize::from(*at)]) {
                    let (row, plan, held) =
                        (&crowd.table.rows[task.row as usize], context.plan(task.plan), task.pick());
                    if task.slot == 0
                        && plan.range_per_height == 0.0
                        && row.is_target()
                        && sorted.contains(row.side())
                        && !task.flags.reads_slot()
                    {
                        let request = &mut requests[task.row as usize - layout[number].first_row];
                        request.set((task.plan, plan), task::threshold(task.due, plan, held), held.row);
                    }
                }
            },
        );
        neighbours::rule_out(
            crowd,
            context.scene.diplomacy,
            &|number| context.plan(number),
            &self.0,
            workers,
        );
        workers.for_each(chunks, |_, ChunkTasks { scans, tasks, .. }| {
            let mut left = 0;
            for at in 0..scans.len() {
                let task = &tasks[usize::from(scans[at])];
                scans[left] = scans[at];
                left += usize::from((task.slot != 0) | !self.0[task.row as usize].is_ruled_out());
            }
            scans.truncate(left);
        });
    }
}
