//! The tasks of an update, kept by chunk. Within a chunk they are in no set order.

use bytemuck::Zeroable;

use super::change::TargetChange;
use super::claims::entrant::Entrants;
use super::context::Context;
use super::holding::SlotAt;
use super::report::Fault;
use super::selector::Selector;
use super::snapshot::Chunk;
use super::task::{SlotSettings, Task};
use crate::base::buffer::reserve_snugly;
use crate::base::prefetch::prefetch;
use crate::rules::plan::Plan;
use crate::scoring::rank::Pick;
use crate::scoring::seeker::Seeker;
use crate::scoring::work::WorkCounter;
use crate::search::batch::Batch;
use crate::search::crowd::SearchSample;
use crate::search::state::Search;
use crate::space::simd::lanes::LANES;

/// The tasks of one [`Chunk`], and what else holding has found in it.
#[derive(Debug, Default)]
pub(crate) struct ChunkTasks {
    /// How many the chunk has.
    pub rows: usize,
    pub tasks: Vec<Task>,
    pub kept: Vec<Kept>,
    /// By task, up to the last that may search and has any. They share the slots' overrides until these are written back.
    pub settings: Vec<SlotSettings>,
    pub entrants: Entrants,
    /// The numbers of the tasks that are due and make no claims.
    pub scans: Vec<u16>,
    /// How many searches were [screened](crate::search::screen) out, and have no task.
    pub screened: usize,
    /// Those, and the searches that may follow.
    pub searches: SearchSample,
    pub faults: Vec<(u32, Fault)>,
    /// The rows that have a locked slot.
    pub locked: Vec<u32>,
    /// What writing back has changed.
    pub changes: Vec<TargetChange>,
}

impl ChunkTasks {
    pub fn clear(&mut self) {
        self.tasks.clear();
        self.kept.clear();
        self.settings.clear();
        self.entrants.clear();
        self.faults.clear();
        self.locked.clear();
        self.changes.clear();
        self.scans.clear();
        (self.screened, self.searches) = Default::default();
    }

    /// Adds a task, and enters it in its contest or lists its search.
    #[inline(always)]
    pub fn push(&mut self, context: &Context<'_>, mut task: Task, plan: &Plan, at: SlotAt<'_>) {
        let (number, mut may_search) = (self.tasks.len(), task.due.is_now());
        if let Some(claims) = plan.claims {
            let side = context.scene.table.rows[task.row as usize].side();
            may_search = self.entrants.enter(number, &mut task, (at.slot, side, plan), claims, context);
            if may_search {
                self.searches.searches += 1;
                self.searches.add(|| context.scene.diplomacy.wanted(side, plan.teams));
            }
        } else if may_search {
            self.scans.push(number as u16);
        }
        if may_search && let Some(settings) = SlotSettings::of(context, plan, at.selector, at.slot) {
            self.push_settings(settings);
        }
        self.tasks.push(task);
    }

    #[inline(never)]
    fn push_settings(&mut self, settings: SlotSettings) {
        reserve_snugly(&mut self.settings, self.tasks.capacity());
        self.settings.resize(self.tasks.len(), SlotSettings::DEFAULT);
        self.settings.push(settings);
    }

    /// Those of the task with a number, if they change its seeker.
    #[inline(always)]
    pub fn settings_of(&self, task: usize) -> Option<&SlotSettings> {
        self.settings.get(task).filter(|settings| settings.change_the_seeker())
    }

    /// Adds the listed searches to the sample.
    pub fn sample_scans(&mut self, context: &Context<'_>) {
        self.searches.searches += self.scans.len() + self.screened;
        for task in self
            .scans
            .iter()
            .step_by(self.scans.len() / SearchSample::SIZE + 1)
            .map(|at| &self.tasks[usize::from(*at)])
        {
            let side = context.scene.table.rows[task.row as usize].side();
            self.searches.add(|| context.scene.diplomacy.wanted(side, context.plan(task.plan).teams));
        }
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

/// The new numbers of up to eight slots in which nothing else changes.
#[derive(Debug)]
pub(crate) struct Kept {
    pub slots: [SlotId; LANES],
    pub score: [f32; LANES],
    pub distance: [f32; LANES],
    pub lanes: u8,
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

    #[inline(always)]
    pub fn settings(self, chunks: &[ChunkTasks]) -> Option<&SlotSettings> {
        chunks[self.split().0].settings_of(self.split().1)
    }

    /// Fetches what its search will read. The task itself should have been fetched earlier.
    #[inline(always)]
    pub fn prefetch_seeker(self, context: &Context<'_>, chunks: &[ChunkTasks]) {
        let (task, table, settings) = (self.of(chunks), context.scene.table, self.settings(chunks));
        prefetch(&table.rows, task.row as usize);
        if settings.is_some() || context.plan(task.plan).linear_bound.bounds_angle {
            prefetch(&table.facings, task.row as usize);
            settings.iter().for_each(|settings| settings.prefetch());
        }
    }

    /// The task's search for whatever may take over from `held`, which may be [`Pick::NONE`].
    #[inline(never)]
    pub fn search<'a>(
        self,
        context: &'a Context<'a>,
        chunks: &'a [ChunkTasks],
        counter: &'a WorkCounter<'a>,
        held: Pick,
    ) -> Search<'a> {
        let task = self.of(chunks);
        let mut seeker = Seeker::of_row(&context.scene, counter, context.plan(task.plan), task.row);
        if let Some(settings) = self.settings(chunks) {
            settings.apply_to(&mut seeker, task.slot);
        }
        task.search(seeker, held)
    }

    /// Adds [that search](Self::search) to a batch. With no settings it is never put together in memory.
    #[inline(always)]
    pub fn add_search<'a>(
        self,
        (context, chunks, counter): (&'a Context<'a>, &'a [ChunkTasks], &'a WorkCounter<'a>),
        held: Pick,
        expects_target: bool,
        batch: &mut Batch<'a>,
    ) {
        let task = self.of(chunks);
        if self.settings(chunks).is_some() {
            batch.push(&self.search(context, chunks, counter, held), expects_target);
        } else {
            let seeker = Seeker::of_row(&context.scene, counter, context.plan(task.plan), task.row);
            batch.push(&task.search(seeker, held), expects_target);
        }
    }
}
