//! The director: spawn areas and the life cycle of targets.
//!
//! The world holds what a game may change (position, health, size, velocity, immunity), and the director
//! reads it afresh in every call. The director holds only its own books, and nothing for an unused area, so
//! its size and its work follow the number of targets.

mod activation;
mod amount;
mod beat;
mod builders;
mod choice;
mod dice;
mod layout;
mod learner;
mod life;
#[cfg(feature = "serde")]
mod list;
mod motion;
mod pool;
mod report;
mod response;
mod room;
mod roster;
mod settings;
mod spawning;
mod state;

pub(crate) mod exports {
    pub use super::amount::Amount;
    pub use super::beat::{Beat, SpawnSite};
    pub use super::learner::{LearnerTable, Learning};
    pub use super::motion::{Heading, TargetMotion};
    pub use super::report::{DamageCause, DirectedTarget, DirectorReport, SpawnArea, TargetDamage};
    pub use super::response::TargetResponse;
    pub use super::settings::{CentreRule, DirectorSettings, SpawnSpread, TargetTrigger};
    pub use super::state::Director;
}

/// The largest length, speed or health that can be authored. Products of two such numbers stay finite.
const MAX_AMOUNT: f32 = 1e9;
