//! Casts that are paid for, and whose effects have yet to land.

use super::cast::Cast;
use super::report::Cause;
use crate::base::clock::Time;
use crate::rules::relation::Side;
use crate::select::in_flight::{ClaimId, InFlight};

/// Stands for the effects of a deferred cast, until it is landed or cancelled, or expires.
///
/// Keep it on the projectile. It stays good across saves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ticket(u64);

/// What came of landing a [`Ticket`]. The ticket is closed in every case, and nothing is refunded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Landing {
    /// The effects were applied; those on the source only if it still lives.
    Hit,
    /// No effect was applied, most often because the target has died or gone.
    Missed(Cause),
    /// It had already landed, been cancelled or expired.
    Closed,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Pending {
    pub cast: Cast,
    /// The source's when it fired, for fog.
    pub side: Side,
    pub claim: Option<ClaimId>,
    pub expires: Time,
}

#[derive(Clone, Debug, Default, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Tickets {
    /// By rising ticket. A closed one leaves a gap, so that closing moves nothing.
    entries: Vec<(Ticket, Option<Pending>)>,
    next: u64,
}

impl Tickets {
    pub(super) fn issue(&mut self, pending: Pending) -> Ticket {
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

    /// The open tickets, oldest first.
    pub fn open(&self) -> impl Iterator<Item = (Ticket, Cast)> {
        self.entries.iter().filter_map(|(ticket, pending)| Some((*ticket, pending.as_ref()?.cast)))
    }

    pub(super) fn place_of(&self, ticket: Ticket) -> Option<usize> {
        self.entries.binary_search_by_key(&ticket, |entry| entry.0).ok()
    }

    /// What each place holds.
    pub(super) fn places(&self) -> impl Iterator<Item = Option<&Pending>> {
        self.entries.iter().map(|entry| entry.1.as_ref())
    }

    /// Closes the ticket at this place, if it is open, and ends its claim.
    pub(super) fn close(&mut self, place: usize, in_flight: &mut InFlight) -> Option<Pending> {
        let pending = self.entries[place].1.take()?;
        pending.claim.map(|claim| in_flight.end(claim));
        Some(pending)
    }

    pub(super) fn expire(&mut self, now: Time, in_flight: &mut InFlight) {
        for place in 0..self.entries.len() {
            if self.entries[place].1.is_some_and(|pending| now.has_reached(pending.expires)) {
                self.close(place, in_flight);
            }
        }
        self.close_gaps();
    }

    pub(super) fn saved(&self) -> Self {
        let mut saved = self.clone();
        saved.close_gaps();
        saved
    }

    /// Numbers go on rising, so that an old ticket never lands a new cast.
    pub(super) fn clear(&mut self) {
        self.entries.clear();
    }

    fn close_gaps(&mut self) {
        self.entries.retain(|entry| entry.1.is_some());
    }
}
