//! Six whole games, each played by swarmlock and by a hand-written loop with the same rules.

mod by_hand;
mod check;
pub mod churn;
mod frontline;
mod picking;
pub mod profiles;
mod runner;
mod scenes;
mod session;

pub use runner::{Runner, SCAN_PERIOD, TICKS, play_by_turns, stints};
pub use scenes::{EYE_HEIGHT, Game, Rules, TICK};
pub use session::{Session, Side, hash_pick};

/// The games whose name contains one of `parts`, or all if there are none.
pub fn named(parts: &[String], seed: u64) -> Vec<Game> {
    let mut games = scenes::games(seed, 1);
    games.retain(|game| parts.is_empty() || parts.iter().any(|part| game.name.contains(part)));
    games
}

/// The names of all games, for messages.
pub fn names() -> String {
    named(&[], 0).iter().map(|game| format!("`{}`", game.name)).collect::<Vec<_>>().join(", ")
}
