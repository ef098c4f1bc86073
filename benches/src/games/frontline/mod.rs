//! The sixth game: an RTS with its own components, damage claims, orders, turrets and automatic fire.

mod by_hand;
mod script;
mod units;
mod with_swarmlock;

pub use script::Frontline;
