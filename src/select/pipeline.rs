//! The stages that decide every slot, and write nothing to the world.

use std::collections::BTreeMap;

use super::budget::Budget;
use super::chunk_tasks::ChunkTasks;
use super::claims::contest::{Contests, Inputs};
use super::context::Context;
use super::dense::Requests;
use super::hold_rules::HoldRules;
use super::in_flight::InFlight;
use super::report::Loss;
use super::searches::Searches;
use super::selector::Selector;
use super::slot::Slot;
use super::task::Claim;
use super::{hold, scan};
use crate::base::parallel::Workers;
use crate::base::threads::Threads;
use crate::index::sort::Sorter;
use crate::scoring::rank::Pick;
use crate::scoring::scene::Scene;
use crate::scoring::work::WorkTotals;
use crate::search::reference::BruteForce;
use crate::space::simd::lanes::set_bits;
use crate::world::prepared::with_view;

#[derive(Default)]
pub(super) struct Pipeline {
    /// One for each of the snapshot's.
    pub chunks: Vec<ChunkTasks>,
    hold_rules: HoldRules,
    budget: Budget,
    requests: Requests,
    pub sorter: Sorter,
    contests: Contests,
}

impl Pipeline {
    pub fn hold(&mut self, context: &Context<'_>, budget: Option<usize>, workers: Workers) {
        // The trees that the last update's searches were worth let this one's be screened.
        self.prepare_trees(context, workers);
        profiling::scope!("swarmlock::hold");
        context.work.into_iter().for_each(WorkTotals::clear);
        self.hold_rules.reset(context, budget.is_some());
        let (chunks, rules) = (&context.snapshot.chunks, &self.hold_rules);
        self.chunks.resize_with(chunks.len(), ChunkTasks::default);
        workers.for_each(&mut self.chunks, |number, tasks| {
            hold::hold_chunk(tasks, context, &chunks[number], rules)
        });
    }

    fn prepare_trees(&self, context: &Context<'_>, workers: Workers) {
        context.snapshot.crowd.prepare_for(self.chunks.iter().map(|chunk| &chunk.searches), workers);
    }

    /// Follows [`hold`](Self::hold). Returns how many slots have searched, and how many the budget has put off.
    pub fn search(
        &mut self,
        context: &Context<'_>,
        in_flight: &InFlight,
        budget: Option<usize>,
        workers: Workers,
    ) -> (u64, usize) {
        with_view::<&Selector, _>(context.world, |selectors| {
            let searches = Searches { context, selectors: &selectors };
            let waiting = budget.map_or(0, |allowed| self.budget.apply(allowed, searches, &mut self.chunks));
            self.prepare_trees(context, workers);
            let scans: u64 =
                self.chunks.iter().map(|chunk| (chunk.scans.len() + chunk.screened) as u64).sum();
            self.requests.rule_out(context, &mut self.chunks, workers);
            let chunks = &self.chunks[..];
            scan::scan_all(searches, chunks, &mut self.sorter, workers);
            let inputs =
                Inputs { context, searches, chunks, in_flight, is_budgeted: budget.is_some(), workers };
            (scans + self.contests.settle(inputs), waiting)
        })
    }

    /// Decides every slot a second time by brute force, and counts those that come out differently.
    pub fn mismatches(
        &self,
        context: &Context<'_>,
        in_flight: &InFlight,
        budget: Option<usize>,
        threads: &Threads,
    ) -> u64 {
        let brute_force = &BruteForce::new(context.scene.table);
        let context = &Context {
            scene: Scene {
                splash: brute_force,
                blockers: brute_force,
                has_target_ratings: false,
                ..context.scene
            },
            brute_force: Some(brute_force),
            work: None,
            ..*context
        };
        let mut reference = Self::default();
        // Brute force is dear enough to share for a far smaller crowd.
        threads.run(context.snapshot.entities.len().saturating_mul(16), |workers| {
            reference.hold(context, budget, workers);
            reference.search(context, in_flight, budget, workers)
        });
        let [ours, expected] = [self, &reference].map(|pipeline| pipeline.outcomes(context));
        let slots = ours.keys().chain(expected.keys().filter(|slot| !ours.contains_key(slot)));
        slots.filter(|slot| ours.get(slot) != expected.get(slot)).count() as u64
    }

    /// What each slot that has or had a target comes to, by its row and number.
    fn outcomes(&self, context: &Context<'_>) -> BTreeMap<(u32, u8), (Pick, Claim, Option<Loss>)> {
        let mut outcomes = BTreeMap::new();
        for (ChunkTasks { tasks, kept, .. }, chunk) in self.chunks.iter().zip(&context.snapshot.chunks) {
            outcomes.extend(
                tasks.iter().map(|task| ((task.row, task.slot), (task.pick(), task.claim(), task.loss))),
            );
            for (kept, lane) in
                kept.iter().flat_map(|kept| set_bits(kept.lanes).map(move |lane| (kept, lane)))
            {
                let (row, index) =
                    ((chunk.first_row + kept.slots[lane].selector()) as u32, kept.slots[lane].slot());
                let selector =
                    context.world.get::<&Selector>(context.snapshot.entity(row)).expect("it was just held");
                let &Slot { target, class, aim, claiming, .. } =
                    selector.slot(index.into()).expect("it was just held");
                let (score, distance) = (kept.score[lane], kept.distance[lane]);
                let pick = Pick { row: context.snapshot.row_or_none(target), class, aim, score, distance };
                outcomes.insert((row, index), (pick, if claiming { Claim::Kept } else { Claim::None }, None));
            }
        }
        outcomes.retain(|_, outcome| *outcome != (Pick::NONE, Claim::None, None));
        outcomes
    }
}
