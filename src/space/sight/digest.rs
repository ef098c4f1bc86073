//! A hash of many cells that each write keeps up to date.

use std::hash::Hasher;

use super::lattice::Cell;
use crate::base::{Checksum, HashFloats, spread};

/// The wrapping sum of a hash of each cell, so the order of writes and undone writes leave no trace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub(super) struct Digest(u64);

impl Digest {
    pub fn add(&mut self, cell: Cell, values: &[f32]) {
        self.0 = self.0.wrapping_add(term(cell, values));
    }

    pub fn remove(&mut self, cell: Cell, values: &[f32]) {
        self.0 = self.0.wrapping_sub(term(cell, values));
    }
}

fn term(cell: Cell, values: &[f32]) -> u64 {
    let mut checksum = Checksum::new();
    cell.into_iter().for_each(|index| checksum.write_u32(index));
    values.iter().for_each(|value| value.hash_floats(&mut checksum));
    // FNV alone is so near to linear that the sums of different cells collide.
    spread(checksum.finish().rotate_left(32) ^ spread(checksum.finish()))
}
