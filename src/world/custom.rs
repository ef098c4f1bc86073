//! The traits through which a game adds rules of its own, and their arguments.

pub use super::arguments::{Batch, Pair, Ray};
pub use super::view::{CustomGate, CustomPolicy, Occluder};
