//! Selectors in a hecs world. One update runs these stages in order:
//!
//! [`gather`] the world into a [`snapshot`], [`hold`] what is still valid, apply the [`budget`], [`scan`] for
//! challengers, settle the [`contest`]s over claims, and [`write_back`] with events.

mod bidder;
mod budget;
mod contest;
mod entrants;
mod gather;
pub(crate) mod hold;
pub(crate) mod host;
pub(crate) mod in_flight;
pub(crate) mod prepare;
pub(crate) mod query;
mod rebid;
pub(crate) mod report;
mod scan;
pub(crate) mod selection;
pub(crate) mod selector;
pub(crate) mod slot;
pub(crate) mod snapshot;
pub(crate) mod task;
mod turns;
mod verify;
mod write_back;
