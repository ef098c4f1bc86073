//! Selectors in a hecs world: gathering, scheduling, holding, claims and events.

pub(crate) mod in_flight;
pub(crate) mod report;
pub(crate) mod selector;
pub(crate) mod slot;
