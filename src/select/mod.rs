//! Selectors in a hecs world, and the [stages](crate::topics::architecture) of their update.

mod aiming;
mod attackers;
mod budget;
mod change;
mod chunk_tasks;
pub(crate) mod claims;
pub(crate) mod context;
mod dense;
mod events;
pub(crate) mod gather;
pub(crate) mod guard;
mod hold;
mod holding;
pub(crate) mod host;
pub(crate) mod in_flight;
mod judged;
pub(crate) mod order_timers;
mod pipeline;
pub(crate) mod report;
mod rows_by_id;
#[cfg(feature = "serde")]
mod saved_slot;
mod scan;
mod searches;
pub(crate) mod selection;
pub(crate) mod selector;
pub(crate) mod slot;
pub(crate) mod snapshot;
pub(crate) mod task;
pub(crate) mod why_not;
mod write_back;
