//! Pays for the casts that passed, and applies their effects at once or through a ticket.

pub(crate) mod committer;
pub(crate) mod events;
pub(crate) mod runs;
pub(crate) mod tickets;
