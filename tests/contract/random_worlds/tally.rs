//! Compares what the library found with what the oracle expects.

use swarmlock::hecs::Entity;

use super::field::Field;
use crate::oracle::{Rated, Unit};

/// Counts the comparisons made, so that near-ties and empty results cannot hollow a test out.
#[derive(Default)]
pub struct Tally {
    unsure: usize,
    hits: usize,
}

impl Tally {
    pub fn compare(&mut self, field: &Field, from: &Unit, found: &[Entity], expected: &[Rated<'_>]) -> bool {
        if field.unsure.take() {
            self.unsure += 1;
            return false;
        }
        self.hits += usize::from(!found.is_empty());
        let wanted: Vec<_> = expected.iter().map(|rated| rated.unit.entity).collect();
        assert_eq!(found, wanted, "seed {}: {from:?} by {:?}", field.seed, field.rules[from.rules]);
        true
    }

    pub fn finish(self) {
        assert!(self.hits > 300 && self.unsure * 3 < self.hits, "{} hits, {} unsure", self.hits, self.unsure);
    }
}
