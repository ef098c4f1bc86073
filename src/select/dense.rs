//! Ends the scans that nothing could win, [eight neighbours at a time](neighbours), when most of a crowd scans at once.
//!
//! Holding makes the requests. A scan in which only the slot's numbers change is *deferred*: it gets a task only if it
//! is not ruled out.

use super::{Chunk, ChunkTasks, Context, Due, Task};
use crate::base::{Workers, resize_snugly_with};
use crate::index::Row;
use crate::rules::{Plan, Sides};
use crate::search::{Request, neighbours};
use crate::space::{GROUP, bits_where, set_bits};

#[derive(Debug, Default)]
pub(super) struct Requests {
    /// Empty unless this update makes any.
    pub by_row: Vec<Request>,
    /// The sides that have a tree, in whose leaves their neighbours are.
    sides: Sides,
}

/// Whether scans by this plan can be requests.
pub(super) fn suits(plan: &Plan) -> bool {
    plan.range_per_height == 0.0 && plan.claims.is_none() && !plan.on_demand
}

impl Requests {
    /// They pay if over half of the rows have a leaf, and made one of the `scans` that changed no target in the last update.
    pub fn reset(&mut self, context: &Context<'_>, scans: usize) {
        let (crowd, rows) = (&context.snapshot.crowd, context.scene.table.rows.len());
        let sorted = || crowd.index.layers().filter(|layer| layer.tree().is_some());
        let pays = 2 * scans.min(sorted().map(|layer| layer.targets).sum()) > rows;
        resize_snugly_with(&mut self.by_row, if pays { rows } else { 0 }, Request::default);
        self.sides = sorted().fold(Sides::NONE, |all, layer| all.union(layer.sides));
    }

    #[inline(always)]
    pub fn admits(&self, row: &Row) -> bool {
        row.is_target() & self.sides.contains(row.side())
    }

    /// For the listed scans of a chunk that was just held.
    pub fn add_tasks(&self, context: &Context<'_>, chunk: &ChunkTasks) {
        for task in chunk.scans.iter().map(|at| &chunk.tasks[usize::from(*at)]) {
            let (plan, row) = (context.plan(task.plan), task.row as usize);
            if task.slot == 0
                && task.due == Due::Scan
                && !task.flags.reads_slot()
                && suits(plan)
                && self.admits(&context.scene.table.rows[row])
            {
                self.by_row[row].set(task.plan, task.pick());
            }
        }
    }

    /// Takes the scans that it ends off their lists, and lists the deferred ones that it does not.
    pub fn rule_out(&self, context: &Context<'_>, chunks: &mut [ChunkTasks], workers: Workers) {
        if self.by_row.is_empty() {
            return;
        }
        profiling::scope!("swarmlock::search");
        neighbours::rule_out(
            &context.snapshot.crowd,
            context.scene.diplomacy,
            context.rulebook,
            &self.by_row,
            workers,
        );
        workers.for_each(chunks, |number, chunk| self.list_open(&context.snapshot.chunks[number], chunk));
    }

    fn list_open(&self, chunk: &Chunk, out: &mut ChunkTasks) {
        let ChunkTasks { scans, tasks, screened, .. } = out;
        let (requests, all) = (&self.by_row[chunk.rows()], scans.len() + *screened);
        scans.retain(|at| {
            let task = &tasks[usize::from(*at)];
            task.slot != 0 || !self.by_row[task.row as usize].take_ruled_out()
        });
        // The requests that are left have no task.
        for (first, requests) in (chunk.first_row..).step_by(GROUP).zip(requests.chunks(GROUP)) {
            for at in set_bits(bits_where(requests, Request::is_open)) {
                let (plan, held) = requests[at].get();
                scans.push(tasks.len() as u16);
                tasks.push(Task::scan((first + at) as u32, plan, held));
            }
        }
        *screened = all - scans.len();
    }
}
