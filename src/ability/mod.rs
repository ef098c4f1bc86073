//! Abilities: gates, effects and the queue.

mod access;
pub(crate) mod attribute;
pub(crate) mod authoring;
pub(crate) mod cast;
pub(crate) mod check;
mod columns;
pub(crate) mod commit;
pub(crate) mod components;
pub(crate) mod context;
pub(crate) mod grant;
pub(crate) mod queue;
pub(crate) mod report;
pub(crate) mod system;
pub(crate) mod wind_ups;

pub(crate) use self::system::{AbilityExtras, AbilityState, AbilitySystem};
