//! Pays for the casts that passed, and applies their effects at once or through a ticket.

pub(crate) mod attempt;
pub(crate) mod committer;
mod effects;
pub(crate) mod events;
mod landing;
pub(crate) mod runs;
pub(crate) mod tickets;
pub(crate) mod timed_tags;
mod victims;
