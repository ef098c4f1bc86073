//! Draws areas at random, at a cost that does not depend on how many there are.

use std::collections::HashSet;
use std::hash::BuildHasherDefault;

use glam::UVec3;

use super::cell_box::CellBox;
use crate::base::Checksum;
use crate::director::random::Random;

/// Samples the cells of some boxes. It yields every cell before it runs out, and some more than once.
///
/// It samples with replacement, which needs no memory, until the draws number a quarter of the cells. Then it
/// lists the cells, and samples without replacement.
pub(crate) struct CellSampler {
    /// Those that are not empty, each with the number of cells before it.
    boxes: Vec<(u32, CellBox)>,
    size: u32,
    draws: u32,
    listed: Option<Vec<u32>>,
}

impl CellSampler {
    pub fn new(boxes: impl Iterator<Item = CellBox>) -> Self {
        let (mut numbered, mut size) = (Vec::new(), 0);
        for cells in boxes.filter(|cells| cells.count() > 0) {
            numbered.push((size, cells));
            size += cells.count();
        }
        Self { boxes: numbered, size, draws: 0, listed: None }
    }

    pub fn is_empty(&self) -> bool {
        self.listed.as_ref().map_or(self.size == 0, Vec::is_empty)
    }

    pub fn draw(&mut self, random: &mut Random) -> Option<UVec3> {
        let index = if self.draws < self.size / 4 {
            self.draws += 1;
            random.below(self.size)
        } else {
            random.take(self.listed.get_or_insert_with(|| (0..self.size).collect()))?
        };
        let (first, cells) = self.boxes[self.boxes.partition_point(|&(first, _)| first <= index) - 1];
        Some(cells.cell(index - first))
    }
}

pub(crate) enum AreaSet {
    /// A bit for each area of the volume.
    Dense(Vec<u64>),
    /// Its size follows its members, not the volume.
    Sparse(HashSet<u32, BuildHasherDefault<Checksum>>),
}

impl AreaSet {
    pub fn dense(areas: u32) -> Self {
        Self::Dense(vec![0; areas.div_ceil(u64::BITS) as usize])
    }

    /// Returns whether the area is new to the set.
    pub fn insert(&mut self, area: u32) -> bool {
        match self {
            Self::Dense(words) => {
                let (word, bit) = (&mut words[(area / u64::BITS) as usize], 1 << (area % u64::BITS));
                std::mem::replace(word, *word | bit) & bit == 0
            }
            Self::Sparse(areas) => areas.insert(area),
        }
    }
}
