//! Casts that are paid for, and whose effects have yet to land.

use std::collections::BTreeMap;

use crate::ability::{Cast, Ticket, VictimList};
use crate::base::Time;
use crate::rules::Side;
use crate::select::{ClaimId, InFlight};
use crate::world::CastScale;

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Pending {
    pub cast: Cast,
    /// The source's when it fired, for fog.
    pub side: Side,
    pub claim: Option<ClaimId>,
    pub expires: Time,
}

/// What a ticket carries that its cast does not say.
#[derive(Clone, Debug, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Payload {
    /// The cast's and its source's together, when it fired.
    pub scale: CastScale,
    pub list: VictimList,
}

#[derive(Default)]
pub(crate) struct Tickets {
    /// By rising ticket. A closed one leaves a gap, so that closing moves nothing.
    entries: Vec<(Ticket, Option<Pending>)>,
    next: u64,
    /// Of the open tickets that have one.
    pub payloads: BTreeMap<Ticket, Payload>,
}

/// Without gaps or payloads.
#[derive(Clone, Debug, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename = "Tickets"))]
pub(crate) struct SavedTickets {
    entries: Vec<(Ticket, Option<Pending>)>,
    next: u64,
}

impl From<SavedTickets> for Tickets {
    fn from(SavedTickets { entries, next }: SavedTickets) -> Self {
        Self { entries, next, payloads: BTreeMap::new() }
    }
}

impl Tickets {
    pub fn attach(&mut self, ticket: Ticket, payload: Payload) {
        if payload.list.is_some() || payload.scale != CastScale::NONE {
            self.payloads.insert(ticket, payload);
        }
    }

    pub fn issue(&mut self, pending: Pending) -> Ticket {
        if self.entries.len() == self.entries.capacity() {
            // Gaps are reused before the list grows. Doubling keeps the closing of gaps rare.
            self.close_gaps();
            self.entries.reserve(self.entries.len());
        }
        let ticket = Ticket(self.next);
        self.next = self.next.wrapping_add(1);
        self.entries.push((ticket, Some(pending)));
        ticket
    }

    pub fn open(&self) -> impl Iterator<Item = (Ticket, Cast)> {
        self.entries.iter().filter_map(|(ticket, pending)| Some((*ticket, pending.as_ref()?.cast)))
    }

    pub fn index_of(&self, ticket: Ticket) -> Option<usize> {
        self.entries.binary_search_by_key(&ticket, |entry| entry.0).ok()
    }

    pub fn entries(&self) -> impl Iterator<Item = Option<&Pending>> {
        self.entries.iter().map(|entry| entry.1.as_ref())
    }

    /// Closes the ticket at this index, if it is open, and ends its claim.
    pub fn close(&mut self, index: usize, in_flight: &mut InFlight) -> Option<(Pending, Option<Payload>)> {
        let pending = self.entries[index].1.take()?;
        pending.claim.map(|claim| in_flight.end(claim));
        Some((pending, self.payloads.remove(&self.entries[index].0)))
    }

    pub fn expire(&mut self, now: Time, in_flight: &mut InFlight) {
        for index in 0..self.entries.len() {
            if self.entries[index].1.is_some_and(|pending| now.has_reached(pending.expires)) {
                self.close(index, in_flight);
            }
        }
        self.close_gaps();
    }

    pub fn saved(&self) -> SavedTickets {
        let open = self.entries.iter().filter(|entry| entry.1.is_some());
        SavedTickets { entries: open.copied().collect(), next: self.next }
    }

    /// Numbers go on rising, so that an old ticket never lands a new cast.
    pub fn clear(&mut self) {
        self.entries.clear();
        self.payloads.clear();
    }

    fn close_gaps(&mut self) {
        self.entries.retain(|entry| entry.1.is_some());
    }
}
