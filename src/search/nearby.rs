//! Lets neighbouring seekers share one walk down the index, which lists the bottom blocks near any of them.

use bytemuck::Zeroable;

use super::index::Index;
use super::lanes::{Entries, LANES, Roll, lanes};
use super::ledger::Ledger;
use super::vicinity::Ruler;
use crate::rules::relation::Sides;
use crate::space::simd::Simd;

#[derive(Zeroable)]
pub(super) struct Nearby {
    /// Room for the queue of blocks above the bottom.
    upper: Roll<64>,
    blocks: Roll<128>,
    /// No listed target is of another side.
    pub sides: Sides,
}

impl Nearby {
    /// Returns false if the blocks are too many.
    ///
    /// It goes level by level, and so has one branch that is hard to predict where a descent has one at each block.
    #[inline(always)]
    pub fn list<S: Simd>(
        &mut self,
        index: &Index,
        ruler: &Ruler<S>,
        wanted: Sides,
        ledger: Option<&Ledger>,
    ) -> bool {
        self.blocks.clear();
        let (mut upper, mut bottom, mut sides) = (self.upper.append(), self.blocks.append(), Sides::NONE);
        for root in &index.roots {
            if root.sides.meets(wanted) {
                sides = sides.union(root.sides);
                bottom.push::<S>(root.block, index.is_bottom(root.block).into());
                upper.push::<S>(root.block, (!index.is_bottom(root.block)).into());
            }
        }
        let (is_mixed, mut next) = (sides.union(wanted) != wanted, 0);
        while let Some(at) = upper.get(next) {
            let block = &index.blocks[at as usize];
            let mut near = ruler.touches(&block.boxes) & block.children;
            if let Some(ledger) = ledger {
                near &= !ledger.closed_children(at);
            }
            if is_mixed {
                lanes(near)
                    .for_each(|child| near ^= u8::from(!block.census[child].sides.meets(wanted)) << child);
            }
            if index.is_bottom(block.first_child) {
                bottom.push::<S>(block.first_child, near);
            } else {
                upper.push::<S>(block.first_child, near);
            }
            next += 1;
        }
        self.sides = sides;
        upper.fits() && bottom.finish().is_some()
    }

    /// Adds the packs that touch the ruler's box, unless they are too many.
    #[inline(always)]
    pub fn packs<S: Simd, const ROOM: usize>(
        &self,
        index: &Index,
        ruler: &Ruler<S>,
        ledger: Option<&Ledger>,
        packs: &mut Roll<ROOM>,
    ) -> Option<Entries> {
        let mut packs = packs.append();
        for &at in self.blocks.as_slice() {
            let block = &index.blocks[at as usize];
            let closed = if let Some(ledger) = ledger { ledger.closed_children(at) } else { 0 };
            packs.push::<S>(at * LANES as u32, ruler.touches(&block.boxes) & block.children & !closed);
        }
        packs.finish()
    }
}
