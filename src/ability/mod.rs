//! Abilities: gates, effects and the queue.
//!
//! Every cast, however it arrives, takes the same three steps:
//!
//! 1. [`survey`] checks what no effect can change: handles, fog, range, relation, cone, sight on the grid.
//! 2. [`judge`] checks the rest against the live world, and gives the first rejection in the order of the contract.
//! 3. [`ledger`] commits a cast that passed. Nothing before it writes.
//!
//! A [`batch`] puts its casts in [`order`], surveys them all in parallel, and then judges and commits them one at a
//! time. The steps of one cast are inlined by force, and compiled for each mode of [`access`] to the world, since a
//! batch is bound by its count of instructions.

mod access;
pub(crate) mod attribute;
pub(crate) mod authored;
mod batch;
mod block;
mod book;
pub(crate) mod cast;
pub(crate) mod components;
pub(crate) mod effect;
mod facts;
mod firing;
pub(crate) mod grant;
mod judge;
mod ledger;
mod order;
pub(crate) mod policy;
pub(crate) mod report;
mod rule;
mod runs;
mod stores;
mod survey;
pub(crate) mod tickets;
mod vetoes;

pub(crate) use self::batch::Batch;
pub(crate) use self::book::AbilityBook;
use self::cast::Cast;
pub(crate) use self::firing::Readiness;
pub(crate) use self::ledger::Ledger;
use self::ledger::Records;
use self::tickets::Tickets;
use crate::base::clock::Time;
use crate::rules::rulebook::Rulebook;
use crate::world::setup::Setup;
use crate::world::view::Frame;

/// What a cast is judged by, besides the world.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub setup: &'a Setup,
    pub rulebook: &'a Rulebook,
    pub book: &'a AbilityBook,
    pub now: Time,
    pub frame: Frame<'a>,
}

#[derive(Default)]
pub(crate) struct AbilitySystem {
    pub book: AbilityBook,
    pub batch: Batch,
    pub records: Records,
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
        AbilityState { queued: self.batch.queued(), tickets: self.records.tickets.saved() }
    }

    pub fn restore(&mut self, state: AbilityState) {
        self.reset();
        self.batch.submit(&state.queued);
        self.records.tickets = state.tickets;
    }

    pub fn reset(&mut self) {
        self.batch.clear();
        self.records.events.clear();
        self.records.tickets.clear();
    }
}
