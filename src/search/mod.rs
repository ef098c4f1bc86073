//! Finds the candidate that [brute force](reference) would, while judging as few targets as it can.

mod batch;
mod cost;
mod crowd;
pub(crate) mod descent;
mod eye;
mod friend_shadows;
mod frontier;
mod horizon;
mod ledger;
mod nearby;
pub(crate) mod neighbours;
mod occlusion;
mod offers;
mod passes;
mod probe;
mod reference;
mod request;
mod schedule;
pub(crate) mod screen;
mod shadow;
mod skyline;
mod splash;
mod state;
mod target_cache;
mod walls;
mod wedge;

pub(crate) use self::batch::Batch;
pub(crate) use self::crowd::Crowd;
pub(crate) use self::frontier::BATCH_SIZE;
pub(crate) use self::ledger::{Ledger, covers, steps};
pub(crate) use self::nearby::Volume;
pub(crate) use self::reference::BruteForce;
pub(crate) use self::request::Request;
pub(crate) use self::state::Search;
