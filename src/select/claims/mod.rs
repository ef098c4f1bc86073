//! Shares targets out among the selectors that claim damage, healing or slots.
//!
//! Each team, or alliance that counts its claims together, has a [`contest`] for each kind of claim, and contests run
//! in parallel. A slot becomes an [`entrant`] while it is held, and a [`bidder`] if it has anything to decide.

mod bidder;
pub(super) mod contest;
pub(crate) mod doomed;
pub(super) mod entrant;
mod ledgers;
