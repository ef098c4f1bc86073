//! Puts off the searches that exceed an update's budget.

use std::cmp::Reverse;

use super::{ChunkTasks, Due, Searches, TaskId};
use crate::index::Tiebreak;

#[derive(Debug, Default)]
pub(super) struct Budget {
    queue: Vec<(Reverse<u16>, Tiebreak, u8, TaskId)>,
}

impl Budget {
    /// Lets so many search: the longest waiting, then the lowest keys. Returns how many must wait.
    pub fn apply(&mut self, allowed: usize, searches: Searches<'_>, chunks: &mut [ChunkTasks]) -> usize {
        let context = searches.context;
        self.queue.clear();
        for (number, chunk) in chunks.iter().enumerate() {
            for (at, task) in chunk.tasks.iter().enumerate() {
                if task.due.is_now() && !context.plan(task.plan).budget_exempt {
                    let (waited, tiebreak) =
                        (searches.slot(task).1.waited, context.scene.table.tiebreak(task.row));
                    self.queue.push((Reverse(waited), tiebreak, task.slot, TaskId::new(number, at)));
                }
            }
        }
        if self.queue.len() <= allowed {
            return 0;
        }
        self.queue.select_nth_unstable(allowed);
        for (number, at) in self.queue[allowed..].iter().map(|(.., id)| id.split()) {
            chunks[number].tasks[at].due = Due::Later;
        }
        for ChunkTasks { scans, tasks, .. } in chunks {
            scans.retain(|at| tasks[usize::from(*at)].due.is_now());
        }
        self.queue.len() - allowed
    }
}
