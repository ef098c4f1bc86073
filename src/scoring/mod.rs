//! The rules for one seeker and one target. It knows nothing of hecs, or of how targets are found.

pub(crate) mod bounds;
pub(crate) mod candidate;
mod categories;
pub(crate) mod filter;
pub(crate) mod group;
pub(crate) mod judge;
pub(crate) mod limits;
pub(crate) mod line_of_fire;
pub(crate) mod packet;
pub(crate) mod policies;
mod policy_bounds;
pub(crate) mod random;
pub(crate) mod rank;
mod rating;
pub(crate) mod scene;
pub(crate) mod seeker;
pub(crate) mod splash;
pub(crate) mod work;
