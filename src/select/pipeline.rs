//! The stages that decide every slot, and write nothing to the world.

use std::collections::BTreeMap;

use super::budget::Budget;
use super::claims::contest::{Contests, Inputs};
use super::hold::prepared::Prepared;
use super::hold::walk::hold_chunk;
use super::searches::with_searches;
use super::{ChunkTasks, Claim, Context, InFlight, Loss, Selector, Slot, scan};
use crate::base::{Keyword, Threads, Workers};
use crate::index::{MOST_LAYERS, Sorter};
use crate::rules::{Diplomacy, Side, Teams};
use crate::scoring::{Pick, Scene, WorkTotals};
use crate::search::{BruteForce, Crowd};
use crate::space::set_bits;

#[derive(Default)]
pub(crate) struct Pipeline {
    /// One for each of the snapshot's.
    pub chunks: Vec<ChunkTasks>,
    prepared: Prepared,
    budget: Budget,
    pub sorter: Sorter,
    contests: Contests,
}

impl Pipeline {
    /// Builds those that the searches of the last [`hold`](Self::hold) are worth.
    pub fn prepare_trees(&self, Crowd { table, index, .. }: &Crowd, diplomacy: &Diplomacy, workers: Workers) {
        let (mut all, mut by_layer) = ([0; Side::COUNT * Teams::COUNT], [0; MOST_LAYERS]);
        for chunk in &self.chunks {
            all.iter_mut()
                .zip(chunk.searches.0.as_flattened())
                .for_each(|(sum, count)| *sum += u32::from(*count));
        }
        for (teams, counts) in Teams::EACH.iter().zip(all.chunks(Side::COUNT)) {
            for (side, count) in Side::all().zip(counts).filter(|(_, count)| **count > 0) {
                let wanted = index.layers_of(diplomacy.wanted(side, *teams));
                wanted.for_each(|layer| by_layer[layer.number] += *count as usize);
            }
        }
        index.prepare(table, workers, |layer| by_layer[layer.number]);
    }

    pub fn hold(&mut self, context: &Context<'_>, budget: Option<usize>, workers: Workers) {
        profiling::scope!("swarmlock::hold");
        context.work.into_iter().for_each(WorkTotals::clear);
        self.prepared.reset(context, budget.is_some(), &self.chunks);
        let (chunks, prepared) = (&context.snapshot.chunks, &self.prepared);
        self.chunks.resize_with(chunks.len(), ChunkTasks::default);
        workers.for_each(&mut self.chunks, |number, tasks| {
            hold_chunk(tasks, context, &chunks[number], prepared)
        });
    }

    /// Follows [`hold`](Self::hold). Returns how many slots have searched, and how many the budget has put off.
    pub fn search(
        &mut self,
        context: &Context<'_>,
        in_flight: &InFlight,
        budget: Option<usize>,
        workers: Workers,
    ) -> (u64, usize) {
        self.prepare_trees(&context.snapshot.crowd, context.scene.diplomacy, workers);
        let Self { chunks, budget: queue, prepared, sorter, contests, .. } = self;
        let is_budgeted = budget.is_some();
        with_searches(
            context,
            chunks,
            |chunk| chunk.reads_slots || is_budgeted,
            |searches, chunks| {
                let waiting = budget.map_or(0, |allowed| queue.apply(allowed, searches, chunks));
                let scans: u64 = chunks.iter().map(|chunk| (chunk.scans.len() + chunk.screened) as u64).sum();
                prepared.requests.rule_out(context, chunks, workers);
                scan::scan_all(searches, chunks, sorter, workers);
                (
                    scans + contests.settle(Inputs { searches, chunks, in_flight, is_budgeted, workers }),
                    waiting,
                )
            },
        )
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
            outcomes.extend(
                tasks.iter().map(|task| ((task.row, task.slot), (task.pick(), task.claim(), task.loss))),
            );
        }
        outcomes.retain(|_, outcome| *outcome != (Pick::NONE, Claim::None, None));
        outcomes
    }
}
