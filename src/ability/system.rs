//! What lasts between ticks, and the part of it that is saved.

use super::authoring::registry::AbilityRegistry;
use super::cast::Cast;
use super::commit::committer::CommitState;
use super::commit::tickets::Tickets;
use super::queue::auto_fire::Readiness;
use super::queue::batch::CastQueue;

#[derive(Default)]
pub(crate) struct AbilitySystem {
    pub registry: AbilityRegistry,
    pub queue: CastQueue,
    pub commits: CommitState,
    pub readiness: Readiness,
}

#[derive(Clone, Debug, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct AbilityState {
    /// Sorted, so that it does not show which thread came first.
    queued: Vec<Cast>,
    tickets: Tickets,
}

impl AbilitySystem {
    pub fn state(&self) -> AbilityState {
        AbilityState { queued: self.queue.queued(), tickets: self.commits.tickets.saved() }
    }

    pub fn restore(&mut self, state: AbilityState) {
        self.reset();
        self.queue.submit(&state.queued);
        self.commits.tickets = state.tickets;
    }

    pub fn reset(&mut self) {
        self.queue.clear();
        self.commits.events.clear();
        self.commits.tickets.clear();
    }
}
