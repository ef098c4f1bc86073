//! Draws areas at random, at a cost that does not depend on how many there are.

use super::dice::Dice;
use super::layout::Block;

/// Draws every cell of some blocks before it runs out, and some of them more than once.
///
/// It starts by putting each cell back, which needs no memory. Only when it has been drawn from so often that
/// listing the cells costs no more does it list them, and from then on it puts none back.
pub(super) struct Pool {
    blocks: Vec<Block>,
    size: u32,
    draws: u32,
    listed: Option<Vec<u32>>,
}

impl Pool {
    pub fn new(blocks: Vec<Block>) -> Self {
        Self { size: blocks.iter().map(|block| block.count()).sum(), blocks, draws: 0, listed: None }
    }

    pub fn is_empty(&self) -> bool {
        self.listed.as_ref().map_or(self.size == 0, Vec::is_empty)
    }

    pub fn draw(&mut self, dice: &mut Dice) -> Option<[u32; 3]> {
        let mut index = if self.draws < self.size / 4 {
            self.draws += 1;
            dice.below(self.size)
        } else {
            dice.take(self.listed.get_or_insert_with(|| (0..self.size).collect()))?
        };
        for block in &self.blocks {
            if index < block.count() {
                return Some(block.cell(index));
            }
            index -= block.count();
        }
        None
    }
}

/// A bit for each area.
pub(super) struct AreaSet(Vec<u64>);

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
