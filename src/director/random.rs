use std::hash::{Hash, Hasher};

use glam::Vec3;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

/// Saved as its seed and the number of draws so far.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "(u64, u64)", into = "(u64, u64)"))]
pub(crate) struct Random {
    seed: u64,
    draws: u64,
    generator: Pcg32,
}

impl From<(u64, u64)> for Random {
    fn from((seed, draws): (u64, u64)) -> Self {
        let mut generator = Pcg32::seed_from_u64(seed);
        generator.advance(draws);
        Self { seed, draws, generator }
    }
}

impl From<Random> for (u64, u64) {
    fn from(random: Random) -> Self {
        (random.seed, random.draws)
    }
}

impl Hash for Random {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.seed, self.draws).hash(state);
    }
}

impl Random {
    pub fn new(seed: u64) -> Self {
        (seed, 0).into()
    }

    fn next_u32(&mut self) -> u32 {
        self.draws = self.draws.wrapping_add(1);
        self.generator.next_u32()
    }

    /// From 0 to `count - 1`. Two draws keep the bias below one part in 2^32.
    pub fn below(&mut self, count: u32) -> u32 {
        let bits = u128::from(self.next_u32()) << 32 | u128::from(self.next_u32());
        ((bits * u128::from(count)) >> 64) as u32
    }

    pub fn take<T>(&mut self, items: &mut Vec<T>) -> Option<T> {
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len() as u32) as usize))
    }

    /// From 0 to just under 1.
    pub fn fraction(&mut self) -> f32 {
        (self.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    pub fn in_cube(&mut self) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.fraction() * 2.0 - 1.0))
    }
}
