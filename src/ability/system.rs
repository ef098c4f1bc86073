//! What lasts between ticks, and the part of it that is saved.

use super::commit::tickets::{Payload, SavedTickets};
use super::commit::timed_tags::TimedTag;
use super::{AbilityRegistry, Cast, CastQueue, CommitState, ListedCast, Readiness, Ticket, WindUp};
use crate::base::Time;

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
    tickets: SavedTickets,
}

/// The rest of the state, which format version 1 lacked.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct AbilityExtras {
    listed: Vec<ListedCast>,
    payloads: Vec<(Ticket, Payload)>,
    /// These two are in the order of starting.
    wind_ups: Vec<WindUp>,
    timed_tags: Vec<TimedTag>,
    interrupted: Vec<Cast>,
    previous_update: Option<Time>,
}

impl AbilitySystem {
    pub fn state(&self) -> AbilityState {
        AbilityState { queued: self.queue.queued(), tickets: self.commits.tickets.saved() }
    }

    /// `None` if version 1 can hold the whole state.
    pub fn extras(&self) -> Option<AbilityExtras> {
        let CommitState { tickets, wind_ups, timed_tags, previous_update, .. } = &self.commits;
        let extras = AbilityExtras {
            listed: self.queue.queued_listed(),
            payloads: tickets.payloads.clone().into_iter().collect(),
            wind_ups: wind_ups.ending_by(Time::NEVER).cloned().collect(),
            timed_tags: timed_tags.ending_by(Time::NEVER),
            interrupted: wind_ups.interrupted.clone(),
            previous_update: *previous_update,
        };
        let mut casts = self.queue.queued().into_iter().chain(tickets.open().map(|(_, cast)| cast));
        (extras != AbilityExtras::default() || casts.any(|cast| !cast.extras.is_none())).then_some(extras)
    }

    pub fn restore(&mut self, state: AbilityState, extras: AbilityExtras) {
        self.reset();
        self.queue.submit(&state.queued);
        extras.listed.into_iter().for_each(|listed| self.queue.submit_listed(listed));
        let CommitState { tickets, wind_ups, timed_tags, previous_update, .. } = &mut self.commits;
        *tickets = state.tickets.into();
        tickets.payloads.extend(extras.payloads);
        extras.wind_ups.into_iter().for_each(|wind_up| wind_ups.start(wind_up));
        extras.timed_tags.into_iter().for_each(|timed| timed_tags.add(timed));
        (wind_ups.interrupted, *previous_update) = (extras.interrupted, extras.previous_update);
    }

    pub fn reset(&mut self) {
        self.queue.clear();
        self.commits.events.clear();
        self.commits.tickets.clear();
        (self.commits.wind_ups, self.commits.timed_tags, self.commits.previous_update) = Default::default();
    }
}
