//! Draws areas at random without putting them back, at a cost that does not depend on how many there are.

use super::Lookup;
use super::dice::Dice;
use super::layout::Block;

/// A Fisher-Yates shuffle of the cells of some blocks, which stores only the places that it has disturbed.
pub(super) struct Pool {
    blocks: Vec<Block>,
    left: u32,
    moved: Lookup<u32, u32>,
}

impl Pool {
    pub fn new(blocks: Vec<Block>) -> Self {
        Self { left: blocks.iter().map(|block| block.count()).sum(), blocks, moved: Lookup::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.left == 0
    }

    pub fn draw(&mut self, dice: &mut Dice) -> Option<[u32; 3]> {
        self.left = self.left.checked_sub(1)?;
        let place = dice.below(self.left + 1);
        let last = self.moved.remove(&self.left).unwrap_or(self.left);
        let mut index =
            if place == self.left { last } else { self.moved.insert(place, last).unwrap_or(place) };
        for block in &self.blocks {
            if index < block.count() {
                return Some(block.cell(index));
            }
            index -= block.count();
        }
        None
    }
}
