//! Shares targets out among the selectors that claim damage, healing or slots.

mod bidder;
pub(super) mod contest;
pub(crate) mod doomed;
pub(super) mod entrant;
mod ledgers;
