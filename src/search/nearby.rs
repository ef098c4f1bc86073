//! Walks down the index for several boxes at once, and lists the bottom blocks and packs that each touches.
//!
//! It goes level by level. A descent would have a branch that is hard to predict, and a wait, at each block.

use bytemuck::Zeroable;

use super::block::Block;
use super::index::Index;
use super::lanes::{Entries, LANES, Roll};
use super::ledger::Ledger;
use super::pack::Pack;
use super::vicinity::Ruler;
use crate::rules::relation::Sides;
use crate::space::simd::Simd;

/// A listed number has that of its box above these bits.
const NUMBER_BITS: u32 = 28;
pub(super) const MOST_BOXES: usize = 1 << (u32::BITS - NUMBER_BITS);

/// The box that an entry is listed for, and the number of its block or pack.
#[inline(always)]
pub(super) fn box_and_number(entry: u32) -> (usize, u32) {
    ((entry >> NUMBER_BITS) as usize, entry % (1 << NUMBER_BITS))
}

/// What a walk looks for.
#[derive(Clone, Copy)]
pub(super) struct Walk<'a> {
    index: &'a Index,
    /// Slices, which a hot loop keeps in registers.
    blocks: &'a [Block],
    closed_children: Option<&'a [u8]>,
}

impl<'a> Walk<'a> {
    /// It passes over whatever the ledger has closed.
    #[inline(always)]
    pub fn new(index: &'a Index, ledger: Option<&'a Ledger>) -> Self {
        let closed_children = ledger.map(|ledger| &ledger.all_closed_children()[..index.blocks.len()]);
        Self { index, blocks: &index.blocks, closed_children }
    }

    #[inline(always)]
    fn children_near<S: Simd>(self, at: u32, ruler: &Ruler<S>) -> (&'a Block, u8) {
        let (block, closed) =
            (&self.blocks[at as usize], self.closed_children.map_or(0, |all| all[at as usize]));
        (block, ruler.touches(&block.boxes) & block.children & !closed)
    }
}

#[derive(Zeroable)]
pub(super) struct Nearby {
    /// Room for the queue of blocks above the bottom.
    upper: Roll<256>,
    blocks: Roll<256>,
    /// No listed target is of another side.
    sides: Sides,
}

impl Nearby {
    /// Lists the bottom blocks for so many `boxes`, each given by `ruler`. Returns false if they are more than `most`.
    #[inline(always)]
    pub fn list<S: Simd>(
        &mut self,
        walk: Walk<'_>,
        wanted: Sides,
        boxes: usize,
        ruler: impl Fn(usize) -> Ruler<S>,
        most: usize,
    ) -> bool {
        self.blocks.clear();
        let (mut upper, mut bottom, mut sides) = (self.upper.append(), self.blocks.append(), Sides::NONE);
        let first_upper = walk.index.bottom_blocks() as u32;
        for root in walk.index.roots.iter().filter(|root| root.sides.meets(wanted)) {
            sides = sides.union(root.sides);
            for number in 0..boxes as u32 {
                let entry = number << NUMBER_BITS | root.block;
                if root.block < first_upper { bottom.push_one(entry) } else { upper.push_one(entry) }
            }
        }
        let (is_mixed, mut next) = (sides.union(wanted) != wanted, 0);
        while let Some(entry) = upper.get(next) {
            let (number, at) = box_and_number(entry);
            let (block, mut near) = walk.children_near(at, &ruler(number));
            if is_mixed {
                near = block.holding(wanted, near);
            }
            let first = entry - at + block.first_child;
            if block.first_child < first_upper {
                bottom.push::<S>(first, near)
            } else {
                upper.push::<S>(first, near)
            }
            next += 1;
        }
        self.sides = sides;
        upper.fits() && bottom.finish().is_some_and(|blocks| blocks.len() <= most)
    }

    /// The sides that are `wanted`, unless all listed targets are of those.
    #[inline(always)]
    pub fn unless_all(&self, wanted: Sides) -> Option<Sides> {
        Some(wanted).filter(|_| self.sides.union(wanted) != wanted)
    }

    /// Fetches the packs of a list for one box.
    #[inline(always)]
    pub fn prefetch(&self, index: &Index) {
        let blocks = index.packs().as_chunks::<LANES>().0;
        self.blocks.as_slice().iter().for_each(|at| blocks[*at as usize].iter().for_each(Pack::prefetch));
    }

    /// Adds the packs of the listed blocks that touch their boxes, or smaller ones, unless they are too many.
    #[inline(always)]
    pub fn packs<S: Simd, const ROOM: usize>(
        &self,
        walk: Walk<'_>,
        ruler: impl Fn(usize) -> Ruler<S>,
        packs: &mut Roll<ROOM>,
    ) -> Option<Entries> {
        let mut packs = packs.append();
        for &entry in self.blocks.as_slice() {
            let (number, at) = box_and_number(entry);
            packs.push::<S>(entry - at + at * LANES as u32, walk.children_near(at, &ruler(number)).1);
        }
        packs.finish()
    }
}
