//! Abilities: gates, effects and the queue.
//!
//! Every cast, however it arrives, takes the same three steps:
//!
//! 1. [`check::precheck`] tests what no effect can change: handles, fog, range, relation, cone, sight on the grid.
//! 2. [`check::validate`] tests the rest against the world as it is now, and gives the first rejection in the
//!    documented order.
//! 3. [`commit`] applies a cast that passed. Nothing before it writes.
//!
//! The [`queue`] sorts its casts, prechecks them all in parallel, and then validates and commits them one at a
//! time. The steps of one cast are inlined by force, and compiled for each mode of [`access`] to the world, since a
//! batch is bound by its count of instructions.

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
