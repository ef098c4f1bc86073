//! The tasks of an update, kept by chunk. Within a chunk they are in no set order.

use bytemuck::Zeroable;
use hecs::Entity;

use super::claims::entrant::Entrants;
use super::task::changes_seeker;
use super::{Chunk, Context, Fault, Selector, SlotAt, Task};
use crate::base::prefetch;
use crate::rules::{Plan, Side, Teams};
use crate::space::LANES;

/// The tasks of one [`Chunk`], and what else holding has found in it.
#[derive(Debug, Default)]
pub(crate) struct ChunkTasks {
    pub tasks: Vec<Task>,
    pub kept: Vec<Kept>,
    /// Whether any task [reads its slot](super::task::TaskFlags::reads_slot).
    pub reads_slots: bool,
    pub entrants: Entrants,
    /// The numbers of the tasks that are due and make no claims.
    pub scans: Vec<u16>,
    /// How many searches were [screened](crate::search::screen) out or [deferred](super::dense), and have no task.
    pub screened: usize,
    /// Whether its first slot scans on every update, by a plan that suits that. It stands for the rest.
    pub is_dense: bool,
    /// The searches that are made or may follow.
    pub searches: SearchCounts,
    pub faults: Vec<(u32, Fault)>,
    /// The rows that have a locked slot.
    pub locked: Vec<u32>,
    /// What writing back has changed.
    pub changes: Vec<TargetChange>,
}

/// By filter of teams, and by the seeker's side.
#[derive(Debug)]
pub(crate) struct SearchCounts(pub [[u16; Side::COUNT]; Teams::COUNT]);

impl Default for SearchCounts {
    fn default() -> Self {
        Self([[0; _]; _])
    }
}

impl SearchCounts {
    #[inline(always)]
    pub fn add(&mut self, teams: Teams, side: Side) {
        self.0[teams as usize][side.index()] += 1;
    }
}

impl ChunkTasks {
    pub fn clear(&mut self) {
        self.tasks.clear();
        self.kept.clear();
        self.entrants.clear();
        self.faults.clear();
        self.locked.clear();
        self.changes.clear();
        self.scans.clear();
        (self.reads_slots, self.screened, self.searches, self.is_dense) = Default::default();
    }

    /// Adds a task, and enters it in its contest or lists its search.
    #[inline(always)]
    pub fn push(&mut self, context: &Context<'_>, mut task: Task, plan: &Plan, at: SlotAt<'_>) {
        let (number, side) = (self.tasks.len(), context.scene.table.rows[task.row as usize].side());
        let mut may_search = task.due.is_now();
        if let Some(claims) = plan.claims {
            may_search = self.entrants.enter(number, &mut task, (at.slot, side, plan), claims, context);
        } else if may_search {
            self.scans.push(number as u16);
        }
        if may_search {
            self.searches.add(plan.teams, side);
        }
        if changes_seeker(plan, at.slot, at.selector.last_attacker()) {
            (task.flags, self.reads_slots) = (task.flags.reading_slot(), true);
        }
        self.tasks.push(task);
    }

    #[inline(always)]
    pub fn note_lock(&mut self, at: SlotAt<'_>) {
        self.locked.extend(at.slot.extras().lock.map(|_| at.row));
    }

    #[inline(always)]
    pub fn add_screened(&mut self, plan: &Plan, side: Side) {
        self.screened += 1;
        self.searches.add(plan.teams, side);
    }
}

/// Finds a slot within its chunk.
#[derive(Clone, Copy, Debug, Zeroable)]
pub(crate) struct SlotId(u16);

impl SlotId {
    #[inline(always)]
    pub fn new(selector: usize, slot: usize) -> Self {
        const { assert!(Chunk::MOST * Selector::MAX_SLOTS <= 1 << u16::BITS) };
        Self((selector * Selector::MAX_SLOTS + slot) as u16)
    }

    #[inline(always)]
    pub fn selector(self) -> usize {
        usize::from(self.0) / Selector::MAX_SLOTS
    }

    #[inline(always)]
    pub fn slot(self) -> u8 {
        (usize::from(self.0) % Selector::MAX_SLOTS) as u8
    }
}

/// The new numbers of up to eight slots in which nothing else changes, unless a [deferred](super::dense) scan
/// gives one a task after all.
#[derive(Debug)]
pub(crate) struct Kept {
    pub slots: [SlotId; LANES],
    pub score: [f32; LANES],
    pub distance: [f32; LANES],
    pub lanes: u8,
}

/// The target that a slot had, and the number of the task that has changed it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TargetChange {
    pub old: Option<Entity>,
    pub task: u16,
}

/// Finds a task among those of all chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TaskId(pub u32);

impl TaskId {
    const PER_CHUNK: usize = Chunk::MOST * Selector::MAX_SLOTS;

    #[inline(always)]
    pub fn new(chunk: usize, task: usize) -> Self {
        Self((chunk * Self::PER_CHUNK + task) as u32)
    }

    /// Its chunk's number, and its own within that.
    #[inline(always)]
    pub fn split(self) -> (usize, usize) {
        (self.0 as usize / Self::PER_CHUNK, self.0 as usize % Self::PER_CHUNK)
    }

    #[inline(always)]
    pub fn of(self, chunks: &[ChunkTasks]) -> &Task {
        &chunks[self.split().0].tasks[self.split().1]
    }

    #[inline(always)]
    pub fn prefetch(self, chunks: &[ChunkTasks]) {
        prefetch(&chunks[self.split().0].tasks, self.split().1);
    }
}
