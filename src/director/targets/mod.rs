//! The table of targets, and the steps that spawn, activate, damage and move them.

pub(crate) mod activation;
mod choice;
pub(crate) mod damage;
pub(crate) mod motion;
mod response;
mod sites;
pub(crate) mod spawning;
mod survey;
pub(crate) mod table;
