//! What the benchmarks need of a game in progress.

use std::hash::Hash;

use swarmlock::{Checksum, Targeting};

/// Who picks the targets.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Swarmlock,
    ByHand,
}

/// The state of a [`Side`], where `Loop` is the game's hand-written one.
pub enum System<Loop> {
    Swarmlock(Box<Targeting>),
    ByHand(Box<Loop>),
}

/// One side's copy of a game.
pub trait Session: Send {
    /// The game's own part of a tick, which is not timed: moving, spawning, fog and orders.
    fn advance(&mut self);

    /// The timed part: picking, and firing if the game has it.
    fn tick(&mut self);

    /// Adds the state of every weapon to a checksum.
    fn hash_into(&self, checksum: &mut Checksum);
}

/// Adds a pick by its target's key, which unlike an entity is the same in every run.
pub fn hash_pick(key: Option<u64>, checksum: &mut Checksum) {
    key.unwrap_or(u64::MAX).hash(checksum);
}
