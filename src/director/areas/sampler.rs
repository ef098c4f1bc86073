//! Draws areas at random, at a cost that does not depend on how many there are.

use super::cell_box::CellBox;
use crate::director::random::Random;

/// Samples the cells of some boxes. It yields every cell before it runs out, and some more than once.
///
/// It samples with replacement, which needs no memory, until the draws number a quarter of the cells. Then it
/// lists the cells, and samples without replacement.
pub(crate) struct CellSampler {
    boxes: Vec<CellBox>,
    size: u32,
    draws: u32,
    listed: Option<Vec<u32>>,
}

impl CellSampler {
    pub fn new(boxes: Vec<CellBox>) -> Self {
        Self { size: boxes.iter().map(|cells| cells.count()).sum(), boxes, draws: 0, listed: None }
    }

    pub fn is_empty(&self) -> bool {
        self.listed.as_ref().map_or(self.size == 0, Vec::is_empty)
    }

    pub fn draw(&mut self, random: &mut Random) -> Option<[u32; 3]> {
        let mut index = if self.draws < self.size / 4 {
            self.draws += 1;
            random.below(self.size)
        } else {
            random.take(self.listed.get_or_insert_with(|| (0..self.size).collect()))?
        };
        for cells in &self.boxes {
            if index < cells.count() {
                return Some(cells.cell(index));
            }
            index -= cells.count();
        }
        None
    }
}

/// A bit for each area.
pub(crate) struct AreaSet(Vec<u64>);

impl AreaSet {
    pub fn new(areas: u32) -> Self {
        Self(vec![0; areas.div_ceil(u64::BITS) as usize])
    }

    /// Returns whether the area is new to the set.
    pub fn insert(&mut self, area: u32) -> bool {
        let (word, bit) = (&mut self.0[(area / u64::BITS) as usize], 1 << (area % u64::BITS));
        std::mem::replace(word, *word | bit) & bit == 0
    }
}
