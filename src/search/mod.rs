//! Finds the candidate that [brute force](reference) would, while judging as few targets as it can.

pub(crate) mod batch;
mod cost;
pub(crate) mod crowd;
pub(crate) mod descent;
mod eye;
mod friend_shadows;
pub(crate) mod frontier;
mod horizon;
pub(crate) mod ledger;
pub(crate) mod nearby;
pub(crate) mod neighbours;
pub(crate) mod occlusion;
mod offers;
mod passes;
mod probe;
pub(crate) mod reference;
mod schedule;
pub(crate) mod screen;
mod shadow;
mod skyline;
mod splash;
pub(crate) mod state;
mod target_cache;
mod walls;
mod wedge;
