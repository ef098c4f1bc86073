//! Explanations, audits, debug drawing, and replacing rules in a running game.

mod agreement;
mod auditing;
mod borrows;
mod drawing;
mod explaining;
mod game;
mod passing_over;
#[allow(dead_code, reason = "shared with the tests of selection")]
#[path = "../selection/random.rs"]
mod random;
mod replacing;
