//! Random numbers that are the same everywhere.

use rand::Rng;
use rand_pcg::Pcg32;
use swarmlock::glam::Vec2;

/// What the numbers are for. Each use has its own stream, so that one never shifts another.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Groves,
    Formations,
    Scenes,
    Shots,
}

pub(crate) struct Random(Pcg32);

impl Random {
    pub fn new(seed: u64, stream: Stream) -> Self {
        Self(Pcg32::new(seed, stream as u64))
    }

    /// From 0 up to 1.
    pub fn fraction(&mut self) -> f32 {
        (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    /// In the unit square.
    pub fn point(&mut self) -> Vec2 {
        Vec2::new(self.fraction(), self.fraction())
    }
}
