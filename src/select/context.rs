//! What the stages of an update read.

use hecs::World;

use super::{Doomed, Snapshot};
use crate::base::Time;
use crate::rules::{Plan, Rulebook};
use crate::scoring::{Scene, WorkCounter, WorkTotals};
use crate::search::{Batch, BruteForce};

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub scene: Scene<'a>,
    pub world: &'a World,
    pub snapshot: &'a Snapshot,
    pub rulebook: &'a Rulebook,
    pub doomed: &'a Doomed,
    /// The update covers the time between these.
    pub before: Time,
    pub now: Time,
    /// Where its work is counted, in an update.
    pub work: Option<&'a WorkTotals>,
    /// Set for the reference, which must not lean on the index.
    pub brute_force: Option<&'a BruteForce<'a>>,
}

impl<'a> Context<'a> {
    #[inline(always)]
    pub fn plan(&self, number: u32) -> &'a Plan {
        &self.rulebook.profiles[number as usize].plan
    }

    pub(super) fn counter(&self) -> WorkCounter<'a> {
        WorkCounter::new(self.work)
    }

    /// Only for when a search is due, since it needs a profile to exist.
    #[inline(always)]
    pub(super) fn batch(&self) -> Batch<'a> {
        Batch::new(&self.snapshot.crowd, self.brute_force, self.plan(0))
    }
}
