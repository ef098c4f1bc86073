//! Selectors in a hecs world, and the [stages](crate::topics::architecture) of their update.

mod aiming;
mod attackers;
mod budget;
mod change;
mod chunk_tasks;
mod claims;
mod context;
mod dense;
mod events;
pub(crate) mod gather;
pub(crate) mod guard;
mod hold;
mod holding;
mod host;
pub(crate) mod in_flight;
mod judged;
mod order_timers;
mod pipeline;
pub(crate) mod report;
mod rows_by_id;
#[cfg(feature = "serde")]
mod saved_slot;
mod scan;
mod search_counts;
mod searches;
mod selection;
pub(crate) mod selector;
pub(crate) mod slot;
mod snapshot;
pub(crate) mod task;
pub(crate) mod why_not;
mod write_back;

pub(crate) use self::claims::doomed::Doomed;
pub(crate) use self::context::Context;
pub(crate) use self::guard::{Guard, Guarded};
pub(crate) use self::host::WorldHost;
pub(crate) use self::in_flight::{ClaimId, InFlight, Shooter, claimed_amount};
pub(crate) use self::report::{Change, Counters, Event, Fault, Skipped};
pub(crate) use self::selection::Selection;
pub(crate) use self::selector::Selector;
pub(crate) use self::slot::{Demand, Slot};
pub(crate) use self::snapshot::Snapshot;
pub(crate) use self::task::{Due, apply_slot};
pub(crate) use self::why_not::WhyNot;
