//! Puts off the searches that exceed an update's budget.

use std::cmp::Reverse;

use super::task::{Due, Handle, Shift, Stage};
use crate::search::rank::Tiebreak;

#[derive(Debug, Default)]
pub(super) struct Budget {
    pub searches: Option<usize>,
    queue: Vec<(Reverse<u16>, Tiebreak, u8, Handle)>,
}

impl Budget {
    pub fn of(searches: Option<usize>) -> Self {
        Self { searches, queue: Vec::new() }
    }

    /// Lets the longest waiting search, then the lowest keys. Returns how many must wait.
    pub fn apply(&mut self, stage: &Stage<'_>, shifts: &mut [Shift]) -> usize {
        let Some(allowed) = self.searches else { return 0 };
        self.queue.clear();
        for (number, shift) in shifts.iter().enumerate() {
            for (at, task) in shift.tasks.iter().enumerate() {
                if task.due.is_now() && !task.plan(stage).budget_exempt {
                    let tiebreak = stage.scene.crowd.table.tiebreak(task.row);
                    self.queue.push((Reverse(task.waited), tiebreak, task.slot, Handle::new(number, at)));
                }
            }
        }
        if self.queue.len() <= allowed {
            return 0;
        }
        self.queue.select_nth_unstable(allowed);
        for (.., handle) in &self.queue[allowed..] {
            shifts[handle.shift()].tasks[handle.task()].due = Due::Later;
        }
        self.queue.len() - allowed
    }
}
