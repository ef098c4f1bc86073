//! The stages that decide every slot, and write nothing to the world.

use super::budget::Budget;
use super::chunk_tasks::ChunkTasks;
use super::claims::contest::{Contests, Inputs};
use super::context::Context;
use super::in_flight::InFlight;
use super::{hold, scan};
use crate::base::parallel::Workers;
use crate::index::sort::Sorter;
use crate::scoring::scene::Scene;
use crate::scoring::work::Work;
use crate::search::reference::BruteForce;

#[derive(Default)]
pub(super) struct Pipeline {
    /// One for each of the snapshot's.
    pub chunks: Vec<ChunkTasks>,
    budget: Budget,
    sorter: Sorter,
    contests: Contests,
}

impl Pipeline {
    pub fn hold(&mut self, context: &Context<'_>, workers: Workers) {
        profiling::scope!("swarmlock::hold");
        let chunks = &context.snapshot.chunks;
        self.chunks.resize_with(chunks.len(), ChunkTasks::default);
        workers.for_each(&mut self.chunks, |number, tasks| hold::hold_chunk(tasks, context, &chunks[number]));
    }

    /// Follows [`hold`](Self::hold). Returns the work of both, and how many searches the budget has put off.
    pub fn search(
        &mut self,
        context: &Context<'_>,
        in_flight: &InFlight,
        budget: Option<usize>,
        workers: Workers,
    ) -> (Work, usize) {
        let waiting = budget.map_or(0, |allowed| self.budget.apply(allowed, context, &mut self.chunks));
        let chunks = &self.chunks[..];
        context.snapshot.crowd.prepare_for(chunks.iter().map(|chunk| &chunk.searches), workers);
        let scans = scan::scan_all(context, chunks, &mut self.sorter, workers);
        let inputs = Inputs { context, chunks, in_flight, is_budgeted: budget.is_some(), workers };
        let claims = self.contests.settle(inputs);
        (chunks.iter().fold(scans + claims, |sum, chunk| sum + chunk.work), waiting)
    }

    /// Decides every slot a second time by brute force, and counts those that come out differently.
    pub fn mismatches(&self, context: &Context<'_>, in_flight: &InFlight, budget: Option<usize>) -> u64 {
        let brute_force = &BruteForce::new(context.scene.table);
        let context = &Context {
            scene: Scene { splash: brute_force, ..context.scene },
            brute_force: Some(brute_force),
            ..*context
        };
        let (mut reference, workers) =
            (Self::default(), Workers::for_items(context.snapshot.entities.len().saturating_mul(16)));
        reference.hold(context, workers);
        reference.search(context, in_flight, budget, workers);
        let [ours, expected] = [self, &reference].map(|pipeline| {
            pipeline
                .chunks
                .iter()
                .flat_map(|chunk| &chunk.tasks)
                .map(|task| (task.pick(), task.claim(), task.loss))
        });
        ours.zip(expected).filter(|(ours, expected)| ours != expected).count() as u64
    }
}
