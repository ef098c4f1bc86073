//! The rules of selection, checked through the public API against expectations that share no code with it.

mod alliances;
mod allocation;
mod armies;
mod bad_input;
mod candidates;
mod choosing;
mod claims;
mod components;
mod crate_page;
mod determinism;
mod effort;
mod fog;
mod game;
mod holding;
mod late_profiles;
mod listed;
#[cfg(feature = "toml")]
mod manual;
mod names;
mod oracle;
mod orders;
mod own_types;
mod pools;
mod queries;
#[allow(dead_code, reason = "shared with another test binary")]
#[path = "../selection/random.rs"]
mod random;
mod random_worlds;
mod return_fire;
mod scheduling;
mod scoring;
mod sight;
mod turrets;
mod weapons;
