//! The rules for one seeker and one target. It knows nothing of hecs, or of how targets are found.
//!
//! The [`judge`] makes a target a candidate and gives it a [`rank`], from what its [`policies`] rate. Its SIMD twins
//! spare it most pairs: for a [`group`] of eight targets or nodes, [`filter`] rules out by team, fog and names,
//! [`limits`] by leash, arc, height, region and ability, and [`bounds`] by range and score. A [`packet`] runs those same formulas on
//! eight held targets.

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
