//! Questions that change nothing.

mod explanation;
mod param;
mod request;

pub use explanation::{Explanation, Finding};
pub use param::{SlotState, TargetQueries, WithWorld, WorldAccess};
pub use request::{Found, TargetQuery};
