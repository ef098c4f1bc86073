//! The checks of a cast. Nothing here writes to the world.

mod gates;
pub(crate) mod inputs;
pub(crate) mod precheck;
pub(crate) mod prefetch;
pub(crate) mod preview;
pub(crate) mod validate;
