//! The director: spawn areas and the life cycle of targets.
//!
//! The world holds what a game may change (position, health, size, velocity, immunity), and the director
//! reads it afresh in every call. The director holds only its own books, and nothing for an unused area, so
//! its size and its work follow the number of targets.

mod activation;
pub(crate) mod amount;
pub(crate) mod beat;
mod builders;
mod choice;
mod dice;
mod layout;
pub(crate) mod learner;
mod life;
pub(crate) mod motion;
mod pool;
pub(crate) mod report;
pub(crate) mod response;
mod room;
mod roster;
pub(crate) mod settings;
mod spawning;
pub(crate) mod state;

/// The largest length, speed or health that can be authored. Products of two such numbers stay finite.
const MAX_AMOUNT: f32 = 1e9;
