//! The heights of cells, in square blocks that each know their highest top.

use std::sync::Arc;

use super::digest::Digest;
use super::lattice::Cell;
use super::shared::Shared;

/// The side of a block, in cells.
pub(super) const BLOCK: u32 = 16;

/// Of the ground, at its highest if it slopes, and of the obstacle on it.
pub(super) type Heights = [f32; 2];

/// Of a cell that has no heights. No ray passes below it.
const OPEN: Heights = [f32::NEG_INFINITY, 0.0];

/// A write copies one block and the list of its row of blocks, if they are shared.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct HeightMap {
    pub digest: Digest,
    rows: Vec<Shared<[Block]>>,
}

#[derive(Clone, Debug, PartialEq)]
struct Block {
    highest: f32,
    cells: Shared<Cells>,
}

type Cells = [Heights; (BLOCK * BLOCK) as usize];

/// Up to two by two blocks, looked up once for the many cells that a ray reads.
pub(super) struct Patch<'a> {
    pub highest: f32,
    blocks: [&'a Cells; 4],
}

impl Patch<'_> {
    #[inline(always)]
    pub fn top(&self, cell: Cell) -> f32 {
        top_of(self.blocks[index_in_patch(cell)][index_in_block(cell)])
    }
}

impl HeightMap {
    pub fn new(size: [u32; 2]) -> Self {
        let [columns, rows] = size.map(|cells| cells.div_ceil(BLOCK) as usize);
        let open = Block { highest: top_of(OPEN), cells: Shared(Arc::new([OPEN; _])) };
        Self { digest: Digest::default(), rows: vec![Shared(vec![open; columns].into()); rows] }
    }

    #[inline]
    pub fn get(&self, cell: Cell) -> Option<Heights> {
        Some(self.stored(cell)).filter(|&heights| heights != OPEN)
    }

    /// The height below which a cell blocks a ray.
    #[inline(always)]
    pub fn top(&self, cell: Cell) -> f32 {
        top_of(self.stored(cell))
    }

    /// The blocks under a rectangle, given by two opposite corners at most [`BLOCK`] apart on each axis.
    #[inline(always)]
    pub fn patch(&self, [left, bottom]: Cell, [right, top]: Cell) -> Patch<'_> {
        let mut patch = Patch { highest: top_of(OPEN), blocks: [&self.block([left, bottom]).cells; 4] };
        for corner in [[left, bottom], [right, bottom], [left, top], [right, top]] {
            let block = self.block(corner);
            patch.highest = if block.highest > patch.highest { block.highest } else { patch.highest };
            patch.blocks[index_in_patch(corner)] = &block.cells;
        }
        patch
    }

    pub fn set(&mut self, cell: Cell, heights: Heights) {
        if let Some(old) = self.get(cell) {
            self.digest.remove(cell, &old);
        }
        self.digest.add(cell, &heights);

        let [column, row] = block_of(cell);
        let block = &mut Arc::make_mut(&mut self.rows[row].0)[column];
        let old = std::mem::replace(&mut Arc::make_mut(&mut block.cells.0)[index_in_block(cell)], heights);
        if top_of(heights) >= block.highest {
            block.highest = top_of(heights);
        } else if top_of(old) == block.highest {
            block.highest = block.cells.iter().copied().map(top_of).fold(top_of(OPEN), f32::max);
        }
    }

    #[inline(always)]
    fn block(&self, cell: Cell) -> &Block {
        let [column, row] = block_of(cell);
        &self.rows[row][column]
    }

    #[inline(always)]
    fn stored(&self, cell: Cell) -> Heights {
        self.block(cell).cells[index_in_block(cell)]
    }
}

#[inline(always)]
fn top_of([ground, obstacle]: Heights) -> f32 {
    ground + obstacle
}

#[inline(always)]
pub(super) fn block_of(cell: Cell) -> [usize; 2] {
    cell.map(|index| (index / BLOCK) as usize)
}

#[inline(always)]
fn index_in_patch(cell: Cell) -> usize {
    let [column, row] = block_of(cell);
    row % 2 * 2 + column % 2
}

#[inline(always)]
pub(super) fn index_in_block([column, row]: Cell) -> usize {
    (row % BLOCK * BLOCK + column % BLOCK) as usize
}
