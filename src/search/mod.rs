//! Finds the candidate that [brute force](reference) would, while judging as few targets as it can.
//!
//! A search's [`state`] holds the rank to beat. Two kernels bring targets to it, eight at a time: [`batch`] takes many
//! searches down a tree together, each with a [`probe`] around all that could win, and [`descent`] takes one search
//! down it, the most promising node first. Before either, [`neighbours`] ends the scans of a dense crowd that nothing
//! could win. All three only rule out, and the judge confirms whatever is left.
//!
//! A descent learns as it goes: from blocked rays ([`occlusion`], [`friend_shadows`]), and from the targets that it rates ([`target_cache`]).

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
