//! Scenario files, battles and the command line of swarmlock.
//!
//! ```
//! use swarmlock_sim::{Overrides, Scenario, Simulation};
//!
//! let text = r#"
//!     units = [
//!       { name = "guard", team = 1, position = [0, 0], profile = "near" },
//!       { name = "orc", team = 2, position = [3, 4] },
//!     ]
//!     profiles.near.radius = 5
//! "#;
//! let scenario = Scenario::from_text(text, "gate.toml", &Overrides::default())?;
//! let mut simulation = Simulation::new(scenario);
//! simulation.step();
//! assert_eq!(simulation.trace().targets["guard"].as_deref(), Some("orc"));
//! # Ok::<(), swarmlock_sim::InputError>(())
//! ```
#![warn(missing_docs)]

mod battle;
pub mod cli;
mod comparison;
mod explain;
mod input;
mod random;
mod scenario;
pub mod scenes;
mod simulation;
mod terrain;
mod veto;
mod viewer;

pub use comparison::{Comparison, Side};
pub use input::{InputError, Message};
pub use scenario::{Overrides, Scenario};
pub use simulation::{
    ArmyReport, CastLine, DirectionLine, DirectionReport, EventLine, LockReport, Pick, Report, Simulation,
    Timing, Trace,
};
pub use terrain::{Cell, Terrain};
