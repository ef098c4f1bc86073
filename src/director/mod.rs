//! The director: spawn areas and the life cycle of targets.
//!
//! The world holds what a game may change (position, health, size, velocity, immunity), and the director
//! reads it afresh in every call. The director stores only its own records, and nothing for an unused area, so
//! its size and its work follow the number of targets.

mod areas;
pub(crate) mod beat;
mod data;
pub(crate) mod learner;
mod random;
pub(crate) mod report;
#[cfg(feature = "serde")]
mod saved;
pub(crate) mod settings;
pub(crate) mod state;
mod targets;
